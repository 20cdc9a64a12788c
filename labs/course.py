# amaranth: UnusedElaboratable=no
"""The ten labs.

Each function makes a lab's parts: the device's own blocks if ``chance`` is ``None``, and otherwise
a student's variant. A student's ID seeds ``chance``, so a change to the order or the number of the
draws gives every student another task.
"""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from amaranth.lib.wiring import Component

from ..engine import Geometry, InputError
from ..hdl import Timing
from ..hdl.active_row import ActiveRow
from ..hdl.bi_trigger import BiTrigger
from ..hdl.debounce import Debounce
from ..hdl.decoder import Decoder
from ..hdl.encoder import Encoder
from ..hdl.row_permit import RowPermit
from ..hdl.rs_trigger import RSTrigger
from ..hdl.serial_rx import SerialRx
from ..hdl.serial_tx import SerialTx
from ..hdl.tri_bi_trigger import TriBiTrigger
from ..hdl.win_logic import WinLogic
from ..netlist.from_amaranth import ports_of
from . import hints
from .references import CodeDecoder, Twisted, win_logic_with
from .task import Example, Hint, Lab, Part

LAB_TIMING = Timing.named("lab")
BOARD_TIMING = Timing.named("board")
DEBOUNCE_SLACK = 8
"""Clocks that a debouncer may take beyond its time."""
MAX_LUTS = 45
"""The LUTs of an iCE40 that an answer to the board lab may use."""
MAX_FLIP_FLOPS = 26
"""The flip-flops that an answer to the board lab may use."""


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


def encoder(chance: Random | None) -> list[Part]:
    """In a variant, the keys are shuffled."""
    order = list(range(9))
    if chance:
        while order == sorted(order):
            chance.shuffle(order)
    numbers = [bit + 1 for bit in order]
    text = (
        f"Alone, bits 0 to 8 of `keys` give the numbers {_listed(numbers)}. "
        "No key, or several, give 0."
    )
    block = Twisted(Encoder(), orders={"keys": order})
    return [Part("encoder", block, text, {"cells": 9}, hints.encoder)]


def decoder(chance: Random | None) -> list[Part]:
    """In a variant, the three numbers are ones that no row of a field has."""
    codes = [1, 2, 3]
    if chance:
        while codes[1] == codes[0] + 1:  # as in every row of every field
            codes = chance.sample(range(1, 16), 3)
    text = (
        "`x4 x3 x2 x1` is a number, with `x1` its least significant bit. `f1`, `f2` and `f3` are "
        f"high for the numbers {_listed(codes)} respectively, and low for every other."
    )
    block = CodeDecoder(codes) if chance else Decoder()
    return [Part("decoder", block, text, {"row": 1, "columns": 3, "width": 4}, hints.decoder)]


def _with_polarity(
    chance: Random | None, name: str, block: Component, text: str, hint: Hint, **parameters: int
) -> Part:
    """A part of which, in a variant, one or two inputs are active low."""
    inverted = []
    if chance:
        inputs = [port for port, (direction, _) in ports_of(block).items() if direction == "in"]
        count = chance.randint(1, 2)
        inverted = sorted(chance.sample(inputs, count))
        names = ", ".join(f"`{port}`" for port in inverted)
        text += f" Active low, so to be inverted before all this: {names}."
    reference = Twisted(block, inverted)
    return Part(name, reference, text, parameters, hint, inverted=frozenset(inverted))


def triggers(chance: Random | None) -> list[Part]:
    """In a variant, the row has 3 to 6 cells, and some inputs are active low."""
    columns = chance.randint(3, 6) if chance else 3
    rs = "At a clock edge, `s` sets `q` and `r` clears it; `r` wins. `rst` clears it too."
    bi = "Two RS triggers: `set_x` sets `x`, `set_o` sets `o`, and `clear` clears both, and wins."
    tri = f"{columns} bi-triggers, one for each bit of the vectors, which share `clear`."
    row = TriBiTrigger(columns)
    parts = [
        _with_polarity(chance, "rs_trigger", RSTrigger(), rs, hints.trigger),
        _with_polarity(chance, "bi_trigger", BiTrigger(), bi, hints.trigger),
        _with_polarity(chance, "tri_bi_trigger", row, tri, hints.trigger, columns=columns),
    ]
    return [replace(part, synchronous_reset=True) for part in parts]


