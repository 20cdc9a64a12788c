"""One page's bench, its seats, and what each of its messages does."""

import math
import time
from collections.abc import Callable
from typing import Any

from ...engine import DeviceError, Geometry, InputError, Player, PlayerError, make_player
from ...engine.games.about import rules_of
from ...engine.notation import parse_move
from ...engine.players import CHIP, HUMAN, suited, usual
from ...engine.referee import EngineReferee
from ...engine.rules import FREE_MARKS, SEATS, Move, cell_of
from ...hdl import ParameterError
from ...netlist.errors import DesignError
from .circuit_bench import CircuitBench
from .referee_bench import RefereeBench
from .setup import Setup

PAUSE_SECONDS, LONGEST_TEXT = 0.35, 200
"""A program waits so long before it moves, so that the move before can be seen."""
Message = dict[str, Any]


def _number(message: Message, key: str, low: float, high: float) -> float:
    value = message.get(key)
    if not (isinstance(value, int | float) and low <= value <= high and math.isfinite(value)):
        raise InputError(f"{key} must be a number from {low:g} to {high:g}")
    return value


def _text(message: Message, key: str) -> str:
    if not (isinstance(value := message.get(key), str) and len(value) <= LONGEST_TEXT):
        raise InputError(f"{key} must be text, of up to {LONGEST_TEXT} characters")
    return value


class Tab:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._scoring = setup, False
        self._start(setup.geometry, setup.seats)

    def _start(self, geometry: Geometry, names: list[str]) -> None:
        """Nothing changes unless all of it succeeds."""
        setup = self._setup
        seats = [setup.occupant(name, geometry) for name in names]
        if setup.board or not geometry.in_hardware:
            self.bench = RefereeBench(setup.board or EngineReferee(geometry), setup.line)
        else:
            self.bench = CircuitBench(setup, geometry, CHIP in names)
        self._geometry, self._names, self._seats = geometry, list(names), seats
        self._scorer = make_player("pro", geometry) if "pro" in suited(geometry) else None
        self._scored: tuple[object, dict[Move, float]] = None, {}
        self._stalled, self._described, self._last_move = False, False, time.monotonic()

    @property
    def _program(self) -> Player | str | None:
        """The one whose turn it is, if it can move now."""
        if self._stalled or self._names == [HUMAN, HUMAN] or not self.bench.ready:
            return None
        occupant = self._seats[SEATS.index(self.bench.position.to_move)]
        return None if occupant == HUMAN else occupant

    def delay(self) -> float | None:
        """Until it next has something to do, if ever."""
        if self._program:
            return max(0, self._last_move + PAUSE_SECONDS - time.monotonic())
        return None if self._stalled and self.bench.kind == "board" else self.bench.waiting

    def greet(self) -> Message:
        self._described = False
        if isinstance(self.bench, CircuitBench):
            self.bench.resend()
        return self._frame()

    def tick(self) -> Message | None:
        def go_on() -> bool:
            if (program := self._program) and not self.delay():
                self.bench.let_play(program)
                self._last_move = time.monotonic()
                return True
            return self.bench.poll()

        return self._guarded(go_on)

    def obey(self, message: Message) -> Message | None:
        self._stalled = False
        return self._guarded(lambda: self._obey(message) or True)

    def _guarded(self, work: Callable[[], bool]) -> Message | None:
        try:
            return self._frame() if work() else None
        except (InputError, DesignError, ParameterError, DeviceError, PlayerError) as error:
            self._stalled = isinstance(error, DeviceError | PlayerError) or bool(
                self._program and not self.delay()
            )
            self._described = False  # so that a control which was refused goes back
            return self._frame() | {"notice": str(error)}

    def _obey(self, message: Message) -> None:
        bench = self.bench
        match message.get("do"):
            case "play":
                seat = message.get("seat")
                cell = message.get("cell")
                move = (
                    cell
                    if type(cell) is int and 0 < cell <= self._geometry.cells
                    else parse_move(_text(message, "move"), self._geometry)
                )
                bench.play(move, seat if seat in SEATS else None)
                bench.poll()  # at full speed, the first frame then has the mark already
                self._last_move = time.monotonic()
            case "new":
                bench.new_game()
                self._last_move = time.monotonic()
            case "send":
                bench.send(_text(message, "text").encode("utf-8", "replace") + b"\n")
            case "game":
                geometry = self._setup.game(_text(message, "name"))
                offered = self._setup.players(geometry)
                self._start(
                    geometry, [name if name in offered else usual(geometry) for name in self._names]
                )
            case "seat":
                self._seat(int(message.get("seat") == "O"), _text(message, "player"))
            case "scores":
                self._scoring = bool(message.get("on"))
            case "step" if message.get("unit") == "move":
                bench.step_move(int(_number(message, "by", -1, 1)))
            case _ if isinstance(bench, CircuitBench):
                self._probe(bench, message)
            case _:
                raise InputError("there is no circuit to look into here")

    def _probe(self, bench: CircuitBench, message: Message) -> None:
        match message.get("do"):
            case "step":
                unit = bench.timing.divisor if message.get("unit") == "bit" else 1
                bench.seek(bench.cycle + unit * _number(message, "by", -1, 1))
            case "seek":
                bench.seek(_number(message, "cycle", -(2**53), 2**53))
            case "run":
                bench.run(bool(message.get("playing")), _number(message, "speed", 1e-7, 1))
            case "select":
                bench.select(_text(message, "path"))
            case "show":
                bench.show(_text(message, "path"), bool(message.get("on")))
            case "hold":
                level = (
                    None if message.get("level") is None else int(_number(message, "level", 0, 1))
                )
                bench.hold(_text(message, "path"), int(_number(message, "bit", 0, 10_000)), level)
            case "spoil":
                limits = {
                    "skew": (-0.15, 0.15),
                    "errors": (0, 0.2),
                    "glitches": (0, 1),
                    "bounce": (0, 20),
                }
                bench.spoil(*(_number(message, key, *limit) for key, limit in limits.items()))
            case _:
                raise InputError("the bench does not know that message")

    def _seat(self, place: int, name: str) -> None:
        names, bench = [*self._names], self.bench
        names[place], occupant = name, self._setup.occupant(name, self._geometry)
        if name == CHIP and isinstance(bench, CircuitBench) and "auto_x" not in bench.pins:
            self._start(self._geometry, names)  # another device
        self._names, self._seats[place], self._described = names, occupant, False

    def _frame(self) -> Message:
        frame, geometry = self.bench.frame(), self._geometry
        if self._scoring and isinstance(self._scorer, Player):
            if (position := self.bench.position) != self._scored[0]:
                scores = self._scorer.choose(position).scores if position.legal_cells() else None
                self._scored = position, scores or {}
            frame["panel"]["scores"] = {
                cell_of(move): score for move, score in self._scored[1].items()
            }
        if not self._described:
            self._described, setup = True, self._setup
            frame["setup"] = {
                "kind": self.bench.kind,
                "game": geometry.name,
                "games": setup.games,
                "locked": setup.locked,
                "hunt": bool(setup.fault),
                "rules": rules_of(geometry),
                "rows": geometry.rows,
                "columns": geometry.columns,
                "layout": geometry.layout,
                "ultimate": geometry.ultimate,
                "consoles": isinstance(self.bench, CircuitBench) and "keys_x" in self.bench.pins,
                "freeMarks": geometry.rule in FREE_MARKS,
                "passes": geometry.rule == "renju",
                "players": setup.players(geometry),
                "seats": self._names,
                "scoring": self._scoring if self._scorer else None,
                "clockHz": setup.timing.clock_hz,
            }
        return frame
