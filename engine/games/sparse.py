"""Fields too large to store. Everything here takes time by the marks, and none by the field."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

from ..geometry import DIRECTIONS, Geometry, Line
from ..rules import EMPTY, Move, Position, Result, other


def lines_at(geometry: Geometry, cell: int) -> Iterator[Line]:
    row, column = geometry.place(cell)
    for (down, across), back in product(DIRECTIONS, range(geometry.k)):
        if line := geometry.straight(row - back * down, column - back * across, down, across):
            yield line


def around(geometry: Geometry, cells: list[int], reach: int) -> list[int]:
    """The cells within so many steps of any of these; or with none, the middle one."""
    places = [*map(geometry.place, cells)]
    if not places:
        return [geometry.cell_at((geometry.rows - 1) // 2, (geometry.columns - 1) // 2) or 1]
    steps = [*product(range(-reach, reach + 1), repeat=2)]
    found = {
        geometry.cell_at(row + down, column + across)
        for row, column in places
        for down, across in steps
    }
    return sorted(cell for cell in found if cell)


@dataclass(frozen=True)
class SparsePosition(Position):
    placed: frozenset[tuple[int, str]] = frozenset()

    @cached_property
    def _marks(self) -> dict[int, str]:
        return dict(sorted(self.placed))

    def at(self, cell: int) -> str:
        return self._marks.get(cell, EMPTY)

    def marked(self) -> dict[int, str]:
        return dict(self._marks)

    def legal_cells(self) -> list[int]:
        """Any free cell may be played, but only those within two steps of a mark are listed."""
        near = around(self.geometry, [*self._marks], 2)
        return [cell for cell in near if cell not in self._marks] * (not self.over)

    def play(self, move: Move) -> Self:
        cell, seat = self._free_cell(move), self.to_move
        placed = self.placed | {(cell, seat)}
        result: Result = "draw" if len(placed) == self.geometry.cells else "unfinished"
        result = seat if self._lines_made(cell, seat) else result
        return replace(self, to_move=other(seat), result=result, last=cell, placed=placed)

    def _lines_made(self, cell: int, seat: str) -> list[Line]:
        geometry, found = self.geometry, []
        row, column = geometry.place(cell)
        for down, across in DIRECTIONS:
            run = [cell]
            for sign in 1, -1:
                n = sign
                while (
                    self.at(beyond := geometry.cell_at(row + n * down, column + n * across) or 0)
                    == seat
                ):
                    run, n = [*run, beyond], n + sign
            found += [tuple(sorted(run))] * (len(run) >= geometry.k)
        return found

    def winning_lines(self) -> list[Line]:
        return self._lines_made(self.last, self.result) if self.over else []

    def is_dead(self) -> bool:
        return False
