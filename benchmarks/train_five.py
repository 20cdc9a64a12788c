"""Fits the weights of master's five-in-a-row search to its own games.

    python benchmarks/train_five.py ROUNDS SECONDS [--fresh]

Each round plays for SECONDS on every core, from random openings, and then fits two things to the
games of the last three rounds. The value of a position is fitted to what the search found and how
the game ended, and the promise of a move to which move the search chose.
"""

import os
import random
import sys
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from tribit.engine import Geometry, Position
from tribit.engine.master import five, shapes
from tribit.engine.master.compiled import WINNING
from tribit.engine.master.five_player import FivePlayer, nearness_classes

SIDE = 15
GAME = Geometry.parse("15x15k5")
SQUARE = 7
"""The rows and columns of the part of the field that one opening keeps to."""
NODES = 4000
"""The size of the search for each move."""
MIN_VACANT = 111
"""With fewer vacant cells, a game is called a draw."""
STRAY_CHANCE = 0.06
"""How often one of the ``STRAY_MOVES`` most promising moves is played, in place of the search's."""
STRAY_MOVES = 12
CANDIDATES = 64
"""How many of a position's most promising moves the promises are fitted to."""
ROUNDS_KEPT = 3

# How many points make the odds e times as good.
VALUE_UNIT = 200
PROMISE_UNIT = 50

ROWS = shapes.PAIRS + shapes.EXTRA_ROWS
FITTED = 2 * ROWS
"""How many weights one fit has: two columns of the file. Each is numbered 2 × row + column."""
PADDING = FITTED
"""The number of one more weight, fixed very low, for the candidates that a position lacks."""
HEADER = """Written by benchmarks/train_five.py. A row for each pair of shapes: its worth to the
mover and to the waiter, and its promise to take and to deny. Then eight rows: the bonus for having
a threat of that kind, to the mover and to the waiter; and the promise of nearness to the last two
moves."""


class Sample(NamedTuple):
    """One position, as the two fits see it."""

    counts: np.ndarray
    """How often each weight counts towards its value."""
    expected: float
    """The mover's chance of winning."""
    candidates: np.ndarray | None
    """For each, the numbers of its weights. The one that was chosen is first."""


class Searched(NamedTuple):
    """A position that was searched, in a game whose result is not yet known."""

    side: int
    value: int
    counts: np.ndarray
    candidates: np.ndarray | None


