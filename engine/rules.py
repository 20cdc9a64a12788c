"""Positions and legal moves. Players think with these; in a game the device is the referee."""

from dataclasses import dataclass
from typing import Literal

from .errors import IllegalMoveError
from .geometry import Geometry, Line

Seat = Literal["X", "O"]
Result = Literal["X", "O", "draw", "unfinished"]

SEATS: tuple[Seat, Seat] = ("X", "O")
EMPTY = "."


def other(seat: Seat) -> Seat:
    return "O" if seat == "X" else "X"


@dataclass(frozen=True)
class Position:
    """The marks on a field, one character a cell (``X``, ``O`` or ``.``), and who moves next."""

    geometry: Geometry
    cells: str
    to_move: Seat
    result: Result

    @staticmethod
    def start(game: str | Geometry = "3x3") -> "Position":
        """The empty field."""
        geometry = Geometry.parse(game)
        return Position(geometry, EMPTY * geometry.cells, "X", "unfinished")

    @property
    def over(self) -> bool:
        return self.result != "unfinished"

    def marks(self, seat: Seat) -> int:
        """That seat's cells as bits, cell 1 the lowest, as on the device's pins."""
        return sum(1 << index for index, mark in enumerate(self.cells) if mark == seat)

    def legal_moves(self) -> list[int]:
        if self.over:
            return []
        return [cell for cell, mark in enumerate(self.cells, 1) if mark == EMPTY]

    def play(self, cell: int) -> "Position":
        """The position after the side to move marks ``cell``."""
        if not 1 <= cell <= self.geometry.cells:
            raise IllegalMoveError(
                f"there is no cell {cell}: cells run from 1 to {self.geometry.cells}", "range"
            )
        if self.over:
            raise IllegalMoveError(f"cell {cell} is played after the game is over", "over")
        if self.cells[cell - 1] != EMPTY:
            raise IllegalMoveError(f"cell {cell} is already marked", "occupied")

        cells = self.cells[: cell - 1] + self.to_move + self.cells[cell:]
        if any(holds(cells, line, self.to_move) for line in self.geometry.lines_through[cell]):
            result = self.to_move
        else:
            result = "unfinished" if EMPTY in cells else "draw"
        return Position(self.geometry, cells, other(self.to_move), result)


def holds(cells: str, line: Line, seat: Seat) -> bool:
    """Whether every cell of the line carries this seat's mark."""
    return all(cells[cell - 1] == seat for cell in line)


def completed_lines(geometry: Geometry, cells: str, seat: Seat) -> list[Line]:
    return [line for line in geometry.lines if holds(cells, line, seat)]


def results_of(geometry: Geometry, cells: str) -> list[Result]:
    """What these marks amount to: one result, or two if both sides have a line."""
    winners: list[Result] = [seat for seat in SEATS if completed_lines(geometry, cells, seat)]
    return winners or ["unfinished" if EMPTY in cells else "draw"]
