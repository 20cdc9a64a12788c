"""Renju: five in a row, in which X is held back by three kinds of foul."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

from ..errors import IllegalMoveError
from ..geometry import DIRECTIONS, Geometry
from ..rules import EMPTY, PASS, Move, Position, other

REACH = 5
"""A ray is the cells up to this far to each side of a move, which is in its middle."""


@dataclass(frozen=True)
class RenjuPosition(Position):
    passed: bool = False
    """Whether the last move was a pass."""

    @cached_property
    def _legal(self) -> list[int]:
        free = super().legal_cells()
        return (
            free
            if self.to_move == "O"
            else [c for c in free if not foul(self.geometry, self.cells, c)]
        )

    def legal_cells(self) -> list[int]:
        return [*self._legal]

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


@cache
def _rays(geometry: Geometry, cell: int) -> list[list[int]]:
    """0 is off the field."""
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


@cache
def _fours(ray: str) -> tuple[int, bool]:
    """How many fours the middle is in, and whether that is one straight four."""
    ends = [n for n, mark in enumerate(ray) if mark == EMPTY and _run(_with_x(ray, n)) == 5]
    straight = len(ends) == 2 and ends[1] - ends[0] == 5
    return len(ends) - straight, straight


@cache
def _to_straight_four(ray: str) -> list[int]:
    if _fours(ray)[0]:
        return []
    return [n for n, mark in enumerate(ray) if mark == EMPTY and _fours(_with_x(ray, n))[1]]


def foul(geometry: Geometry, cells: str, cell: int, making_five: str | None = None) -> str | None:
    """What is wrong with X at an empty cell, if anything.

    A three counts only if X can turn it into a straight four by a move that is itself no foul, and
    makes no five at the same time. So the question calls itself.
    """
    after = _with_x(cells, cell - 1)
    padded, ways = "O" + after, _rays(geometry, cell)
    rays = ["".join([padded[each] for each in way]) for way in ways]
    runs = [*map(_run, rays)]
    if 5 in runs:
        return making_five
    if max(runs) > 5:
        return "an overline"
    if sum(_fours(ray)[0] for ray in rays) > 1:
        return "a double four"
    threes = [
        [way[n] for n in places]
        for way, ray in zip(ways, rays, strict=True)
        if (places := _to_straight_four(ray))
    ]
    if (
        len(threes) > 1
        and sum(any(not foul(geometry, after, c, "a five") for c in three) for three in threes) > 1
    ):
        return "a double three"
    return None
