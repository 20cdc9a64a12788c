"""One page's bench, its seats, and what each of its messages does."""

import math
import time
from typing import Any

from ...engine import DeviceError, Geometry, InputError, Player, PlayerError, Position, make_player
from ...engine.games.about import rules_of
from ...engine.notation import parse_move
from ...engine.players import CHIP, HUMAN, suited, usual
from ...engine.rules import SEATS, Move, cell_of, rule_set_of
from ...hdl import ParameterError
from ...netlist.errors import DesignError
from .circuit_bench import CircuitBench
from .setup import Setup

MAX_TEXT = 200
PAUSE_SECONDS = 0.35
"""A program waits so long before it moves, so that the move before can be seen."""
Message = dict[str, Any]
_TOLD_TO_PAGE = InputError, DesignError, ParameterError, DeviceError, PlayerError


def _number(message: Message, key: str, low: float, high: float) -> float:
    value = message.get(key)
    if not (isinstance(value, int | float) and low <= value <= high and math.isfinite(value)):
        raise InputError(f"{key} must be a number from {low:g} to {high:g}")
    return value


def _text(message: Message, key: str) -> str:
    value = message.get(key)
    if not (isinstance(value, str) and len(value) <= MAX_TEXT):
        raise InputError(f"{key} must be text, of up to {MAX_TEXT} characters")
    return value


