"""A bench with no circuit to look into: the engine's game, or a real board's."""

from typing import Any

from ...engine import Client, InputError, Player, Position
from ...engine.game_loop import MAX_SPARSE_MOVES
from ...engine.notation import replay, spell_refusal
from ...engine.referee import Referee, let_play
from ...engine.rules import Move, rule_set_of
from .listener import Listener
from .panel import MAX_LINES_SHOWN, NO_OWNERS

POLL_SECONDS = 0.04
MAX_MOVES = 10 * MAX_SPARSE_MOVES
"""Programs stop after so many, in case the page is left open."""


class RefereeBench:
    """Does for a tab what a ``CircuitBench`` does, as far as a referee allows.

    ``line`` is the port of a real board, if that is the referee.
    """

    def __init__(self, referee: Referee, line: Listener | None) -> None:
        self._referee = referee
        self._line = line
        self._undone: list[Move] = []
        self.kind = "board" if line else "engine"
        self.waiting = POLL_SECONDS if line else None
        """How soon it wants to be asked for news."""

    @property
    def position(self) -> Position:
        return self._referee.position

    @property
    def ready(self) -> bool:
        """Whether a program may move."""
        return not self.position.over and not self._undone and len(self._referee.moves) < MAX_MOVES

    def poll(self) -> bool:
        """Take in a board's reports, and say whether there were any."""
        news = False
        while isinstance(self._referee, Client) and self._referee.wait(0):
            news = True
        return news

    def play(self, move: Move, seat: str | None = None) -> None:
        """A person's move, always for the side to move. A refusal is an :class:`InputError`."""
        report = self._referee.move(move)
        if report and report.reason:
            raise InputError(f"refused: {spell_refusal(move, report.reason, report.position)}")
        self._undone = []

    def let_play(self, occupant: Player | str) -> None:
        let_play(self._referee, occupant)

    def new_game(self) -> None:
        self._referee.new_game()
        self._undone = []

    def send(self, text: bytes) -> None:
        """Write to the board's serial line, if there is one."""
        if self._line:
            self._line.write(text)

    def step_move(self, direction: int) -> None:
        """Take a move back, or make it again. A board cannot lift a mark, so it stays as it is."""
        referee = self._referee
        if direction > 0 and self._undone:
            referee.move(self._undone.pop())
        elif direction < 0 and referee.moves and not isinstance(referee, Client):
            *referee.moves, last = referee.moves
            referee.position = replay(referee.moves, referee.position.geometry)
            self._undone.append(last)

    def frame(self) -> dict[str, Any]:
        """All that the page shows."""
        position = self.position
        rule_set = rule_set_of(position.geometry)
        frame: dict[str, Any] = {
            "panel": {
                "marks": position.marked(),
                "closed": [] if position.over else rule_set.closed_cells(position),
                "lines": position.winning_lines()[:MAX_LINES_SHOWN],
                "owners": rule_set.owners(position) or NO_OWNERS,
                "turn": position.to_move,
                "result": position.result,
                "last": position.last,
            }
        }
        if self._line:
            frame["lines"] = {"from": 0, "items": list(self._line.lines)}
        return frame
