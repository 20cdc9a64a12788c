"""Perfect play on small fields, by alpha-beta search to the end of the game."""

import math
import time

from ..errors import InputError
from ..geometry import Geometry
from ..rules import Position, other
from .base import Choice, Player

MAX_CELLS = 16


class Perfect(Player):
    """Keeps the solved value: the quickest win, else a draw, else the slowest loss.

    A cell scores 0 for a draw. A win scores one more than the cells left empty at its end, and a
    loss the negative of that. Sets of cells are bit masks, with cell 1 in bit 0.
    """

    def __init__(self, geometry: Geometry, seed: int | str | None = None) -> None:
        super().__init__(seed)
        if geometry.cells > MAX_CELLS:
            raise InputError(
                f"perfect solves fields of up to {MAX_CELLS} cells, and {geometry.name} has "
                f"{geometry.cells}: use pro, amateur, novice or random"
            )
        self._lines = [sum(1 << cell - 1 for cell in line) for line in geometry.lines]
        through = geometry.lines_through
        self._order = [1 << c - 1 for c in sorted(through, key=lambda c: -len(through[c]))]
        self._bounds: dict[tuple[int, int], tuple[int, int]] = {}
        self._deadline = math.inf

    def think(self, position: Position, seconds: float | None) -> Choice:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        mine, theirs = position.marks(position.to_move), position.marks(other(position.to_move))
        moves = position.legal_moves()
        scores: dict[int, float] = {}
        for cell in moves:
            if position.play(cell).result == position.to_move:
                scores[cell] = len(moves)
            else:
                scores[cell] = -self._search(theirs, mine | 1 << cell - 1, -len(moves), len(moves))
        return self.best_of(scores)

    def _search(self, mine: int, theirs: int, alpha: int, beta: int) -> int:
        """The score for the side to move; exact between ``alpha`` and ``beta``, else a bound."""
        if time.monotonic() > self._deadline:
            raise InputError("perfect cannot solve this position in the time given")
        free = [bit for bit in self._order if not bit & (mine | theirs)]
        my_gaps = [line & ~mine for line in self._lines if not line & theirs]
        their_gaps = [line & ~theirs for line in self._lines if not line & mine]
        if not free:
            return 0
        if any(gap.bit_count() == 1 for gap in my_gaps):
            return len(free)

        # Erdős and Selfridge: a side whose open lines weigh this little can be stopped.
        low, high = self._bounds.get((mine, theirs)) or (
            0 if _weight(their_gaps) < 1 else -len(free),
            0 if _weight(my_gaps) < 0.5 else len(free),
        )
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        alpha, beta = max(alpha, low), min(beta, high)

        best = -len(free)
        threats = [gap for gap in their_gaps if gap.bit_count() == 1]
        for bit in threats[:1] or free:
            best = max(best, -self._search(theirs, mine | bit, -beta, -max(alpha, best)))
            if best >= beta:
                break
        self._bounds[mine, theirs] = (best if best > alpha else low, best if best < beta else high)
        return best


def _weight(gaps: list[int]) -> float:
    return sum(0.5 ** gap.bit_count() for gap in gaps)
