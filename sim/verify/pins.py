"""Plays a script through the whole device's pins, in lanes, and reads its serial reports.

The 8N1 decoder here is an independent oracle. It shares no code with ``sim/models/uart.py``, and
must stay apart from it, so that a mistake common to that model and the circuit is still caught.
"""

from functools import cache

import numpy as np

from ...engine.protocol import spell
from ...engine.rules import SEATS, Seat
from ...netlist.formal.gates import Gates
from ..core.jit.lanes import Lanes, from_planes, to_planes
from ..device.circuit import Circuit
from .script import (
    NO_STEP,
    STATE_PINS,
    Failure,
    Script,
    ScriptResult,
    Step,
    bit_rows,
    numbers_on_bus,
    pins_of,
    state_width,
)

FRAME_BITS = 10
STOP_BIT = 1 << 9
IDLE_FRAME = 0b11_1111_1111
MAX_GAP_BITS = 8
"""How long a device may pause before each character of a report."""
SPARE_BITS = 30
"""How long the line is listened to, beyond the time that a report's frames take."""
KEY_HELD_BITS = 12
"""Once it is debounced, a key stays down or up for longer than its frame."""

# Among the bytes that are expected or heard:
NOTHING = 0
NO_STOP_BIT = 255


def report_of(step: Step, by_keys: bool) -> bytes:
    """The line that the device must send for a step."""
    return spell("K" if by_keys else "H", step.verdict, step.after)


class PinBench:
    """The whole device, with a copy of it for each lane of a script."""

    def __init__(self, circuit: Circuit, script: Script) -> None:
        self._circuit = circuit
        self._lane_count = script.lanes
        self._clocks_a_bit = circuit.timing.divisor
        gates = Gates(circuit.device(), {"rst": 0})
        self._lanes = Lanes(gates, ["host_tx", *STATE_PINS], script.lanes)
        self._host_tx: list[np.ndarray] = []
        """That pin's plane in each clock of the present turn."""

        # Only the steps that the table uses are kept, and it is renumbered to suit.
        used, table = np.unique(script.table, return_inverse=True)
        self._table = table.reshape(script.table.shape)
        self._steps = [None if number == NO_STEP else script.steps[number] for number in used]

    def run(self, by_keys: bool) -> ScriptResult:
        """Play the script from power-up, and check the report and the pins after each turn."""
        self._lanes.reset()
        reports = _byte_rows([report_of(step, by_keys) if step else None for step in self._steps])
        state_of = cache(pins_of)
        states = bit_rows(
            [state_of(step.after) if step else 0 for step in self._steps],
            state_width(self._circuit.geometry),
        )
        wrong = np.zeros(self._lane_count, bool)
        first_failure = None
        for turn, steps in enumerate(self._table, 1):
            self._host_tx = []
            if by_keys:
                self._press(steps)
            else:
                self._type(steps)
            wrong |= self._finish_turn(reports[steps], states[steps])
            if first_failure is None and wrong.any():
                first_failure = Failure(int(wrong.argmax()), turn)
        return ScriptResult(int(wrong.sum()), first_failure)

    def _finish_turn(self, reports: np.ndarray, states: np.ndarray) -> np.ndarray:
        """Wait for the reports, and tell for each lane whether it differs from its row of these."""
        length = reports.shape[1]
        self._tick((FRAME_BITS * length + SPARE_BITS) * self._clocks_a_bit)
        line = from_planes(np.array(self._host_tx), self._lane_count)
        heard = _decode(line, self._clocks_a_bit, length + 1)
        report_differs = (heard[:, :length] != reports).any(axis=1)
        sent_more = heard[:, length] != NOTHING

        planes = np.vstack([self._lanes.pins[pin] for pin in STATE_PINS])
        shown = from_planes(planes, self._lane_count).T
        has_step = reports[:, 0] != NOTHING
        state_differs = has_step & (shown != states).any(axis=1)
        return report_differs | sent_more | state_differs

    def _tick(self, clocks: int) -> None:
        host_tx = self._lanes.pins["host_tx"][0]
        for _ in range(clocks):
            self._lanes.step()
            self._host_tx.append(host_tx.copy())

    def _press(self, steps: np.ndarray) -> None:
        """Press each lane's key, which bounces going down and coming up."""
        down = {f"keys_{seat.lower()}": self._key_planes(steps, seat) for seat in SEATS}
        steady = 2 * self._circuit.timing.debounce_cycles + KEY_HELD_BITS * self._clocks_a_bit
        going_down = [(2, True), (3, False), (steady, True)]
        coming_up = [(1, False), (2, True), (steady, False)]
        for clocks, is_down in going_down + coming_up:
            for pin, planes in down.items():
                self._lanes.pins[pin][:] = planes if is_down else 0
            self._tick(clocks)

    def _key_planes(self, steps: np.ndarray, seat: Seat) -> np.ndarray:
        """One console's keys, while each lane's key is down."""
        keys = [1 << (step.cell - 1) if step and step.seat == seat else 0 for step in self._steps]
        rows = bit_rows(keys, self._circuit.geometry.cells)
        return to_planes(rows[steps], self._lanes.words)

    def _type(self, steps: np.ndarray) -> None:
        """Send each lane's command on the host's line. Spaces bring them all to one length."""
        digits = len(str(numbers_on_bus(self._circuit.geometry)))
        commands = [
            f"{step.seat}{step.cell:{digits}}\n".encode() if step else None for step in self._steps
        ]
        for characters in _byte_rows(commands)[steps].T:
            framed = (characters.astype(np.uint16) << 1) | STOP_BIT
            frames = np.where(characters == NOTHING, IDLE_FRAME, framed)
            for bit in range(FRAME_BITS):
                levels = ((frames >> bit) & 1).astype(np.uint8)
                self._lanes.pins["host_rx"][:] = to_planes(levels[:, None], self._lanes.words)
                self._tick(self._clocks_a_bit)


