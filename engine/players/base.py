"""What every player has in common."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..rules import EMPTY, PASS, Move, Position, rule_set_of

NEARLY_FULL = 30
"""With so many empty cells or more, some move is sure to be legal, and none is looked for."""


@dataclass(frozen=True)
class Choice:
    """A move, with the score of every legal one where the player keeps scores."""

    move: Move
    scores: dict[Move, float] | None = None
    among: tuple[Move, ...] = field(default=(), compare=False)
    """The moves that were equally likely, where chance had no other part in the choice."""
    note: str = field(default="", compare=False)
    """What a search found, in words."""


class Player(ABC):
    """Chooses moves. A subclass supplies :meth:`think`, and takes its chances from ``rng``."""

    seconds: float | None = None
    """For each move, unless :meth:`choose` is told otherwise."""

    def __init__(self, seed: int | str | None = None) -> None:
        self.rng = random.Random(seed)

    def choose(self, position: Position, seconds: float | None = None) -> Choice:
        """Pick a legal move, within ``seconds`` if that is given."""
        if position.over:
            ending = "a draw" if position.result == "draw" else f"won by {position.result}"
            raise InputError(f"there is no move to make: the game is over, {ending}")
        if _must_pass(position):
            return Choice(PASS, among=(PASS,))
        return self.think(position, self.seconds if seconds is None else seconds)

    @abstractmethod
    def think(self, position: Position, seconds: float | None) -> Choice:
        """Pick a move in a position that has one."""

    def close(self) -> None:  # noqa: B027
        """Let go of any process that it has started."""

    def any_of(self, moves: Sequence[Move]) -> Choice:
        """One of these moves, at random."""
        return Choice(self.rng.choice(moves), among=tuple(moves))

    def best_of(self, scores: Mapping[Move, float]) -> Choice:
        """The highest score, with ties broken at random."""
        top = max(scores.values())
        best = tuple(move for move, score in scores.items() if score == top)
        return Choice(self.rng.choice(best), dict(scores), best)


def _must_pass(position: Position) -> bool:
    if not rule_set_of(position.geometry).has_passes:
        return False
    return position.cells.count(EMPTY) < NEARLY_FULL and not position.legal_cells()
