"""A game from start to end, under either referee: a device, or the engine's own rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .client import Client
from .errors import IllegalMoveError
from .geometry import Geometry
from .players import CHIP, Occupant, Player
from .players.simple import Stranger
from .protocol import Report, require_progress
from .rules import FREE_MARKS, Move, Position, Seat

SPARSE_MOVES = 1000
"""Programs are stopped after so many on a sparse field, where a game need never end."""


class EngineReferee:
    """Stands in for a :class:`Client`, in the games that the circuit cannot referee."""

    def __init__(self, geometry: Geometry) -> None:
        self.position, self.moves = Position.start(geometry), list[Move]()

    def new_game(self) -> None:
        self.position, self.moves = Position.start(self.position.geometry), []

    def move(self, move: Move) -> Report:
        if self.position.geometry.rule in FREE_MARKS and isinstance(move, int):
            move = f"{move}{self.position.to_move.lower()}"
        try:
            self.position = self.position.play(move)
        except IllegalMoveError as error:
            return Report("H", "B", self.position, cause=error.reason)
        self.moves = [*self.moves, move]
        return Report("H", "+", self.position)


Referee = Client | EngineReferee


@dataclass(frozen=True)
class Turn:
    """One move, accepted or not, and the referee's report of it."""

    seat: Seat
    cell: Move
    report: Report


@dataclass(frozen=True)
class Game:
    """How a run ended, according to the referee."""

    position: Position
    moves: list[Move]
    turns: list[Turn]


def play_out(
    referee: Referee,
    seats: dict[Seat, Occupant],
    enter: Callable[[Move], Report | None],
    moves: Iterable[Move] | None,
    seed: int | None,
    on_turn: Callable[[Turn], object] | None,
) -> Game:
    """``enter`` makes the human seats' moves, which are ``moves``, or else drawn from the seed."""
    presses, stranger = None if moves is None else iter(moves), Stranger(seed)
    turns: list[Turn] = []

    def note(seat: Seat, move: Move, report: Report) -> None:
        turns.append(Turn(seat, move, report))
        if on_turn:
            on_turn(turns[-1])

    while not (position := referee.position).over:
        occupant = seats[position.to_move]
        if isinstance(referee, Client) and not position.legal_cells():
            break  # a faulty device, which has not noticed that its field is full
        if occupant == CHIP and isinstance(referee, Client):
            for cell, report in referee.let_chip_move().items():
                note(position.to_move, cell, report)
            continue
        program = occupant if isinstance(occupant, Player) else None
        listed = presses is not None and not program
        if presses is None or program:
            move = (program or stranger).choose(position).move
        elif (move := next(presses, None)) is None:
            break
        if position.geometry.sparse and not listed and len(turns) >= SPARSE_MOVES:
            break
        report = referee.move(move) if program else enter(move)
        if report:
            note(position.to_move, move, report)
        if not listed:
            require_progress(position, move, report)
    return Game(referee.position, referee.moves, turns)
