"""A game at the terminal. It shows what the referee reports: a device, or the engine."""

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from ...engine import Client, InputError, Player, Position, Report, make_player
from ...engine.games.about import rules_of
from ...engine.notation import parse_move, replay, spell_move
from ...engine.players import CHIP, HUMAN, suited, usual
from ...engine.protocol import require_progress
from ...engine.referee import Referee
from ...engine.rules import FREE_MARKS, Move
from .field import ending, refusal, show_field
from .series import Series

COMMANDS = "Also: hint, undo, scores, rules, save FILE, new, help, quit."
HINT_SECONDS = 2


class Table:
    def __init__(
        self,
        referee: Referee,
        series: Series,
        enter: Callable[[Move], Report | None],
        inputs: Iterator[str | Report],
        scores: bool,
        file: Path | None,
    ) -> None:
        """``file`` is kept up to date with the game."""
        self._referee, self._series, self._enter, self._inputs = referee, series, enter, inputs
        self._scores, self._file, self._geometry = scores, file, series.geometry
        self._shown: Position | None = None

    def play(self, moves: list[Move] | None, games: int | None) -> None:
        """From ``moves`` if there are any. With no number of ``games``, named players are asked."""
        referee, series = self._referee, self._series
        if moves is not None:
            self._set_up(moves)
        elif referee.position.over:
            referee.new_game()
        elif referee.moves:
            print("Carrying on with the game that the device holds. Type new to start again.")
        if HUMAN in series.seats.values():
            print(self._help())
        played = 0
        while self._one_game() and (games or series.names):
            print(series.count(referee.position.result))
            if (played := played + 1) == games or not (games or self._again()):
                return
            series.swap()
            referee.new_game()
            print(f"\nSides are swapped: {series.who('X')} begins.")

    def _one_game(self) -> bool:
        """Ends by saying how the game stands, whatever ended it. False if it is unfinished."""
        referee, self._shown, told = self._referee, None, False
        try:
            while not (position := self._saved()).over:
                if isinstance(referee, Client) and not position.legal_cells():
                    break
                if (dead := position.is_dead()) and not told:
                    print("No line can be completed any more.")
                told = dead
                if isinstance(occupant := self._series.seats[position.to_move], Player):
                    self._program_moves(occupant)
                elif occupant == CHIP and isinstance(referee, Client):
                    for cell in referee.let_chip_move():
                        print(f"{self._series.who(position.to_move)} plays {cell}.")
                elif not self._person_moves():
                    return False
            show_field(referee.position)
        except KeyboardInterrupt:
            print()
        finally:
            print(ending(referee.position, referee.moves), flush=True)
        return referee.position.over

    def _saved(self) -> Position:
        if self._file:
            self._series.save(self._referee.moves, self._file)
        return self._referee.position

    def _ask(self, prompt: str) -> str | Report | None:
        print(prompt, end="", flush=True)
        typed = next(self._inputs, None)
        if not (isinstance(typed, str) and sys.stdin.isatty()):
            print(typed.strip() if isinstance(typed, str) else "")  # no terminal has echoed it
        return typed

    def _again(self) -> bool:
        answer = self._ask("Another game? [Y/n] ")
        return isinstance(answer, Report) or (answer or "n").strip().lower()[:1] not in ("n", "q")

    def _help(self) -> str:
        geometry = self._geometry
        if geometry.sparse:
            return f"Type row:column. {COMMANDS}"
        square = ", or a square such as b2 (row 1 is at the bottom)" * (not geometry.layout)
        mark = " Add x or o to choose the mark." * (geometry.rule in FREE_MARKS)
        passing = " You may pass, and # marks a foul." * (geometry.rule == "renju")
        return f"Type a cell's number{square}.{mark}{passing} {COMMANDS}"

    def _program_moves(self, program: Player) -> None:
        position = self._referee.position
        choice = program.choose(position)
        if self._scores and choice.scores:
            print(f"\n{position.to_move} scores the cells:")
            show_field(position, choice.scores)
        report = self._referee.move(choice.move)
        require_progress(position, choice.move, report)
        if report and not report.reason:
            print(
                f"{self._series.who(position.to_move)} plays "
                f"{spell_move(choice.move, self._geometry)}."
            )

    @cached_property
    def _scorer(self) -> Player:
        return make_player(usual(self._geometry), self._geometry)

    @cached_property
    def _adviser(self) -> Player:
        small = "perfect" in suited(self._geometry) and self._geometry.cells <= 12
        return make_player("perfect", self._geometry) if small else self._scorer

    def _person_moves(self) -> bool:
        """Deal with one input. False if the person has left."""
        position = self._referee.position
        if position != self._shown:
            self._shown = position
            show_field(position)
            if self._scores and (scores := self._scorer.choose(position).scores):
                print(f"How {usual(self._geometry)} scores {position.to_move}'s choices:")
                show_field(position, scores)
        left = f", {position.left} marks" * (position.left > 1)
        typed = self._ask(f"{self._series.who(position.to_move)} to move{left}> ")
        if isinstance(typed, Report):
            self._tell_of_key(typed)
            return True
        if typed is None or typed.strip().lower() in ("q", "quit", "exit"):
            return False
        try:
            self._obey(typed.strip(), position)
        except InputError as error:
            print(f"Sorry, {error}.")
        return True

    def _obey(self, typed: str, position: Position) -> None:
        match typed.lower().split(maxsplit=1):
            case []:
                pass
            case ["?" | "h" | "help"]:
                print(self._help())
            case ["rules"]:
                print(rules_of(self._geometry))
            case ["n" | "new"]:
                self._referee.new_game()
                self._shown = None
            case ["s" | "scores"]:
                self._scores, self._shown = not self._scores, None
            case ["hint"]:
                move = self._adviser.choose(
                    position, None if self._adviser is not self._scorer else HINT_SECONDS
                ).move
                print(f"Try {spell_move(move, self._geometry)}.")
            case ["u" | "undo"]:
                self._undo()
            case ["save", *_]:
                self._save_as(typed[len("save") :].strip().strip("\"'"))
            case _:
                self._try_move(parse_move(typed, self._geometry))

    def _save_as(self, name: str) -> None:
        if not name:
            raise InputError("name the file, as in: save game.json")
        try:
            self._series.save(self._referee.moves, Path(name).expanduser())
        except OSError as error:
            raise InputError(f"{name} cannot be written: {error.strerror}") from error
        print(f"Saved. Carry on later with: tribit play --resume {name}")

    def _undo(self) -> None:
        """Back to before the last move that a person made."""
        moves, position, theirs = self._referee.moves, replay([], self._geometry), []
        for number, move in enumerate(moves):
            theirs += [number] * (self._series.seats[position.to_move] == HUMAN)
            position = position.play(move)
        if not theirs:
            raise InputError("there is no move of yours to take back")
        self._set_up(moves[: theirs[-1]])

    def _set_up(self, moves: list[Move]) -> None:
        """A device cannot lift a mark, so it is cleared, and the game is played into it again."""
        self._referee.new_game()
        for move in moves:
            before = self._referee.position
            require_progress(before, move, self._referee.move(move))

    def _try_move(self, move: Move) -> None:
        if (report := self._enter(move)) is None:
            print("A key changed the position first.")
        elif report.reason:
            referee = "device" if isinstance(self._referee, Client) else "engine"
            print(f"The {referee} refuses: {refusal(move, report.reason, report.position)}.")

    def _tell_of_key(self, report: Report) -> None:
        if report.reason:
            print(f"The device refused a key ({report.reason}).")
        elif report.is_new_game:
            print("New game.")
        elif report.source == "C":
            print(f"The chip plays {self._referee.moves[-1]}.")
        elif report.verdict == "+":
            print(f"Key {self._referee.moves[-1]} was pressed.")
