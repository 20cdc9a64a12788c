"""Five in a row by the shapes that a move would make, for either side."""

from functools import cache

from ..errors import InputError
from ..geometry import DIRECTIONS
from ..rules import EMPTY, Move, Position, Seat, other, rule_set_of
from .base import Choice, Player

SHAPES = {
    "xxxxx": 99_999,
    "_xxxx_": 7000,
    "_xxxx": 4000,
    "_xxx_": 3000,
    "_x_xxx": 2000,
    "_xx_xx": 2000,
    "_xxx_x": 2000,
    "_xxx": 1500,
    "_xx_x": 800,
    "_x_xx": 800,
    "_xx_": 200,
}
"""Each may be read from either end. In one direction only the best counts."""
MAX_OWN = 1_000_000
REACH = 5
"""A ray is the cells up to this far to each side of a move, along one direction."""


class Patterns(Player):
    """Scores a cell by the shapes that it makes, times ``own``, and the shapes that it spoils."""

    def __init__(self, seed: int | str | None = None, *, own: float = 1.1) -> None:
        super().__init__(seed)
        if abs(own) > MAX_OWN:
            raise InputError(f"own must be from -{MAX_OWN} to {MAX_OWN}")
        self._own = own

    def think(self, position: Position, seconds: float | None) -> Choice:
        scores: dict[Move, float] = {}
        for cell in position.legal_cells():
            made = _value(position, cell, position.to_move)
            spoilt = _value(position, cell, other(position.to_move))
            scores[cell] = round(self._own * made + spoilt, 6)
        return self.best_of(scores)


def _value(position: Position, cell: int, seat: Seat) -> int:
    exact = rule_set_of(position.geometry).forbids_overline(position.geometry, seat)
    return sum(_worth(_ray(position, cell, seat, *direction), exact) for direction in DIRECTIONS)


def _ray(position: Position, cell: int, seat: Seat, down: int, across: int) -> str:
    """With the seat's mark in the cell: ``x`` for its marks, ``_`` for empty, else ``#``."""
    geometry = position.geometry
    row, column = geometry.place(cell)
    signs = {seat: "x", EMPTY: "_"}
    ray = ""
    for step in range(-REACH, REACH + 1):
        there = geometry.cell_at(row + step * down, column + step * across)
        if there == cell:
            ray += "x"
        elif there is None:
            ray += "#"
        else:
            ray += signs.get(position.at(there), "#")
    return ray


@cache
def _worth(ray: str, exact: bool) -> int:
    """The worth of the best shape that has one of its marks in the middle of the ray."""
    if exact and "xxxxxx" in ray:
        return 0
    for shape, worth in SHAPES.items():
        if _covers_middle(shape, ray) or _covers_middle(shape[::-1], ray):
            return worth
    return 0


def _covers_middle(shape: str, ray: str) -> bool:
    own_places = [place for place, sign in enumerate(shape) if sign == "x"]
    return any(ray.startswith(shape, REACH - place) for place in own_places)
