"""What the host link and the controller say to each other."""

from amaranth.lib import data, enum


class Action(enum.Enum, shape=4):
    """What a line from the host asks for."""

    MALFORMED = 0
    MOVE_X = 1
    MOVE_O = 2
    NEW_GAME = 3
    REPORT = 4
    IDENTIFY = 5
    AUTO_X = 6
    AUTO_O = 7
    AUTO_NONE = 8


class Source(enum.Enum, shape=2):
    """Where a request came from."""

    HOST = 0
    KEYS = 1
    CHIP = 2


class Verdict(enum.Enum, shape=3):
    """What became of a request."""

    DONE = 0
    STATE = 1
    MALFORMED = 2
    NO_SUCH_CELL = 3
    GAME_OVER = 4
    OUT_OF_TURN = 5
    CELL_MARKED = 6
    IDENTITY = 7


def command_layout(cells: int) -> data.StructLayout:
    """One parsed line. A number too large for the bus arrives as cell 0, which is no cell."""
    return data.StructLayout({"action": Action, "cell": cells.bit_length()})


OUTCOME = data.StructLayout({"source": Source, "verdict": Verdict})
"""The end of one request: who made it, and what became of it."""

ULTIMATE = {"closed": 81, "fields_x": 9, "fields_o": 9}
"""The widths of the ports that inner fields add. Users' copies of our blocks import this."""
