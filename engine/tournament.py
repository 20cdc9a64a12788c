"""A round robin, in which each opening is played twice with the colours swapped; and ratings."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .errors import PlayerError
from .games.sparse import around
from .geometry import Geometry
from .notation import replay
from .players import Player
from .referee import SPARSE_MOVES
from .rules import SEATS, Move, Position, Result, cell_of, other

Maker = Callable[[str, Geometry, str], Player]
OPENING_REACH, RESAMPLINGS = 4, 1000
"""Random openings keep this near the middle."""


@dataclass(frozen=True)
class Pairing:
    x: int
    o: int
    opening: list[Move]
    seed: str


@dataclass(frozen=True)
class Played:
    pairing: Pairing
    result: Result
    moves: list[Move]
    forfeit: str = ""

    def points(self, player: int) -> int:
        """2 for a win and 1 for a draw."""
        seat = "X" if player == self.pairing.x else "O"
        return 1 if self.result == "draw" else 2 * (self.result == seat)


def random_opening(geometry: Geometry, length: int, rng: random.Random) -> list[Move]:
    """It stops short of any move that would end the game."""
    position, moves = Position.start(geometry), []
    middle = [] if geometry.sets else around(geometry, around(geometry, [], 0), OPENING_REACH)
    for _ in range(length):
        legal = (
            [c for c in middle if position.at(c) == "."]
            if geometry.sparse
            else position.legal_moves()
        )
        move = rng.choice(
            [move for move in legal if cell_of(move) in middle] or legal or position.legal_moves()
        )
        if (position := position.play(move)).over:
            break
        moves.append(move)
    return moves


def pairings(
    players: int, games: int, openings: list[list[Move]], seed: int | None
) -> list[Pairing]:
    """``games`` for each pair of players."""
    return [
        Pairing(
            pair[number % 2],
            pair[1 - number % 2],
            openings[number // 2 % len(openings)],
            f"{seed} {pair} {number}",
        )
        for number in range(games)
        for pair in combinations(range(players), 2)
    ]


def play(
    geometry: Geometry, names: list[str], seconds: float | None, make: Maker, pairing: Pairing
) -> Played:
    position, moves = replay(pairing.opening, geometry), [*pairing.opening]
    with ExitStack() as stack:
        players = {}
        for seat, number in zip(SEATS, (pairing.x, pairing.o), strict=True):
            players[seat] = make(names[number], geometry, f"{pairing.seed} {seat}")
            stack.callback(players[seat].close)
        while not position.over:
            if geometry.sparse and len(moves) >= SPARSE_MOVES:
                return Played(pairing, "draw", moves)
            player = players[position.to_move]
            try:
                moves.append(player.choose(position, player.seconds or seconds).move)
            except PlayerError as error:
                return Played(pairing, other(position.to_move), moves, str(error))
            position = position.play(moves[-1])
    return Played(pairing, position.result, moves)


def _elo(scores: np.ndarray, games: np.ndarray) -> np.ndarray:
    """Bradley and Terry's model, with one draw added to each pair so that no rating is infinite."""
    met = games > 0
    scores, games, strengths = scores + met / 2, games + met, np.ones(scores.shape[:-1])
    for _ in range(300):
        strengths = scores.sum(-1) / (
            games / (strengths[..., :, None] + strengths[..., None, :])
        ).sum(-1)
        strengths /= np.exp(np.log(strengths).mean(-1, keepdims=True))
    return 400 * np.log10(strengths)


def standings(played: list[Played], players: int) -> dict[str, np.ndarray]:
    """Each player's ``share`` of the points and ``rating``, with the ends of a 95% interval.

    The interval comes of drawing the openings again, each with both of its games.
    """
    rng, games = np.random.default_rng(0), np.zeros((players, players))
    scores = np.zeros((1 + RESAMPLINGS, players, players))
    for a, b in combinations(range(players), 2):
        points = [
            each.points(a) / 2 for each in played if {each.pairing.x, each.pairing.o} == {a, b}
        ]
        pairs = np.array([np.mean(points[n : n + 2]) for n in range(0, len(points), 2)])
        # One pair won and one lost among those drawn keep a clean sweep from looking certain.
        values, counts = np.unique([*pairs, 0, 1], return_counts=True)
        drawn = (
            rng.multinomial(len(pairs), counts / counts.sum(), RESAMPLINGS) @ values / len(pairs)
        )
        games[a, b] = games[b, a] = len(points)
        scores[:, a, b] = [sum(points), *drawn * len(points)]
        scores[:, b, a] = len(points) - scores[:, a, b]
    figures = {"share": scores.sum(-1) / games.sum(-1), "rating": _elo(scores, games)}
    return {
        name: np.array(
            [
                v[0],
                np.minimum(v[0], np.quantile(v, 0.025, 0)),
                np.maximum(v[0], np.quantile(v, 0.975, 0)),
            ]
        ).T
        for name, v in figures.items()
    }
