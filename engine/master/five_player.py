"""Sets up the compiled board for five in a row, and runs its searches ever deeper."""

import time
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..geometry import Geometry
from ..rules import EMPTY, SEATS, Position, rule_set_of
from . import five, shapes
from .compiled import LIFT, PLACE, WIN, WINNING, new_record, stopping

MAX_PLIES = 59
"""The deepest that alpha-beta is asked to go."""
NO_NODE_LIMIT = 2**62


class ThreatSearch(NamedTuple):
    """One search for a forced win, by threats of ``min_kind`` or above."""

    min_kind: int
    max_share: float
    """The most of the time that it may take."""
    depths: Sequence[int]


THREAT_SEARCHES = (
    ThreatSearch(shapes.FOUR, max_share=0.4, depths=(1, 3, five.MAX_PLY)),
    ThreatSearch(shapes.THREE, max_share=0.1, depths=range(1, 20)),
)


def nearness_classes() -> np.ndarray:
    """A class for each difference of two points, plus ``POINTS``.

    It is 1 and 2 for such distances, 3 for up to four cells away in a line, and else 0.
    """
    classes = np.zeros(2 * five.POINTS, int)
    for down, across in product(range(-4, 5), repeat=2):
        difference = down * five.WIDTH + across
        distance = max(abs(down), abs(across))
        in_line = down == 0 or across == 0 or abs(down) == abs(across)
        if distance < 3:
            classes[five.POINTS + difference] = distance
        elif in_line:
            classes[five.POINTS + difference] = 3
    return classes


class FivePlayer:
    """Master's search for five in a row. ``weights`` take the place of those in ``five.txt``."""

    def __init__(self, geometry: Geometry, seed: int, weights: np.ndarray | None = None) -> None:
        if weights is None:
            weights = np.loadtxt(shapes.WEIGHTS, int)
        places = [geometry.place(cell) for cell in range(1, geometry.cells + 1)]
        self.points = [
            (five.MARGIN + row) * five.WIDTH + five.MARGIN + column for row, column in places
        ]
        """The point of each cell, in order."""
        self._cells = EMPTY * geometry.cells
        self.board = new_record(five.BOARD)
        self._set_up_field(geometry, seed)
        self._set_up_weights(weights[shapes.PAIRS :])
        for side in five.SIDE_X, five.SIDE_O:
            self._set_up_side(side, geometry, weights[: shapes.PAIRS])

    def load(self, position: Position) -> int:
        """Bring the board to a position, by changing the marks that differ. Gives the mover."""
        for point, was, now in zip(self.points, self._cells, position.cells, strict=True):
            if was == now:
                continue
            if was != EMPTY:
                five.change(self.board, point, SEATS.index(was), LIFT)
            if now != EMPTY:
                five.change(self.board, point, SEATS.index(now), PLACE)
        self._cells = position.cells
        last = self.points[position.last - 1] if position.last else five.NO_POINT
        self.board["played"][:2] = five.NO_POINT, last
        return SEATS.index(position.to_move)

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        """A cell, or 0 if it has no view; and its value. The deadline is by ``time.monotonic``."""
        board = self.board
        side = self.load(position)
        board["best"] = five.NO_POINT
        board["nodes"] = 0
        if win := five.five_point(board, side, five.NO_POINT):
            return self.cell_of(win), WIN - 1

        seconds = deadline - time.monotonic()
        block = five.five_point(board, 1 - side, five.NO_POINT)
        if block and not (side == five.SIDE_X and five.is_foul(board, block)):
            return self.cell_of(block), self._by_threats(side, seconds / 10)

        value = self._by_threats(side, seconds)
        if not value:
            with stopping(board, deadline - time.monotonic()):
                value = self._deepen(side)
        return self.cell_of(board["best"]), value

    def search_nodes(self, side: int, max_nodes: int) -> int:
        """The value of the loaded position by alpha-beta alone, within so many nodes.

        Its move is left in the board's ``best``.
        """
        board = self.board
        board["best"] = five.NO_POINT
        board["nodes"] = 0
        board["stop"] = 0
        board["max_nodes"] = max_nodes
        value = self._deepen(side)
        board["stop"] = 0
        board["max_nodes"] = NO_NODE_LIMIT
        return value

    def cell_of(self, point: int) -> int:
        """The cell at a point, or 0 for ``NO_POINT``."""
        if point == five.NO_POINT:
            return 0
        return self.points.index(point) + 1

    def _by_threats(self, side: int, seconds: float) -> int:
        """A winning value if there is a forced win, and else 0.

        Short wins are looked for first, so that a won game comes to an end.
        """
        board = self.board
        if five.outcome(board, side, 0) > 0:
            return 0  # alpha-beta sees it at once, and takes the shortest way
        for search in THREAT_SEARCHES:
            board["min_kind"] = search.min_kind
            with stopping(board, search.max_share * seconds):
                for depth in search.depths:
                    if five.by_threats(board, side, side, depth, 0) and not board["stop"]:
                        return WINNING + 1
        board["best"] = five.NO_POINT
        return 0

    def _deepen(self, side: int) -> int:
        """Search ever deeper, until stopped or until two depths running find the game decided."""
        value = 0
        for plies in range(1, MAX_PLIES + 1):
            found = five.search(self.board, side, plies * five.PLY, -WIN, WIN, 0)
            if self.board["stop"]:
                break
            if abs(value) > WINNING and abs(found) > WINNING:
                return found
            value = found
        return value

    def _set_up_field(self, geometry: Geometry, seed: int) -> None:
        board = self.board
        board["size"] = geometry.cells
        board["vacant"] = geometry.cells
        board["points"][: geometry.cells] = self.points
        board["stones"] = five.WALL
        board["stones"][self.points] = five.VACANT
        board["renju"] = rule_set_of(geometry).has_fouls
        board["reach"] = 5 if geometry.exact else 4  # a sixth mark matters only if it spoils a five
        board["max_nodes"] = NO_NODE_LIMIT
        board["keys"] = np.random.default_rng(seed).integers(0, 2**63, (five.POINTS, 2))

    def _set_up_weights(self, extra_rows: np.ndarray) -> None:
        bonus, nearness = np.hsplit(extra_rows, 2)
        self.board["bonus"][:, : shapes.EXTRA_ROWS] = bonus.T
        self.board["nearness"] = nearness[nearness_classes()]

    def _set_up_side(self, side: int, geometry: Geometry, pair_weights: np.ndarray) -> None:
        """Fill in a side's tables, and what it sees on the empty field."""
        board = self.board
        if board["renju"]:
            fouls = exact = side == five.SIDE_X
        else:
            fouls = False
            exact = geometry.exact
        board["shapes"][side] = shapes.shape_table(exact, fouls)
        board["table"][side] = shapes.combination_table(fouls, pair_weights)

        codes = self._codes_of_walls()
        place_values = 1 << (shapes.SHAPE_BITS * np.arange(shapes.WAYS))
        board["codes"][self.points, :, side] = codes
        board["combinations"][self.points, side] = board["shapes"][side][codes] @ place_values
        for point in self.points:
            five.account(board, point, side, 1)

    def _codes_of_walls(self) -> np.ndarray:
        """The code along each way from each point of the empty field."""
        distances = [*range(-shapes.REACH, 0), *range(1, shapes.REACH + 1)]
        neighbours = np.array(self.points)[:, None, None] + np.outer(five.STEPS, distances)
        digits = np.where(
            self.board["stones"][neighbours] == five.WALL, shapes.BLOCKED, shapes.FREE
        )
        return digits @ five.POWERS
