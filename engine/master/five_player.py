"""Sets up the compiled board for five in a row, and runs its searches ever deeper."""

import time
from itertools import product

import numpy as np

from ..geometry import Geometry
from ..rules import EMPTY, SEATS, Position
from . import five, shapes
from .compiled import WIN, WINNING, new_record, stopping

THREAT_SEARCHES = (shapes.FOUR, 0.4, (1, 3, five.DEEPEST)), (shapes.THREE, 0.1, range(1, 20))
"""By fours, and then by threes too: the most of the time that each may take, and its depths."""


def nearness_classes() -> np.ndarray:
    """By the difference of two points: 1 and 2 for such distances, 3 if further but in line."""
    classes = np.zeros(2 * five.POINTS, int)
    for down, across in product(range(-4, 5), repeat=2):
        far, in_line = max(abs(down), abs(across)), abs(down) == abs(across) or not down * across
        classes[five.POINTS + down * five.WIDTH + across] = far if far < 3 else 3 * in_line
    return classes


class FivePlayer:
    def __init__(self, geometry: Geometry, seed: int, weights: np.ndarray | None = None) -> None:
        weights = np.loadtxt(shapes.WEIGHTS, int) if weights is None else weights
        self.board = b = new_record(five.BOARD)
        renju, places = geometry.rule == "renju", map(geometry.place, range(1, geometry.cells + 1))
        self.points = [
            (five.MARGIN + row) * five.WIDTH + five.MARGIN + column for row, column in places
        ]
        self._cells, points = EMPTY * geometry.cells, np.array(self.points)
        b["size"] = b["vacant"] = len(points)
        b["points"][: len(points)] = points
        b["renju"], b["reach"], b["most_nodes"] = renju, 4 + geometry.exact, 2**62
        b["keys"] = np.random.default_rng(seed).integers(0, 2**63, (five.POINTS, 2))
        b["stones"] = five.WALL
        b["stones"][points] = five.VACANT
        b["bonus"][:, :8] = weights[shapes.PAIRS :, :2].T
        b["nearness"] = weights[shapes.PAIRS :, 2:][nearness_classes()]

        distances = np.array([*range(-5, 0), *range(1, 6)])
        walls = b["stones"][points[:, None, None] + np.outer(five.STEPS, distances)] == five.WALL
        codes = shapes.BLOCKED * walls @ five.POWERS
        for side in range(2):
            fouls = renju and side == 0
            b["shapes"][side] = shapes.shape_table(fouls if renju else geometry.exact, fouls)
            b["table"][side] = shapes.combination_table(fouls, weights[: shapes.PAIRS])
            b["codes"][points, :, side] = codes
            b["combinations"][points, side] = b["shapes"][side][codes] @ 16 ** np.arange(4)
            for point in self.points:
                five.account(b, point, side, 1)

    def load(self, position: Position) -> int:
        """Gives the side to move."""
        for point, was, now in zip(self.points, self._cells, position.cells, strict=True):
            for mark, sign in ((was, -1), (now, 1)) if was != now else ():
                if mark != EMPTY:
                    five.change(self.board, point, SEATS.index(mark), sign)
        self._cells = position.cells
        self.board["played"][:2] = 0, self.points[position.last - 1] if position.last else 0
        return SEATS.index(position.to_move)

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        """A cell, or 0 if it has no view; and its value."""
        b, side = self.board, self.load(position)
        b["best"] = b["nodes"] = 0
        if point := five.five_point(b, side, 0):
            return self.points.index(point) + 1, WIN - 1
        block, seconds = five.five_point(b, 1 - side, 0), deadline - time.monotonic()
        if block and not (side == 0 and five.is_foul(b, block)):
            return self.points.index(block) + 1, self._by_threats(side, seconds / 10)
        value = self._by_threats(side, seconds)
        if not value:
            with stopping(b, deadline - time.monotonic()):
                value = self.deepen(side)
        return self.points.index(b["best"]) + 1 if b["best"] else 0, value

    def _by_threats(self, side: int, seconds: float) -> int:
        """Short wins are looked for first, so that a won game comes to an end."""
        b = self.board
        if five.outcome(b, side, 0) > 0:
            return 0  # alpha-beta sees it at once, and takes the shortest way
        for least, share, depths in THREAT_SEARCHES:
            b["least"] = least
            with stopping(b, share * seconds):
                for depth in depths:
                    if five.by_threats(b, side, side, depth, 0) and not b["stop"]:
                        return WINNING + 1
        b["best"] = 0
        return 0

    def deepen(self, side: int) -> int:
        b, value, settled = self.board, 0, 0
        for plies in range(1, 60):
            found = five.search(b, side, plies * five.PLY, -WIN, WIN, 0)
            if b["stop"]:
                break
            value, settled = found, settled + 1 if abs(found) > WINNING else 0
            if settled > 1:
                break
        return value
