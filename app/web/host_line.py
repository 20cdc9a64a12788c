"""The host's byte pipe, at the end of a timeline."""

from typing import Any

from ...sim.core.timeline import Timeline, changes_since, index_at
from ...sim.models.serial import Noise, SerialSender
from ...sim.models.uart import FRAME_BITS, Frame, frames_in


class HostLine:
    """A :class:`Pipe` whose clock moves only by the time-outs that it has sat through."""

    latency: float = 0

    def __init__(self, timeline: Timeline, baud: float) -> None:
        self._timeline = timeline
        self._waited = 0.0
        self.baud = baud
        self.noise = Noise(seed=None)
        self._bit_from = {timeline.start: self.bit}
        """The bit times at which the host has listened, by the cycle from which it did."""
        self.heard_until = timeline.end
        """The cycle up to which the device's bytes have been read."""

    @property
    def bit(self) -> float:
        """One bit's time in cycles, as the host's own clock has it."""
        return self._timeline.simulation.clock_hz / self.baud / (1 + self.noise.skew)

    def retune(self, cycle: int) -> None:
        """The future is to be worked out again from that cycle, with the present skew."""
        self._bit_from = {first: bit for first, bit in self._bit_from.items() if first < cycle}
        if self.bit != next(reversed(self._bit_from.values()), None):
            self._bit_from[cycle] = self.bit
        self.heard_until = min(self.heard_until, cycle)

    def frames(self, since: int) -> list[Frame]:
        """What the host received from that cycle on, each frame at the skew that it had then."""
        timeline = self._timeline
        trace = timeline.traces["host_tx"]
        frames: list[Frame] = []
        _, *retunings = self._bit_from
        listening_from = since
        for bit, until in zip(self._bit_from.values(), [*retunings, timeline.end], strict=True):
            if until <= listening_from:
                continue
            end = min(until + FRAME_BITS * bit, timeline.end)  # the last frame is let finish
            changes = changes_since(trace[: index_at(trace, end) + 1], listening_from)
            frames += [frame for frame in frames_in(changes, bit, end) if frame.start < until]
            listening_from = max([until, *(round(frame.end - bit / 2) for frame in frames[-1:])])
        return frames

    def now(self) -> float:
        return self._waited

    def write(self, data: bytes) -> None:
        self.write_at(self._timeline.end, data)

    def write_at(self, cycle: int, data: bytes) -> None:
        """Send from that cycle on, in place of whatever was to be done later."""
        self.retune(cycle)
        action: Any = self._timeline.plan(cycle, "host_rx")
        SerialSender(action, "host_rx", self.baud, self.noise).send(data)
        self._timeline.commit(cycle, action)

    def read(self, timeout: float) -> bytes:
        """All that will come is known already, so waiting brings nothing but the time-out.

        As on a PC, a byte with a framing error is delivered all the same.
        """
        frames = self.frames(self.heard_until)
        self.heard_until = self._timeline.end
        if not frames:
            self._waited += timeout + 1e-6
        return bytes(frame.data for frame in frames)
