"""The host's byte pipe, at the end of a timeline."""

from typing import Any

from ...sim.core.timeline import Timeline, changes_since
from ...sim.models.serial import Noise, SerialSender
from ...sim.models.uart import frames_in


class HostLine:
    """A :class:`Pipe` whose clock moves only by the time-outs that it has sat through."""

    latency: float = 0

    def __init__(self, timeline: Timeline, baud: float) -> None:
        self._timeline = timeline
        self._waited = 0.0
        self.baud = baud
        self.noise = Noise(seed=None)
        self.heard_until = timeline.end
        """The cycle up to which the device's bytes have been read."""

    @property
    def bit(self) -> float:
        """One bit's time in cycles, as the host's own clock has it."""
        return self._timeline.simulation.clock_hz / self.baud / (1 + self.noise.skew)

    def now(self) -> float:
        return self._waited

    def write(self, data: bytes) -> None:
        self.write_at(self._timeline.end, data)

    def write_at(self, cycle: int, data: bytes) -> None:
        """Send from that cycle on, in place of whatever was to be done later."""
        action: Any = self._timeline.plan(cycle, "host_rx")
        SerialSender(action, "host_rx", self.baud, self.noise).send(data)
        self._timeline.commit(cycle, action)

    def read(self, timeout: float) -> bytes:
        """All that will come is known already, so waiting brings nothing but the time-out."""
        timeline = self._timeline
        unheard = changes_since(timeline.traces["host_tx"], self.heard_until)
        frames = frames_in(unheard, self.bit, timeline.end)
        self.heard_until = timeline.end
        if not frames:
            self._waited += timeout + 1e-6
        return bytes(frame.byte or 0 for frame in frames)
