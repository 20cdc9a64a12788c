"""``infinite``, and any other field too large to store.

Everything here takes time by the marks, and none by the size of the field.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

from ..geometry import DIRECTIONS, Geometry, Line
from ..rules import EMPTY, Move, Position, Result, other
from .entry import Entry
from .plain import MAX_SIDE, LineRules

LISTED_REACH = 2
"""Only the cells within so many steps of a mark are listed as legal."""


def lines_at(geometry: Geometry, cell: int) -> Iterator[Line]:
    """The lines through one cell, found without listing all lines."""
    row, column = geometry.place(cell)
    for (down, across), back in product(DIRECTIONS, range(geometry.k)):
        if line := geometry.straight(row - back * down, column - back * across, down, across):
            yield line


def around(geometry: Geometry, cells: list[int], reach: int) -> list[int]:
    """The cells within so many steps of any of these; or with none, the middle one."""
    if not cells:
        return [geometry.cell_at((geometry.rows - 1) // 2, (geometry.columns - 1) // 2) or 1]
    steps = list(product(range(-reach, reach + 1), repeat=2))
    found = set()
    for row, column in map(geometry.place, cells):
        found.update(geometry.cell_at(row + down, column + across) for down, across in steps)
    return sorted(cell for cell in found if cell)


@dataclass(frozen=True)
class SparsePosition(Position):
    placed: frozenset[tuple[int, str]] = frozenset()
    """Each marked cell, with its mark."""

    @cached_property
    def _marks(self) -> dict[int, str]:
        return dict(sorted(self.placed))

    def at(self, cell: int) -> str:
        return self._marks.get(cell, EMPTY)

    def marked(self) -> dict[int, str]:
        return dict(self._marks)

    def legal_cells(self) -> list[int]:
        """Any free cell may be played, but only those near a mark are listed."""
        if self.over:
            return []
        near = around(self.geometry, list(self._marks), LISTED_REACH)
        return [cell for cell in near if cell not in self._marks]

    def play(self, move: Move) -> Self:
        cell = self._free_cell(move)
        seat = self.to_move
        placed = self.placed | {(cell, seat)}
        result: Result = "unfinished"
        if self._lines_made(cell, seat):
            result = seat
        elif len(placed) == self.geometry.cells:
            result = "draw"
        return replace(self, to_move=other(seat), result=result, last=cell, placed=placed)

    def winning_lines(self) -> list[Line]:
        return self._lines_made(self.last, self.result) if self.over else []

    def is_dead(self) -> bool:
        return False

    def _lines_made(self, cell: int, seat: str) -> list[Line]:
        """The runs that are long enough to win, with that seat's mark in the cell."""
        lines = []
        for down, across in DIRECTIONS:
            ahead = self._run_from(cell, seat, down, across)
            behind = self._run_from(cell, seat, -down, -across)
            run = sorted([*behind, cell, *ahead])
            if len(run) >= self.geometry.k:
                lines.append(tuple(run))
        return lines

    def _run_from(self, cell: int, seat: str, down: int, across: int) -> list[int]:
        """That seat's unbroken marks beyond the cell, going one way."""
        row, column = self.geometry.place(cell)
        run = []
        while True:
            row += down
            column += across
            beyond = self.geometry.cell_at(row, column)
            if beyond is None or self.at(beyond) != seat:
                return run
            run.append(beyond)


class SparseRules(LineRules):
    marks_tell_all = False  # the position's `cells` are empty

    def start(self, geometry: Geometry) -> Position:
        return SparsePosition(geometry, "", "X", "unfinished")

    def closed_cells(self, position: Position) -> list[int]:
        return []


def _read(name: str) -> Geometry | None:
    return Geometry(MAX_SIDE, MAX_SIDE, 5, name) if name == "infinite" else None


RULES = SparseRules()
GAME = Entry(_read, names=("infinite",), showcase=("infinite",))
