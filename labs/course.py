# amaranth: UnusedElaboratable=no
"""The ten labs. Each function makes a lab's parts: the device's own, or else a student's
variant."""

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
from .task import Hint, Lab, Part

LAB, BOARD = Timing.named("lab"), Timing.named("board")
SLACK = 8
"""Clocks that a debouncer may take beyond its time."""
LUT_BUDGET, FLIP_FLOP_BUDGET = 45, 26


def _listed(items: object) -> str:
    return str(items).strip("[]()").replace("'", "`")


def encoder(chance: Random | None) -> list[Part]:
    order = list(range(9))
    while chance and order == sorted(order):
        chance.shuffle(order)
    text = (
        f"Alone, bits 0 to 8 of `keys` give the numbers {_listed([n + 1 for n in order])}. "
        "No key, or several, give 0."
    )
    block = Twisted(Encoder(), orders={"keys": order})
    return [Part("encoder", block, text, {"cells": 9}, hints.encoder)]


def decoder(chance: Random | None) -> list[Part]:
    codes = [1, 2, 3]
    while chance and codes[1] == codes[0] + 1:  # as in every row of every field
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
    """In a variant, one or two inputs are active low."""
    inputs = [port for port, (way, _) in ports_of(block).items() if way == "in"]
    low = sorted(chance.sample(inputs, chance.randint(1, 2))) if chance else []
    if low:
        text += f" Active low, so to be inverted before all this: {_listed(low)}."
    return Part(name, Twisted(block, low), text, parameters, hint, inverted=frozenset(low))


def triggers(chance: Random | None) -> list[Part]:
    columns = chance.randint(3, 6) if chance else 3
    rs = "At a clock edge, `s` sets `q` and `r` clears it; `r` wins. `rst` clears it too."
    bi = "Two RS triggers: `set_x` sets `x`, `set_o` sets `o`, and `clear` clears both, and wins."
    tri = f"{columns} bi-triggers, one for each bit of the vectors, which share `clear`."
    row = TriBiTrigger(columns)
    return [
        _with_polarity(chance, "rs_trigger", RSTrigger(), rs, hints.trigger),
        _with_polarity(chance, "bi_trigger", BiTrigger(), bi, hints.trigger),
        _with_polarity(chance, "tri_bi_trigger", row, tri, hints.trigger, columns=columns),
    ]


def active_row(chance: Random | None) -> list[Part]:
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
    field = Geometry.parse(
        chance.choice(["3x3", "3x4", "4x3", "2x5k3", "5x2k3"]) if chance else "3x3"
    )
    extra = field.lines[0]
    while chance and extra in field.lines:
        extra = tuple(sorted(chance.sample(range(1, field.cells + 1), 3)))
    text = (
        f"The field has {field.rows} rows of {field.columns} cells, numbered row by row, and bit 0 "
        "is cell 1. Three in a row, a column or a diagonal win"
        + (f", and so do the cells {_listed(extra)} together" if chance else "")
        + ". `x_wins` looks at `cells_x` alone, and `o_wins` at `cells_o`. `full` is high when "
        "every cell has a mark, and `draw` when it is full and nobody has won."
    )
    block = win_logic_with(field.name, extra) if chance else WinLogic()
    return [Part("win_logic", block, text, {}, hints.win_logic)]


def debounce(chance: Random | None) -> list[Part]:
    width, cycles = (
        (chance.randint(2, 9), chance.randint(10, 40)) if chance else (9, LAB.debounce_cycles)
    )
    low = frozenset(["raw"] if chance else [])
    text = (
        "Each bit of `raw` goes through two flip-flops before any other use. `steady` is 0 after "
        f"reset. It takes on a whole pattern only if that has stood on `raw` for {cycles} clocks, "
        f"and must have done so once it has stood for {cycles + SLACK}."
    ) + " A key that is down gives 0 on `raw`, and 1 on `steady`." * bool(low)
    block, parameters = Twisted(Debounce(width, cycles), low), {"width": width, "cycles": cycles}
    return [Part("debounce", block, text, parameters, judge="debounce", inverted=low)]


def _serial_part(name: str, clock_hz: int, divisor: int, msb_first: bool) -> Part:
    frame = (
        f"A bit lasts {divisor} clocks: {clock_hz / divisor:,.0f} baud at {clock_hz:,} Hz. A frame "
        f"is a low start bit, eight data bits from the {'most' if msb_first else 'least'} "
        "significant, and a high stop bit. "
    )
    if name == "serial_tx":
        block, port = SerialTx(divisor), "data_payload"
        text = (
            "`tx` idles high. A byte is taken at a clock edge where `data_valid` and `data_ready` "
            "are both high, and is then sent once. Bytes that wait go out within two bit times."
        )
    else:
        block, port = SerialRx(divisor), "data"
        text = (
            "`rx` goes through two flip-flops first. For each frame `valid` is high for one clock, "
            "with the byte on `data`, no later than a bit after the frame. A low stop bit "
            "gives one "
            "clock of `error` instead, and nothing more until the line has risen. The "
            "sender may be "
            "2.5% fast or slow. A spike of one clock, when idle or in a data bit, changes nothing."
        )
    block = Twisted(block, orders={port: range(7, -1, -1)} if msb_first else {})
    return Part(name, block, frame + text, {"divisor": divisor}, judge=name, msb_first=msb_first)


def serial(chance: Random | None) -> list[Part]:
    divisor = chance.randint(12, 32) if chance else LAB.divisor
    return [
        _serial_part(n, LAB.clock_hz, divisor, bool(chance)) for n in ("serial_tx", "serial_rx")
    ]


def board(chance: Random | None) -> list[Part]:
    divisor = chance.randint(70, 125) if chance else BOARD.divisor
    part = _serial_part("serial_tx", BOARD.clock_hz, divisor, bool(chance))
    part.text += (
        f" It may use up to {LUT_BUDGET} LUTs and {FLIP_FLOP_BUDGET} flip-flops of an iCE40."
    )
    return [part]


LABS = {
    lab.name: lab
    for lab in (
        Lab(
            "encoder",
            "From a key to its number",
            encoder,
            ("encoder", "1x3", "table equations schematic"),
        ),
        Lab(
            "decoder",
            "From a number to its cell",
            decoder,
            ("decoder:3", "3x3", "equations maps schematic"),
        ),
        Lab("triggers", "Remembering a mark", triggers, ("nor_latch", "3x3", "table schematic")),
        Lab(
            "active-row",
            "A row that knows the rules",
            active_row,
            ("active_row", "3x3", "schematic"),
        ),
        Lab("win-logic", "Who has won?", win_logic, ("win_logic", "1x3k2", "equations schematic")),
        Lab("debounce", "Taming a contact", debounce, ("console", "3x3", "schematic states")),
        Lab("serial", "A byte down one wire", serial, ("serial_rx", "3x3", "states")),
        Lab("fault-hunt", "Find the stuck wire", None, ("decoder:2", "3x3", "schematic")),
        Lab("opponent", "Write a player", None, ("host_link", "3x3", "schematic")),
        Lab("board", "Make it fit", board, ("turn", "3x3", "table schematic")),
    )
}


def find_lab(name: str) -> Lab:
    if lab := LABS.get("-".join(name.lower().replace("_", " ").split())):
        return lab
    raise InputError(f"there is no lab {name!r}; the labs are {', '.join(LABS)}")
