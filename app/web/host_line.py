"""The host's byte pipe, at the end of a timeline."""

from typing import Any

from ...sim.core.timeline import Timeline, changes_since
from ...sim.models.serial import Noise, SerialSender
from ...sim.models.uart import frames_in


class HostLine:
    latency: float = 0

    def __init__(self, timeline: Timeline, baud: float) -> None:
        self._timeline, self.baud, self.noise = timeline, baud, Noise(seed=None)
        self._waited, self.heard_until = 0.0, timeline.end

    @property
    def bit(self) -> float:
        """In cycles, as the host's own clock has it."""
        return self._timeline.simulation.clock_hz / self.baud / (1 + self.noise.skew)

    def now(self) -> float:
        return self._waited

    def write(self, data: bytes) -> None:
        self.write_at(self._timeline.end, data)

    def write_at(self, cycle: int, data: bytes) -> None:
        action: Any = self._timeline.plan(cycle, "host_rx")
        SerialSender(action, "host_rx", self.baud, self.noise).send(data)
        self._timeline.commit(cycle, action)

    def read(self, timeout: float) -> bytes:
        """All that will come is known already, so waiting brings nothing but the time-out."""
        timeline = self._timeline
        unheard = changes_since(timeline.traces["host_tx"], self.heard_until)
        frames = frames_in(unheard, self.bit, timeline.end)
        self.heard_until = timeline.end
        self._waited += 0 if frames else timeout + 1e-6
        return bytes(frame.byte or 0 for frame in frames)
