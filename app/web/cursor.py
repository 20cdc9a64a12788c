"""The moment of a timeline that the page shows, which runs along it at a chosen speed."""

import time

from ...sim.core.timeline import Timeline


class Cursor:
    """``speed`` is simulated seconds for each real one."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._exact_cycle: float = timeline.end
        self._moved_at = 0.0
        self.speed = 1.0
        self.playing = True

    @property
    def cycle(self) -> int:
        return max(self._timeline.start, min(int(self._exact_cycle), self._timeline.end))

    @property
    def is_moving(self) -> bool:
        """Whether it is playing, and something is still to happen."""
        has_future = self._exact_cycle < self._timeline.end or not self._timeline.at_rest
        return self.playing and has_future

    def advance(self) -> None:
        """Move on by the real time that has passed, simulating further if need be."""
        timeline = self._timeline
        if self._exact_cycle >= timeline.end:
            timeline.extend()
        now = time.monotonic()
        cycles = (now - self._moved_at) * self.speed * timeline.simulation.clock_hz
        self._moved_at = now
        self._exact_cycle = min(timeline.end, self._exact_cycle + cycles)

    def restart_clock(self) -> None:
        """The real time that has passed so far does not count."""
        self._moved_at = time.monotonic()

    def run(self, playing: bool, speed: float) -> None:
        self.playing = playing
        self.speed = speed
        self.restart_clock()

    def move_to(self, cycle: float) -> None:
        """Go there, or as near as the timeline reaches, and go on playing if it was."""
        self._exact_cycle = max(self._timeline.start, min(cycle, self._timeline.end))

    def seek(self, cycle: float) -> None:
        """Go there, and pause."""
        self.playing = False
        self.move_to(cycle)
