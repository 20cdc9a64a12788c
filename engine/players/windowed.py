"""Lets a player that needs a small field play on a vast one."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from ..geometry import Geometry
from ..rules import Move, Position, cell_of, rule_set_of
from .base import Choice, Player
from .heuristic import Heuristic

SIDE = 25
"""Of the window, unless lines are so long that they need more."""


class Windowed(Player):
    """The heuristic says where the play is hottest, and the player sees the square around that."""

    def __init__(
        self, geometry: Geometry, make: Callable[[Geometry], Player], seed: int | str | None
    ) -> None:
        super().__init__(seed)
        side = max(SIDE, 2 * geometry.k + 1)
        rows = min(side, geometry.rows)
        columns = min(side, geometry.columns)
        self._window = replace(geometry, rows=rows, columns=columns)
        self._scout = Heuristic(geometry, seed)
        self._player = make(self._window)

    def think(self, position: Position, seconds: float | None) -> Choice:
        hottest = self._scout.choose(position).move
        cells = self._cells_around(position.geometry, cell_of(hottest))
        marks = "".join(map(position.at, cells))
        seen = replace(Position.start(self._window), cells=marks, to_move=position.to_move)
        choice = self._player.choose(seen, seconds)

        def on_field(move: Move) -> Move:
            return cells[int(move) - 1]

        move = on_field(choice.move)
        if rule_set_of(position.geometry).has_fouls and move not in position.legal_cells():
            return Choice(hottest)  # a foul, through marks outside the window
        scores = {on_field(cell): score for cell, score in (choice.scores or {}).items()}
        return Choice(move, scores or None, note=choice.note)

    def _cells_around(self, geometry: Geometry, middle: int) -> list[int]:
        """The field's cell for each of the window's, which is kept within the field."""
        window = self._window
        row, column = geometry.place(middle)
        top = min(max(0, row - window.rows // 2), geometry.rows - window.rows)
        left = min(max(0, column - window.columns // 2), geometry.columns - window.columns)
        places = product(range(top, top + window.rows), range(left, left + window.columns))
        return [geometry.cell_at(*place) or 0 for place in places]
