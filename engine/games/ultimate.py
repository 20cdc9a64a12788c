"""Ultimate: nine fields, in which each move names the opponent's field."""

from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Self

from ..errors import IllegalMoveError
from ..geometry import FIELDS, Line
from ..rules import EMPTY, SEATS, Move, Position, Result, other
from .names import built_in

HOMES = {
    cell: (field, place) for field, cells in enumerate(FIELDS) for place, cell in enumerate(cells)
}
"""Each cell's field, and its place there. Both count from 0."""
_MARKS_OF = [itemgetter(*(cell - 1 for cell in cells)) for cells in FIELDS]
_LINES = built_in("3x3").lines


@cache
def _line_of(marks: tuple[str, ...] | str, seat: str) -> Line | None:
    return next((line for line in _LINES if all(marks[n - 1] == seat for n in line)), None)


@dataclass(frozen=True)
class UltimatePosition(Position):
    owners: str = EMPTY * 9
    """Who has taken each field."""
    targets: tuple[int, ...] = tuple(range(9))
    """The fields in which the next move may be made, from 0."""

    def legal_cells(self) -> list[int]:
        return sorted(
            c for field in self.targets for c in FIELDS[field] if self.cells[c - 1] == EMPTY
        )

    def play(self, move: Move) -> Self:
        cell, seat, owners = self._free_cell(move), self.to_move, self.owners
        field, place = HOMES[cell]
        if field not in self.targets:
            raise IllegalMoveError(
                f"cell {cell} is in a field that is closed to this move", "closed"
            )
        cells = self.cells[: cell - 1] + seat + self.cells[cell:]
        if owners[field] == EMPTY and _line_of(_MARKS_OF[field](cells), seat):
            owners = owners[:field] + seat + owners[field + 1 :]

        def is_open(field: int) -> bool:
            closed = self.geometry.rule == "ultimate-closed" and owners[field] != EMPTY
            return not closed and EMPTY in _MARKS_OF[field](cells)

        targets = (place,) if is_open(place) else tuple(filter(is_open, range(9)))
        result: Result = seat if _line_of(owners, seat) else "unfinished" if targets else "draw"
        targets = targets if result == "unfinished" else ()
        return type(self)(self.geometry, cells, other(seat), result, 1, cell, owners, targets)

    def winning_lines(self) -> list[Line]:
        """Through the middle cells of the three fields."""
        lines = (_line_of(self.owners, seat) for seat in SEATS)
        return [tuple(FIELDS[field - 1][4] for field in line) for line in lines if line]

    def is_dead(self) -> bool:
        for seat in SEATS:
            hopes = "".join(
                seat
                if owner == EMPTY
                and _line_of("".join(marks(self.cells)).replace(EMPTY, seat), seat)
                else owner
                for owner, marks in zip(self.owners, _MARKS_OF, strict=True)
            )
            if _line_of(hopes, seat):
                return False
        return not self.over
