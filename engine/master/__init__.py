"""The strongest player: a compiled search for each kind of game."""

import sys
import time
from importlib import import_module
from threading import Timer

from ..geometry import Geometry
from ..players import is_five
from ..players.base import Choice, Player
from ..players.heuristic import Heuristic
from ..rules import Position
from .compiled import WINNING

SLOW_START = "master is being compiled for this computer, once. That takes ten seconds or so."


class Master(Player):
    def __init__(self, geometry: Geometry, seed: int | str | None, seconds: float | None) -> None:
        super().__init__(seed)
        self.seconds, self._heuristic = seconds, Heuristic(geometry, seed)
        module, name = (
            ("five_player", "FivePlayer")
            if is_five(geometry)
            else ("ultimate", "UltimatePlayer")
            if geometry.ultimate
            else ("lines", "LinesPlayer")
        )
        (notice := Timer(3, print, [SLOW_START], {"file": sys.stderr})).start()
        try:
            search = getattr(import_module(f"{__name__}.{module}"), name)
        finally:
            notice.cancel()
        self._search = search(geometry, self.rng.getrandbits(62))
        self._search.think(Position.start(geometry), 0)  # the first call of each function is slow

    def think(self, position: Position, seconds: float | None) -> Choice:
        seconds = seconds or 1
        deadline = time.monotonic() + seconds - min(0.004 + seconds / 50, 0.05, seconds / 2)
        if not position.marked() and is_five(geometry := position.geometry):
            return Choice(geometry.cell_at(geometry.rows // 2, geometry.columns // 2) or 1)
        cell, value = self._search.think(position, deadline)
        note = "a forced win" if value > WINNING else "a forced loss" if value < -WINNING else ""
        return Choice(cell or self._heuristic.choose(position).move, note=note)
