"""Three ways to play 3×3 by rote."""

from math import dist

from ..rules import EMPTY, Move, Position, Seat, other
from .base import Choice, Player
from .simple import Reactive, urgent

CENTRE, CORNERS, SIDES = 5, (1, 3, 7, 9), (2, 4, 6, 8)


def _cells(
    position: Position, mark: str, among: tuple[int, ...] = tuple(range(1, 10))
) -> list[int]:
    return [cell for cell in among if position.at(cell) == mark]


class Opening(Reactive):
    """Knows the first move of each side, and nothing after."""

    def think(self, position: Position, seconds: float | None) -> Choice:
        match [*position.marked()]:
            case []:
                return self.any_of((CENTRE, *CORNERS))
            case [5]:
                return self.any_of(CORNERS)
            case [corner] if corner in CORNERS:
                return self.any_of([CENTRE])
            case [side]:  # its neighbours, and the side opposite
                place = position.geometry.place
                return self.any_of(
                    [c for c in range(1, 10) if dist(place(c), place(side)) == 1 or c == 10 - side]
                )
        return super().think(position, seconds)


class Rules(Player):
    """Wins, blocks, forks; else makes a threat whose answer is not the opponent's fork."""

    def think(self, position: Position, seconds: float | None) -> Choice:
        seat = position.to_move
        if moves := urgent(position) or _forks(position, seat):
            return self.any_of(moves)
        for first, second in _begun(position, seat):
            return self.any_of([first if first in _forks(position, other(seat)) else second])
        return self.any_of(_cells(position, EMPTY, (CENTRE, *CORNERS, *SIDES))[:1])


def _begun(position: Position, seat: Seat) -> list[list[int]]:
    """The two free cells of each line that holds one of this seat's marks, and nothing else."""
    lines = (line for line in position.geometry.lines if _cells(position, seat, line))
    return [free for line in lines if len(free := _cells(position, EMPTY, line)) == 2]


def _forks(position: Position, seat: Seat) -> list[Move]:
    begun = _begun(position, seat)
    return [cell for cell in range(1, 10) if sum(cell in free for free in begun) > 1]


class Book(Player):
    """Wins, blocks, and otherwise follows a page of openings."""

    def think(self, position: Position, seconds: float | None) -> Choice:
        page = _as_x(position) if position.to_move == "X" else _as_o(position)
        free = [cell for cell in page if position.at(cell) == EMPTY]
        return self.any_of(urgent(position) or free or position.legal_moves())


def _as_x(position: Position) -> list[int]:
    """Where O's last move is not known, distance is from all of its marks."""
    if position.at(CENTRE) == EMPTY:
        return [CENTRE]
    place, theirs = position.geometry.place, _cells(position, "O")
    theirs = [position.last] if position.last in theirs else theirs
    distances = {
        c: round(sum(dist(place(c), place(o)) for o in theirs), 6)
        for c in _cells(position, EMPTY, CORNERS)
    }
    return [corner for corner, far in distances.items() if far == max(distances.values())]


def _as_o(position: Position) -> list[int]:
    if position.at(CENTRE) != "O":
        return [*CORNERS] if position.at(CENTRE) == "X" else [CENTRE]
    match _cells(position, "X", CORNERS), _cells(position, "X", SIDES):
        case [_, _], []:
            return [*SIDES]
        case [corner], [_]:
            return [10 - corner]
        case [], [one, two]:
            return [*CORNERS] if one + two == 10 else [one + two - CENTRE]
    return []
