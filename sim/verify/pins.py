"""Plays a script through the whole device's pins, in lanes, and reads its serial reports."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...engine.protocol import spell
from ...netlist.formal.gates import Gates
from ..core.jit.lanes import Lanes, from_planes, to_planes
from ..device.circuit import Circuit
from .examiner import STATE_PINS, Marks
from .script import Script, bit_rows, pins_of

GAP_BITS = 8
"""How long a device may pause before each character of a report."""


class PinBench:
    def __init__(self, circuit: Circuit, script: Script) -> None:
        self._circuit, self._script, self._clocks = circuit, script, circuit.timing.divisor
        gates = Gates(circuit.device(), {"rst": 0})
        self._lanes = Lanes(gates, ["host_tx", *STATE_PINS], script.lanes)
        used, table = np.unique(script.table, return_inverse=True)
        self._table = table.reshape(script.table.shape)
        self._steps = [script.steps[number] if number >= 0 else None for number in used]

    def run(self, by_keys: bool) -> Marks:
        lanes, count = self._lanes, self._script.lanes
        lanes.reset()
        source, pins = "K" if by_keys else "H", cache(pins_of)
        reports = _texts([s and spell(source, s.verdict, s.after) for s in self._steps])
        states = bit_rows(
            [pins(step.after) if step else 0 for step in self._steps],
            2 * self._circuit.geometry.cells + 4,
        )
        first, wrong = None, np.zeros(count, bool)
        for number, steps in enumerate(self._table, 1):
            active = reports[steps, 0] != 0
            line = []
            for _ in self._press(steps) if by_keys else self._type(steps):
                lanes.step()
                line.append(lanes.pins["host_tx"][0].copy())
            for _ in range((10 * reports.shape[1] + 30) * self._clocks):
                lanes.step()
                line.append(lanes.pins["host_tx"][0].copy())
            heard = self._listen(from_planes(np.array(line), count), reports.shape[1] + 1)
            shown = from_planes(np.vstack([lanes.pins[pin] for pin in STATE_PINS]), count).T
            wrong |= (heard[:, :-1] != reports[steps]).any(axis=1) | (heard[:, -1] != 0)
            wrong |= active & (shown != states[steps]).any(axis=1)
            if first is None and wrong.any():
                first = int(wrong.argmax()), number
        return Marks(int(wrong.sum()), first)

    def _press(self, steps: np.ndarray) -> Iterator[None]:
        """Yields for each clock. Keys bounce going down and coming up."""
        lanes, cells = self._lanes, self._circuit.geometry.cells
        down = {
            f"keys_{seat.lower()}": to_planes(
                bit_rows(
                    [1 << s.cell - 1 if s and s.seat == seat else 0 for s in self._steps], cells
                )[steps],
                lanes.words,
            )
            for seat in "XO"
        }
        steady = (
            2 * self._circuit.timing.debounce_cycles + 12 * self._clocks
        )  # longer than its frame
        for clocks, pressed in (2, 1), (3, 0), (steady, 1), (1, 0), (2, 1), (steady, 0):
            for pin, planes in down.items():
                lanes.pins[pin][:] = planes if pressed else 0
            yield from [None] * clocks

    def _type(self, steps: np.ndarray) -> Iterator[None]:
        digits = len(str(1 << self._circuit.geometry.cells.bit_length()))
        texts = _texts([s and f"{s.seat}{s.cell:{digits}}\n".encode() for s in self._steps])[steps]
        for characters in texts.T:
            frames = np.where(characters, characters.astype(np.uint16) << 1 | 1 << 9, 0x3FF)
            for bit in range(10):
                levels = (frames >> bit & 1).astype(np.uint8)[:, None]
                self._lanes.pins["host_rx"][:] = to_planes(levels, self._lanes.words)
                yield from [None] * self._clocks

    def _listen(self, line: np.ndarray, length: int) -> np.ndarray:
        """Each lane's bytes: 0 where none came, and 255 for a frame with no stop bit."""
        clocks, every = self._clocks, np.arange(line.shape[1])
        line = np.pad(line, ((0, (GAP_BITS + 12) * clocks), (0, 0)), constant_values=1)
        quiet = len(line) - (GAP_BITS + 11) * clocks
        middles = (np.arange(1, 10) * clocks + clocks // 2)[:, None]
        start, started = line.argmin(axis=0), line.min(axis=0) == 0
        heard = np.zeros((len(every), length), np.uint8)
        for place in range(length):
            start = np.where(started, np.minimum(start, quiet), quiet)
            bits = line[start + middles, every]
            byte = np.packbits(bits[:8], axis=0, bitorder="little")[0]
            heard[:, place] = np.where(started, np.where(bits[8], byte, 255), 0)
            stop = start + middles[-1]
            gap = line[stop + np.arange(GAP_BITS * clocks)[:, None], every]
            start, started = stop + gap.argmin(axis=0), started & (gap.min(axis=0) == 0)
        return heard


def _texts(lines: list[bytes | None]) -> np.ndarray:
    """Lines of one length as rows of bytes, with zeros for ``None``."""
    length = max(len(line) for line in lines if line)
    joined = b"".join(line or bytes(length) for line in lines)
    return np.frombuffer(joined, np.uint8).reshape(-1, length)
