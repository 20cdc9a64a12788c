"""The one loop that plays a game out: in a simulation, at the terminal, in a match or in a lab."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from .client import Client
from .errors import DeviceError
from .players import HUMAN, Choice, Occupant
from .players.simple import Stranger
from .protocol import Report
from .referee import Referee, Turn, let_play, require_progress
from .rules import Move, Position, Seat

MAX_SPARSE_MOVES = 1000
"""Programs are stopped after so many on a sparse field, where a game need never end."""
MAX_SETBACKS = 20
"""How often in one game a program's move may bring it no further, as when a key restarts it."""


class GameLoop:
    """As it is, it plays programs against each other. A subclass seats people, and watches."""

    def __init__(self, referee: Referee, seats: Mapping[Seat, Occupant]) -> None:
        self.referee = referee
        self.seats = seats
        self._setbacks = 0

    def run(self) -> None:
        """Play on from the referee's position until the game ends, or something stops it."""
        self._setbacks = 0
        while self._has_move() and self.before_turn():
            occupant = self.seats[self.referee.position.to_move]
            if occupant != HUMAN:
                moves_before = len(self.referee.moves)
                for turn in let_play(self.referee, occupant, self.on_choice):
                    self.on_turn(turn)
                self._limit_setbacks(moves_before)
            elif not self.person_moves():
                return

    def _limit_setbacks(self, moves_before: int) -> None:
        """A program never tires, so a device that keeps undoing its moves would never be left."""
        if len(self.referee.moves) <= moves_before:
            self._setbacks += 1
        if self._setbacks >= MAX_SETBACKS:
            raise DeviceError(
                f"the device has restarted the game or lost a move {MAX_SETBACKS} times: "
                "is its new-game key stuck, or that pin floating?"
            )

    def _has_move(self) -> bool:
        position = self.referee.position
        if position.over:
            return False
        # A faulty device may not notice that its field is full.
        return not isinstance(self.referee, Client) or bool(position.legal_cells())

    def before_turn(self) -> bool:
        """Return ``False`` to stop the game unfinished."""
        is_sparse = self.referee.position.geometry.sparse
        return not is_sparse or len(self.referee.moves) < MAX_SPARSE_MOVES

    def person_moves(self) -> bool:
        """Deal with one thing that the person to move does. ``False`` if there is nobody."""
        return False

    def on_choice(self, choice: Choice) -> None:
        """A program has chosen, and its move is not made yet."""

    def on_turn(self, turn: Turn) -> None:
        """The referee has answered a move of a program's, or of the on-chip player's."""


@dataclass(frozen=True)
class Game:
    """How a run ended, according to the referee."""

    position: Position
    moves: list[Move]
    turns: list[Turn]


class ScriptedGame(GameLoop):
    """The people's moves are a list, or if there is none, are drawn from a seed.

    ``enter`` makes such a move, by a key or however else a person would.
    """

    def __init__(
        self,
        referee: Referee,
        seats: Mapping[Seat, Occupant],
        enter: Callable[[Move], Report | None],
        moves: Iterable[Move] | None,
        seed: int | None,
        watch: Callable[[Turn], object] | None,
    ) -> None:
        super().__init__(referee, seats)
        self._enter = enter
        self._script = None if moves is None else iter(moves)
        self._stranger = Stranger(seed)
        self._watch = watch
        self._turns: list[Turn] = []

    def play(self) -> Game:
        self.run()
        return Game(self.referee.position, self.referee.moves, self._turns)

    def before_turn(self) -> bool:
        is_persons_turn = self.seats[self.referee.position.to_move] == HUMAN
        if is_persons_turn and self._script is not None:
            return True  # a list ends by itself
        return super().before_turn()

    def person_moves(self) -> bool:
        position = self.referee.position
        if self._script is None:
            move = self._stranger.choose(position).move
        else:
            move = next(self._script, None)
        if move is None:
            return False
        moves_before = len(self.referee.moves)
        report = self._enter(move)
        if report:
            self.on_turn(Turn(position.to_move, move, report))
        if self._script is None:
            require_progress(position, move, report)
            self._limit_setbacks(moves_before)
        return True

    def on_turn(self, turn: Turn) -> None:
        self._turns.append(turn)
        if self._watch:
            self._watch(turn)