class Tab:
    """Each of ``greet``, ``tick`` and ``obey`` gives the frame to send to the page, if any."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._is_scoring = False
        self._start(setup.geometry, setup.seats)

    def _start(self, geometry: Geometry, names: list[str]) -> None:
        """Begin anew on another bench. Nothing changes unless all of it succeeds."""
        seats = [self._setup.occupant(name, geometry) for name in names]
        self.bench = self._setup.bench(geometry, CHIP in names)
        self._geometry = geometry
        self._names = list(names)
        self._seats = seats
        self._scorer = make_player("pro", geometry) if "pro" in suited(geometry) else None
        self._scored_position: Position | None = None
        self._scores: dict[int, float] = {}
        self._is_stalled = False
        """Whether a program or the board has failed. It is tried again when the page speaks."""
        self._is_described = False
        self._last_move_at = time.monotonic()

    @property
    def _program(self) -> Player | str | None:
        """The one whose turn it is, if it can move now."""
        if self._is_stalled or self._names == [HUMAN, HUMAN] or not self.bench.ready:
            return None
        occupant = self._seats[SEATS.index(self.bench.position.to_move)]
        return None if occupant == HUMAN else occupant

    def delay(self) -> float | None:
        """The seconds until it next has something to do, if it ever has."""
        if self._program:
            return max(0, self._last_move_at + PAUSE_SECONDS - time.monotonic())
        if self._is_stalled and self.bench.kind == "board":
            return None
        return self.bench.waiting

    def greet(self) -> Message:
        """A page has connected, and knows nothing."""
        self._is_described = False
        if isinstance(self.bench, CircuitBench):
            self.bench.resend()
        return self._frame()

    def tick(self) -> Message | None:
        """The :meth:`delay` is over: let a program move, or time pass."""
        try:
            program = self._program
            if program and not self.delay():
                self.bench.let_play(program)
                self._last_move_at = time.monotonic()
            elif not self.bench.poll():
                return None
            return self._frame()
        except _TOLD_TO_PAGE as error:
            return self._refusal(error)

    def obey(self, message: Message) -> Message:
        """Do what the page says. Anything wrong with it comes back as the frame's ``notice``."""
        self._is_stalled = False
        try:
            self._obey(message)
            return self._frame()
        except _TOLD_TO_PAGE as error:
            return self._refusal(error)

    def _refusal(self, error: Exception) -> Message:
        would_fail_again = self._program is not None and not self.delay()
        self._is_stalled = isinstance(error, DeviceError | PlayerError) or would_fail_again
        self._is_described = False  # so that a control which was refused goes back
        return self._frame() | {"notice": str(error)}

    def _obey(self, message: Message) -> None:
        bench = self.bench
        match message.get("do"):
            case "play":
                seat = message.get("seat")
                bench.play(self._move_in(message), seat if seat in SEATS else None)
                bench.poll()  # at full speed, the first frame then has the mark already
                self._last_move_at = time.monotonic()
            case "new":
                bench.new_game()
                self._last_move_at = time.monotonic()
            case "send":
                bench.send(_text(message, "text").encode("utf-8", "replace") + b"\n")
            case "game":
                self._change_game(self._setup.game(_text(message, "name")))
            case "seat":
                self._seat(1 if message.get("seat") == "O" else 0, _text(message, "player"))
            case "scores":
                self._is_scoring = bool(message.get("on"))
            case "step" if message.get("unit") == "move":
                bench.step_move(int(_number(message, "by", -1, 1)))
            case _ if isinstance(bench, CircuitBench):
                _probe(bench, message)
            case _:
                raise InputError("there is no circuit to look into here")

    def _move_in(self, message: Message) -> Move:
        cell = message.get("cell")
        if type(cell) is int and 0 < cell <= self._geometry.cells:
            return cell
        return parse_move(_text(message, "move"), self._geometry)

    def _change_game(self, geometry: Geometry) -> None:
        """The players stay, if they can play it."""
        offered = self._setup.players(geometry)
        names = [name if name in offered else usual(geometry) for name in self._names]
        self._start(geometry, names)

    def _seat(self, place: int, name: str) -> None:
        occupant = self._setup.occupant(name, self._geometry)
        names = list(self._names)
        names[place] = name
        bench = self.bench
        if name == CHIP and isinstance(bench, CircuitBench) and "auto_x" not in bench.pins:
            self._start(self._geometry, names)  # it takes another device
        self._names = names
        self._seats[place] = occupant
        self._is_described = False

    def _frame(self) -> Message:
        frame = self.bench.frame()
        if self._is_scoring and self._scorer:
            frame["panel"]["scores"] = self._scores_by(self._scorer)
        if not self._is_described:
            self._is_described = True
            frame["setup"] = self._description()
        return frame

    def _scores_by(self, scorer: Player) -> dict[int, float]:
        position = self.bench.position
        if position != self._scored_position:
            scores = scorer.choose(position).scores if position.legal_cells() else None
            self._scores = {cell_of(move): score for move, score in (scores or {}).items()}
            self._scored_position = position
        return self._scores

    def _description(self) -> Message:
        """What changes only with the game or the players."""
        setup = self._setup
        geometry = self._geometry
        rule_set = rule_set_of(geometry)
        return {
            "kind": self.bench.kind,
            "game": geometry.name,
            "games": setup.games,
            "locked": setup.locked,
            "hunt": bool(setup.fault),
            "rules": rules_of(geometry),
            "rows": geometry.rows,
            "columns": geometry.columns,
            "layout": geometry.layout,
            "ultimate": bool(geometry.inner_fields),
            "consoles": isinstance(self.bench, CircuitBench) and "keys_x" in self.bench.pins,
            "freeMarks": rule_set.free_marks,
            "passes": rule_set.has_passes,
            "players": setup.players(geometry),
            "seats": self._names,
            "scoring": self._is_scoring if self._scorer else None,
            "clockHz": setup.timing.clock_hz,
        }


def _probe(bench: CircuitBench, message: Message) -> None:
    """Obey the messages that need a circuit."""
    cursor = bench.cursor
    match message.get("do"):
        case "step":
            unit = bench.timing.divisor if message.get("unit") == "bit" else 1
            cursor.seek(cursor.cycle + unit * _number(message, "by", -1, 1))
        case "seek":
            cursor.seek(_number(message, "cycle", -(2**53), 2**53))
        case "run":
            cursor.run(bool(message.get("playing")), _number(message, "speed", 1e-7, 1))
        case "select":
            bench.select(_text(message, "path"))
        case "show":
            bench.show(_text(message, "path"), bool(message.get("on")))
        case "hold":
            level = None
            if message.get("level") is not None:
                level = int(_number(message, "level", 0, 1))
            bench.hold(_text(message, "path"), int(_number(message, "bit", 0, 10_000)), level)
        case "spoil":
            bench.spoil(
                skew=_number(message, "skew", -0.15, 0.15),
                errors=_number(message, "errors", 0, 0.2),
                glitches=_number(message, "glitches", 0, 1),
                bounce=_number(message, "bounce", 0, 20),
            )
        case _:
            raise InputError("the bench does not know that message")
