"""The symbols of gates, flip-flops, blocks and ports: how large each is, and how it is drawn.

Lengths are in pixels.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from .drawing import (
    BOLD_WIDTH,
    CLOSE,
    FAINT,
    PAPER,
    SMALL,
    TINT,
    Drawing,
    curve_to,
    line_to,
    move_to,
    width_of,
)
from .placing import Box, Terminal
from .routing import GRID

IEC_MARKS = {"and": "&", "or": "≥1", "xor": "=1", "not": "1"}
"""The kinds of gate, each with what is written in its IEC symbol."""

GATE_WIDTH = 60
"""With its leads."""
BODY_WIDTH = 42
IEC_BODY_WIDTH = 36
BUBBLE_RADIUS = 4
PORT_RADIUS = 3
PIN_PITCH = 2 * GRID
MUX_PIN_OFFSETS = 10, 30, 50
FLIP_FLOP_HEIGHT = 60
FLIP_FLOP_PIN_OFFSET = 20


class Pin(NamedTuple):
    wire: Hashable
    label: str = ""


@dataclass
class Symbol:
    """One element of a schematic, before it has a size or a place."""

    kind: str
    """A gate of ``IEC_MARKS``, ``mux``, ``flip-flop``, ``block``, the port ``in`` or ``out``, or a
    ``join``, which gathers wires into a bus."""
    inputs: list[Pin] = field(default_factory=list)
    outputs: list[Pin] = field(default_factory=list)
    caption: str = ""
    inverted: bool = False
    """Whether its output has a bubble."""
    tag: str = ""
    """An instance of another block has one, so that a page can open it."""

    @property
    def is_port(self) -> bool:
        return self.kind in ("in", "out")

    @property
    def is_block(self) -> bool:
        """Whether it is drawn as a rectangle with labelled pins."""
        return self.kind in ("block", "join")


def input_port(wire: Hashable, caption: str) -> Symbol:
    return Symbol("in", outputs=[Pin(wire)], caption=caption)


def output_port(wire: Hashable, caption: str) -> Symbol:
    return Symbol("out", inputs=[Pin(wire)], caption=caption)


def box_for(symbol: Symbol) -> Box:
    """The room that the symbol takes, and the heights of its pins."""
    if symbol.is_port:
        return _port_box(symbol)
    if symbol.is_block:
        return _block_box(symbol)
    return _gate_box(symbol)


def _port_box(symbol: Symbol) -> Box:
    return Box(
        width=width_of(symbol.caption) + 14,
        height=0,
        inputs=[Terminal(pin.wire, 0) for pin in symbol.inputs],
        outputs=[Terminal(pin.wire, 0) for pin in symbol.outputs],
        subject=symbol,
        is_output_port=symbol.kind == "out",
    )


def _block_box(symbol: Symbol) -> Box:
    first_pin = 4 * GRID if symbol.caption else GRID

    def widest(pins: list[Pin]) -> float:
        return max((width_of(pin.label, SMALL) for pin in pins), default=0)

    def terminals(pins: list[Pin]) -> list[Terminal]:
        return [Terminal(pin.wire, first_pin + PIN_PITCH * row) for row, pin in enumerate(pins)]

    for_labels = widest(symbol.inputs) + widest(symbol.outputs) + 30
    for_caption = BOLD_WIDTH * width_of(symbol.caption) + 16
    height = first_pin + PIN_PITCH * max(len(symbol.inputs), len(symbol.outputs))
    if symbol.kind == "join":
        height -= GRID
    return Box(
        width=max(for_labels, for_caption),
        height=height,
        inputs=terminals(symbol.inputs),
        outputs=terminals(symbol.outputs),
        subject=symbol,
    )


def _gate_box(symbol: Symbol) -> Box:
    offsets = _input_offsets(symbol)
    if symbol.kind == "flip-flop":
        height = FLIP_FLOP_HEIGHT
        output_offset = FLIP_FLOP_PIN_OFFSET
    else:
        height = offsets[-1] + offsets[0]  # as much room below the pins as above
        output_offset = height // 2
    (output,) = symbol.outputs
    return Box(
        width=max(GATE_WIDTH, width_of(symbol.caption, SMALL)),
        height=height,
        inputs=[Terminal(pin.wire, y) for pin, y in zip(symbol.inputs, offsets, strict=True)],
        outputs=[Terminal(output.wire, output_offset)],
        subject=symbol,
        headroom=2 * GRID if symbol.caption else 0,
        breaks_loops=symbol.kind == "flip-flop",
        commutes=symbol.kind in IEC_MARKS,
    )


def _input_offsets(symbol: Symbol) -> list[int]:
    """A gate's pins are one step apart. An even number skip the middle, where the output is."""
    count = len(symbol.inputs)
    if symbol.kind == "mux":
        return list(MUX_PIN_OFFSETS)
    if count == 1:
        return [2 * GRID]
    if count % 2 == 1:
        steps = list(range(1, count + 1))
    else:
        steps = list(range(1, count + 2))
        del steps[count // 2]
    return [GRID * step for step in steps]


def draw(drawing: Drawing, box: Box, iec: bool, tags: dict[Hashable, str]) -> None:
    """Draws the symbol in a box that has been placed. A gate's leads get their wires' ``tags``."""
    symbol: Symbol = box.subject
    if symbol.is_port:
        _draw_port(drawing, symbol, box)
    elif symbol.is_block:
        _draw_block(drawing, symbol, box)
    else:
        _draw_gate(drawing, symbol, box, iec, tags)


def _draw_port(drawing: Drawing, symbol: Symbol, box: Box) -> None:
    if symbol.kind == "in":
        right = box.x + box.width
        drawing.circle(right - PORT_RADIUS, box.y, PORT_RADIUS, fill=PAPER)
        drawing.text(right - 11, box.y, symbol.caption, "end")
    else:
        drawing.circle(box.x + PORT_RADIUS, box.y, PORT_RADIUS, fill=PAPER)
        drawing.text(box.x + 11, box.y, symbol.caption)


def _draw_block(drawing: Drawing, symbol: Symbol, box: Box) -> None:
    is_instance = bool(symbol.tag)
    fill = TINT if is_instance else PAPER
    drawing.box(box.x, box.y, box.width, box.height, radius=3, fill=fill, tag=symbol.tag)
    drawing.text(box.x + box.width / 2, box.y + 15, symbol.caption, "middle", bold=is_instance)
    for pin, terminal in zip(symbol.inputs, box.inputs, strict=True):
        drawing.text(box.x + 5, box.y + terminal.offset, pin.label, size=SMALL)
    for pin, terminal in zip(symbol.outputs, box.outputs, strict=True):
        drawing.text(box.x + box.width - 5, box.y + terminal.offset, pin.label, "end", size=SMALL)


def _draw_gate(
    drawing: Drawing, symbol: Symbol, box: Box, iec: bool, tags: dict[Hashable, str]
) -> None:
    # The leads go in first, and the body covers their ends.
    for wire, offset in box.inputs:
        y = box.y + offset
        drawing.line((box.x, y), (box.x + 24, y), tag=tags.get(wire, ""))
    (output,) = box.outputs
    y = box.y + output.offset
    drawing.line((box.x + 30, y), (box.x + box.width, y), tag=tags.get(output.wire, ""))

    drawing.text(box.x, box.y - 10, symbol.caption, size=SMALL, colour=FAINT)
    tip = _Body(drawing, box.x + 6, box.y, box.height).draw(symbol.kind, iec)
    if symbol.inverted:
        drawing.circle(tip + BUBBLE_RADIUS, y, BUBBLE_RADIUS, fill=PAPER)


class _Body:
    """Draws the shape of a gate, multiplexer or flip-flop, without its leads or bubble."""

    def __init__(self, drawing: Drawing, left: float, top: float, height: float) -> None:
        self.drawing = drawing
        self.height = height
        self.left = left
        self.right = left + BODY_WIDTH
        self.top = top
        self.middle = top + height / 2
        self.bottom = top + height

    def draw(self, kind: str, iec: bool) -> float:
        """Gives the x at which the output leaves the body."""
        if kind == "flip-flop":
            self._flip_flop(iec)
        elif kind == "mux":
            self._mux(iec)
        elif iec:
            return self._iec_gate(kind)
        elif kind == "not":
            return self._triangle()
        elif kind == "and":
            self._and()
        elif kind == "xor":
            self._xor()
        else:
            self._or(self.left)
        return self.right

    def _flip_flop(self, iec: bool) -> None:
        pins = self.top + FLIP_FLOP_PIN_OFFSET
        clock = self.top + 44
        self.drawing.box(self.left, self.top, BODY_WIDTH, self.height, fill=PAPER)
        self.drawing.line((self.left, clock - 6), (self.left + 8, clock), (self.left, clock + 6))
        if iec:
            self.drawing.text(self.left + 4, pins, "1D", size=SMALL)
            self.drawing.text(self.left + 11, clock, "C1", size=SMALL)
        else:
            self.drawing.text(self.left + 4, pins, "D", size=SMALL)
            self.drawing.text(self.right - 4, pins, "Q", "end", size=SMALL)

    def _mux(self, iec: bool) -> None:
        if iec:
            self.drawing.box(self.left, self.top, BODY_WIDTH, self.height, fill=PAPER)
        else:
            self.drawing.line(
                (self.left, self.top - 4),
                (self.right, self.top + 12),
                (self.right, self.bottom - 12),
                (self.left, self.bottom + 4),
                (self.left, self.top - 4),
                fill=PAPER,
            )
        select = "G" if iec else "S"
        for offset, name in zip(MUX_PIN_OFFSETS, ("0", "1", select), strict=True):
            self.drawing.text(self.left + 4, self.top + offset, name, size=10)
        self.drawing.text(self.right - 3, self.middle, "MUX", "end", size=8)

    def _iec_gate(self, kind: str) -> float:
        inset = 8 if kind == "not" else 0
        top = self.top + inset
        self.drawing.box(self.left, top, IEC_BODY_WIDTH, self.height - 2 * inset, fill=PAPER)
        self.drawing.text(self.left + IEC_BODY_WIDTH / 2, top + 11, IEC_MARKS[kind], "middle")
        return self.left + IEC_BODY_WIDTH

    def _triangle(self) -> float:
        tip = self.left + 30
        upper = self.left + 6, self.middle - 12
        lower = self.left + 6, self.middle + 12
        self.drawing.line(upper, (tip, self.middle), lower, upper, fill=PAPER)
        return tip

    def _and(self) -> None:
        shoulder = self.left + 22
        control = self.left + 33
        bend = 0.55 * self.height / 2
        tip = self.right, self.middle
        self.drawing.path(
            move_to(self.left, self.top),
            line_to(shoulder, self.top),
            curve_to((control, self.top), (self.right, self.middle - bend), tip),
            curve_to(
                (self.right, self.middle + bend), (control, self.bottom), (shoulder, self.bottom)
            ),
            line_to(self.left, self.bottom),
            CLOSE,
            fill=PAPER,
        )

    def _or(self, back: float) -> None:
        shoulder = self.left + 22
        control = self.left + 33
        eighth = self.height / 8
        third = self.height / 3
        hollow = back + 10
        self.drawing.path(
            move_to(back, self.top),
            curve_to((shoulder, self.top), (control, self.top + eighth), (self.right, self.middle)),
            curve_to((control, self.bottom - eighth), (shoulder, self.bottom), (back, self.bottom)),
            curve_to((hollow, self.bottom - third), (hollow, self.top + third), (back, self.top)),
            CLOSE,
            fill=PAPER,
        )

    def _xor(self) -> None:
        """An OR gate with a second curve behind it."""
        self._or(self.left + 4)
        back = self.left - 2
        hollow = self.left + 8
        third = self.height / 3
        self.drawing.path(
            move_to(back, self.top),
            curve_to(
                (hollow, self.top + third), (hollow, self.bottom - third), (back, self.bottom)
            ),
        )
