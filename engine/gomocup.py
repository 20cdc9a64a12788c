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
from .rules import EMPTY, Position, other

MIN_SIDE = 5
MAX_SIDE = 100
OWN = 1
THEIRS = 2
EXACTLY_FIVE = 1
RENJU = 4
"""These two are bits of ``INFO rule``."""
RESERVE = 0.03
"""Seconds kept back for the pipe and the scheduler."""
MIN_THINKING = 0.004
MOVES_TO_COME = 20
"""A move gets this fraction of the time that is left in the match."""
STARTING = 1.5
"""How long START waits for the player, which may be compiling. Managers allow about 3 s."""


class Brain:
    """The protocol's word for an engine. Points are written ``column,row``, from 0."""

    def __init__(self, player: str) -> None:
        self._name = player
        self._columns = 0
        self._rows = 0
        self._stones: dict[tuple[int, int], int] = {}
        self._info = {"timeout_turn": 5000, "timeout_match": 0, "time_left": 2**31, "rule": 0}
        self._geometry: Geometry | None = None

    def serve(self, lines: Iterator[str]) -> Iterator[str]:
        """The answers to a manager's lines."""
        for line in lines:
            self._asked = time.monotonic()
            command, _, rest = line.strip().partition(" ")
            command = command.upper()
            if command == "END":
                return
            try:
                if command and (answer := self._obey(command, rest.strip(), lines)):
                    yield answer
            except InputError as error:
                yield f"ERROR {error}"

    def _obey(self, command: str, rest: str, lines: Iterator[str]) -> str | None:
        match command:
            case "START":
                (side,) = _numbers(rest, 1)
                self._start(side, side)
            case "RECTSTART":
                self._start(*_numbers(rest, 2))
            case "RESTART":
                self._stones = {}
            case "INFO":
                self._take_info(rest)
                return None
            case "BEGIN":
                return self._move()
            case "TURN":
                column, row = _numbers(rest, 2)
                self._put(column, row, THEIRS)
                return self._move()
            case "BOARD":
                self._take_board(lines)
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

    def _start(self, columns: int, rows: int) -> None:
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in (columns, rows)):
            raise InputError(f"the sides must be from {MIN_SIDE} to {MAX_SIDE}")
        self._columns = columns
        self._rows = rows
        self._stones = {}
        self._get_ready()
        self._player_within(STARTING)

    def _take_info(self, text: str) -> None:
        key, _, value = text.lower().partition(" ")
        if key in self._info and re.fullmatch(r"-?\d{1,18}", value.strip()):
            self._info[key] = int(value)
            if key == "rule" and self._geometry:
                self._get_ready()

    def _take_board(self, lines: Iterator[str]) -> None:
        """All is read up to DONE first, so that a bad line does not leave the rest as commands."""
        listed = []
        for line in lines:
            line = line.strip().upper()
            if line == "DONE":
                break
            if line:
                listed.append(line)
        self._stones = {}
        for line in listed:
            self._put(*_numbers(line, 3))

    def _get_ready(self) -> None:
        """Start making the player, in the background, if the game has changed."""
        rule_bits = self._info["rule"]
        geometry = Geometry(
            self._rows,
            self._columns,
            k=5,
            name=f"{self._rows}x{self._columns}",
            rule="renju" if rule_bits & RENJU else "line",
            exact=bool(rule_bits & (EXACTLY_FIVE | RENJU)),
        )
        if geometry != self._geometry:
            self._geometry = geometry
            self._player = Future[Player]()
            Thread(target=_make, args=(self._name, geometry, self._player), daemon=True).start()

    def _player_within(self, seconds: float) -> Player | None:
        return self._player.result() if wait([self._player], seconds).done else None

    def _put(self, column: int, row: int, owner: int) -> None:
        is_on_board = self._geometry and self._geometry.cell_at(row, column)
        if not is_on_board or (column, row) in self._stones:
            raise InputError(f"{column},{row} is taken or off the board")
        if owner not in (OWN, THEIRS):
            raise InputError("continuous games are not played")
        self._stones[column, row] = owner

    def _move(self) -> str:
        geometry = self._geometry
        if not geometry:
            raise InputError("START must come first")
        position = self._position(geometry)
        if EMPTY not in position.cells:
            raise InputError("the board is full")
        allowed = self._seconds_allowed()
        ready = self._player_within(allowed / 2)
        player = ready or make_player("pro", geometry)
        left = 0.95 * allowed - RESERVE - (time.monotonic() - self._asked)
        move = player.choose(position, max(MIN_THINKING, left)).move
        if not isinstance(move, int):  # the protocol has no pass
            move = position.cells.index(EMPTY) + 1
        row, column = geometry.place(move)
        self._stones[column, row] = OWN
        notice = "" if ready else f"MESSAGE {self._name} is not ready yet, so pro makes this move\n"
        return f"{notice}{column},{row}"

    def _position(self, geometry: Geometry) -> Position:
        """We are O if the opponent has more stones."""
        owners = list(self._stones.values())
        seat = "O" if owners.count(THEIRS) > owners.count(OWN) else "X"
        cells = [EMPTY] * geometry.cells
        last = 0
        for (column, row), owner in self._stones.items():
            last = row * geometry.columns + column + 1
            cells[last - 1] = seat if owner == OWN else other(seat)
        return replace(Position.start(geometry), cells="".join(cells), to_move=seat, last=last)

    def _seconds_allowed(self) -> float:
        milliseconds = [self._info["timeout_turn"], self._info["time_left"] / MOVES_TO_COME]
        if self._info["timeout_match"]:
            milliseconds.append(self._info["timeout_match"] / MOVES_TO_COME)
        return min(milliseconds) / 1000


def _make(name: str, geometry: Geometry, player: Future[Player]) -> None:
    try:
        player.set_result(make_player(name, geometry))
    except Exception as error:
        player.set_exception(error)


def _numbers(text: str, count: int) -> list[int]:
    numbers = re.split(r"[\s,]+", text)
    if len(numbers) != count or not all(re.fullmatch(r"[0-9]{1,9}", number) for number in numbers):
        raise InputError(f"expected {count} numbers, not {text!a}")
    return [int(number) for number in numbers]
