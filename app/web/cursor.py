"""The moment of a timeline that the page shows, which runs along it at a chosen speed."""

import time

from ...sim.core.timeline import Timeline


class Cursor:
    """``speed`` is simulated seconds for each real one."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._exact_cycle: float = timeline.end
        self._moved_at = 0.0
        self.furthest = timeline.end
        """The latest cycle that it has been in. Those before are the past."""
        self.speed = 1.0
        self.playing = True

    @property
    def cycle(self) -> int:
        return max(self._timeline.start, min(int(self._exact_cycle), self._timeline.end))

    @property
    def is_moving(self) -> bool:
        """Whether it is playing, and something is still to happen."""
        return self.playing and self._exact_cycle < self._timeline.end

    def advance(self) -> None:
        """Move on by the real time that has passed."""
        now = time.monotonic()
        cycles = (now - self._moved_at) * self.speed * self._timeline.simulation.clock_hz
        self._moved_at = now
        self.move_to(self._exact_cycle + cycles)

    def restart_clock(self) -> None:
        """The real time that has passed so far does not count."""
        self._moved_at = time.monotonic()

    def run(self, playing: bool, speed: float) -> None:
        if playing and not self.playing:
            self._extend_if_cut_short()
        self.playing = playing
        self.speed = speed
        self.restart_clock()

    def move_to(self, cycle: float) -> None:
        """Go there, or as near as the timeline reaches, and go on playing if it was."""
        self._exact_cycle = max(self._timeline.start, min(cycle, self._timeline.end))
        self.furthest = max(self.furthest, self.cycle)

    def seek(self, cycle: float) -> None:
        """Go there, and pause."""
        self.playing = False
        is_a_step_on = 0 < cycle - self.cycle <= self._timeline.stride
        if is_a_step_on:
            self._extend_if_cut_short()
        self.move_to(cycle)

    def _extend_if_cut_short(self) -> None:
        """A design that does not rest is simulated further only for a person who asks to go on."""
        timeline = self._timeline
        if self.cycle == timeline.end and not timeline.at_rest:
            timeline.extend()
