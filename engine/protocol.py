"""The lines of the host protocol, version 1, as bytes and back."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import xor

from .errors import InputError
from .geometry import Geometry
from .rules import EMPTY, Move, Position, Result, Seat, rule_set_of, seat_after

VERSION = 1
MAX_CELL = 999
"""The largest cell number that a command's three digits can carry."""
MAX_LINE = 424
"""No line from a device has more bytes: 400 cells, and what stands around them."""
CLOSED = "-"
"""In a report of a game with inner fields, an empty cell that may not be marked."""

REASONS = {"R": "range", "E": "over", "T": "turn", "B": "occupied"}
_RESULTS: dict[str, Result] = {"X": "X", "O": "O", "D": "draw"}
_TO_MOVE: dict[str, Seat] = {"x": "X", "o": "O"}
_REPORT = re.compile(
    r"(?P<source>[HKC])(?P<verdict>[+=!RETB]) (?P<cells>[XO.-]+) (?P<state>[xoXOD])"
    r"(?: (?P<owners>[XO.]+))?"
)


@dataclass(frozen=True)
class Report:
    """The device's answer to one command or key press, with its whole state just after it.

    ``source`` is ``H`` for the host, ``K`` for keys or ``C`` for an on-chip player. ``verdict``
    is ``+`` done, ``=`` the answer to ``?``, ``!`` a damaged line, or a refusal.
    """

    source: str
    verdict: str
    position: Position
    line: str = ""
    """As it came, without its line end. Empty if it was lost, and worked out by asking again."""
    cause: str | None = None
    """The reason, where the verdict alone does not give it."""

    @property
    def reason(self) -> str | None:
        """Why a move was refused: ``range``, ``over``, ``turn``, ``occupied``, ``closed`` or
        ``forbidden``; else ``None``."""
        return self.cause or REASONS.get(self.verdict)

    @property
    def is_new_game(self) -> bool:
        """Whether it tells of a field that has just been cleared."""
        return self.verdict == "+" and not self.position.cells.strip(EMPTY)


@dataclass(frozen=True)
class Identity:
    """The device's answer to ``I``."""

    version: int
    game: str


def check_cell(cell: Move) -> int:
    """The cell's number, if a command can carry it. Whether it exists is for the device to say."""
    if isinstance(cell, str) or not 0 <= cell <= MAX_CELL:
        raise InputError(f"there is no cell {cell}, and a device takes no number above {MAX_CELL}")
    return cell


def checksum(data: bytes) -> int:
    """The exclusive or of all the bytes."""
    return reduce(xor, data, 0)


def encode(command: str) -> bytes:
    """A command in the form that no single fault can turn into another: ``$X5*49`` and LF."""
    body = b"$" + command.encode("ascii")
    return b"%b*%02X\n" % (body, checksum(body))


def decode(line: bytes, geometry: Geometry | None) -> Report | Identity | None:
    """Read one line from the device, CR LF included. Anything not exactly right gives ``None``.

    Reports can be read only once the geometry is known.
    """
    framed = re.fullmatch(rb"([ -~]+)\*([0-9A-F]{2})\r\n", line)
    if not framed or checksum(framed[1]) != int(framed[2], 16):
        return None
    text = framed[1].decode("ascii")
    if identity := re.fullmatch(r"tribit ([0-9]+) (\S+)", text):
        return Identity(int(identity[1]), identity[2])
    report = _REPORT.fullmatch(text)
    if not report or geometry is None:
        return None
    position = _position(geometry, report["cells"], report["state"], report["owners"] or "")
    if position is None:
        return None
    return Report(report["source"], report["verdict"], position, line.decode("ascii").rstrip())


def _position(geometry: Geometry, shown: str, state: str, owners: str) -> Position | None:
    """``None`` if the report does not fit the game."""
    closed = {cell for cell, mark in enumerate(shown, 1) if mark == CLOSED}
    if len(shown) != geometry.cells or len(owners) != len(geometry.inner_fields):
        return None
    if closed and not geometry.inner_fields:
        return None
    cells = shown.replace(CLOSED, EMPTY)
    marks_made = len(cells) - cells.count(EMPTY)
    _, left = geometry.turn_after(marks_made)
    position = replace(
        Position.start(geometry),
        cells=cells,
        to_move=_TO_MOVE.get(state) or seat_after(geometry, marks_made),
        result=_RESULTS.get(state, "unfinished"),
        left=left,
    )
    return rule_set_of(geometry).as_reported(position, owners, closed)


def spell(source: str, verdict: str, position: Position) -> bytes:
    """The report that a device should send."""
    states = {"unfinished": position.to_move.lower(), "X": "X", "O": "O", "draw": "D"}
    state = states[position.result]
    if position.geometry.inner_fields:
        rule_set = rule_set_of(position.geometry)
        shown = list(position.cells)
        for cell in rule_set.closed_cells(position):
            shown[cell - 1] = CLOSED
        text = f"{source}{verdict} {''.join(shown)} {state} {rule_set.owners(position)}"
    else:
        text = f"{source}{verdict} {position.cells} {state}"
    body = text.encode("ascii")
    return b"%b*%02X\r\n" % (body, checksum(body))
