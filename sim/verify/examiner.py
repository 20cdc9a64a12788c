"""Puts a script's requests to the controller, in lanes, and compares each outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from amaranth import Cat, Module, Mux, Signal
from amaranth.lib.wiring import Component, In, Out

from ...hdl.controller import Controller
from ...hdl.messages import Action, Source
from ...hdl.reporter import SIGNS
from ...netlist.formal.gates import Gates
from ..core.jit.lanes import Lanes, from_planes, to_planes
from ..device.circuit import Circuit
from .script import Script, bit_rows, pins_of

PATIENCE = 64
"""Clocks that a controller may take over one request. Ours takes three."""
STATE_PINS = "cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw"
_CODES = {sign: verdict.value for verdict, sign in SIGNS.items()}


class Examiner(Component):
    """The controller, with a comparator beside it so that checking runs in lanes too.

    ``start`` offers ``request`` until it is taken, and ``busy`` is high until the outcome comes.
    ``wrong`` goes high for good if that outcome, or the field with it, is not ``expected``.
    """

    start: Signal
    request: Signal
    expected: Signal
    busy: Signal
    wrong: Signal
    result: Signal

    def __init__(self, circuit: Circuit) -> None:
        self._circuit, cells = circuit, circuit.geometry.cells
        inputs = {
            "start": In(1),
            "request": In(1 + cells.bit_length()),
            "expected": In(2 * cells + 7),
        }
        super().__init__(inputs | {"busy": Out(1), "wrong": Out(1), "result": Out(3)})

    def elaborate(self, platform: object) -> Module:
        m, circuit = Module(), self._circuit
        m.submodules.controller = controller = Controller(
            circuit.geometry, circuit.timing.divisor, circuit.chip_player
        )
        command, outcome = controller.command, controller.outcome
        for name in {"line_x", "line_o", "key_new", "auto_x", "auto_o"} & set(vars(controller)):
            m.d.comb += getattr(controller, name).eq(name.startswith("line"))

        offering = Signal()
        waiting = Signal()
        was_wrong = Signal()
        seen = Cat(outcome.payload.verdict, *(getattr(controller, pin) for pin in STATE_PINS))
        differs = (seen != self.expected) | (outcome.payload.source != Source.HOST)
        m.d.comb += [
            command.valid.eq(self.start | offering),
            command.payload.action.eq(Mux(self.request[0], Action.MOVE_O, Action.MOVE_X)),
            command.payload.cell.eq(self.request[1:]),
            outcome.ready.eq(1),
            self.busy.eq((self.start | waiting) & ~outcome.valid),
            self.wrong.eq(was_wrong | (outcome.valid & (differs | ~(self.start | waiting)))),
            self.result.eq(Cat(controller.x_wins, controller.o_wins, controller.draw)),
        ]
        m.d.sync += [
            offering.eq(command.valid & ~command.ready),
            waiting.eq(self.busy),
            was_wrong.eq(self.wrong),
        ]
        return m


@dataclass(frozen=True)
class Marks:
    """How a script went."""

    wrong: int
    """How many lanes went wrong."""
    first: tuple[int, int] | None
    """A lane that went wrong soonest, and after how many turns."""
    results: tuple[int, ...] = ()
    """How many lanes the hardware ended with X's win, O's win and a draw."""


def words_of(script: Script) -> tuple[list[int], list[int]]:
    """For each of the script's steps, ``request`` and ``expected``."""
    pins = cache(pins_of)
    return (
        [(step.seat == "O") | step.cell << 1 for step in script.steps],
        [_CODES[step.verdict] | pins(step.after) << 3 for step in script.steps],
    )


def prepare(circuit: Circuit, script: Script) -> Callable[[], Marks]:
    """Compile the controller and lay the script out in planes. The function given runs it."""
    gates = Gates(circuit.read(Examiner(circuit)), {"rst": 0})
    lanes = Lanes(gates, ["busy", "wrong", "result"], script.lanes)
    pins = lanes.pins
    requests, expected = words_of(script)
    rows = {
        "start": bit_rows([1] * len(requests), 1),
        "request": bit_rows(requests, len(pins["request"])),
        "expected": bit_rows(expected, len(pins["expected"])),
    }
    turns = [
        {pin: to_planes(bits[steps], lanes.words) for pin, bits in rows.items()}
        for steps in script.table
    ]

    def run() -> Marks:
        lanes.reset()
        first, wrong = None, np.zeros_like(pins["wrong"])
        for number, inputs in enumerate(turns, 1):
            for pin, planes in inputs.items():
                pins[pin][:] = planes
            for _ in range(PATIENCE):
                lanes.step()
                pins["start"][:] = 0
                if not pins["busy"].any():
                    break
            wrong |= pins["wrong"] | pins["busy"]
            if first is None and wrong.any():
                first = int(from_planes(wrong, script.lanes).argmax()), number
        counts = [
            int(np.count_nonzero(plane))
            for plane in from_planes(np.vstack([wrong, pins["result"]]), script.lanes)
        ]
        return Marks(counts[0], first, tuple(counts[1:]))

    return run
