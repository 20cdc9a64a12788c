"""The line-counting heuristic behind ``pro``, ``amateur`` and ``novice``.

    score(cell) = value(own mark there) + attack × value(opponent's mark there)

``value`` sums, over the lines through the cell that hold none of the other mark, ``base`` to the
power of the marks in the line, the new one included. A completed line counts 10000 for oneself
and 1000 for the opponent instead, so that a win comes first and a block second.
"""

import math
import sys

import numpy as np

from ..errors import InputError
from ..geometry import Geometry
from ..rules import Position, other
from .base import Choice, Player

OWN_LINE = 10_000
OPPONENT_LINE = 1_000


class Heuristic(Player):
    """Plays the best score, after multiplying each by a random number from ``floor`` to 1."""

    def __init__(
        self,
        geometry: Geometry,
        seed: int | str | None = None,
        *,
        attack: float = 1,
        base: float = 3,
        floor: float = 1,
    ) -> None:
        super().__init__(seed)
        if not 0 <= floor <= 1:
            raise InputError("floor must be from 0 to 1")
        if not 0 <= attack <= 1e6:
            raise InputError("attack must be from 0 to 1000000")
        if base <= 0 or geometry.k * math.log10(base) > sys.float_info.max_10_exp - 20:
            raise InputError(f"base must be above 0, and small enough for lines of {geometry.k}")
        self._attack, self._base, self._floor = attack, float(base), floor
        self._lines = np.array(geometry.lines) - 1  # one row a line, cells counted from 0

    def think(self, position: Position, seconds: float | None) -> Choice:
        marks = np.array(list(position.cells))[self._lines]
        own = (marks == position.to_move).sum(axis=1)
        theirs = (marks == other(position.to_move)).sum(axis=1)
        by_line = self._value(own, theirs, OWN_LINE)
        by_line += self._attack * self._value(theirs, own, OPPONENT_LINE)
        by_cell = np.bincount(self._lines.ravel(), by_line.repeat(position.geometry.k))
        return self.best_of(
            {
                cell: float(by_cell[cell - 1]) * self.rng.uniform(self._floor, 1)
                for cell in position.legal_moves()
            }
        )

    def _value(self, marks: np.ndarray, blockers: np.ndarray, completed: int) -> np.ndarray:
        """What one more mark is worth in each line."""
        k = self._lines.shape[1]
        worth = np.where(
            marks + 1 == k, completed * self._base ** max(k - 5, 0), self._base ** (marks + 1)
        )
        return np.where(blockers == 0, worth, 0.0)