def first_guess() -> np.ndarray:
    """Weights to start from, by a rough worth for each shape and a little more for two together."""
    worths = [0, 0, 0, 1, 1, 3, 4, 5, 4, 10, 12, 12, 30, 30]
    pairs = []
    for shape, high in enumerate(worths):
        for low in worths[: shape + 1]:
            pairs.append(low + high + low * high // 6)
    pair_rows = np.outer(pairs, [0.6, -0.4, 3, 2])
    extra_rows = np.zeros((shapes.EXTRA_ROWS, 4))
    return np.vstack([pair_rows, extra_rows]).round().astype(int)


def value_counts(player: FivePlayer, side: int) -> np.ndarray:
    """How often each weight counts towards the value of the loaded position."""
    board = player.board
    points = np.array(player.points)
    vacant = points[board["stones"][points] == five.VACANT]
    counts = np.zeros((ROWS, 2), np.int16)
    for role, each in (five.MOVER, side), (five.WAITER, 1 - side):
        pairs = shapes.pair_numbers()[board["combinations"][vacant, each]]
        counts[:, role] = np.bincount(pairs.ravel(), minlength=ROWS)
        counts[shapes.PAIRS :, role] = board["threats"][each, : shapes.EXTRA_ROWS] > 0
    return counts.ravel()


def by_promise(player: FivePlayer, side: int, first: int = five.NO_POINT) -> np.ndarray:
    """The points of the moves in the loaded position: ``first``, and then the most promising."""
    count = five.list_moves(player.board, side, 0, shapes.QUIET, first)
    moves = np.sort(player.board["moves"][0, :count])[::-1]
    return moves & five.POINT_MASK


def candidate_weights(player: FivePlayer, side: int, nearness: np.ndarray) -> np.ndarray | None:
    """A sample's ``candidates``, after a search; or ``None`` if there was nothing to choose."""
    board = player.board
    moves = by_promise(player, side, first=board["best"])[:CANDIDATES]
    if len(moves) < 2:
        return None
    numbers = []
    for column, each in enumerate((side, 1 - side)):  # to take, and to deny
        rows = shapes.pair_numbers()[board["combinations"][moves, each]]
        numbers.append(2 * rows + column)
    before_last, last = board["played"][:2]
    for column, played in enumerate((last, before_last)):
        rows = shapes.PAIRS + nearness[moves - played + five.POINTS, None]
        numbers.append(2 * rows + column)
    lacking = CANDIDATES - len(moves)
    padded = np.pad(np.hstack(numbers), ((0, lacking), (0, 0)), constant_values=PADDING)
    return padded.astype(np.int16)


def describe(player: FivePlayer, side: int, value: int, nearness: np.ndarray) -> Searched:
    """What the fits can learn from the position that has just been searched."""
    counts = value_counts(player, side)
    candidates = candidate_weights(player, side, nearness)
    if five.by_fours(player.board, side, 0, five.NO_POINT, shapes.FOUR_AND_MORE):
        counts = np.zeros_like(counts)  # the weights are never asked about such a position
    if value <= -WINNING:
        candidates = None  # every move loses
    return Searched(side, value, counts, candidates)


def random_opening(rng: random.Random) -> Position:
    """Two to seven marks at random, within a square that is placed at random."""
    top = rng.randrange(SIDE - SQUARE + 1)
    left = rng.randrange(SIDE - SQUARE + 1)
    position = Position.start(GAME)
    for spot in rng.sample(range(SQUARE * SQUARE), rng.randint(2, 7)):
        row, column = divmod(spot, SQUARE)
        position = position.play(SIDE * (top + row) + left + column + 1)
    return position


def stray_move(player: FivePlayer, side: int, rng: random.Random) -> int:
    """Any of the most promising points, or ``NO_POINT`` if there is none."""
    points = by_promise(player, side)[:STRAY_MOVES]
    return rng.choice(list(reversed(points))) if len(points) else five.NO_POINT


def play_game(player: FivePlayer, rng: random.Random, nearness: np.ndarray) -> list[Sample]:
    """Play one game until its threats decide it, and give a sample for each search."""
    board = player.board
    position = random_opening(rng)
    searched = []
    before_last = five.NO_POINT
    winner = None
    while not position.over and position.cells.count(".") >= MIN_VACANT:
        side = player.load(position)
        _, last = board["played"][:2]
        board["played"][:2] = before_last, last
        if value := five.outcome(board, side, 0):
            winner = side if value > 0 else 1 - side
            break
        point = five.five_point(board, 1 - side, five.NO_POINT)  # a four must be blocked
        if point == five.NO_POINT:
            value = player.search_nodes(side, NODES)
            point = int(board["best"])
            if point == five.NO_POINT:
                break
            searched.append(describe(player, side, value, nearness))
            if rng.random() < STRAY_CHANCE:
                point = stray_move(player, side, rng) or point
        before_last = last
        position = position.play(player.cell_of(point))
    return samples_of(searched, winner)


def samples_of(searched: list[Searched], winner: int | None) -> list[Sample]:
    """A game's samples, from its end. Each expects the mean of what its own search found, and of a
    result that leans on the searches after it."""
    result_for_x = {five.SIDE_X: 1.0, five.SIDE_O: 0.0, None: 0.5}[winner]
    samples = []
    for each in reversed(searched):
        chance = sigmoid(np.clip(each.value / VALUE_UNIT, -9, 9))
        result_for_x = 0.7 * result_for_x + 0.3 * turned_for(each.side, chance)
        expected = (chance + turned_for(each.side, result_for_x)) / 2
        samples.append(Sample(each.counts, expected, each.candidates))
    return samples


def turned_for(side: int, chance: float) -> float:
    """X's chance as this side's, or this side's as X's."""
    return chance if side == five.SIDE_X else 1 - chance


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


def play(weights: np.ndarray, seconds: float) -> list[Sample]:
    """The samples of as many games as begin within so many seconds."""
    player = FivePlayer(GAME, 1, weights)
    rng = random.Random()
    nearness = nearness_classes()
    samples = []
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        samples += play_game(player, rng, nearness)
    return samples


def fit_values(samples: list[Sample]) -> np.ndarray:
    """The file's first two columns, by logistic regression with Newton's method."""
    counts = np.array([sample.counts for sample in samples], np.float32)
    expected = np.array([sample.expected for sample in samples])
    weights = np.zeros(FITTED)
    ridge = np.full(FITTED, 20.0)
    for _ in range(8):
        chances = sigmoid(counts @ weights)
        variances = (chances * (1 - chances)).astype(np.float32)
        curvature = (counts.T * variances) @ counts + np.diag(ridge)
        slope = counts.T @ (chances - expected) + ridge * weights
        weights -= np.linalg.solve(curvature, slope)
    print(f"value: mean error {np.abs(chances - expected).mean():.3f}")
    return weights.reshape(ROWS, 2) * VALUE_UNIT


def fit_promises(samples: list[Sample], start: np.ndarray) -> np.ndarray:
    """The file's last two columns, by softmax regression with Adagrad from ``start``."""
    choices = np.array([sample.candidates for sample in samples if sample.candidates is not None])
    weights = np.append(start.ravel() / PROMISE_UNIT, -9)  # the last is the padding's
    squared_slopes = np.ones(len(weights))
    hit_rates = []
    for batch in np.random.default_rng(0).integers(len(choices), size=(1500, 256)):
        numbers = choices[batch]  # by position, candidate and term
        logits = weights[numbers].sum(axis=2)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        hit_rates.append((chances.argmax(axis=1) == 0).mean())
        errors = chances.copy()
        errors[:, 0] -= 1  # the first candidate was the one chosen
        slope = np.bincount(numbers.ravel(), errors.repeat(numbers.shape[2]), len(weights))
        squared_slopes += slope**2
        step = 0.1 * slope / np.sqrt(squared_slopes)
        weights[:FITTED] -= step[:FITTED]
    print(f"promise: the first move is the search's in {np.mean(hit_rates[-200:]):.1%}")
    return weights[:FITTED].reshape(ROWS, 2) * PROMISE_UNIT


def play_on_every_core(weights: np.ndarray, seconds: float) -> list[Sample]:
    cores = os.cpu_count() or 1
    with ProcessPoolExecutor(cores) as pool:
        by_core = pool.map(play, [weights] * cores, [seconds] * cores)
        return [sample for samples in by_core for sample in samples]


def train(rounds: int, seconds: float, fresh: bool) -> None:
    """Write the weights' file anew after each round."""
    weights = first_guess() if fresh else np.loadtxt(shapes.WEIGHTS, int)
    recent: deque[list[Sample]] = deque(maxlen=ROUNDS_KEPT)
    for _ in range(rounds):
        recent.append(play_on_every_core(weights, seconds))
        samples = [sample for each in recent for sample in each]
        print(f"{len(samples):,} positions", flush=True)
        _, promises = np.hsplit(weights, 2)
        fitted = np.hstack([fit_values(samples), fit_promises(samples, promises)])
        weights = fitted.round().astype(int)
        np.savetxt(shapes.WEIGHTS, weights, "%5d", header=HEADER)


if __name__ == "__main__":
    train(rounds=int(sys.argv[1]), seconds=float(sys.argv[2]), fresh="--fresh" in sys.argv)
