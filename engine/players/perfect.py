"""Perfect play in small games, by alpha-beta search to the end."""

import math
import time

from ..errors import InputError
from ..geometry import Geometry
from ..rules import EMPTY, PASS, Move, Position, cell_of, other, rule_set_of
from .base import Choice, Player


def is_plain(geometry: Geometry) -> bool:
    """Whether turns of one mark alternate until someone fills a line."""
    return rule_set_of(geometry).is_plain and geometry.marks == (1, 1) and not geometry.exact


def max_free_cells(geometry: Geometry) -> int:
    """The most empty cells with which a position of this game is solved in good time."""
    if is_plain(geometry):
        return 16
    return 10 if rule_set_of(geometry).free_marks else 12


def _bit(cell: int) -> int:
    return 1 << (cell - 1)


class Perfect(Player):
    """Keeps the solved value: the quickest win, else a draw, else the slowest loss.

    A move scores 0 for a draw. A win scores one more than the cells left empty at its end, and a
    loss the negative of that.
    """

    def __init__(self, geometry: Geometry, seed: int | str | None = None) -> None:
        super().__init__(seed)
        self._lines = [sum(map(_bit, line)) for line in geometry.lines]
        through = geometry.lines_through
        busiest_first = sorted(through, key=lambda cell: -len(through[cell]))
        self._order = [_bit(cell) for cell in busiest_first]
        self._bounds: dict[object, tuple[int, int]] = {}
        """For each position searched, the lowest and the highest that its score can be."""
        self._deadline = math.inf

    def think(self, position: Position, seconds: float | None) -> Choice:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        mine = position.marks(position.to_move)
        theirs = position.marks(other(position.to_move))
        free = position.cells.count(EMPTY)
        scores: dict[Move, float] = {}
        for move in position.legal_moves():
            after = position.play(move)
            if after.over or not is_plain(position.geometry):
                scores[move] = self._after(position, after, -free, free)
            else:
                scores[move] = -self._search(theirs, mine | _bit(cell_of(move)), -free, free)
        return self.best_of(scores)

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise InputError("perfect cannot solve this position in the time given")

    def _after(self, before: Position, position: Position, alpha: int, beta: int) -> int:
        """For any rules: the score of the move that led from one position to the other."""
        if position.result == "draw":
            return 0
        if position.over:
            score = position.cells.count(EMPTY) + 1
            return score if position.result == before.to_move else -score
        if position.to_move == before.to_move:
            return self._value(position, alpha, beta)
        return -self._value(position, -beta, -alpha)

    def _value(self, position: Position, alpha: int, beta: int) -> int:
        """For any rules: the score for the side to move, or a bound outside the window."""
        self._check_time()
        free = position.cells.count(EMPTY)
        low, high = self._bounds.get(position, (-free, free))
        if high <= alpha:
            return high
        if low >= beta or low == high:
            return low
        alpha = max(alpha, low)
        beta = min(beta, high)
        best = -free
        for move in position.legal_moves() or [PASS]:
            best = max(best, self._after(position, position.play(move), max(alpha, best), beta))
            if best >= beta:
                break
        self._bounds[position] = _narrowed(low, high, best, alpha, beta)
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

        known = self._bounds.get((mine, theirs))
        low, high = known or _first_bounds(my_gaps, their_gaps, len(free))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        alpha = max(alpha, low)
        beta = min(beta, high)

        best = -len(free)
        threats = [gap for gap in their_gaps if gap.bit_count() == 1]
        for bit in threats[:1] or free:
            best = max(best, -self._search(theirs, mine | bit, -beta, -max(alpha, best)))
            if best >= beta:
                break
        self._bounds[mine, theirs] = _narrowed(low, high, best, alpha, beta)
        return best


def _narrowed(low: int, high: int, best: int, alpha: int, beta: int) -> tuple[int, int]:
    """A score's bounds, after a search between ``alpha`` and ``beta`` has found ``best``."""
    if best > alpha:
        low = best
    if best < beta:
        high = best
    return low, high


def _first_bounds(my_gaps: list[int], their_gaps: list[int], free: int) -> tuple[int, int]:
    """Erdős and Selfridge: a side whose open lines weigh little enough can be stopped."""
    low = 0 if _weight(their_gaps) < 1 else 1 - free
    high = 0 if _weight(my_gaps) < 0.5 else max(0, free - 2)
    return low, high


def _weight(gaps: list[int]) -> float:
    return sum(0.5 ** gap.bit_count() for gap in gaps)
