"""Perfect play in small games, by alpha-beta search to the end."""

import math
import time

from ..errors import InputError
from ..geometry import Geometry
from ..rules import EMPTY, FREE_MARKS, Move, Position, cell_of, other
from .base import Choice, Player


def is_plain(geometry: Geometry) -> bool:
    """Whether turns of one mark alternate until someone fills a line."""
    return geometry.rule == "line" and geometry.marks == (1, 1) and not geometry.exact


def most_free_cells(geometry: Geometry) -> int:
    return 16 if is_plain(geometry) else 10 if geometry.rule in FREE_MARKS else 12


class Perfect(Player):
    """Keeps the solved value: the quickest win, else a draw, else the slowest loss.

    A move scores 0 for a draw. A win scores one more than the cells left empty at its end, and a
    loss the negative of that.
    """

    def __init__(self, geometry: Geometry, seed: int | str | None = None) -> None:
        super().__init__(seed)
        self._lines = [sum(1 << cell - 1 for cell in line) for line in geometry.lines]
        through = geometry.lines_through
        self._order = [1 << c - 1 for c in sorted(through, key=lambda c: -len(through[c]))]
        self._bounds: dict[object, tuple[int, int]] = {}
        self._deadline = math.inf

    def think(self, position: Position, seconds: float | None) -> Choice:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        mine, theirs = position.marks(position.to_move), position.marks(other(position.to_move))
        free = position.cells.count(EMPTY)
        scores: dict[Move, float] = {}
        for move in position.legal_moves():
            after = position.play(move)
            if after.over or not is_plain(position.geometry):
                scores[move] = self._after(position, after, -free, free)
            else:
                scores[move] = -self._search(theirs, mine | 1 << cell_of(move) - 1, -free, free)
        return self.best_of(scores)

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise InputError("perfect cannot solve this position in the time given")

    def _after(self, before: Position, position: Position, alpha: int, beta: int) -> int:
        """For any rules: the score of the move that led from one position to the other."""
        if position.over:
            sign = (
                0 if position.result == "draw" else 1 if position.result == before.to_move else -1
            )
            return sign * (position.cells.count(EMPTY) + 1)
        if position.to_move == before.to_move:
            return self._value(position, alpha, beta)
        return -self._value(position, -beta, -alpha)

    def _value(self, position: Position, alpha: int, beta: int) -> int:
        self._check_time()
        free = position.cells.count(EMPTY)
        low, high = self._bounds.get(position, (-free, free))
        if low >= beta or low == high or high <= alpha:
            return high if high <= alpha else low
        alpha, beta, best = max(alpha, low), min(beta, high), -free
        for move in position.legal_moves() or ["pass"]:
            best = max(best, self._after(position, position.play(move), max(alpha, best), beta))
            if best >= beta:
                break
        self._bounds[position] = (best if best > alpha else low, best if best < beta else high)
        return best

    def _search(self, mine: int, theirs: int, alpha: int, beta: int) -> int:
        """For plain rules, on bit masks: the score for the side to move. It is exact between
        ``alpha`` and ``beta``, and else a bound."""
        self._check_time()
        free = [bit for bit in self._order if not bit & (mine | theirs)]
        my_gaps = [line & ~mine for line in self._lines if not line & theirs]
        their_gaps = [line & ~theirs for line in self._lines if not line & mine]
        if not free:
            return 0
        if any(gap.bit_count() == 1 for gap in my_gaps):
            return len(free)

        # Erdős and Selfridge: a side whose open lines weigh this little can be stopped.
        low, high = self._bounds.get((mine, theirs)) or (
            0 if _weight(their_gaps) < 1 else 1 - len(free),
            0 if _weight(my_gaps) < 0.5 else max(0, len(free) - 2),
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
