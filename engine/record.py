"""The moves of a game, worked out from the positions that the device reports."""

from dataclasses import replace

from .rules import EMPTY, Move, Position, seat_after


class Record:
    """The latest reported position, and the moves that led to it."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.moves: list[Move] = []

    def continues(self, earlier: Position) -> bool:
        """Whether the present position can be a later moment of the same game as ``earlier``."""
        return _extends(self.position, earlier)

    def follow(self, position: Position) -> None:
        """Take in a report. Marks that appear together are listed in turn, lowest cell first."""
        if not _extends(position, self.position):
            self.position = Position.start(position.geometry)
            self.moves = []
        added = [cell for cell in position.marked() if self.position.at(cell) == EMPTY]
        last = self.position.last
        while added:
            seat = seat_after(position.geometry, len(self.moves))
            in_turn = [cell for cell in added if position.at(cell) == seat]
            last = min(in_turn or added)
            added.remove(last)
            self.moves.append(last)
        self.position = replace(position, last=last)


def _extends(later: Position, earlier: Position) -> bool:
    return all(was in (EMPTY, mark) for was, mark in zip(earlier.cells, later.cells, strict=True))
