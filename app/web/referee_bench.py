"""A bench with no circuit to look into: the engine's game, or a real board's."""

from typing import Any

from ...engine import Client, InputError, Player, Position
from ...engine.games.ultimate import UltimatePosition
from ...engine.notation import replay
from ...engine.protocol import require_progress
from ...engine.referee import SPARSE_MOVES, Referee
from ...engine.rules import EMPTY, Move
from ..terminal.field import refusal
from .listener import Listener

POLL_SECONDS = 0.04


class RefereeBench:
    def __init__(self, referee: Referee, line: Listener | None) -> None:
        self._referee, self._line, self._undone = referee, line, list[Move]()
        self.kind = "board" if line else "engine"
        self.waiting = POLL_SECONDS if line else None
        """How soon it wants to be asked for news."""

    @property
    def position(self) -> Position:
        return self._referee.position

    @property
    def ready(self) -> bool:
        """For a program to move."""
        return (
            not self.position.over
            and not self._undone
            and len(self._referee.moves) < 10 * SPARSE_MOVES
        )

    def poll(self) -> bool:
        """Whether there is news."""
        news = False
        while isinstance(self._referee, Client) and self._referee.wait(0):
            news = True
        return news

    def play(self, move: Move, seat: str | None = None) -> None:
        report = self._referee.move(move)
        if report and report.reason:
            raise InputError(f"refused: {refusal(move, report.reason, report.position)}")
        self._undone = []

    def let_play(self, occupant: Player | str) -> None:
        position = self.position
        if isinstance(occupant, Player):
            move = occupant.choose(position).move
            require_progress(position, move, self._referee.move(move))
        elif isinstance(self._referee, Client):
            self._referee.let_chip_move()

    def new_game(self) -> None:
        self._referee.new_game()
        self._undone = []

    def send(self, text: bytes) -> None:
        if self._line:
            self._line.write(text)

    def step_move(self, direction: int) -> None:
        referee = self._referee
        if direction > 0 and self._undone:
            referee.move(self._undone.pop())
        elif direction < 0 and referee.moves and not isinstance(referee, Client):
            *referee.moves, last = referee.moves
            referee.position = replay(referee.moves, referee.position.geometry)
            self._undone.append(last)

    def frame(self) -> dict[str, Any]:
        now = self.position
        marks, closed = now.marked(), []
        if not now.over and (now.geometry.ultimate or now.geometry.rule == "renju"):
            closed = sorted(
                set(range(1, now.geometry.cells + 1)) - set(marks) - set(now.legal_cells())
            )
        panel = {
            "marks": marks,
            "closed": closed,
            "lines": now.winning_lines()[:50],
            "owners": now.owners if isinstance(now, UltimatePosition) else EMPTY * 9,
            "turn": now.to_move,
            "result": now.result,
            "last": now.last,
        }
        return {"panel": panel} | (
            {"lines": {"from": 0, "items": [*self._line.lines]}} if self._line else {}
        )
