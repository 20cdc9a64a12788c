"""A game at the terminal. It shows what the device reports, whether simulated or real."""

import queue
import sys
import threading
from collections.abc import Callable, Iterator

from ..engine import Client, InputError, Player, Position, Report, make_player
from ..engine.notation import parse_cell
from ..engine.players import CHIP, HUMAN, Occupant
from ..engine.protocol import require_progress
from ..engine.rules import Seat
from .field import ending, refusal, show_field

HELP = (
    "Type a cell's number, or a square such as b2 (row 1 is at the bottom). "
    "Also: scores, new, help, quit."
)
MAX_LINE = 200


def typed_lines() -> Iterator[str]:
    while line := sys.stdin.readline():
        yield line[:MAX_LINE]


def typed_lines_or_keys(client: Client) -> Iterator[str | Report]:
    """Whichever comes first: a typed line, or the report of a key pressed on the device."""
    lines: queue.Queue[str | None] = queue.Queue(1)

    def read() -> None:
        for line in typed_lines():
            lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    while True:
        if report := client.wait(0.03 if lines.empty() else 0):
            yield report
        elif not lines.empty():
            if (line := lines.get()) is None:
                return
            yield line


class Table:
    def __init__(
        self,
        client: Client,
        seats: dict[Seat, Occupant],
        enter: Callable[[int], Report | None],
        inputs: Iterator[str | Report],
        scores: bool,
    ) -> None:
        self._client, self._seats, self._enter, self._inputs = client, seats, enter, inputs
        self._scores = scores
        self._adviser = make_player("pro", client.position.geometry)
        self._shown: Position | None = None

    def play(self) -> None:
        """Ends by saying how the game stands, whatever ended it."""
        client = self._client
        try:
            if client.position.over:
                client.new_game()
            elif client.moves:
                print("Carrying on with the game that the device holds. Type new to start again.")
            if HUMAN in self._seats.values():
                print(HELP)
            while client.position.legal_moves():
                seat = client.position.to_move
                if isinstance(occupant := self._seats[seat], Player):
                    self._program_moves(occupant)
                elif occupant == CHIP:
                    for cell in client.let_chip_move():
                        print(f"{seat} plays {cell}.")
                elif not self._person_moves():
                    return
            show_field(client.position)
        except KeyboardInterrupt:
            print()
        finally:
            print(ending(client.position, client.moves), flush=True)

    def _program_moves(self, program: Player) -> None:
        position = self._client.position
        choice = program.choose(position)
        if self._scores and choice.scores:
            print(f"\n{position.to_move} scores the cells:")
            show_field(position, choice.scores)
        report = self._client.move(choice.move)
        require_progress(position, choice.move, report)
        if report and not report.reason:
            print(f"{position.to_move} plays {choice.move}.")

    def _person_moves(self) -> bool:
        """Deal with one input. False if the person has left."""
        position = self._client.position
        if position != self._shown:
            self._shown = position
            show_field(position)
            if self._scores:
                print(f"How pro scores {position.to_move}'s choices:")
                show_field(position, self._adviser.choose(position).scores)
        print(f"{position.to_move} to move> ", end="", flush=True)

        typed = next(self._inputs, None)
        if not (isinstance(typed, str) and sys.stdin.isatty()):
            print(typed.strip() if isinstance(typed, str) else "")  # no terminal has echoed it
        if isinstance(typed, Report):
            self._tell_of_key(typed)
            return True
        match "quit" if typed is None else typed.strip().lower():
            case "q" | "quit" | "exit":
                return False
            case "":
                pass
            case "?" | "h" | "help":
                print(HELP)
            case "n" | "new":
                self._client.new_game()
                self._shown = None
            case "s" | "scores":
                self._scores, self._shown = not self._scores, None
            case word:
                self._try_move(word, position)
        return True

    def _try_move(self, word: str, position: Position) -> None:
        try:
            cell = parse_cell(word, position.geometry)
            report = self._enter(cell)
        except InputError as error:
            print(f"Sorry, {error}.")
            return
        if report is None:
            print("A key changed the position first.")
        elif report.reason:
            print(f"The device refuses: {refusal(cell, report.reason, report.position)}.")

    def _tell_of_key(self, report: Report) -> None:
        if report.reason:
            print(f"The device refused a key ({report.reason}).")
        elif report.is_new_game:
            print("New game.")
        elif report.source == "C":
            print(f"The chip plays {self._client.moves[-1]}.")
        elif report.verdict == "+":
            print(f"Key {self._client.moves[-1]} was pressed.")
