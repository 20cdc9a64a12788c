"""Five in a row by the shapes that a move would make, for either side."""

from functools import cache

from ..geometry import DIRECTIONS
from ..rules import EMPTY, Position, Seat, other
from .base import Choice, Player

SHAPES = {
    "xxxxx": 99_999,
    "_xxxx_": 7000,
    "_xxxx": 4000,
    "_xxx_": 3000,
    **dict.fromkeys(("_x_xxx", "_xx_xx", "_xxx_x"), 2000),
    "_xxx": 1500,
    **dict.fromkeys(("_xx_x", "_x_xx"), 800),
    "_xx_": 200,
}
"""Each may be read from either end. In one direction only the best counts."""
REACH = 5


@cache
def _worth(ray: str, exact: bool) -> int:
    """Of the best shape that has one of its marks in the middle of the ray."""
    if exact and "xxxxxx" in ray:
        return 0
    return next(
        (
            worth
            for shape, worth in SHAPES.items()
            for form in (shape, shape[::-1])
            for place, mark in enumerate(form)
            if mark == "x" and ray.startswith(form, REACH - place)
        ),
        0,
    )


class Patterns(Player):
    def __init__(self, seed: int | str | None = None, *, own: float = 1.1) -> None:
        super().__init__(seed)
        self._own = own

    def think(self, position: Position, seconds: float | None) -> Choice:
        seat = position.to_move
        return self.best_of(
            {
                cell: round(
                    self._own * _value(position, cell, seat) + _value(position, cell, other(seat)),
                    6,
                )
                for cell in position.legal_cells()
            }
        )


def _value(position: Position, cell: int, seat: Seat) -> int:
    geometry, total, signs = position.geometry, 0, {seat: "x", EMPTY: "_"}
    row, column = geometry.place(cell)
    exact = geometry.exact and not (geometry.rule == "renju" and seat == "O")
    for down, across in DIRECTIONS:
        cells = (
            geometry.cell_at(row + n * down, column + n * across) for n in range(-REACH, REACH + 1)
        )
        ray = "".join(
            "x" if c == cell else signs.get(position.at(c), "#") if c else "#" for c in cells
        )
        total += _worth(ray, exact)
    return total
