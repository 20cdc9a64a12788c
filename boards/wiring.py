"""Which pin each bit of the panel goes to, and what a person connects there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..engine.errors import InputError
from .setup import KEYPAD_ROWS, Setup

Direction = Literal["in", "out", "sink"]
"""A ``sink`` pin pulls low when active, and floats otherwise."""

LED_OHMS = 560
"""2.5 mA in a red LED at 3.3 V. A row's pin feeds three, and is good for 8 mA."""
SEGMENTS = "abcdefg"
"""A digit's segments, in the order of their bits."""
KEYPAD_LEGENDS = "123A", "456B", "789C", "*0#D"
GAME_STATUS = "heartbeat", "O to move", "X wins (with the next: a draw)", "O wins"
"""What the status LEDs show, from bit 0."""
CHIP_STATUS = "the chip has X", "the chip has O"
"""What the next ones show, if there is an on-chip player."""
BUTTONS = {"new_game": "new game", "chip_seat": "give the chip the side to move, or take it back"}


@dataclass(frozen=True)
class Link:
    """One bit of one of the panel's ports, and its place on the board."""

    port: str
    bit: int
    direction: Direction
    label: str
    """As printed on the board."""
    purpose: str
    """Empty where a table would only repeat the row above."""
    resource: tuple[str, int] | None = None
    """The name and number of the platform's resource."""
    member: str | None = None
    """Which of the resource's signals it is, if that has several."""
    header_pin: str | None = None
    """For what people wire up, in place of ``resource``."""
    active_low: bool = False


class _Request(NamedTuple):
    """A link that has yet to be given a pin of the header."""

    port: str
    bit: int
    direction: Direction
    purpose: str
    active_low: bool = False


def links_of(setup: Setup) -> list[Link]:
    """Every link: first those to the board's own parts, and then those to its header.

    Raises InputError if the options need more pins than the header has.
    """
    on_header = _header_links(setup)
    return [
        *_usb_links(setup),
        *_status_links(setup),
        *_button_links(setup),
        *_cell_links(setup),
        *_digit_links(setup),
        *on_header,
    ]


def _usb_links(setup: Setup) -> Iterator[Link]:
    if setup.usb_serial:
        yield Link("host_rx", 0, "in", "USB", "serial, from the computer", ("uart", 0), "rx")
        yield Link("host_tx", 0, "out", "USB", "serial, to the computer", ("uart", 0), "tx")


def _status_links(setup: Setup) -> Iterator[Link]:
    purposes = GAME_STATUS + CHIP_STATUS if setup.chip_player else GAME_STATUS
    leds = list(setup.board.leds.items())
    for bit, (label, number) in enumerate(leds[: len(purposes)]):
        yield Link("status", bit, "out", label, purposes[bit], ("led", number))


def _button_links(setup: Setup) -> Iterator[Link]:
    for (label, number), port in zip(setup.board.buttons.items(), setup.buttons, strict=False):
        yield Link(port, 0, "in", label, BUTTONS[port], ("button", number))


def _cell_links(setup: Setup) -> Iterator[Link]:
    """A switch and an LED for each cell, where the board has enough of them."""
    cells = setup.geometry.cells
    if setup.has_switches:
        switches = list(setup.board.switches.items())
        for bit, (label, number) in enumerate(switches[:cells]):
            purpose = f"flip it either way to play cell {bit + 1}"
            yield Link("switches", bit, "in", label, purpose, ("switch", number))
    if setup.has_cell_leds:
        leds = list(setup.board.cell_leds.items())
        for bit, (label, number) in enumerate(leds[:cells]):
            purpose = f"cell {bit + 1}: steady for X, blinking for O"
            yield Link("cell_leds", bit, "out", label, purpose, ("led", number))


def _digit_links(setup: Setup) -> Iterator[Link]:
    for digit, (label, number) in enumerate(setup.board.digits.items()):
        for place, segment in enumerate(SEGMENTS):
            bit = digit * len(SEGMENTS) + place
            purpose = _purpose_of_digit(setup, digit) if place == 0 else ""
            yield Link("segments", bit, "out", label, purpose, ("display_7seg", number), segment)


def _purpose_of_digit(setup: Setup, digit: int) -> str:
    if digit == len(setup.board.digits) - 1:
        return "to move: H for X, or o. Blinking: the winner. d: a draw"
    if digit < 3 and setup.shows_field_on_digits:
        return f"column {digit + 1} as three bars: steady for X, blinking for O"
    return ""


