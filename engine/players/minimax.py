"""Alpha-beta to a fixed depth, in which an open line that holds n marks is worth 2ⁿ."""

import math
import time

from ..errors import InputError
from ..games.sparse import around
from ..rules import EMPTY, Move, Position, cell_of
from .base import Choice, Player

MAX_DEPTH, SMALL, PATIENCE = 12, 25, 30
"""A field of up to ``SMALL`` cells needs no border. With no time given, a move has ``PATIENCE``."""


class _TimeIsUp(Exception):
    pass


class Minimax(Player):
    """Values are X's gain since the position that the search began in."""

    def __init__(
        self, seed: int | str | None = None, *, depth: float = 2, border: float = 2
    ) -> None:
        super().__init__(seed)
        if depth not in range(1, MAX_DEPTH + 1) or border not in range(1, 11):
            raise InputError(
                f"minimax takes a whole depth from 1 to {MAX_DEPTH}, and a border from 1 to 10"
            )
        self._depth, self._border = int(depth), int(border)

    def think(self, position: Position, seconds: float | None) -> Choice:
        """If time runs short, the deepest search that was finished decides."""
        self._deadline = time.monotonic() + 0.9 * (seconds or PATIENCE)
        self._win = 4 * len(position.geometry.lines) << position.geometry.k
        moves = self._ordered(position, shuffle=True)
        for depth in range(1, self._depth + 1):
            try:
                best = self._search(position, moves, depth, 0, -math.inf, math.inf)[1]
            except _TimeIsUp:
                break
            moves.sort(key=lambda each: each[1] != best)
        return Choice(moves[0][1])

    def _ordered(self, position: Position, shuffle: bool = False) -> list[tuple[int, Move, bool]]:
        """Each move's gain, itself, and whether it fills a line; the most promising first."""
        geometry, moves = position.geometry, position.legal_moves()
        if geometry.cells > SMALL and not geometry.sets:
            near = set(around(geometry, [*position.marked()], self._border))
            moves = [move for move in moves if cell_of(move) in near] or moves
        if shuffle:
            self.rng.shuffle(moves)
        sign = 1 if position.to_move == "X" else -1
        return sorted(
            (_gain(position, move) for move in moves),
            key=lambda each: (not each[2], -sign * each[0]),
        )

    def _search(
        self,
        position: Position,
        moves: list[tuple[int, Move, bool]],
        depth: int,
        value: int,
        alpha: float,
        beta: float,
    ) -> tuple[float, Move]:
        if time.monotonic() > self._deadline:
            raise _TimeIsUp
        is_x, best, chosen = position.to_move == "X", None, 0
        for gain, move, fills in moves:
            found = value + gain
            if depth > 1 or fills or len(moves) <= 2:
                after = position.play(move)
                if after.over:
                    found = {"X": 1, "O": -1}.get(after.result, 0) * (self._win + depth)
                elif depth > 1:
                    found = self._search(
                        after, self._ordered(after), depth - 1, found, alpha, beta
                    )[0]
            if best is None or (found > best if is_x else found < best):
                best, chosen = found, move
                alpha, beta = (max(alpha, found), beta) if is_x else (alpha, min(beta, found))
                if alpha >= beta:
                    break
        return value if best is None else best, chosen


def _gain(position: Position, move: Move) -> tuple[int, Move, bool]:
    geometry, cells = position.geometry, position.cells
    mark = move[-1].upper() if isinstance(move, str) else position.to_move
    built = spoilt = 0
    fills = False
    for line in geometry.lines_through[cell_of(move)]:
        marks = [cells[cell - 1] for cell in line]
        own, free = marks.count(mark), marks.count(EMPTY)
        if own + free == len(line):
            built += 1 << own
            fills |= free == 1
        if not own:
            spoilt += 1 << len(line) - free
    if geometry.rule in ("anyline", "wild"):  # any open line is X's hope
        return built - spoilt, move, fills
    return (built + spoilt) * {"X": 1, "O": -1}[mark] * (geometry.rule != "crazy"), move, fills
