"""The line-counting heuristic behind ``pro``, ``amateur`` and ``novice``.

    score(cell) = value(own mark there) + attack × value(opponent's mark there)

``value`` sums, over the lines through the cell that hold none of the other mark, ``base`` to the
power of the marks in the line, the new one included. A completed line counts 10000 for oneself
and 1000 for the opponent instead, so that a win comes first and a block second.
"""

import math
import sys
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..games.sparse import lines_at
from ..games.ultimate import HOMES, UltimatePosition
from ..geometry import Geometry, Line
from ..rules import EMPTY, Position, Seat, other
from .base import Choice, Player

OWN_LINE = 10_000
OPPONENT_LINE = 1_000


def _table(lines: list[Line] | list[list[int]], width: int) -> np.ndarray:
    """A row for each line, filled out with 0, which is no cell."""
    return np.array([[*line, *[0] * (width - len(line))] for line in lines], np.int64)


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
        self._near: dict[int, list[Line]] = {}
        if not geometry.sparse:
            self._lines = _table([*geometry.lines], geometry.k)
            self._flanks = _table([*map(geometry.flanks, geometry.lines)], 2)

    def think(self, position: Position, seconds: float | None) -> Choice:
        cells = position.legal_cells()
        scores = (self._sparse if position.geometry.sparse else self._dense)(position, cells)
        choice = self.best_of(
            {
                cell: score * self.rng.uniform(self._floor, 1)
                for cell, score in zip(cells, scores, strict=True)
            }
        )
        return choice if self._floor == 1 else replace(choice, among=())

    def _dense(self, position: Position, cells: list[int]) -> list[float]:
        geometry, field = position.geometry, np.array([" ", *position.cells])
        by_line = self._by_line(position, field[self._lines], field[self._flanks])
        if isinstance(position, UltimatePosition):  # a line in a taken field is worth nothing
            by_line *= [position.owners[HOMES[line[0]][0]] == EMPTY for line in geometry.lines]
        by_cell = np.bincount(self._lines.ravel(), by_line.repeat(geometry.k), geometry.cells + 1)
        return by_cell[cells].tolist()

    def _sparse(self, position: Position, cells: list[int]) -> list[float]:
        """Only the cells near the marks are scored. Their lines are kept from move to move."""
        self._near = {c: self._near.get(c) or [*lines_at(position.geometry, c)] for c in cells}
        lines = np.array([line for each in self._near.values() for line in each])
        marks = np.full(lines.shape, EMPTY)
        for seat in "XO":
            marks[np.isin(lines, [c for c, mark in position.marked().items() if mark == seat])] = (
                seat
            )
        by_line = self._by_line(position, marks, marks[:, :0])
        owners = np.arange(len(cells)).repeat([len(each) for each in self._near.values()])
        return np.bincount(owners, by_line).tolist()

    def _by_line(self, position: Position, marks: np.ndarray, flanks: np.ndarray) -> np.ndarray:
        geometry, last_gap = position.geometry, (marks == EMPTY).sum(axis=1) == 1

        def value(seat: Seat, completed: int) -> np.ndarray:
            """What one more mark is worth in each line."""
            counts = (marks == seat).sum(axis=1)
            worth = np.where(
                last_gap,
                completed * self._base ** max(geometry.k - 5, 0),
                self._base ** (counts + 1),
            )
            dead = (marks == other(seat)).any(axis=1)
            if geometry.rule != "renju" or seat == "X":
                dead |= (flanks == seat).any(axis=1)
            return np.where(dead, 0.0, worth)

        return value(position.to_move, OWN_LINE) + self._attack * value(
            other(position.to_move), OPPONENT_LINE
        )