def active_row(chance: Random | None) -> list[Part]:
    """In a variant, the row has 3 to 6 cells, and some inputs are active low."""
    size = chance.randint(3, 6) if chance else 3
    permit = (
        "A bit of `select_x` reaches `set_x` only if that cell holds neither mark, `turn_o` is low "
        "and `over` is low. `select_o` reaches `set_o` likewise, but while `turn_o` is high."
    )
    row = (
        "Stores, at the clock edge, the marks that the permit lets through. `clear` empties the "
        "row, and wins. `accepted` is high while the permit lets any mark through, "
        "whatever `clear`."
    )
    return [
        _with_polarity(chance, "row_permit", RowPermit(size), permit, hints.permit, columns=size),
        _with_polarity(chance, "active_row", ActiveRow(size), row, hints.permit, columns=size),
    ]


def win_logic(chance: Random | None) -> list[Part]:
    """In a variant, the field may have another shape, and three cells that are no line win too."""
    if chance:
        field = Geometry.parse(chance.choice(["3x3", "3x4", "4x3", "2x5k3", "5x2k3"]))
        extra = _three_cells_off_any_line(chance, field)
        block = win_logic_with(field.name, extra)
        extra_rule = f", and so do the cells {_listed(extra)} together"
    else:
        field = Geometry.parse("3x3")
        block = WinLogic()
        extra_rule = ""
    text = (
        f"The field has {field.rows} rows of {field.columns} cells, numbered row by row, and bit 0 "
        f"is cell 1. Three in a row, a column or a diagonal win{extra_rule}. "
        "`x_wins` looks at `cells_x` alone, and `o_wins` at `cells_o`. `full` is high when "
        "every cell has a mark, and `draw` when it is full and nobody has won."
    )
    return [Part("win_logic", block, text, {}, hints.win_logic)]


def _three_cells_off_any_line(chance: Random, field: Geometry) -> tuple[int, ...]:
    while True:
        cells = tuple(sorted(chance.sample(range(1, field.cells + 1), 3)))
        if cells not in field.lines:
            return cells


def debounce(chance: Random | None) -> list[Part]:
    """In a variant, the number of keys and the time differ, and the keys are active low."""
    if chance:
        width = chance.randint(2, 9)
        cycles = chance.randint(10, 40)
        inverted = frozenset(["raw"])
    else:
        width = 9
        cycles = LAB_TIMING.debounce_cycles
        inverted = frozenset()
    text = (
        "Each bit of `raw` goes through two flip-flops before any other use. `steady` is 0 after "
        f"reset. It takes on a whole pattern only if that has stood on `raw` for {cycles} clocks, "
        f"and must have done so once it has stood for {cycles + DEBOUNCE_SLACK}."
    )
    if inverted:
        text += " A key that is down gives 0 on `raw`, and 1 on `steady`."
    block = Twisted(Debounce(width, cycles), inverted)
    parameters = {"width": width, "cycles": cycles}
    return [Part("debounce", block, text, parameters, judge="debounce", inverted=inverted)]


