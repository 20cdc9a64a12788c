"""The moves of the latest game on a timeline, read from the lamps."""

from itertools import pairwise
from typing import NamedTuple

from ...engine import Geometry, InputError
from ...engine.notation import replay
from ...engine.rules import SEATS, Move
from ...sim.core.timeline import Timeline
from .panel import CELL_PINS, high_bits


class LampChange(NamedTuple):
    cycle: int
    cell: int
    seat: str
    is_lit: bool


def lead_to(moves: list[Move], marks: dict[int, str], geometry: Geometry) -> bool:
    """Whether these moves, played by the rules, make these marks."""
    try:
        return replay(moves, geometry).marked() == marks
    except InputError:
        return False


class MoveLog:
    """Keeps the moves that the timeline forgets, so long as it catches up after each one."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._revision = timeline.revision
        self._changes: list[LampChange] = []
        self._lit: list[tuple[int, str]] = []
        """The cell and side of each lamp that is lit at the timeline's end, the oldest first."""

    def moves(self) -> list[Move]:
        """Those up to the timeline's end, wherever the cursor is."""
        self.catch_up()
        return [cell for cell, _ in self._lit]

    def marks(self) -> dict[int, str]:
        """The side of each of the :meth:`moves`."""
        self.catch_up()
        return dict(self._lit)

    def catch_up(self) -> None:
        if self._revision == self._timeline.revision:
            return
        self._revision = self._timeline.revision
        start = self._timeline.start
        forgotten = _still_lit([change for change in self._changes if change.cycle <= start])
        self._changes = forgotten + sorted(self._remembered())
        self._lit = [(change.cell, change.seat) for change in _still_lit(self._changes)]

    def _remembered(self) -> list[LampChange]:
        changes = []
        for seat, pin in zip(SEATS, CELL_PINS, strict=True):
            for (_, before), (cycle, after) in pairwise(self._timeline.traces[pin]):
                for cell in high_bits(before ^ after):
                    changes.append(LampChange(cycle, cell, seat, bool(after >> (cell - 1) & 1)))
        return changes


def _still_lit(changes: list[LampChange]) -> list[LampChange]:
    """The changes that lit a lamp which has not gone out since."""
    lit: dict[tuple[int, str], LampChange] = {}
    for change in changes:
        lit.pop((change.cell, change.seat), None)
        if change.is_lit:
            lit[change.cell, change.seat] = change
    return list(lit.values())
