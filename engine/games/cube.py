"""``3x3x3`` and the other cubes, with sides from 2 to 7. Their layers are drawn side by side."""

import re
from itertools import product

from ..geometry import Geometry, Line
from .entry import Entry
from .plain import TIMES


def _lines(side: int) -> tuple[Line, ...]:
    """Along a line, each coordinate stays as it is, counts up or counts down."""
    up = tuple(range(side))
    down = up[::-1]
    still = [(coordinate,) * side for coordinate in up]
    found = set()
    for layers, rows, columns in product([*still, up, down], repeat=3):
        places = zip(layers, rows, columns, strict=True)
        cells = {(layer * side + row) * side + column + 1 for layer, row, column in places}
        if len(cells) == side:
            found.add(tuple(sorted(cells)))
    return tuple(sorted(found))


def _read(name: str) -> Geometry | None:
    match = re.fullmatch(rf"([2-7]){TIMES}\1{TIMES}\1", name)
    if not match:
        return None
    side = int(match[1])
    places = product(range(side), repeat=3)
    layout = tuple((row, layer * (side + 1) + column) for layer, row, column in places)
    name = f"{side}x{side}x{side}"
    return Geometry(side * side, side, side, name, sets=_lines(side), layout=layout, layers=side)


GAME = Entry(_read, names=("3x3x3", "4x4x4"), showcase=("3x3x3", "4x4x4"))
