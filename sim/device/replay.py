"""Plays a captured serial line into the circuit's own receiver."""

from dataclasses import dataclass, field
from itertools import chain, dropwhile, islice
from pathlib import Path

from ...engine.errors import InputError
from ...engine.outputs import drafting
from ...hdl import Timing
from ...hdl.serial_rx import SerialRx
from ..captures.common import Levels
from ..core.simulation import MAX_CYCLE, Simulation
from ..core.trace import Trace
from .circuit import Circuit, Uses

CLOCKS_A_BIT = 104
"""As at board timing."""
MAX_BAUD = 500_000_000 // CLOCKS_A_BIT
"""Any more would need a faster clock than ``Timing`` allows."""
EDGES_AT_ONCE = 50_000
LEAD_IN_CYCLES = 4
"""How long the line is idle before the capture begins."""
LEAD_OUT_BITS = 12
"""How long the line is idle after the capture, which is enough to finish any frame."""


@dataclass
class Received:
    """What the receiver has made of a capture."""

    data: bytearray = field(default_factory=bytearray)
    framing_errors: int = 0
    began_low: bool = False
    """Whether the capture began within a frame, so that its first bytes cannot be trusted."""


class _Collector:
    """Is told of changes in the receiver's outputs, and adds what they mean to ``received``."""

    OUTPUTS = "data", "valid", "error"

    def __init__(self, received: Received) -> None:
        self._received = received
        self._data = 0
        self._last_byte_cycle: int | None = None

    def changed(self, cycle: int, path: str, value: int) -> None:
        if path == "data":
            self._data = value
            if cycle == self._last_byte_cycle:  # within a cycle, `valid` may be told of first
                self._received.data[-1] = value
        elif path == "valid" and value:
            self._last_byte_cycle = cycle
            self._received.data.append(self._data)
        elif path == "error" and value:
            self._received.framing_errors += 1


class Replay:
    """The receiver alone, clocked to suit ``baud``. ``received`` grows as :meth:`run` goes on."""

    def __init__(self, baud: int, uses: Uses | None = None) -> None:
        if not 1 <= baud <= MAX_BAUD:
            raise InputError(f"the baud rate must be from 1 to {MAX_BAUD}, not {baud}")
        circuit = Circuit(timing=Timing(baud * CLOCKS_A_BIT, baud), uses=uses)
        design = circuit.read(SerialRx(CLOCKS_A_BIT), every_use=True)
        self._simulation = Simulation(design, clock_hz=circuit.timing.clock_hz)
        self._simulation.set("rx", 1)
        self.received = Received()

    def run(self, levels: Levels, vcd: Path | None = None) -> Received:
        """Play a capture, and write the receiver's waveform to ``vcd`` if that is given.

        A capture that starts in mid-frame is ignored until its line is first high, and after the
        capture the line is held idle.
        """
        simulation = self._simulation
        first = list(islice(levels, 1))  # a capture that cannot be opened leaves `vcd` as it was
        self.received.began_low = any(level == 0 for _, level in first)
        levels = chain(first, levels)
        if vcd:
            paths = [path for path in simulation.paths() if not path.endswith("timer")]
            with drafting(vcd) as draft, Trace(simulation, draft, paths, top="serial_rx"):
                return self.run(levels)

        collector = _Collector(self.received)
        simulation.watch(collector.OUTPUTS, collector.changed)
        self._drive_line(_from_first_high(levels))
        simulation.set("rx", 1)
        simulation.tick(LEAD_OUT_BITS * CLOCKS_A_BIT)
        simulation.unwatch(collector.changed)
        return self.received

    def _drive_line(self, levels: Levels) -> None:
        """Run up to the last edge, a batch at a time, so that no capture is ever held whole."""
        simulation = self._simulation
        start = None
        while batch := list(islice(levels, EDGES_AT_ONCE)):
            if start is None:
                start, _ = batch[0]
            end, _ = batch[-1]
            if (end - start) * simulation.clock_hz > MAX_CYCLE / 2:
                raise InputError("the capture lasts too long to be true: check its unit of time")
            changes = [
                (simulation.cycle_at((seconds - start) * 1e9) + LEAD_IN_CYCLES, level)
                for seconds, level in batch
            ]
            simulation.schedule("rx", changes)
            last_cycle, _ = changes[-1]
            simulation.tick(last_cycle - simulation.cycle)


def _from_first_high(levels: Levels) -> Levels:
    def is_low(change: tuple[float, int]) -> bool:
        _, level = change
        return not level

    return dropwhile(is_low, levels)
