"""Lets a player that needs a small field play on a vast one."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from ..geometry import Geometry
from ..rules import Position
from .base import Choice, Player
from .heuristic import Heuristic

SIDE = 25


class Windowed(Player):
    """The heuristic says where the play is hottest, and the player sees the square around that."""

    def __init__(
        self, geometry: Geometry, make: Callable[[Geometry], Player], seed: int | str | None
    ) -> None:
        super().__init__(seed)
        rows, columns = (
            min(side, max(SIDE, 2 * geometry.k + 1)) for side in (geometry.rows, geometry.columns)
        )
        self._window = replace(geometry, rows=rows, columns=columns)
        self._scout, self._player = Heuristic(geometry, seed), make(self._window)

    def think(self, position: Position, seconds: float | None) -> Choice:
        geometry, window, hottest = (
            position.geometry,
            self._window,
            self._scout.choose(position).move,
        )
        row, column = geometry.place(int(hottest))
        top = min(max(0, row - window.rows // 2), geometry.rows - window.rows)
        left = min(max(0, column - window.columns // 2), geometry.columns - window.columns)
        cells = [
            geometry.cell_at(top + r, left + c) or 0
            for r, c in product(range(window.rows), range(window.columns))
        ]
        seen = replace(
            Position.start(window), cells="".join(map(position.at, cells)), to_move=position.to_move
        )
        choice = self._player.choose(seen, seconds)
        move = cells[int(choice.move) - 1]
        if geometry.rule == "renju" and move not in position.legal_cells():
            return Choice(hottest)
        scores = choice.scores and {
            cells[int(cell) - 1]: score for cell, score in choice.scores.items()
        }
        return Choice(move, {**scores} if scores else None, note=choice.note)
