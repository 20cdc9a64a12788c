"""The options that describe a board and what is wired to it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from ....boards.setup import Setup

WIRING = "What is wired to the board"
BOARD_HELP = "A name from `tribit boards`, or your own FILE.py."


class SerialName(StrEnum):
    usb = "usb"
    header = "header"


class KeysName(StrEnum):
    buttons = "buttons"
    three_by_four = "3x4"
    four_by_four = "4x4"


class MatrixName(StrEnum):
    cathode = "cathode"
    anode = "anode"


def _wired(name: str, text: str) -> Any:
    return Option(name, case_sensitive=False, help=text, rich_help_panel=WIRING)


Board = Annotated[str, Argument(metavar="BOARD", help=BOARD_HELP)]
AnyBoard = Annotated[str | None, Argument(metavar="[BOARD]", help=BOARD_HELP)]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="DIR", help="The folder to build in. Default: build/BOARD."),
]
Serial = Annotated[
    SerialName | None, _wired("--serial", "The board's own port, or an adapter on header pins.")
]
Keys = Annotated[KeysName | None, _wired("--keys", "A button for each cell, or a keypad.")]
OneEach = Annotated[bool, _wired("--one-each", "Each player has their own --keys.")]
Matrix = Annotated[
    MatrixName | None, _wired("--matrix", "A 3x3 matrix of two-colour LEDs, by its common leg.")
]
ChipPlayer = Annotated[
    bool | None,
    Option("--chip-player/--no-chip-player", help="Default: included, if it plays the game."),
]
Baud = Annotated[int, Option("--baud", help="The serial line's speed.")]
Debounce = Annotated[float, Option("--debounce-us", help="How long keys must stand still.")]


def setup_from(context: Context) -> "Setup":
    """Reads the options above, by their parameters' names, from the command that was given."""
    from ....boards.catalogue import find_board
    from ....boards.setup import Setup
    from ....boards.wiring import links_of
    from ....engine import Geometry

    given = context.params
    names = "serial", "keys", "one_each", "matrix", "chip_player", "baud", "debounce_us"
    chosen = {name: given[name] for name in names if name in given}
    geometry = Geometry.parse(given.get("game", "3x3"))
    if chosen.get("chip_player") is None:
        chosen["chip_player"] = geometry.suits_chip
    setup = Setup(*find_board(given["board"]), geometry, **chosen)
    links_of(setup)  # refuses options that do not fit
    return setup


def boards_command(context: Context) -> str:
    """What to paste to see the wiring of the board in the command that was given."""
    from ....engine.shell import command_line

    given = context.params
    words = ["tribit", "boards", given["board"]]
    if given["game"] != "3x3":
        words += ["--game", given["game"]]
    for name in "serial", "keys", "matrix":
        if given[name]:
            words += [f"--{name}", given[name]]
    if given["one_each"]:
        words.append("--one-each")
    if given["chip_player"] is False:
        words.append("--no-chip-player")
    return command_line(*words)