def _header_links(setup: Setup) -> list[Link]:
    """Hands out the header's pins in their order."""
    by_option = _requests_by_option(setup)
    requests = [request for group in by_option.values() for request in group]
    header = setup.board.header
    if len(requests) > len(header):
        needs = ", ".join(f"{option} needs {len(group)}" for option, group in by_option.items())
        raise InputError(f"{setup.name} has {len(header)} spare pins, and {needs}")
    return [
        Link(**request._asdict(), label=label, header_pin=pin)
        for request, (label, pin) in zip(requests, header.items(), strict=False)
    ]


def _requests_by_option(setup: Setup) -> dict[str, list[_Request]]:
    """The pins that each option needs, by the option as it is typed."""
    requests = {}
    if not setup.usb_serial:
        requests["--serial header"] = list(_adapter_requests())
    if setup.keys:
        option = f"--keys {setup.keys}"
        if setup.one_each:
            option += " --one-each"
        keys = _keypad_requests(setup) if setup.keypad_columns else _button_requests(setup)
        requests[option] = list(keys)
    if setup.matrix:
        requests[f"--matrix {setup.matrix}"] = list(_matrix_requests(setup.matrix))
    return requests


def _adapter_requests() -> Iterator[_Request]:
    yield _Request("host_rx", 0, "in", "the serial adapter's TX")
    yield _Request("host_tx", 0, "out", "the serial adapter's RX")


def _whose(ending: str) -> str:
    return {"": "", "_x": "X's ", "_o": "O's "}[ending]


def _button_requests(setup: Setup) -> Iterator[_Request]:
    for ending in setup.key_sets:
        for bit in range(setup.geometry.cells):
            purpose = f"{_whose(ending)}button {bit + 1}"
            yield _Request(f"keys{ending}", bit, "in", purpose, active_low=True)
    if not setup.board.buttons:
        for port in setup.buttons:
            yield _Request(port, 0, "in", f"button: {BUTTONS[port]}", active_low=True)


def _keypad_requests(setup: Setup) -> Iterator[_Request]:
    columns = setup.keypad_columns
    legends = [row[:columns] for row in KEYPAD_LEGENDS]
    for ending in setup.key_sets:
        keypad = f"{_whose(ending)}keypad"
        for row in range(KEYPAD_ROWS):
            purpose = f"{keypad}, row {row + 1} ({' '.join(legends[row])})"
            yield _Request(f"keypad_rows{ending}", row, "sink", purpose, active_low=True)
        for column in range(columns):
            purpose = f"{keypad}, column {column + 1} ({' '.join(row[column] for row in legends)})"
            yield _Request(f"keypad_columns{ending}", column, "in", purpose, active_low=True)


def _matrix_requests(common: str) -> Iterator[_Request]:
    """Whichever of the rows and the columns are the cathodes are active low."""
    others = "anodes" if common == "cathode" else "cathodes"
    for row in range(3):
        purpose = f"matrix row {row + 1}: the common {common}s"
        yield _Request("matrix_rows", row, "out", purpose, active_low=common == "cathode")
    for port, colour in ("matrix_x", "red"), ("matrix_o", "green"):
        for column in range(3):
            purpose = f"matrix column {column + 1}: the {colour} {others}, through {LED_OHMS} ohms"
            yield _Request(port, column, "out", purpose, active_low=common == "anode")


def advice(setup: Setup) -> Iterator[str]:
    """Yields, a paragraph at a time, what the table of pins leaves unsaid."""
    if not setup.usb_serial:
        is_optional = setup.has_switches and not setup.serial
        need = " (needed only to use a computer)" if is_optional else ""
        yield f"The serial adapter{need} must be a 3.3 V one. Join its ground to the board's."
    if setup.keys == "buttons":
        yield "Each button goes from its pin to ground. It needs no resistor: the pin pulls up."
    if setup.keypad_columns:
        yield "A keypad needs no resistors or diodes: columns pull up, and rows only pull down."
        if setup.keypad_has_spare_row:
            seat = ", and # gives the chip a seat" if setup.chip_player else ""
            yield f"Its * starts a new game{seat}."
    if setup.matrix:
        yield f"The matrix needs six {LED_OHMS} ohm resistors. X is red, O is green."
    yield from setup.board.notes
