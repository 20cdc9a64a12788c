"""The moves of the latest game on a timeline, read from the lamps."""

from itertools import pairwise

from ...engine.rules import Move
from ...sim.core.timeline import Timeline
from .panel import CELL_PINS, high_bits

CLEARED = 0
"""In place of a cell: lamps went out."""


class MoveLog:
    """Keeps the moves that the timeline forgets, so long as it catches up after each one."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._revision = timeline.revision
        self._marked: list[tuple[int, int]] = []
        """Each cell of the game, after the cycle in which its lamp lit."""

    def moves(self) -> list[Move]:
        """Those up to the timeline's end, wherever the cursor is."""
        self.catch_up()
        return [cell for _, cell in self._marked]

    def catch_up(self) -> None:
        if self._revision == self._timeline.revision:
            return
        self._revision = self._timeline.revision
        start = self._timeline.start
        self._marked = [(cycle, cell) for cycle, cell in self._marked if cycle <= start]
        for cycle, cell in sorted(self._changes()):
            if cell == CLEARED:
                self._marked = []
            else:
                self._marked.append((cycle, cell))

    def _changes(self) -> list[tuple[int, int]]:
        changes = []
        for pin in CELL_PINS:
            for (_, before), (cycle, after) in pairwise(self._timeline.traces[pin]):
                if before & ~after:
                    changes.append((cycle, CLEARED))
                changes += [(cycle, cell) for cell in high_bits(after & ~before)]
        return changes
