"""Positions and legal moves. Players think with these; where a device can, it is the referee."""

from dataclasses import dataclass, field
from typing import Literal, Self

from .errors import IllegalMoveError
from .geometry import Geometry, Line

Seat = Literal["X", "O"]
Result = Literal["X", "O", "draw", "unfinished"]
Move = int | str
"""A cell's number; ``"5x"`` or ``"5o"`` where the mark is chosen too; or ``"pass"``."""

SEATS: tuple[Seat, Seat] = ("X", "O")
EMPTY, PASS = ".", "pass"
FREE_MARKS = "wild", "crazy"


def other(seat: Seat) -> Seat:
    return "O" if seat == "X" else "X"


def cell_of(move: Move) -> int:
    """0 for a pass."""
    return move if isinstance(move, int) else 0 if move == PASS else int(move[:-1])


@dataclass(frozen=True)
class Position:
    """The marks on a field, one character a cell (``X``, ``O`` or ``.``), and who moves next."""

    geometry: Geometry = field(hash=False)
    cells: str
    """Empty on a sparse field, where :meth:`marked` gives the marks."""
    to_move: Seat
    result: Result
    left: int = 1
    """How many marks the side to move has yet to make in this turn."""
    last: int = field(default=0, compare=False)
    """The cell marked last, or 0 if that is not known."""

    @staticmethod
    def start(game: str | Geometry = "3x3") -> "Position":
        """The empty field."""
        from .games import renju, sparse, ultimate

        geometry = Geometry.parse(game)
        if geometry.sparse:
            return sparse.SparsePosition(geometry, "", "X", "unfinished")
        kind = ultimate.UltimatePosition if geometry.ultimate else Position
        kind = renju.RenjuPosition if geometry.rule == "renju" else kind
        return kind(geometry, EMPTY * geometry.cells, "X", "unfinished", geometry.marks[0])

    @property
    def over(self) -> bool:
        return self.result != "unfinished"

    def at(self, cell: int) -> str:
        return self.cells[cell - 1]

    def marked(self) -> dict[int, str]:
        """The mark of each cell that has one."""
        return {cell: mark for cell, mark in enumerate(self.cells, 1) if mark != EMPTY}

    def marks(self, seat: Seat) -> int:
        """That seat's cells as bits, cell 1 the lowest, as on the device's pins."""
        return sum(1 << index for index, mark in enumerate(self.cells) if mark == seat)

    def legal_cells(self) -> list[int]:
        if self.over:
            return []
        return [cell for cell, mark in enumerate(self.cells, 1) if mark == EMPTY]

    def legal_moves(self) -> list[Move]:
        """A pass is not listed."""
        if self.geometry.rule in FREE_MARKS:
            return [f"{cell}{mark}" for cell in self.legal_cells() for mark in "xo"]
        return [*self.legal_cells()]

    def play(self, move: Move) -> Self:
        """The position after the side to move makes this move."""
        geometry, cell, mark = self.geometry, self._free_cell(move), self.to_move
        if isinstance(move, str):
            mark = "X" if move[-1] == "x" else "O"
        cells = self.cells[: cell - 1] + mark + self.cells[cell:]
        made = any(holds(geometry, cells, line, mark) for line in geometry.lines_through[cell])
        result = _result(geometry, cells, made, self.to_move)
        if self.left > 1:
            return type(self)(geometry, cells, self.to_move, result, self.left - 1, cell)
        return type(self)(geometry, cells, other(self.to_move), result, geometry.marks[1], cell)

    def _free_cell(self, move: Move) -> int:
        if isinstance(move, str) and (move == PASS or self.geometry.rule not in FREE_MARKS):
            raise IllegalMoveError(f"{self.geometry.name} has no such move as {move}", "range")
        if not 1 <= (cell := cell_of(move)) <= self.geometry.cells:
            raise IllegalMoveError(
                f"there is no cell {cell}: cells run from 1 to {self.geometry.cells}", "range"
            )
        if self.over:
            raise IllegalMoveError(f"cell {cell} is played after the game is over", "over")
        if self.at(cell) != EMPTY:
            raise IllegalMoveError(f"cell {cell} is already marked", "occupied")
        return cell

    def winning_lines(self) -> list[Line]:
        """Those that decided the game."""
        geometry = self.geometry
        return [
            line for seat in SEATS for line in completed_lines(geometry, self.cells, seat)
        ] * self.over

    def is_dead(self) -> bool:
        """Whether the game goes on, though no further line can be completed."""
        geometry, free = self.geometry, self.cells.count(EMPTY)
        later = max(0, free - self.left)
        rounds, rest = divmod(later, 2 * geometry.marks[1])
        theirs = rounds * geometry.marks[1] + min(rest, geometry.marks[1])
        to_come = {self.to_move: free - theirs, other(self.to_move): theirs}
        for seat in SEATS:
            most = free if geometry.rule in FREE_MARKS else to_come[seat]
            for line in geometry.lines:
                marks = [self.cells[cell - 1] for cell in line]
                if (
                    other(seat) not in marks
                    and 0 < marks.count(EMPTY) <= most
                    and not spoilt(geometry, self.cells, line, seat)
                ):
                    return False
        return not self.over


def spoilt(geometry: Geometry, cells: str, line: Line, seat: Seat) -> bool:
    """Whether this seat's marks there would be too many in a row."""
    if not geometry.exact or (geometry.rule == "renju" and seat == "O"):
        return False
    return any(cells[cell - 1] == seat for cell in geometry.flanks(line))


def holds(geometry: Geometry, cells: str, line: Line, seat: Seat) -> bool:
    """Whether every cell of the line carries this seat's mark, and it counts."""
    for cell in line:
        if cells[cell - 1] != seat:
            return False
    return not spoilt(geometry, cells, line, seat)


def completed_lines(geometry: Geometry, cells: str, seat: Seat) -> list[Line]:
    return [line for line in geometry.lines if holds(geometry, cells, line, seat)]


def _result(geometry: Geometry, cells: str, made: bool, mover: Seat) -> Result:
    """``made`` says whether the mover has just completed a line."""
    either = geometry.rule in ("anyline", "wild")
    if made and geometry.rule != "count":
        return "X" if either else mover
    if EMPTY in cells:
        return "unfinished"
    if geometry.rule == "count":
        x, o = (len(completed_lines(geometry, cells, seat)) for seat in SEATS)
        return "draw" if x == o else SEATS[o > x]
    return "O" if either else "draw"


def results_of(geometry: Geometry, cells: str, mover: Seat = "X") -> list[Result]:
    """What these marks amount to: one result, or two if both sides have a line that wins."""
    holders: list[Seat] = [seat for seat in SEATS if completed_lines(geometry, cells, seat)]
    if holders and geometry.rule != "count":
        makers: list[Seat] = [mover] * len(holders) if geometry.rule == "crazy" else holders
        return [_result(geometry, cells, True, maker) for maker in makers]
    return [_result(geometry, cells, False, mover)]
