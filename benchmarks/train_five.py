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
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from tribit.engine import Geometry, Position
from tribit.engine.master import five, shapes
from tribit.engine.master.compiled import WINNING
from tribit.engine.master.five_player import FivePlayer, nearness_classes

GAME, NODES, CANDIDATES = Geometry.parse("15x15k5"), 4000, 64
VALUE_UNIT, PROMISE_UNIT = 200, 50
"""How many points make the odds e times as good."""
ROWS = shapes.PAIRS + 8
HEADER = """Written by benchmarks/train_five.py. A row for each pair of shapes: its worth to the
mover and to the waiter, and its promise to take and to deny. Then eight rows: the bonus for having
a threat of that kind, to the mover and to the waiter; and the promise of nearness to the last two
moves."""


class Sample(NamedTuple):
    counts: np.ndarray
    expected: float
    candidates: np.ndarray | None
    """For each, the numbers of its weights. The one that was chosen is first."""


def first_guess() -> np.ndarray:
    single = np.array([0, 0, 0, 1, 1, 3, 4, 5, 4, 10, 12, 12, 30, 30])
    pairs = np.array(
        [
            single[a] + single[b] + single[a] * single[b] // 6
            for b in range(14)
            for a in range(b + 1)
        ]
    )
    return np.vstack([np.outer(pairs, [0.6, -0.4, 3, 2]), np.zeros((8, 4))]).round().astype(int)


def describe(
    player: FivePlayer, side: int, near: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    b, pairs = player.board, shapes.pair_numbers()
    points = np.array(player.points)
    points = points[b["stones"][points] == five.VACANT]
    counts = np.zeros((ROWS, 2), np.int16)
    for role, each in enumerate((side, 1 - side)):
        counts[:, role] = np.bincount(
            pairs[b["combinations"][points, each]].ravel(), minlength=ROWS
        )
        counts[shapes.PAIRS :, role] = b["threats"][each, :8] > 0
    listed = np.sort(b["moves"][0, : five.list_moves(b, side, 0, 0, b["best"])])[::-1] & 0xFFFF
    moves = listed[:CANDIDATES]
    if len(moves) < 2:
        return counts.ravel(), None
    columns = [
        2 * pairs[b["combinations"][moves, each]] + role
        for role, each in enumerate((side, 1 - side))
    ]
    columns += [
        2 * (shapes.PAIRS + near[moves - b["played"][1 - n] + five.POINTS, None]) + n
        for n in range(2)
    ]
    return counts.ravel(), np.pad(
        np.hstack(columns), ((0, CANDIDATES - len(moves)), (0, 0)), constant_values=2 * ROWS
    ).astype(np.int16)


def play(weights: np.ndarray, seconds: float) -> list[Sample]:
    player, rng, near = FivePlayer(GAME, 1, weights), random.Random(), nearness_classes()
    b, samples, end = player.board, [], time.monotonic() + seconds
    while time.monotonic() < end:
        position, seen, before, winner = Position.start(GAME), [], 0, None
        top, left = rng.randrange(9), rng.randrange(9)
        for spot in rng.sample(range(49), rng.randint(2, 7)):
            position = position.play(15 * (top + spot // 7) + left + spot % 7 + 1)
        while not position.over and position.cells.count(".") > 110:
            side = player.load(position)
            b["played"][0], b["nodes"], b["stop"], b["best"], b["most_nodes"] = (
                before,
                0,
                0,
                0,
                NODES,
            )
            if value := five.outcome(b, side, 0):
                winner = side if value > 0 else 1 - side
                break
            if not (point := five.five_point(b, 1 - side, 0)):
                value, point = player.deepen(side), int(b["best"])
                b["stop"] = 0
                if not point:
                    break
                counts, candidates = describe(player, side, near)
                plain = five.by_fours(
                    b, side, 0, 0, shapes.FOUR_AND_MORE
                )  # never asked of the weights
                seen.append(
                    (
                        side,
                        None if plain else counts,
                        value,
                        candidates if value > -WINNING else None,
                    )
                )
                if rng.random() < 0.06 and (count := five.list_moves(b, side, 0, 0, 0)):
                    point = rng.choice(sorted(b["moves"][0, :count])[-12:]) & 0xFFFF
            before = b["played"][1]
            position = position.play(player.points.index(point) + 1)
        result = (
            0.5 if winner is None else 1.0 - winner
        )  # for X; each value leans on those after it
        for side, counts, value, candidates in reversed(seen):
            chance = 1 / (1 + np.exp(-np.clip(value / VALUE_UNIT, -9, 9)))
            result = 0.7 * result + 0.3 * (1 - chance if side else chance)
            target = (chance + (1 - result if side else result)) / 2
            samples.append(
                Sample(
                    np.zeros(2 * ROWS, np.int16) if counts is None else counts, target, candidates
                )
            )
    return samples


def fit_values(samples: list[Sample]) -> np.ndarray:
    """Logistic regression, by Newton's method."""
    x, y = (
        np.array([s.counts for s in samples], np.float32),
        np.array([s.expected for s in samples]),
    )
    weights, ridge = np.zeros(2 * ROWS), np.full(2 * ROWS, 20.0)
    for _ in range(8):
        p = 1 / (1 + np.exp(-(x @ weights)))
        curvature = (x.T * (p * (1 - p)).astype(np.float32)) @ x + np.diag(ridge)
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + ridge * weights)
    print(f"value: mean error {np.abs(p - y).mean():.3f}")
    return weights.reshape(ROWS, 2) * VALUE_UNIT


def fit_promises(samples: list[Sample], start: np.ndarray) -> np.ndarray:
    """Softmax regression, by Adagrad."""
    x = np.array([s.candidates for s in samples if s.candidates is not None])
    weights, squares, hits = np.append(start.ravel() / PROMISE_UNIT, -9), np.ones(2 * ROWS + 1), []
    for batch in np.random.default_rng(0).integers(len(x), size=(1500, 256)):
        logits = weights[rows := x[batch]].sum(axis=2)
        p = np.exp(logits - logits.max(axis=1, keepdims=True))
        p /= p.sum(axis=1, keepdims=True)
        hits.append((p.argmax(axis=1) == 0).mean())
        p[:, 0] -= 1
        slope = np.bincount(rows.ravel(), p.repeat(rows.shape[2]), len(weights))
        squares += slope**2
        weights[:-1] -= (0.1 * slope / np.sqrt(squares))[:-1]
    print(f"promise: the first move is the search's in {np.mean(hits[-200:]):.1%}")
    return weights[:-1].reshape(ROWS, 2) * PROMISE_UNIT


if __name__ == "__main__":
    weights = first_guess() if "--fresh" in sys.argv else np.loadtxt(shapes.WEIGHTS, int)
    cores, rounds = os.cpu_count() or 1, []
    for _ in range(int(sys.argv[1])):
        with ProcessPoolExecutor(cores) as pool:
            games = pool.map(play, [weights] * cores, [float(sys.argv[2])] * cores)
            rounds = [*rounds[-2:], [sample for each in games for sample in each]]
        samples = [sample for each in rounds for sample in each]
        print(f"{len(samples):,} positions", flush=True)
        weights = (
            np.hstack([fit_values(samples), fit_promises(samples, weights[:, 2:])])
            .round()
            .astype(int)
        )
        np.savetxt(shapes.WEIGHTS, weights, "%5d", header=HEADER)
