"""A player at the engine's end of the Gomocup protocol."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from importlib.metadata import version
from threading import Thread

from .errors import InputError
from .geometry import Geometry
from .players import Player, make_player
from .rules import EMPTY, SEATS, Position

MIN_SIDE, MAX_SIDE = 5, 100
OWN, THEIRS = 1, 2
RESERVE, MOVES_TO_COME = 0.03, 20
"""Seconds kept back for the pipe and the scheduler; and the share of a match's time a move gets."""
STARTING = 1.5
"""How long START waits for the player, which may be compiling. Managers allow about 3 s."""


class Brain:
    def __init__(self, player: str) -> None:
        self._name, self._size = player, (0, 0)
        self._stones: dict[tuple[int, int], int] = {}
        self._info = {"timeout_turn": 5000, "timeout_match": 0, "time_left": 2**31, "rule": 0}
        self._geometry: Geometry | None = None

    def serve(self, lines: Iterator[str]) -> Iterator[str]:
        """The answers to a manager's lines."""
        for line in lines:
            self._asked = time.monotonic()
            command, _, rest = line.strip().partition(" ")
            if command.upper() == "END":
                return
            try:
                if command and (answer := self._obey(command.upper(), rest.strip(), lines)):
                    yield answer
            except InputError as error:
                yield f"ERROR {error}"

    def _obey(self, command: str, rest: str, lines: Iterator[str]) -> str | None:
        match command:
            case "START" | "RECTSTART":
                sides = _numbers(rest, 1 if command == "START" else 2)
                if not all(MIN_SIDE <= side <= MAX_SIDE for side in sides):
                    raise InputError(f"the sides must be from {MIN_SIDE} to {MAX_SIDE}")
                self._size, self._stones = (sides[0], sides[-1]), {}
                self._get_ready()
                self._player_within(STARTING)
            case "RESTART":
                self._stones = {}
            case "INFO":
                key, _, value = rest.lower().partition(" ")
                if key in self._info and re.fullmatch(r"-?\d{1,18}", value.strip()):
                    self._info[key] = int(value)
                    if key == "rule" and self._geometry:
                        self._get_ready()
                return None
            case "BEGIN":
                return self._move()
            case "TURN":
                self._put(_numbers(rest, 2), THEIRS)
                return self._move()
            case "BOARD":
                listed = [*iter(lambda: next(lines, "DONE").strip().upper(), "DONE")]
                self._stones = {}
                for *point, owner in (_numbers(line, 3) for line in listed if line):
                    self._put(point, owner)
                return self._move()
            case "TAKEBACK":
                column, row = _numbers(rest, 2)
                if not self._stones.pop((column, row), None):
                    raise InputError(f"there is no stone at {rest}")
            case "ABOUT":
                return f'name="Tribit", version="{version("tribit")}"'
            case _:
                return f"UNKNOWN {command!a}"
        return "OK"

    def _get_ready(self) -> None:
        (columns, rows), rule = self._size, self._info["rule"]
        geometry = Geometry(
            rows,
            columns,
            5,
            f"{rows}x{columns}",
            "renju" if rule & 4 else "line",
            exact=bool(rule & 5),
        )
        if geometry != self._geometry:
            self._geometry, self._player = geometry, Future[Player]()
            Thread(target=_make, args=(self._name, geometry, self._player), daemon=True).start()

    def _player_within(self, seconds: float) -> Player | None:
        return self._player.result() if wait([self._player], seconds).done else None

    def _put(self, point: list[int], owner: int) -> None:
        column, row = point
        if (
            not (self._geometry and self._geometry.cell_at(row, column))
            or (column, row) in self._stones
        ):
            raise InputError(f"{column},{row} is taken or off the board")
        if owner not in (OWN, THEIRS):
            raise InputError("continuous games are not played")
        self._stones[column, row] = owner

    def _move(self) -> str:
        if not (geometry := self._geometry):
            raise InputError("START must come first")
        owners = [*self._stones.values()]
        second = owners.count(THEIRS) > owners.count(OWN)
        marks, cells, last = (
            {OWN: SEATS[second], THEIRS: SEATS[not second]},
            [EMPTY] * geometry.cells,
            0,
        )
        for (column, row), owner in self._stones.items():
            cells[(last := row * geometry.columns + column + 1) - 1] = marks[owner]
        position = replace(
            Position.start(geometry), cells="".join(cells), to_move=marks[OWN], last=last
        )
        if EMPTY not in cells:
            raise InputError("the board is full")
        allowed = min(self._info["timeout_turn"], self._info["time_left"] / MOVES_TO_COME) / 1000
        if self._info["timeout_match"]:
            allowed = min(allowed, self._info["timeout_match"] / MOVES_TO_COME / 1000)
        ready = self._player_within(allowed / 2)
        player = ready or make_player("pro", geometry)
        left = 0.95 * allowed - RESERVE - (time.monotonic() - self._asked)
        move = player.choose(position, max(0.004, left)).move
        row, column = geometry.place(move if isinstance(move, int) else cells.index(EMPTY) + 1)
        self._stones[column, row] = OWN
        notice = "" if ready else f"MESSAGE {self._name} is not ready yet, so pro makes this move\n"
        return f"{notice}{column},{row}"


def _make(name: str, geometry: Geometry, player: Future[Player]) -> None:
    try:
        player.set_result(make_player(name, geometry))
    except Exception as error:
        player.set_exception(error)


def _numbers(text: str, count: int) -> list[int]:
    numbers = re.split(r"[\s,]+", text)
    if len(numbers) != count or not all(re.fullmatch(r"[0-9]{1,9}", number) for number in numbers):
        raise InputError(f"expected {count} numbers, not {text!a}")
    return [*map(int, numbers)]
