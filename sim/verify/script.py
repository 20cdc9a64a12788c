"""Sequences of requests, one in each lane, with what the engine's rules say must come of them.

Lanes make the same requests over and over, so a script keeps each step once, and a table of their
numbers. With the steps X5, O1 and O5, two lanes might be:

              lane 0    lane 1
    turn 1      0         0          both play X5
    turn 2      1         2          O1 is accepted; O5 is refused
    turn 3   NO_STEP      1          lane 0 has finished
"""

import random
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...engine import Geometry, IllegalMoveError, Position
from ...engine.rules import SEATS, Seat

NO_STEP = -1
"""In a table, a turn in which a lane does nothing. As an index, it picks the last row."""
STATE_PINS = "cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw"

# Verdicts, as the protocol spells them.
ACCEPTED = "+"
NO_SUCH_CELL = "R"
GAME_OVER = "E"
OUT_OF_TURN = "T"
CELL_MARKED = "B"
_REFUSALS = {
    "range": NO_SUCH_CELL,
    "over": GAME_OVER,
    "occupied": CELL_MARKED,
    "closed": CELL_MARKED,
}


@dataclass(frozen=True)
class Step:
    """A request, its verdict as the protocol spells it, and the position afterwards."""

    seat: Seat
    cell: int
    verdict: str
    after: Position

    def __str__(self) -> str:
        return f"{self.seat}{self.cell}"

    @property
    def accepted(self) -> bool:
        return self.verdict == ACCEPTED


@dataclass(frozen=True)
class Script:
    """What each lane asks for, turn by turn."""

    steps: list[Step]
    table: np.ndarray
    """A row for each turn and a column for each lane: a place in ``steps``, or ``NO_STEP``."""

    @property
    def lanes(self) -> int:
        """How many lanes there are."""
        return self.table.shape[1]

    def lane(self, lane: int, turns: int) -> list[Step]:
        """The steps that one lane takes in the first so many turns."""
        return [self.steps[step] for step in self.table[:turns, lane] if step != NO_STEP]


class Failure(NamedTuple):
    """A lane that went wrong, and after how many turns."""

    lane: int
    turns: int


class Endings(NamedTuple):
    """How many lanes the hardware ended with each result."""

    x_wins: int
    o_wins: int
    draws: int


@dataclass(frozen=True)
class ScriptResult:
    """How the hardware did on a script."""

    wrong_lanes: int
    first_failure: Failure | None
    """One of the lanes that went wrong soonest."""
    endings: Endings | None = None
    """``None`` from a bench that does not count them."""


def attempt(position: Position, seat: Seat, cell: int) -> Step:
    """What must come of a request. A bad number or a finished game is reported before a wrong
    turn, and a wrong turn before a marked cell."""
    try:
        after = position.play(cell)
        verdict = ACCEPTED
    except IllegalMoveError as error:
        after = position
        verdict = _REFUSALS[error.reason]
    if seat != position.to_move and verdict in (ACCEPTED, CELL_MARKED):
        return Step(seat, cell, OUT_OF_TURN, position)
    return Step(seat, cell, verdict, after)


def numbers_on_bus(geometry: Geometry) -> int:
    """How many numbers a request can carry, counting those that are no cell."""
    return 1 << geometry.cells.bit_length()


