"""A bench with no circuit to look into, for a game that the engine referees."""

from typing import Any

from ...engine import Geometry, Player, Position
from ...engine.game_loop import MAX_SPARSE_MOVES
from ...engine.notation import replay
from ...engine.referee import EngineReferee, let_play, set_up
from ...engine.rules import Move
from .panel import panel_of
from .refusals import require_accepted

MAX_MOVES = 10 * MAX_SPARSE_MOVES
"""Programs stop after so many, in case the page is left open."""


class EngineBench:
    """Does for a tab what a ``CircuitBench`` does, as far as the rules alone allow."""

    kind = "engine"
    waiting = None
    is_replayable = True

    def __init__(self, geometry: Geometry) -> None:
        self._referee = EngineReferee(geometry)
        self.undone: list[Move] = []
        """The moves that were taken back, and can be made again. The next is last."""

    @property
    def position(self) -> Position:
        return self._referee.position

    @property
    def moves(self) -> list[Move]:
        return self._referee.moves

    @property
    def ready(self) -> bool:
        """Whether a program may move."""
        return not self.position.over and len(self.moves) < MAX_MOVES

    def poll(self) -> bool:
        """Nothing happens by itself."""
        return False

    def play(self, move: Move, seat: str | None = None) -> None:
        """A person's move, always for the side to move. A refusal is an :class:`InputError`."""
        require_accepted(move, self._referee.move(move))
        self.undone = []

    def let_play(self, occupant: Player | str) -> None:
        let_play(self._referee, occupant)
        self.undone = []

    def new_game(self) -> None:
        self._referee.new_game()
        self.undone = []

    def set_up(self, moves: list[Move]) -> None:
        """Play legal moves into a new bench."""
        set_up(self._referee, moves)

    def step_move(self, direction: int) -> None:
        """Take a move back, or make it again."""
        referee = self._referee
        if direction > 0 and self.undone:
            referee.move(self.undone.pop())
        elif direction < 0 and referee.moves:
            *referee.moves, last = referee.moves
            referee.position = replay(referee.moves, referee.position.geometry)
            self.undone.append(last)

    def frame(self) -> dict[str, Any]:
        """All that the page shows."""
        return {"panel": panel_of(self.position)}