def _decode(line: np.ndarray, clocks_a_bit: int, length: int) -> np.ndarray:
    """The first ``length`` bytes of each lane, from a row of levels for each clock.

    A byte is ``NOTHING`` if it did not start in time, and ``NO_STOP_BIT`` if its frame has none.
    """
    lanes = np.arange(line.shape[1])
    # Idle line is added, so that a frame and a gap can be read from any start up to `silence`.
    silence = len(line) + clocks_a_bit
    added = (1 + FRAME_BITS + MAX_GAP_BITS + 1) * clocks_a_bit
    line = np.pad(line, ((0, added), (0, 0)), constant_values=1)
    # As columns of clocks: the middles of the bits after the start bit, and the longest gap.
    middles = (np.arange(1, FRAME_BITS) * clocks_a_bit + clocks_a_bit // 2)[:, None]
    gap_clocks = np.arange(MAX_GAP_BITS * clocks_a_bit)[:, None]

    heard = np.zeros((len(lanes), length), np.uint8)
    has_frame = line.min(axis=0) == 0
    start = line.argmin(axis=0)  # the first low level
    for place in range(length):
        start = np.where(has_frame, np.minimum(start, silence), silence)
        samples = line[start + middles, lanes]
        (data,) = np.packbits(samples[:-1], axis=0, bitorder="little")
        has_stop_bit = samples[-1]
        heard[:, place] = np.where(has_frame, np.where(has_stop_bit, data, NO_STOP_BIT), NOTHING)

        stop = start + middles[-1]
        gap = line[stop + gap_clocks, lanes]
        has_frame &= gap.min(axis=0) == 0
        start = stop + gap.argmin(axis=0)
    return heard


def _byte_rows(lines: list[bytes | None]) -> np.ndarray:
    """Lines of one length as rows of bytes, with a row of ``NOTHING`` for ``None``."""
    length = max(len(line) for line in lines if line)
    joined = b"".join(line or bytes(length) for line in lines)
    return np.frombuffer(joined, np.uint8).reshape(-1, length)
