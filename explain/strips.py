"""Cuts a time axis into strips, like lines of music, for a timing diagram to draw one by one.

Lengths are in the diagram's own unit: pixels in a figure, and characters in a terminal.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from .times import time_text
from .waves import Axis, Span, Wave

MAX_STRIPS = 6
MIN_FRAME_SHOWN = 0.6
"""A frame that reaches no further into a strip is not shown in it."""
USUAL_TIME_LENGTH = 12
"""In characters. A longer time needs more room before the next."""
_SLACK = 0.01
"""Lengths that differ by less are the same, but for rounding."""


@dataclass(frozen=True)
class Strip:
    """The scaled axis from ``low`` to ``high``. What it gives is measured from ``low``."""

    axis: Axis
    scale: float
    """The length of one step of the axis."""
    low: float
    high: float

    def values(self, wave: Wave) -> list[Span]:
        """The extent of each value that the wave has within the strip."""
        edges = [self._scaled(time) for time in wave.times]
        edges.append(self.axis.length * self.scale)
        return [
            self._clipped(start, end, value)
            for (start, end), (_, value) in zip(pairwise(edges), wave.changes, strict=True)
            if end > self.low and start < self.high
        ]

    def frames(self, wave: Wave) -> list[Span]:
        """The extent of each byte that the wave has within the strip."""
        spans = []
        for frame in wave.frames:
            start = self._scaled(frame.start)
            end = self._scaled(frame.end)
            if end > self.low + MIN_FRAME_SHOWN and start < self.high - MIN_FRAME_SHOWN:
                spans.append(self._clipped(start, end, frame.text))
        return spans

    def firings(self, wave: Wave) -> list[float]:
        """The place of each firing of an event within the strip."""
        places = [self._scaled(time) for time in wave.firings]
        return [place - self.low for place in places if self.low <= place < self.high]

    def ticks(self, apart: float) -> Iterator[tuple[float, str]]:
        """Round times with their places, no closer together than ``apart``."""
        free_from = 0.0
        for time, text in self._round_times(_round_up(apart / self.scale * self.axis.step)):
            x = self._scaled(time) - self.low
            if abs(x) < _SLACK:
                x = 0.0
            if x >= free_from:
                yield x, text
                room = apart * max(1, len(text) / USUAL_TIME_LENGTH)
                free_from = x + room * 0.99  # a hair less, for rounding

    def _round_times(self, interval: float) -> Iterator[tuple[float, str]]:
        """The multiples of the interval. A stretch that holds none gives its start instead."""
        earliest = self.axis.time(self.low / self.scale)
        latest = self.axis.time(self.high / self.scale)
        for stretch in self.axis.stretches:
            start = max(stretch.start, earliest)
            end = min(stretch.end, latest)
            first = math.ceil(start / interval - 1e-9)
            last = math.floor(end / interval + 1e-9)
            for multiple in range(first, last + 1):
                time = multiple * interval
                yield min(max(time, start), end), time_text(time, interval)
            if last < first and start < end:
                yield start, time_text(start, self.axis.step)

    def _scaled(self, time: float) -> float:
        return self.axis.position(time) * self.scale

    def _clipped(self, start: float, end: float, text: str) -> Span:
        return Span(max(start, self.low) - self.low, min(end, self.high) - self.low, text)


def _round_up(least: float) -> float:
    """The next number that is 1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def cut_into_strips(waves: list[Wave], axis: Axis, width: float, min_scale: float) -> list[Strip]:
    """One strip that fills the width, or several if a step would be shorter than ``min_scale``.

    A strip does not end inside a byte or a fold, unless that would leave it half empty.
    """
    scale = max(min_scale, width / axis.length)
    length = axis.length * scale
    unbroken = [(fold * scale, (fold + axis.FOLD) * scale) for fold in axis.folds]
    for wave in waves:
        for frame in wave.frames:
            unbroken.append((axis.position(frame.start) * scale, axis.position(frame.end) * scale))

    strips: list[Strip] = []
    low = 0.0
    while low < length - _SLACK and len(strips) < MAX_STRIPS:
        full = min(low + width + _SLACK / 10, length)
        halfway = low + width / 2
        cut_through = [start for start, end in unbroken if halfway < start < full < end - _SLACK]
        high = min(cut_through, default=full)
        strips.append(Strip(axis, scale, low, high))
        low = high
    return strips


def note_on_the_rest(strips: list[Strip]) -> str:
    """Says where the strips stop, unless it is just where the waves do. Then it is empty."""
    last = strips[-1]
    axis = last.axis
    reached = last.high / last.scale
    if reached < axis.length - _SLACK:
        stop = time_text(axis.time(reached), axis.step)
        return f"It goes on after {stop}: use --start to see more."
    if axis.overhang:
        end = time_text(axis.end, axis.step / 1000)
        return f"It ends at {end}. The last values are drawn past that."
    return ""
