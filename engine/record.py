"""The moves of a game, worked out from the positions that the device reports."""

from dataclasses import replace

from .rules import EMPTY, SEATS, Move, Position


class Record:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.moves: list[Move] = []

    def continues(self, earlier: Position) -> bool:
        """Whether the present position can be a later moment of the same game as ``earlier``."""
        return _extends(self.position, earlier)

    def follow(self, position: Position) -> None:
        """Take in a report. Marks that appear together are listed in turn, lowest cell first."""
        if not _extends(position, self.position):
            self.position, self.moves = Position.start(position.geometry), []
        pairs = enumerate(zip(self.position.cells, position.cells, strict=True), 1)
        added = [(cell, mark) for cell, (was, mark) in pairs if was != mark]
        last = self.position.last
        while added:
            seat = SEATS[position.geometry.turn_after(len(self.moves))[0]]
            move = next((move for move in added if move[1] == seat), added[0])
            added.remove(move)
            self.moves.append(last := move[0])
        self.position = replace(position, last=last)


def _extends(later: Position, earlier: Position) -> bool:
    return all(was in (EMPTY, mark) for was, mark in zip(earlier.cells, later.cells, strict=True))