class Tree:
    """Every position of a small game, and every request that can be made in each.

    Positions are numbered breadth first. With R requests, request r in position p is step R·p + r.
    """

    def __init__(self, geometry: Geometry) -> None:
        numbers = range(numbers_on_bus(geometry))
        requests: list[tuple[Seat, int]] = [(seat, cell) for seat in SEATS for cell in numbers]
        self._request_count = len(requests)

        start = Position.start(geometry)
        self.positions = [start]
        self.steps: list[Step] = []
        number_of = {start: 0}
        routes: list[list[int]] = [[]]  # the steps of one shortest game to each position
        for number, position in enumerate(self.positions):  # which grows as it is read
            for seat, cell in requests:
                step = attempt(position, seat, cell)
                if step.after not in number_of:
                    number_of[step.after] = len(self.positions)
                    self.positions.append(step.after)
                    routes.append([*routes[number], len(self.steps)])
                self.steps.append(step)

        self._routes = _table(routes)
        self._position_after = np.array([number_of[step.after] for step in self.steps])
        self._accepted = np.array([step.accepted for step in self.steps])

    def games(self) -> Script:
        """A lane for each whole game, the shortest first."""
        legal = self._accepted.reshape(-1, self._request_count)  # by position and request
        playing = np.zeros((0, 1), np.int32)  # the table of the games under way: one, with no turns
        positions = np.zeros(1, int)  # where each of those games stands
        finished = []
        while positions.size:
            is_over = ~legal[positions].any(axis=1)
            finished.append(playing[:, is_over])
            # Each game goes on as one new lane for each of its legal moves.
            parents, requests = np.nonzero(legal[positions])
            steps = positions[parents] * self._request_count + requests
            playing = np.vstack([playing[:, parents], steps])
            positions = self._position_after[steps]
        turns = len(finished[-1])
        return Script(self.steps, np.hstack([_lengthened(table, turns) for table in finished]))

    def moves(self) -> Script:
        """A lane for each legal move in each position."""
        return self._ending_in(np.flatnonzero(self._accepted))

    def refusals(self) -> Script:
        """A lane for each refused request in each position."""
        return self._ending_in(np.flatnonzero(~self._accepted))

    def _ending_in(self, steps: np.ndarray) -> Script:
        """A lane for each of these steps: a shortest game to its position, and then the step."""
        routes = self._routes[:, steps // self._request_count]
        table = _lengthened(routes, len(routes) + 1)
        route_lengths = (table != NO_STEP).sum(axis=0)
        table[route_lengths, np.arange(len(steps))] = steps
        is_turn_used = (table != NO_STEP).any(axis=1)
        return Script(self.steps, table[is_turn_used])


@cache
def tree_of(geometry: Geometry) -> Tree:
    """The game's tree, which is built only once."""
    return Tree(geometry)


def random_games(geometry: Geometry, count: int, seed: int | None, mistakes: float) -> Script:
    """Whole games. With the chance ``mistakes``, a request is any number from either seat."""
    rng = random.Random(seed)
    steps: list[Step] = []
    games = []
    for _ in range(count):
        first = len(steps)
        steps += _random_game(geometry, rng, mistakes)
        games.append(list(range(first, len(steps))))
    return Script(steps, _table(games))


def _random_game(geometry: Geometry, rng: random.Random, mistakes: float) -> list[Step]:
    """Mistakes may also follow the game's end."""
    position = Position.start(geometry)
    steps = []
    while True:
        if rng.random() < mistakes:
            step = attempt(position, rng.choice(SEATS), rng.randrange(numbers_on_bus(geometry)))
        elif position.over:
            return steps
        else:
            step = attempt(position, position.to_move, rng.choice(position.legal_cells()))
        steps.append(step)
        position = step.after


def _table(lanes: list[list[int]]) -> np.ndarray:
    turns = max(len(steps) for steps in lanes)
    table = np.full((turns, len(lanes)), NO_STEP, np.int32)
    for lane, steps in enumerate(lanes):
        table[: len(steps), lane] = steps
    return table


def _lengthened(table: np.ndarray, turns: int) -> np.ndarray:
    return np.pad(table, ((0, turns - len(table)), (0, 0)), constant_values=NO_STEP)


def state_width(geometry: Geometry) -> int:
    """How many bits the ``STATE_PINS`` have together: two for each cell, and four flags."""
    return 2 * geometry.cells + 4


def pins_of(position: Position) -> int:
    """What the ``STATE_PINS`` must show, as one number with the first of them lowest."""
    cells = position.geometry.cells
    result = position.result
    flags = position.to_move == "O", result == "X", result == "O", result == "draw"
    flag_bits = sum(1 << place for place, flag in enumerate(flags) if flag)
    return position.marks("X") | (position.marks("O") << cells) | (flag_bits << 2 * cells)


def bit_rows(values: list[int], width: int) -> np.ndarray:
    """A row of bits for each value, and one more of zeros, which is what ``NO_STEP`` picks."""
    size = (width + 7) // 8
    octets = b"".join(value.to_bytes(size, "little") for value in [*values, 0])
    rows = np.frombuffer(octets, np.uint8).reshape(-1, size)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little")
