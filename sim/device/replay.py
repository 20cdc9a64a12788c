"""Plays a captured serial line into the circuit's own receiver."""

from dataclasses import dataclass, field
from itertools import dropwhile, islice
from pathlib import Path

from ...engine.errors import InputError
from ...hdl import Timing
from ...hdl.serial_rx import SerialRx
from ..captures.common import Levels
from ..core.simulation import MAX_CYCLE, Simulation
from ..core.trace import Trace
from .circuit import Circuit, Uses

CLOCKS_A_BIT = 104
"""As at board timing."""
EDGES_AT_ONCE = 50_000


@dataclass
class Received:
    data: bytearray = field(default_factory=bytearray)
    framing_errors: int = 0


class Replay:
    """``received`` grows as :meth:`run` goes on."""

    def __init__(self, baud: int, uses: Uses | None = None) -> None:
        if not 1 <= baud <= (most := 500_000_000 // CLOCKS_A_BIT):
            raise InputError(f"the baud rate must be from 1 to {most}, not {baud}")
        circuit = Circuit(timing=Timing(baud * CLOCKS_A_BIT, baud), uses=uses)
        design = circuit.read(SerialRx(CLOCKS_A_BIT), every_use=True)
        self._simulation = Simulation(design, clock_hz=circuit.timing.clock_hz)
        self._simulation.set("rx", 1)
        self.received = Received()

    def run(self, levels: Levels, vcd: Path | None = None) -> Received:
        """A capture that starts in mid-frame is ignored until its line is first high, and after
        the capture the line is held idle."""
        if vcd:
            paths = [path for path in self._simulation.paths() if not path.endswith("timer")]
            with Trace(self._simulation, vcd, paths, top="serial_rx"):
                return self.run(levels)

        simulation, now = self._simulation, {"data": 0, "valid": 0, "error": 0}
        taken: list[int] = []  # the cycle of the last byte, whose data may change in that cycle

        def changed(cycle: int, path: str, value: int) -> None:
            now[path] = value
            if path == "valid" and value:
                taken[:] = [cycle]
                self.received.data.append(now["data"])
            elif path == "data" and taken == [cycle]:
                self.received.data[-1] = value
            self.received.framing_errors += path == "error" and value

        simulation.watch(now, changed)
        levels, start = dropwhile(lambda entry: not entry[1], levels), None
        while batch := list(islice(levels, EDGES_AT_ONCE)):
            start = batch[0][0] if start is None else start
            if (batch[-1][0] - start) * simulation.clock_hz > MAX_CYCLE / 2:
                raise InputError("the capture lasts too long to be true: check its unit of time")
            changes = [(simulation.cycle_at((t - start) * 1e9) + 4, level) for t, level in batch]
            simulation.schedule("rx", changes)
            simulation.tick(changes[-1][0] - simulation.cycle)
        simulation.set("rx", 1)
        simulation.tick(12 * CLOCKS_A_BIT)
        simulation.unwatch(changed)
        return self.received
