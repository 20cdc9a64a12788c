"""The line-counting heuristic behind ``pro``, ``amateur`` and ``novice``.

    score(cell) = value(own mark there) + attack × value(opponent's mark there)

``value`` sums, over the lines through the cell that hold none of the other mark, ``base`` to the
power of the marks in the line, the new one included. A completed line counts 10000 for oneself
and 1000 for the opponent instead, so that a win comes first and a block second.
"""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..games.sparse import lines_at
from ..geometry import Geometry, Line
from ..rules import EMPTY, SEATS, Move, Position, Seat, other, rule_set_of
from .base import Choice, Player

OWN_LINE = 10_000
OPPONENT_LINE = 1_000


def _table(lines: Sequence[Sequence[int]], width: int) -> np.ndarray:
    """A row for each line, filled out with 0, which is no cell."""
    table = np.zeros((len(lines), width), np.int64)
    for row, line in zip(table, lines, strict=True):
        row[: len(line)] = line
    return table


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
        self._attack = attack
        self._base = float(base)
        self._floor = floor
        self._lines_near: dict[int, list[Line]] = {}
        if not geometry.sparse:
            self._lines = _table(geometry.lines, geometry.k)
            self._flanks = _table([geometry.flanks(line) for line in geometry.lines], 2)

    def think(self, position: Position, seconds: float | None) -> Choice:
        cells = position.legal_cells()
        if position.geometry.sparse:
            scores = self._sparse_scores(position, cells)
        else:
            scores = self._dense_scores(position, cells)
        blurred: dict[Move, float] = {}
        for cell, score in zip(cells, scores, strict=True):
            blurred[cell] = score * self.rng.uniform(self._floor, 1)
        choice = self.best_of(blurred)
        return choice if self._floor == 1 else replace(choice, among=())

    def _dense_scores(self, position: Position, cells: list[int]) -> list[float]:
        geometry = position.geometry
        marks = np.array([" ", *position.cells])  # by cell, and 0 is no cell
        by_line = self._by_line(position, marks[self._lines], marks[self._flanks])
        if taken := _cells_of_taken_fields(position):
            by_line[np.isin(self._lines[:, 0], taken)] = 0
        by_cell = np.bincount(self._lines.ravel(), by_line.repeat(geometry.k), geometry.cells + 1)
        return by_cell[cells].tolist()

    def _sparse_scores(self, position: Position, cells: list[int]) -> list[float]:
        """Only the cells near the marks are scored. Their lines are kept from move to move."""
        kept = self._lines_near
        near = {cell: kept.get(cell) or list(lines_at(position.geometry, cell)) for cell in cells}
        self._lines_near = near
        lines = np.array([line for through_cell in near.values() for line in through_cell])
        marks = np.full(lines.shape, EMPTY)
        for seat in SEATS:
            own = [cell for cell, mark in position.marked().items() if mark == seat]
            marks[np.isin(lines, own)] = seat
        by_line = self._by_line(position, marks, flanks=marks[:, :0])
        scored_for = np.arange(len(cells)).repeat([len(each) for each in near.values()])
        return np.bincount(scored_for, by_line).tolist()

    def _by_line(self, position: Position, marks: np.ndarray, flanks: np.ndarray) -> np.ndarray:
        """Each line's part in the scores. The arrays have a row of marks for each line."""
        geometry = position.geometry
        lacks_one = (marks == EMPTY).sum(axis=1) == 1

        def value(seat: Seat, of_completing: int) -> np.ndarray:
            """What one more mark is worth in each line."""
            counts = (marks == seat).sum(axis=1)
            completing = of_completing * self._base ** max(geometry.k - 5, 0)
            worth = np.where(lacks_one, completing, self._base ** (counts + 1))
            is_dead = (marks == other(seat)).any(axis=1)
            if rule_set_of(geometry).forbids_overline(geometry, seat):
                is_dead |= (flanks == seat).any(axis=1)
            return np.where(is_dead, 0.0, worth)

        building = value(position.to_move, OWN_LINE)
        blocking = value(other(position.to_move), OPPONENT_LINE)
        return building + self._attack * blocking


def _cells_of_taken_fields(position: Position) -> list[int]:
    """A line within an inner field is worth nothing once that field has an owner."""
    geometry = position.geometry
    owners = rule_set_of(geometry).owners(position)
    taken = []
    for cells, owner in zip(geometry.inner_fields, owners, strict=True):
        if owner != EMPTY:
            taken += cells
    return taken
