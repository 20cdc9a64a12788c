"""The symbols of gates, flip-flops, blocks and ports: how large each is, and how it is drawn."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from .drawing import FAINT, INK, PAPER, TINT, Drawing, width_of
from .placing import GRID, Box

IEC = {"and": "&", "or": "≥1", "xor": "=1", "not": "1"}
BUBBLE = 4


@dataclass
class Part:
    """``kind`` is a gate, ``mux``, ``flip-flop``, ``block``, ``join``, ``in`` or ``out``."""

    kind: str
    inputs: list[tuple[Hashable, str]] = field(default_factory=list)
    """Each pin's wire and label."""
    outputs: list[tuple[Hashable, str]] = field(default_factory=list)
    caption: str = ""
    inverted: bool = False
    tag: str = ""


def box_for(part: Part) -> Box:
    count, caption = len(part.inputs), width_of(part.caption, 11)
    if part.kind in ("in", "out"):
        pins = [(wire, 0) for wire, _ in part.inputs], [(wire, 0) for wire, _ in part.outputs]
        return Box(width_of(part.caption) + 14, 0, *pins, part, last=part.kind == "out")
    if part.kind in ("block", "join"):
        widest = [
            max((width_of(name, 11) for _, name in pins), default=0)
            for pins in (part.inputs, part.outputs)
        ]
        width = max(sum(widest) + 30, 1.1 * width_of(part.caption) + 16)
        top, rows = 4 * GRID if part.caption else GRID, max(count, len(part.outputs))
        inputs, outputs = (
            [(wire, top + 2 * GRID * n) for n, (wire, _) in enumerate(pins)]
            for pins in (part.inputs, part.outputs)
        )
        return Box(
            width, top + 2 * GRID * rows - GRID * (part.kind == "join"), inputs, outputs, part
        )

    # Pins are two steps apart, or one on a gate with many.
    offsets = {1: [20], 2: [10, 30], 3: [10, 30, 50] if part.kind == "mux" else [10, 20, 30]}.get(
        count
    )
    offsets = offsets or [
        GRID * n for n in range(1, count + 2 - count % 2) if count % 2 or n != count // 2 + 1
    ]
    height = 60 if part.kind == "flip-flop" else offsets[-1] + offsets[0]
    middle = 20 if part.kind == "flip-flop" else height // 2
    inputs = [(wire, offset) for (wire, _), offset in zip(part.inputs, offsets, strict=True)]
    above = 2 * GRID * bool(part.caption)
    return Box(
        max(60, caption),
        height,
        inputs,
        [(part.outputs[0][0], middle)],
        part,
        above,
        breaks_loops=part.kind == "flip-flop",
        commutes=part.kind in IEC,
    )


def draw(drawing: Drawing, box: Box, iec: bool, tags: dict[Hashable, str]) -> None:
    part: Part = box.subject
    x, y, right = box.x, box.y, box.x + box.width
    if part.kind in ("in", "out"):
        drawing.circle(right - 3 if part.kind == "in" else x + 3, y, 3, fill=PAPER)
        drawing.text(
            right - 11 if part.kind == "in" else x + 11,
            y,
            part.caption,
            "end" if part.kind == "in" else "start",
        )
        return
    if part.kind in ("block", "join"):
        drawing.box(x, y, box.width, box.height, 3, fill=TINT if part.tag else PAPER, tag=part.tag)
        drawing.text(x + box.width / 2, y + 15, part.caption, "middle", bold=bool(part.tag))
        for (_, name), (_, offset) in zip(part.inputs, box.inputs, strict=True):
            drawing.text(x + 5, y + offset, name, size=11)
        for (_, name), (_, offset) in zip(part.outputs, box.outputs, strict=True):
            drawing.text(right - 5, y + offset, name, "end", size=11)
        return

    # The leads go in first, and the body covers their ends.
    for wire, offset in box.inputs:
        drawing.line((x, y + offset), (x + 24, y + offset), tag=tags.get(wire, ""))
    wire, offset = box.outputs[0]
    drawing.line((x + 30, y + offset), (right, y + offset), tag=tags.get(wire, ""))
    drawing.text(x, y - 10, part.caption, size=11, colour=FAINT)
    tip = _body(drawing, part, x + 6, y, box.height, iec)
    if part.inverted:
        drawing.circle(tip + BUBBLE, y + offset, BUBBLE, fill=PAPER)


def _body(drawing: Drawing, part: Part, x: float, y: float, height: float, iec: bool) -> float:
    """Gives where its output leaves it."""
    low, middle, right = y + height, y + height / 2, x + 42
    if part.kind == "flip-flop":
        drawing.box(x, y, 42, height, fill=PAPER)
        drawing.text(x + 4, y + 20, "1D" if iec else "D", size=11)
        drawing.text(right - 4, y + 20, "" if iec else "Q", "end", size=11)
        drawing.line((x, y + 38), (x + 8, y + 44), (x, y + 50))
        drawing.text(x + 11, y + 44, "C1" if iec else "", size=11)
    elif part.kind == "mux":
        if iec:
            drawing.box(x, y, 42, height, fill=PAPER)
        else:
            drawing.line(
                (x, y - 4), (right, y + 12), (right, low - 12), (x, low + 4), (x, y - 4), fill=PAPER
            )
        for offset, name in zip((10, 30, 50), "01G" if iec else "01S", strict=True):
            drawing.text(x + 4, y + offset, name, size=10)
        drawing.text(right - 3, middle, "MUX", "end", size=8)
    elif iec:
        short = 8 * (part.kind == "not")
        drawing.box(x, y + short, 36, height - 2 * short, fill=PAPER)
        drawing.text(x + 18, y + short + 11, IEC[part.kind], "middle")
        return x + 36
    elif part.kind == "not":
        drawing.line(
            (x + 6, middle - 12),
            (x + 30, middle),
            (x + 6, middle + 12),
            (x + 6, middle - 12),
            fill=PAPER,
        )
        return x + 30
    elif part.kind == "and":
        bend = 0.55 * height / 2
        drawing.path(
            f"M {x:g} {y:g} L {x + 22:g} {y:g} C {x + 33:g} {y:g} {right:g} "
            f"{middle - bend:g} {right:g} {middle:g} "
            f"C {right:g} {middle + bend:g} {x + 33:g} {low:g} {x + 22:g} {low:g} L {x:g} "
            f"{low:g} Z",
            fill=PAPER,
        )
    else:
        back = x + 4 * (part.kind == "xor")
        thirds = y + height / 3, low - height / 3
        drawing.path(
            f"M {back:g} {y:g} C {x + 22:g} {y:g} {x + 33:g} {y + height / 8:g} {right:g} "
            f"{middle:g} "
            f"C {x + 33:g} {low - height / 8:g} {x + 22:g} {low:g} {back:g} {low:g} "
            f"C {back + 10:g} {thirds[1]:g} {back + 10:g} {thirds[0]:g} {back:g} {y:g} Z",
            fill=PAPER,
        )
        if part.kind == "xor":
            drawing.path(
                (
                    f"M {x - 2:g} {y:g} C {x + 8:g} {thirds[0]:g} {x + 8:g} {thirds[1]:g} "
                    f"{x - 2:g} {low:g}"
                ),
                stroke=INK,
            )
    return right
