"""What every player has in common."""

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..errors import InputError
from ..rules import Position


@dataclass(frozen=True)
class Choice:
    """A move, with the score of every legal cell where the player keeps scores."""

    move: int
    scores: dict[int, float] | None = None


class Player(ABC):
    """Chooses moves. A subclass supplies :meth:`think`, and takes its chances from ``rng``."""

    def __init__(self, seed: int | str | None = None) -> None:
        self.rng = random.Random(seed)

    def choose(self, position: Position, seconds: float | None = None) -> Choice:
        """Pick a legal move, within ``seconds`` if that is given."""
        if position.over:
            ending = "a draw" if position.result == "draw" else f"won by {position.result}"
            raise InputError(f"there is no move to make: the game is over, {ending}")
        return self.think(position, seconds)

    @abstractmethod
    def think(self, position: Position, seconds: float | None) -> Choice:
        """Pick a move in a position that has one."""

    def best_of(self, scores: dict[int, float]) -> Choice:
        """The highest score, with ties broken at random."""
        top = max(scores.values())
        return Choice(self.rng.choice([c for c, score in scores.items() if score == top]), scores)


class RandomPlayer(Player):
    """Any legal cell."""

    def think(self, position: Position, seconds: float | None) -> Choice:
        return Choice(self.rng.choice(position.legal_moves()))
