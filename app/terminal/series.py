"""Who is playing, on which side, and how many games each has won."""

from dataclasses import dataclass, field
from pathlib import Path

from ...engine import Geometry
from ...engine.players import Occupant, Player, make_seats
from ...engine.rules import SEATS, Move, Result, Seat
from ...engine.saved import Saved, save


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
        return f"{self._name(SEATS.index(seat))} ({seat})" if self.names else seat

    def _name(self, place: int) -> str:
        name = self.names[place] if self.names else self.players[place]
        return "".join(c if c.isprintable() else "?" for c in name[:40])

    def count(self, result: Result) -> str:
        """Gives the score in words."""
        self.score[["X", "O", "draw"].index(result)] += 1
        return (
            f"Score: {self._name(0)} {self.score[0]}, {self._name(1)} {self.score[1]}, drawn "
            f"{self.score[2]}."
        )

    def swap(self) -> None:
        self.players.reverse()
        self.names.reverse()
        self.score[:2] = self.score[1::-1]
        self.seats = {"X": self.seats["O"], "O": self.seats["X"]}

    def save(self, moves: list[Move], file: Path) -> None:
        save(Saved(self.geometry, moves, self.players, self.names, self.score), file)

    def close(self) -> None:
        for occupant in self.seats.values():
            if isinstance(occupant, Player):
                occupant.close()
