"""``ultimate`` and ``ultimate-closed``: nine fields, in which each move names the opponent's."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Self

from ..errors import IllegalMoveError
from ..geometry import FIELDS, Geometry, Line
from ..rules import EMPTY, SEATS, Move, Position, Result, RuleSet, Seat, other
from .entry import Entry

ALL_FIELDS = tuple(range(9))
MIDDLE = 4
"""The place of a field's middle cell."""
HOMES = {
    cell: (field, place) for field, cells in enumerate(FIELDS) for place, cell in enumerate(cells)
}
"""Each cell's field, and its place there. Both count from 0."""
_MARKS_OF = [itemgetter(*(cell - 1 for cell in cells)) for cells in FIELDS]
"""For each field, a function that picks its nine marks out of all 81."""
_LINES = Geometry(3, 3, 3, "3x3").lines


@cache
def _line_of(marks: tuple[str, ...] | str, seat: str) -> Line | None:
    """The first line that the seat has among nine marks, or among nine owners."""
    for line in _LINES:
        if all(marks[cell - 1] == seat for cell in line):
            return line
    return None


@dataclass(frozen=True)
class UltimatePosition(Position):
    owners: str = EMPTY * 9
    """Who has taken each field."""
    targets: tuple[int, ...] = ALL_FIELDS
    """The fields in which the next move may be made, from 0."""

    def legal_cells(self) -> list[int]:
        in_targets = [cell for field in self.targets for cell in FIELDS[field]]
        return sorted(cell for cell in in_targets if self.cells[cell - 1] == EMPTY)

    def play(self, move: Move) -> Self:
        cell = self._free_cell(move)
        field, place = HOMES[cell]
        if field not in self.targets:
            raise IllegalMoveError(
                f"cell {cell} is in a field that is closed to this move", "closed"
            )
        seat = self.to_move
        cells = self.cells[: cell - 1] + seat + self.cells[cell:]
        owners = self.owners
        if owners[field] == EMPTY and _line_of(_MARKS_OF[field](cells), seat):
            owners = owners[:field] + seat + owners[field + 1 :]

        result: Result
        if _line_of(owners, seat):
            targets = ()
            result = seat
        else:
            targets = self._targets(cells, owners, place)
            result = "unfinished" if targets else "draw"
        return type(self)(self.geometry, cells, other(seat), result, 1, cell, owners, targets)

    def _targets(self, cells: str, owners: str, named: int) -> tuple[int, ...]:
        """The field that the move named; or if that is not open, all that are."""

        def is_open(field: int) -> bool:
            if owners[field] != EMPTY and self.geometry.closes_won_fields:
                return False
            return EMPTY in _MARKS_OF[field](cells)

        return (named,) if is_open(named) else tuple(filter(is_open, ALL_FIELDS))

    def winning_lines(self) -> list[Line]:
        """The line is given by the middle cells of its three fields."""
        lines = [_line_of(self.owners, seat) for seat in SEATS]
        return [tuple(FIELDS[field - 1][MIDDLE] for field in line) for line in lines if line]

    def _can_make_line(self, seat: Seat) -> bool:
        hoped_for = "".join(self._hoped_owner(field, seat) for field in ALL_FIELDS)
        return _line_of(hoped_for, seat) is not None

    def _hoped_owner(self, field: int, seat: Seat) -> str:
        """The field's owner, were the seat to mark all of its empty cells."""
        filled = "".join(_MARKS_OF[field](self.cells)).replace(EMPTY, seat)
        if self.owners[field] == EMPTY and _line_of(filled, seat):
            return seat
        return self.owners[field]


class UltimateRules(RuleSet):
    name = "ultimate"
    position_class = UltimatePosition
    ending = "A taken field stays in play; being sent to a full one gives a free choice."
    in_circuit = True
    is_race = True
    lines_favour = "their mark"
    marks_tell_all = False
    inner_fields = FIELDS

    def has_squares(self, geometry: Geometry) -> bool:
        return True  # the layout only puts gaps between the fields

    def owners(self, position: Position) -> str:
        assert isinstance(position, UltimatePosition)
        return position.owners

    def as_reported(self, position: Position, owners: str, closed: Collection[int]) -> Position:
        assert isinstance(position, UltimatePosition)
        targets = set()
        for cell, (field, _) in HOMES.items():
            if position.at(cell) == EMPTY and cell not in closed and not position.over:
                targets.add(field)
        return replace(position, owners=owners, targets=tuple(sorted(targets)))

    def in_words(self) -> str:
        return (
            "Nine 3×3 fields, and X moves first. The place of your cell within its field names the "
            "field in which your opponent must play. The first line made in a field takes it, and "
            f"three taken fields in a line win. {self.ending}"
        )


class ClosedUltimateRules(UltimateRules):
    name = "ultimate-closed"
    ending = "A taken or full field is closed, and being sent there gives a free choice."
    closes_won_fields = True


_NAMES = UltimateRules.name, ClosedUltimateRules.name


def _read(name: str) -> Geometry | None:
    if name not in _NAMES:
        return None
    lines = tuple(tuple(cells[n - 1] for n in line) for cells, line in product(FIELDS, _LINES))
    places = product(range(9), repeat=2)
    layout = tuple((row + row // 3, column + column // 3) for row, column in places)
    return Geometry(9, 9, 3, name, rule=name, sets=lines, layout=layout)


GAME = Entry(
    _read, names=_NAMES, showcase=_NAMES, rule_sets=(UltimateRules(), ClosedUltimateRules())
)
