"""``renju`` and ``renju:SIDE``: five in a row, in which X is held back by three kinds of foul.

Fouls are judged on *rays*: the eleven cells along one direction with the move in their middle,
as text. In ``...X.XX....`` the move makes a three, because an X in the gap would make the straight
four ``.XXXX.``, which cannot be stopped. The edge of the field reads as ``O``.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

from ..errors import IllegalMoveError
from ..geometry import DIRECTIONS, Geometry
from ..rules import EMPTY, PASS, Move, Position, RuleSet, Seat, other
from .entry import Entry
from .gomoku import five_in_a_row

REACH = 5
"""A ray is the cells up to this far to each side of a move."""


@dataclass(frozen=True)
class RenjuPosition(Position):
    passed: bool = False
    """Whether the last move was a pass."""

    @cached_property
    def _legal(self) -> list[int]:
        free = super().legal_cells()
        if self.to_move == "O":
            return free
        return [cell for cell in free if not foul(self.geometry, self.cells, cell)]

    def legal_cells(self) -> list[int]:
        return list(self._legal)

    def play(self, move: Move) -> Self:
        if move == PASS:
            if self.over:
                raise IllegalMoveError("a pass is made after the game is over", "over")
            result = "draw" if self.passed else "unfinished"
            return replace(self, to_move=other(self.to_move), result=result, passed=True)
        cell = self._free_cell(move)
        if self.to_move == "X" and (kind := foul(self.geometry, self.cells, cell)):
            raise IllegalMoveError(f"cell {cell} is forbidden to X: it makes {kind}", "forbidden")
        return super().play(move)


class RenjuRules(RuleSet):
    name = "renju"
    position_class = RenjuPosition
    ending = (
        "X needs exactly five, and may not make a double three, a double four or an overline; "
        "O wins with five or more. A player may pass, and two passes running are a draw."
    )
    is_race = True
    lines_favour = "their mark"
    has_passes = True
    has_fouls = True
    move_cost = 31

    def forbids_overline(self, geometry: Geometry, seat: Seat) -> bool:
        return geometry.exact and seat == "X"


def foul(geometry: Geometry, cells: str, cell: int, making_five: str | None = None) -> str | None:
    """What is wrong with X at an empty cell, if anything. For a five, it is ``making_five``.

    A three counts only if X can turn it into a straight four by a move that is itself no foul, and
    makes no five at the same time. So the question calls itself.
    """
    after = _with_x(cells, cell - 1)
    by_cell = "O" + after  # cell 0 is off the field
    ways = _cells_of_rays(geometry, cell)
    rays = ["".join([by_cell[each] for each in way]) for way in ways]
    runs = [_run(ray) for ray in rays]
    if 5 in runs:
        return making_five
    if max(runs) > 5:
        return "an overline"
    if sum(_fours(ray).number for ray in rays) > 1:
        return "a double four"

    threes = []  # each as the cells that would make a straight four of it
    for way, ray in zip(ways, rays, strict=True):
        if places := _to_straight_four(ray):
            threes.append([way[place] for place in places])
    if len(threes) < 2:
        return None
    real_threes = [three for three in threes if _has_fair_move(geometry, after, three)]
    return "a double three" if len(real_threes) > 1 else None


def _has_fair_move(geometry: Geometry, cells: str, among: list[int]) -> bool:
    return any(not foul(geometry, cells, cell, "a five") for cell in among)


@cache
def _cells_of_rays(geometry: Geometry, cell: int) -> list[list[int]]:
    """For each direction. 0 stands for a place off the field."""
    row, column = geometry.place(cell)
    steps = range(-REACH, REACH + 1)
    return [
        [geometry.cell_at(row + n * down, column + n * across) or 0 for n in steps]
        for down, across in DIRECTIONS
    ]


def _run(ray: str) -> int:
    """How many X stand together in the middle."""
    return len(ray) - len(ray[:REACH].rstrip("X")) - len(ray[REACH:].lstrip("X"))


def _with_x(marks: str, place: int) -> str:
    return f"{marks[:place]}X{marks[place + 1 :]}"


def _gaps(ray: str) -> list[int]:
    return [place for place, mark in enumerate(ray) if mark == EMPTY]


class _Fours(NamedTuple):
    number: int
    is_straight: bool


@cache
def _fours(ray: str) -> _Fours:
    """How many fours the middle is in, and whether that is one straight four."""
    to_five = [place for place in _gaps(ray) if _run(_with_x(ray, place)) == 5]
    if len(to_five) == 2 and to_five[1] - to_five[0] == 5:
        return _Fours(1, is_straight=True)
    return _Fours(len(to_five), is_straight=False)


@cache
def _to_straight_four(ray: str) -> list[int]:
    """The places at which one more X turns a three into a straight four."""
    if _fours(ray).number:
        return []
    return [place for place in _gaps(ray) if _fours(_with_x(ray, place)).is_straight]


def _read(name: str) -> Geometry | None:
    return five_in_a_row(name, "renju", RenjuRules.name)


GAME = Entry(_read, names=("renju",), showcase=("renju",), rule_sets=(RenjuRules(),))