def _serial_part(name: str, clock_hz: int, divisor: int, msb_first: bool) -> Part:
    """The part ``serial_tx`` or ``serial_rx``, with ``divisor`` clocks to a bit."""
    first_bit = "most" if msb_first else "least"
    frame = (
        f"A bit lasts {divisor} clocks: {clock_hz / divisor:,.0f} baud at {clock_hz:,} Hz. A frame "
        f"is a low start bit, eight data bits from the {first_bit} significant, and a high "
        "stop bit. "
    )
    if name == "serial_tx":
        block = SerialTx(divisor)
        data_port = "data_payload"
        text = (
            "`tx` idles high. A byte is taken at a clock edge where `data_valid` and `data_ready` "
            "are both high, and is then sent once. Bytes that wait go out within two bit times."
        )
    else:
        block = SerialRx(divisor)
        data_port = "data"
        text = (
            "`rx` goes through two flip-flops first. For each frame `valid` is high for one clock, "
            "with the byte on `data`, no later than a bit after the frame. A low stop bit gives "
            "one clock of `error` instead, and nothing more until the line has risen. The sender "
            "may be 2.5% fast or slow. A spike of one clock, when idle or in a data bit, changes "
            "nothing."
        )
    orders = {data_port: range(7, -1, -1)} if msb_first else {}
    block = Twisted(block, orders=orders)
    return Part(name, block, frame + text, {"divisor": divisor}, judge=name, msb_first=msb_first)


def serial(chance: Random | None) -> list[Part]:
    """In a variant, the baud rate differs, and the most significant bit goes first."""
    divisor = chance.randint(12, 32) if chance else LAB_TIMING.divisor
    return [
        _serial_part(name, LAB_TIMING.clock_hz, divisor, msb_first=chance is not None)
        for name in ("serial_tx", "serial_rx")
    ]


def board(chance: Random | None) -> list[Part]:
    """The serial lab's transmitter, at a board's clock and within a budget of area."""
    divisor = chance.randint(70, 125) if chance else BOARD_TIMING.divisor
    part = _serial_part("serial_tx", BOARD_TIMING.clock_hz, divisor, msb_first=chance is not None)
    part.text += f" It may use up to {MAX_LUTS} LUTs and {MAX_FLIP_FLOPS} flip-flops of an iCE40."
    return [part]


LABS = {
    lab.name: lab
    for lab in (
        Lab(
            name="encoder",
            title="From a key to its number",
            make_parts=encoder,
            example=Example("encoder", "1x3", "table equations schematic"),
        ),
        Lab(
            name="decoder",
            title="From a number to its cell",
            make_parts=decoder,
            example=Example("decoder:3", "3x3", "equations maps schematic"),
        ),
        Lab(
            name="triggers",
            title="Remembering a mark",
            make_parts=triggers,
            example=Example("nor_latch", "3x3", "table schematic"),
        ),
        Lab(
            name="active-row",
            title="A row that knows the rules",
            make_parts=active_row,
            example=Example("active_row", "3x3", "schematic"),
        ),
        Lab(
            name="win-logic",
            title="Who has won?",
            make_parts=win_logic,
            example=Example("win_logic", "1x3k2", "equations schematic"),
        ),
        Lab(
            name="debounce",
            title="Taming a contact",
            make_parts=debounce,
            example=Example("console", "3x3", "schematic states"),
        ),
        Lab(
            name="serial",
            title="A byte down one wire",
            make_parts=serial,
            example=Example("serial_rx", "3x3", "states"),
        ),
        Lab(
            name="fault-hunt",
            title="Find the stuck wire",
            make_parts=None,
            example=Example("decoder:2", "3x3", "schematic"),
        ),
        Lab(
            name="opponent",
            title="Write a player",
            make_parts=None,
            example=Example("host_link", "3x3", "schematic"),
        ),
        Lab(
            name="board",
            title="Make it fit",
            make_parts=board,
            example=Example("turn", "3x3", "table schematic"),
        ),
    )
}


def find_lab(name: str) -> Lab:
    """The lab of this name, in any letter case, and with spaces or underscores for hyphens."""
    words = name.lower().replace("_", " ").split()
    if lab := LABS.get("-".join(words)):
        return lab
    raise InputError(f"there is no lab {name!r}; the labs are {', '.join(LABS)}")
