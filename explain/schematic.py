"""A sheet of symbols and the wires between them, and how it becomes a drawing."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from .drawing import Drawing, polyline
from .minimise import TooLarge
from .placing import Box, Terminal, place
from .routing import Route
from .symbols import GATE_WIDTH, Symbol, box_for, draw

MAX_PINS = 400

# In pixels.
WIRE_WIDTH = 1.2
BUS_WIDTH = 2.4
BUS_DOT_RADIUS = 3.4


@dataclass
class Sheet:
    """Symbols with no places yet. Pins are connected by having the same wire."""

    title: str
    symbols: list[Symbol]
    buses: set[Hashable] = field(default_factory=set)
    """The wires that are drawn thick."""

    @property
    def wires(self) -> list[Hashable]:
        """In the drawing, each has its place in this list as its tag."""
        return [pin.wire for symbol in self.symbols for pin in symbol.outputs]

    def drawing(self, iec: bool = False) -> Drawing:
        """Places the symbols and routes the wires. Raises ``TooLarge`` above ``MAX_PINS``."""
        if sum(len(symbol.inputs) + len(symbol.outputs) for symbol in self.symbols) > MAX_PINS:
            raise TooLarge
        boxes = [box_for(symbol) for symbol in self.symbols]
        routes = _place_latch(boxes) if _is_latch(boxes) else place(boxes, self._ready_wires())

        drawing = Drawing()
        tags = {wire: str(number) for number, wire in enumerate(self.wires)}
        for wire, route in routes.items():
            _draw_wire(drawing, route, wire in self.buses, tags.get(wire, ""))
        for box in boxes:
            draw(drawing, box, iec, tags)
        return drawing

    def _ready_wires(self) -> list[Hashable]:
        """The halves of handshakes that run against the flow of data."""
        outputs = [pin for symbol in self.symbols for pin in symbol.outputs]
        return [pin.wire for pin in outputs if pin.label.endswith("_ready")]


def _draw_wire(drawing: Drawing, route: Route, is_bus: bool, tag: str) -> None:
    lines = [polyline(*points) for points in route.lines]
    drawing.path(*lines, width=BUS_WIDTH if is_bus else WIRE_WIDTH, tag=tag)
    for x, y in route.dots:
        if is_bus:
            drawing.dot(x, y, BUS_DOT_RADIUS)
        else:
            drawing.dot(x, y)


def _gates(boxes: list[Box]) -> list[Box]:
    return [box for box in boxes if box.inputs and box.outputs]


def _is_latch(boxes: list[Box]) -> bool:
    """Whether these are two gates that feed each other, each with an input and an output port."""
    gates = _gates(boxes)
    if len(boxes) != 6 or len(gates) != 2:
        return False
    first, second = gates
    if not (_is_fed_by(first, second) and _is_fed_by(second, first)):
        return False
    shown = {box.inputs[0].wire for box in boxes if box.is_output_port}
    return shown == {gate.outputs[0].wire for gate in gates}


def _is_fed_by(gate: Box, other: Box) -> bool:
    """Whether the gate has two inputs, and one is the other gate's output."""
    wires = [terminal.wire for terminal in gate.inputs]
    return len(wires) == 2 and other.outputs[0].wire in wires


def _place_latch(boxes: list[Box]) -> dict[Hashable, Route]:
    """Gives a latch the picture that everyone knows: two mirrored halves, crossed between."""
    gate_driving = {gate.outputs[0].wire: gate for gate in _gates(boxes)}
    first_output, second_output = dict.fromkeys(
        box.inputs[0].wire for box in boxes if box.is_output_port
    )
    upper = _place_latch_half(boxes, gate_driving[first_output], second_output, side=-1)
    lower = _place_latch_half(boxes, gate_driving[second_output], first_output, side=1)
    return upper | lower


def _place_latch_half(
    boxes: list[Box], gate: Box, feedback: Hashable, side: int
) -> dict[Hashable, Route]:
    """``side`` is -1 for the half above the centre line, and 1 for that below."""
    output = gate.outputs[0].wire
    (outside,) = (wire for wire, _ in gate.inputs if wire not in (feedback, output))
    input_x = -40
    fork_x = 80
    output_x = 110
    return_x = -16
    gate_y = 50 * side
    outer_pin_y = 60 * side
    inner_pin_y = 40 * side
    bend_y = 22 * side

    top = gate_y - 20
    gate.y = top
    gate.inputs = [Terminal(outside, outer_pin_y - top), Terminal(feedback, inner_pin_y - top)]
    for box in boxes:
        if not box.inputs and box.outputs[0].wire == outside:
            box.x, box.y = input_x - box.width, outer_pin_y
        elif box.is_output_port and box.inputs[0].wire == output:
            box.x, box.y = output_x, gate_y

    fork = fork_x, gate_y
    across = [
        fork,
        (fork_x, bend_y),
        (return_x, -bend_y),
        (return_x, -inner_pin_y),
        (0, -inner_pin_y),
    ]
    return {
        outside: Route([[(input_x, outer_pin_y), (0, outer_pin_y)]]),
        output: Route([[(GATE_WIDTH, gate_y), (output_x, gate_y)], list(across)], dots=[fork]),
    }
