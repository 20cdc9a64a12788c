"""Who is playing, on which side, and how many games each has won."""

from dataclasses import dataclass, field

from ...engine import Geometry
from ...engine.players import Occupant, Player, make_seats
from ...engine.rules import SEATS, Move, Result, Seat
from ...engine.saved import Saved
from .tables import printable

MAX_NAME = 40


@dataclass
class Series:
    """Each list has X's entry and then O's."""

    geometry: Geometry
    players: list[str]
    names: list[str]
    seed: int | None
    seconds: float | None
    score: list[int] = field(default_factory=lambda: [0, 0, 0])
    """With the draws last."""

    def __post_init__(self) -> None:
        self.seats: dict[Seat, Occupant] = make_seats(
            self.players[0], self.players[1], self.geometry, self.seed, self.seconds
        )

    def who(self, seat: Seat) -> str:
        """A seat, with its player's name if there are names."""
        return f"{self._name(SEATS.index(seat))} ({seat})" if self.names else seat

    def _name(self, place: int) -> str:
        name = self.names[place] if self.names else self.players[place]
        return printable(name[:MAX_NAME])

    def count(self, result: Result) -> str:
        """Add one game to the score, and give that in words."""
        self.score[["X", "O", "draw"].index(result)] += 1
        x_wins, o_wins, draws = self.score
        return f"Score: {self._name(0)} {x_wins}, {self._name(1)} {o_wins}, drawn {draws}."

    def swap(self) -> None:
        """The players change sides, and take their scores with them."""
        self.players.reverse()
        self.names.reverse()
        x_wins, o_wins, draws = self.score
        self.score = [o_wins, x_wins, draws]
        self.seats = {"X": self.seats["O"], "O": self.seats["X"]}

    def saved(self, moves: list[Move]) -> Saved:
        return Saved(self.geometry, moves, self.players, self.names, self.score)

    def close(self) -> None:
        for occupant in self.seats.values():
            if isinstance(occupant, Player):
                occupant.close()
