"""Sequences of requests, one in each lane, with what the engine's rules say must come of them."""

import random
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...engine import Geometry, IllegalMoveError, Position
from ...engine.rules import SEATS, Seat

VERDICTS = "+RETB"
_REFUSALS = {"range": "R", "over": "E", "occupied": "B", "closed": "B"}


@dataclass(frozen=True)
class Step:
    """A request, its verdict as the protocol spells it, and the position afterwards."""

    seat: Seat
    cell: int
    verdict: str
    after: Position

    def __str__(self) -> str:
        return f"{self.seat}{self.cell}"


@dataclass(frozen=True)
class Script:
    steps: list[Step]
    table: np.ndarray
    """A row for each turn and a column for each lane: a place in ``steps``, or -1 for nothing."""

    @property
    def lanes(self) -> int:
        return self.table.shape[1]

    def lane(self, lane: int, turns: int) -> list[Step]:
        return [self.steps[step] for step in self.table[:turns, lane] if step >= 0]


def attempt(position: Position, seat: Seat, cell: int) -> Step:
    try:
        verdict, after = "+", position.play(cell)
    except IllegalMoveError as error:
        verdict, after = _REFUSALS[error.reason], position
    if seat != position.to_move and verdict in "+B":
        verdict, after = "T", position
    return Step(seat, cell, verdict, after)


class Tree:
    """Every position of a small game, and every request that can be made in each."""

    def __init__(self, geometry: Geometry) -> None:
        numbers_on_bus = range(1 << geometry.cells.bit_length())
        requests: list[tuple[Seat, int]] = [(seat, n) for seat in SEATS for n in numbers_on_bus]
        self._width = len(requests)
        self.positions = [Position.start(geometry)]
        numbers = {self.positions[0]: 0}
        self.steps: list[Step] = []
        routes: list[list[int]] = [[]]  # the steps of one shortest game to each position
        for number, position in enumerate(self.positions):  # which grows as it is read
            for request in requests:
                step = attempt(position, *request)
                if step.after not in numbers:
                    numbers[step.after] = len(self.positions)
                    self.positions.append(step.after)
                    routes.append([*routes[number], len(self.steps)])
                self.steps.append(step)
        self._routes = _table(routes)
        self._targets = np.array([numbers[step.after] for step in self.steps])
        self._legal = np.array([step.verdict == "+" for step in self.steps])

    def games(self) -> Script:
        legal = self._legal.reshape(-1, self._width)
        playing, positions, finished = np.zeros((0, 1), np.int32), np.zeros(1, int), []
        while positions.size:
            finished.append(playing[:, ~legal[positions].any(axis=1)])
            lanes, requests = np.nonzero(legal[positions])
            steps = positions[lanes] * self._width + requests
            playing, positions = np.vstack([playing[:, lanes], steps]), self._targets[steps]
        turns = len(finished[-1])
        padded = [np.pad(t, ((0, turns - len(t)), (0, 0)), constant_values=-1) for t in finished]
        return Script(self.steps, np.hstack(padded))

    def moves(self) -> Script:
        return self._ending_in(np.flatnonzero(self._legal))

    def refusals(self) -> Script:
        return self._ending_in(np.flatnonzero(~self._legal))

    def _ending_in(self, steps: np.ndarray) -> Script:
        table = np.pad(self._routes[:, steps // self._width], ((0, 1), (0, 0)), constant_values=-1)
        table[(table >= 0).sum(axis=0), np.arange(len(steps))] = steps
        return Script(self.steps, table[(table >= 0).any(axis=1)])


@cache
def tree_of(geometry: Geometry) -> Tree:
    return Tree(geometry)


def random_games(geometry: Geometry, count: int, seed: int | None, mistakes: float) -> Script:
    """Whole games. With the chance ``mistakes``, a request is any number from either seat."""
    rng, steps, games = random.Random(seed), [], []
    numbers = 1 << geometry.cells.bit_length()
    for _ in range(count):
        position, first = Position.start(geometry), len(steps)
        while (stray := rng.random() < mistakes) or not position.over:
            if stray:
                request = rng.choice(SEATS), rng.randrange(numbers)
            else:
                request = position.to_move, rng.choice(position.legal_cells())
            steps.append(attempt(position, *request))
            position = steps[-1].after
        games.append(list(range(first, len(steps))))
    return Script(steps, _table(games))


def _table(lanes: list[list[int]]) -> np.ndarray:
    table = np.full((max(map(len, lanes)), len(lanes)), -1, np.int32)
    for lane, steps in enumerate(lanes):
        table[: len(steps), lane] = steps
    return table


def pins_of(position: Position) -> int:
    """``cells_x``, ``cells_o``, ``turn_o``, ``x_wins``, ``o_wins`` and ``draw``, lowest first."""
    cells = position.geometry.cells
    flags = position.to_move == "O", *(position.result == end for end in ("X", "O", "draw"))
    state = sum(flag << bit for bit, flag in enumerate(flags))
    return position.marks("X") | position.marks("O") << cells | state << 2 * cells


def bit_rows(values: list[int], width: int) -> np.ndarray:
    """A row of bits for each value, and one more of zeros, which is what -1 picks."""
    size = -(-width // 8)
    octets = b"".join(value.to_bytes(size, "little") for value in [*values, 0])
    rows = np.frombuffer(octets, np.uint8).reshape(-1, size)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little")
