"""Which pin each bit of the panel goes to, and what a person connects there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..engine.errors import InputError
from .setup import KEYPAD_ROWS, Setup

Way = Literal["in", "out", "sink"]
"""A ``sink`` pin pulls low when active, and floats otherwise."""

LED_OHMS = 560
"""2.5 mA in a red LED at 3.3 V. A row's pin feeds three, and is good for 8 mA."""
STATUS = (
    "heartbeat",
    "O to move",
    "X wins (with the next: a draw)",
    "O wins",
    "the chip has X",
    "the chip has O",
)
BUTTONS = {"new_game": "new game", "chip_seat": "give the chip the side to move, or take it back"}


@dataclass(frozen=True)
class Link:
    """One bit of one of the panel's ports, and its place on the board."""

    port: str
    bit: int
    way: Way
    label: str
    """As printed on the board."""
    purpose: str
    """Empty where a table would only repeat the row above."""
    resource: tuple[str, int] | None = None
    member: str | None = None
    header_pin: str | None = None
    """For what people wire up, in place of ``resource``."""
    active_low: bool = False


@dataclass(frozen=True)
class _Want:
    port: str
    bit: int
    way: Way
    purpose: str
    active_low: bool = False


def links_of(setup: Setup) -> list[Link]:
    """Refuses options that need more pins than the board has."""
    wanted = {option: list(pins) for option, pins in _options(setup).items()}
    wants = [want for pins in wanted.values() for want in pins]
    header = setup.board.header
    if len(wants) > len(header):
        needs = ", ".join(f"{option} needs {len(pins)}" for option, pins in wanted.items())
        raise InputError(f"{setup.name} has {len(header)} spare pins, and {needs}")
    added = [
        Link(w.port, w.bit, w.way, label, w.purpose, header_pin=pin, active_low=w.active_low)
        for w, (label, pin) in zip(wants, header.items(), strict=False)
    ]
    return [*_on_board(setup), *added]


def _on_board(setup: Setup) -> Iterator[Link]:
    board, cells = setup.board, setup.geometry.cells
    if setup.usb_serial:
        yield Link("host_rx", 0, "in", "USB", "serial, from the computer", ("uart", 0), "rx")
        yield Link("host_tx", 0, "out", "USB", "serial, to the computer", ("uart", 0), "tx")
    lamps = STATUS if setup.chip_player else STATUS[:4]
    for bit, ((label, number), purpose) in enumerate(zip(board.leds.items(), lamps, strict=False)):
        yield Link("status", bit, "out", label, purpose, ("led", number))
    for (label, number), port in zip(board.buttons.items(), setup.buttons, strict=False):
        yield Link(port, 0, "in", label, BUTTONS[port], ("button", number))
    for bit, (label, number) in enumerate(
        list(board.switches.items())[: cells * setup.has_switches]
    ):
        purpose = f"flip it either way to play cell {bit + 1}"
        yield Link("switches", bit, "in", label, purpose, ("switch", number))
    for bit, (label, number) in enumerate(
        list(board.cell_leds.items())[: cells * setup.has_cell_leds]
    ):
        purpose = f"cell {bit + 1}: steady for X, blinking for O"
        yield Link("cell_leds", bit, "out", label, purpose, ("led", number))
    for digit, (label, number) in enumerate(board.digits.items()):
        purpose = ""
        if digit == len(board.digits) - 1:
            purpose = "to move: H for X, or o. Blinking: the winner. d: a draw"
        elif digit < 3 and setup.shows_field_on_digits:
            purpose = f"column {digit + 1} as three bars: steady for X, blinking for O"
        for bit, segment in enumerate("abcdefg", 7 * digit):
            yield Link("segments", bit, "out", label, purpose, ("display_7seg", number), segment)
            purpose = ""


def _options(setup: Setup) -> dict[str, Iterator[_Want]]:
    options: dict[str, Iterator[_Want]] = {}
    if not setup.usb_serial:
        options["--serial header"] = _adapter()
    if setup.keys:
        keys = _keypads(setup) if setup.keypad_columns else _buttons(setup)
        options[f"--keys {setup.keys}" + " --one-each" * setup.one_each] = keys
    if setup.matrix:
        options[f"--matrix {setup.matrix}"] = _matrix(setup.matrix)
    return options


def _adapter() -> Iterator[_Want]:
    yield _Want("host_rx", 0, "in", "the serial adapter's TX")
    yield _Want("host_tx", 0, "out", "the serial adapter's RX")


def _whose(ending: str) -> str:
    return f"{ending[1].upper()}'s " if ending else ""


def _buttons(setup: Setup) -> Iterator[_Want]:
    for ending in setup.key_sets:
        for bit in range(setup.geometry.cells):
            yield _Want(f"keys{ending}", bit, "in", f"{_whose(ending)}button {bit + 1}", True)
    for port in () if setup.board.buttons else setup.buttons:
        yield _Want(port, 0, "in", f"button: {BUTTONS[port]}", True)


def _keypads(setup: Setup) -> Iterator[_Want]:
    columns = setup.keypad_columns
    legends = [row[:columns] for row in ("123A", "456B", "789C", "*0#D")]
    for ending in setup.key_sets:
        pad = f"{_whose(ending)}keypad"
        for row in range(KEYPAD_ROWS):
            purpose = f"{pad}, row {row + 1} ({' '.join(legends[row])})"
            yield _Want(f"keypad_rows{ending}", row, "sink", purpose, True)
        for column in range(columns):
            purpose = f"{pad}, column {column + 1} ({' '.join(row[column] for row in legends)})"
            yield _Want(f"keypad_columns{ending}", column, "in", purpose, True)


def _matrix(common: str) -> Iterator[_Want]:
    others = "anodes" if common == "cathode" else "cathodes"
    for row in range(3):
        purpose = f"matrix row {row + 1}: the common {common}s"
        yield _Want("matrix_rows", row, "out", purpose, common == "cathode")
    for port, colour in ("matrix_x", "red"), ("matrix_o", "green"):
        for column in range(3):
            purpose = f"matrix column {column + 1}: the {colour} {others}, through {LED_OHMS} ohms"
            yield _Want(port, column, "out", purpose, common == "anode")


def advice(setup: Setup) -> Iterator[str]:
    """What the table of pins leaves unsaid."""
    if not setup.usb_serial:
        need = "" if setup.serial or not setup.has_switches else " (needed only to use a computer)"
        yield f"The serial adapter{need} must be a 3.3 V one. Join its ground to the board's."
    if setup.keys == "buttons":
        yield "Each button goes from its pin to ground. It needs no resistor: the pin pulls up."
    if setup.keypad_columns:
        yield "A keypad needs no resistors or diodes: columns pull up, and rows only pull down."
        if setup.geometry.rows < KEYPAD_ROWS:
            yield (
                "Its * starts a new game"
                + ", and # gives the chip a seat" * setup.chip_player
                + "."
            )
    if setup.matrix:
        yield f"The matrix needs six {LED_OHMS} ohm resistors. X is red, O is green."
    yield from setup.board.notes
