"""Puts a script's requests to the controller, in lanes, and compares each outcome."""

from functools import cache

import numpy as np
from amaranth import Cat, Module, Mux, Shape, Signal
from amaranth.lib.wiring import Component, In, Out

from ...hdl.controller import Controller
from ...hdl.messages import Action, Source, Verdict
from ...hdl.reporter import SIGNS
from ...netlist.formal.gates import Gates
from ..core.jit.lanes import Lanes, from_planes, to_planes
from ..device.circuit import Circuit
from .script import (
    STATE_PINS,
    Endings,
    Failure,
    Script,
    ScriptResult,
    Step,
    bit_rows,
    pins_of,
    state_width,
)

MAX_CLOCKS_A_REQUEST = 64
"""Clocks that a controller may take over one request. Ours takes three."""
IDLE_INPUTS = {"line_x": 1, "line_o": 1, "key_new": 0, "auto_x": 0, "auto_o": 0}
"""The levels at which the controller's other inputs ask for nothing. It may lack some of them."""
_VERDICT_WIDTH = Shape.cast(Verdict).width
_VERDICT_CODES = {sign: verdict.value for verdict, sign in SIGNS.items()}


class Examiner(Component):
    """The controller, with a comparator beside it so that checking runs in lanes too.

    ``start`` offers ``request`` until it is taken, and ``busy`` is high until the outcome comes.
    ``wrong`` goes high for good if that outcome, or the field with it, is not ``expected``.

    From their lowest bits: ``request`` is 1 for O, and then the cell; ``expected`` is the verdict,
    and then the ``STATE_PINS``; ``result`` is X's win, O's win and a draw.
    """

    start: Signal
    request: Signal
    expected: Signal
    busy: Signal
    wrong: Signal
    result: Signal

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        super().__init__(
            {
                "start": In(1),
                "request": In(1 + circuit.geometry.cells.bit_length()),
                "expected": In(_VERDICT_WIDTH + state_width(circuit.geometry)),
                "busy": Out(1),
                "wrong": Out(1),
                "result": Out(3),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        circuit = self._circuit
        m.submodules.controller = controller = Controller(
            circuit.geometry, circuit.timing.divisor, circuit.chip_player
        )
        for name, level in IDLE_INPUTS.items():
            if name in controller.signature.members:
                m.d.comb += getattr(controller, name).eq(level)
        self._offer_request(m, controller)
        self._compare_outcome(m, controller)
        m.d.comb += self.result.eq(Cat(controller.x_wins, controller.o_wins, controller.draw))
        return m

    def _offer_request(self, m: Module, controller: Controller) -> None:
        command = controller.command
        offering = Signal()
        m.d.comb += [
            command.valid.eq(self.start | offering),
            command.payload.action.eq(Mux(self.request[0], Action.MOVE_O, Action.MOVE_X)),
            command.payload.cell.eq(self.request[1:]),
        ]
        m.d.sync += offering.eq(command.valid & ~command.ready)

    def _compare_outcome(self, m: Module, controller: Controller) -> None:
        outcome = controller.outcome
        waiting = Signal()
        was_wrong = Signal()
        asked = self.start | waiting
        seen = Cat(outcome.payload.verdict, *(getattr(controller, pin) for pin in STATE_PINS))
        differs = (seen != self.expected) | (outcome.payload.source != Source.HOST)
        m.d.comb += [
            outcome.ready.eq(1),
            self.busy.eq(asked & ~outcome.valid),
            self.wrong.eq(was_wrong | (outcome.valid & (differs | ~asked))),
        ]
        m.d.sync += [waiting.eq(self.busy), was_wrong.eq(self.wrong)]


def words_of(script: Script) -> tuple[list[int], list[int]]:
    """For each of the script's steps, the examiner's ``request`` and ``expected``."""
    state_of = cache(pins_of)
    requests = [_request_word(step) for step in script.steps]
    expected = [
        _VERDICT_CODES[step.verdict] | (state_of(step.after) << _VERDICT_WIDTH)
        for step in script.steps
    ]
    return requests, expected


def _request_word(step: Step) -> int:
    seat_bit = 1 if step.seat == "O" else 0
    return seat_bit | (step.cell << 1)


class ControllerBench:
    """The examiner compiled, and a script laid out in planes, so that a run does nothing else."""

    def __init__(self, circuit: Circuit, script: Script) -> None:
        gates = Gates(circuit.read(Examiner(circuit)), {"rst": 0})
        self._lane_count = script.lanes
        self._lanes = lanes = Lanes(gates, ["busy", "wrong", "result"], script.lanes)
        requests, expected = words_of(script)
        bits_by_step = {
            "start": bit_rows([1] * len(requests), 1),
            "request": bit_rows(requests, len(lanes.pins["request"])),
            "expected": bit_rows(expected, len(lanes.pins["expected"])),
        }
        self._turns = [
            {pin: to_planes(bits[steps], lanes.words) for pin, bits in bits_by_step.items()}
            for steps in script.table
        ]

    def run(self) -> ScriptResult:
        """Play the script from power-up. A lane that gets no outcome in time is wrong too."""
        pins = self._lanes.pins
        self._lanes.reset()
        wrong = np.zeros_like(pins["wrong"])
        first_failure = None
        for turn, inputs in enumerate(self._turns, 1):
            self._play_turn(inputs)
            wrong |= pins["wrong"] | pins["busy"]
            if first_failure is None and wrong.any():
                first_failure = Failure(int(from_planes(wrong, self._lane_count).argmax()), turn)
        (wrong_lanes,) = self._count_high(wrong)
        return ScriptResult(wrong_lanes, first_failure, Endings(*self._count_high(pins["result"])))

    def _play_turn(self, inputs: dict[str, np.ndarray]) -> None:
        pins = self._lanes.pins
        for pin, planes in inputs.items():
            pins[pin][:] = planes
        for _ in range(MAX_CLOCKS_A_REQUEST):
            self._lanes.step()
            pins["start"][:] = 0
            if not pins["busy"].any():
                return

    def _count_high(self, planes: np.ndarray) -> list[int]:
        """For each plane, in how many lanes it is high."""
        return [int(np.count_nonzero(bits)) for bits in from_planes(planes, self._lane_count)]
