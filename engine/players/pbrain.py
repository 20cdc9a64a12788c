"""Any engine that speaks the Gomocup protocol, as a player."""

import re
import shutil
import subprocess
import sys
import time
from itertools import zip_longest
from pathlib import Path
from typing import IO

from ..errors import IllegalMoveError, InputError, PlayerError
from ..geometry import Geometry
from ..paths import real_path, typed_path
from ..processes.child import Child, EndedError, SilentError
from ..rules import Position, rule_set_of
from .base import Choice, Player

USUAL_SECONDS = 1
"""A move's time, if none is given."""
GRACE_SECONDS = 1
"""How late a move may be, beyond half as much again as its time."""
STARTING_SECONDS = 10
"""How long an engine may take to start, besides one move's time."""
LEAVING_SECONDS = 0.2
"""How long an engine has after END, before it is killed."""
MAX_LINE = 1000
MAX_MEMORY = 350 * 2**20
RENJU_RULE = 4


def _read_line(stream: IO[bytes]) -> bytes:
    """Engines end their lines with CR, LF or both. An over-long line comes in pieces."""
    line = b""
    while len(line) < MAX_LINE and not line.endswith((b"\r", b"\n")):
        byte = stream.read(1)
        if not byte:
            break
        line += byte
    return line


class Pbrain(Player):
    """Starts the engine at its first move, and again whenever the game does not simply go on."""

    def __init__(self, path: str, geometry: Geometry) -> None:
        super().__init__()
        file = typed_path(path)
        self._name = path
        self._geometry = geometry
        self._engine: Child | None = None
        self._known: dict[int, str] = {}  # the marks that the running engine holds
        self._seat = ""
        if file.suffix.lower() == ".py" and file.is_file():
            self._command = [sys.executable, str(real_path(file))]
        elif found := shutil.which(real_path(file)) or shutil.which(path):
            self._command = [str(Path(found).absolute())]
        else:
            raise InputError(f"pbrain:{path} names no program that can be run")

    def think(self, position: Position, seconds: float | None) -> Choice:
        try:
            return self._think(position, seconds or USUAL_SECONDS)
        except PlayerError:
            self.close()
            raise

    def _think(self, position: Position, seconds: float) -> Choice:
        marks = position.marked()
        added = [cell for cell in marks if cell not in self._known]
        follows = len(added) == 1 and self._known.items() < marks.items()
        if self._known and not (follows and self._seat == position.to_move):
            # Some engines add a BOARD to the stones they hold, and RESTART is optional.
            self.close()
        if not self._engine:
            self._start(seconds)
        self._send(f"INFO timeout_turn {round(1000 * seconds)}", "INFO time_left 2147483647")
        if self._known:
            self._send(f"TURN {self._point(added[0])}")
        elif marks:
            self._send("BOARD", *self._stones(position), "DONE")
        else:
            self._send("BEGIN")
        said = self._await(r"-?\d{1,9} *, *-?\d{1,9}", 1.5 * seconds + GRACE_SECONDS)
        column, row = map(int, said.split(","))
        cell = self._geometry.cell_at(row, column) or 0
        try:
            after = position.play(cell)
        except IllegalMoveError as error:
            raise PlayerError(
                f"{self._name} played {said}, which is illegal ({error.reason})"
            ) from None
        self._known = after.marked()
        self._seat = position.to_move
        return Choice(cell)

    def _stones(self, position: Position) -> list[str]:
        """Some engines take BOARD's stones for alternate moves, so the opponent's comes last."""
        own = []
        theirs = []
        for cell, mark in position.marked().items():
            if mark == position.to_move:
                own.append(f"{self._point(cell)},1")
            else:
                theirs.append(f"{self._point(cell)},2")
        last_first = []
        for pair in zip_longest(theirs, own):
            last_first += [stone for stone in pair if stone]
        return last_first[::-1]

    def _point(self, cell: int) -> str:
        row, column = self._geometry.place(cell)
        return f"{column},{row}"

    def _start(self, seconds: float) -> None:
        try:
            self._engine = Child(
                self._command,
                _read_line,
                b"END\r\n",
                LEAVING_SECONDS,
                cwd=Path(self._command[-1]).parent,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise PlayerError(f"{self._name} cannot be started: {error.strerror}") from None
        geometry = self._geometry
        if geometry.rows == geometry.columns:
            self._send(f"START {geometry.rows}")
        else:
            self._send(f"RECTSTART {geometry.columns},{geometry.rows}")
        self._await("OK", STARTING_SECONDS + seconds)
        rule = RENJU_RULE if rule_set_of(geometry).has_fouls else int(geometry.exact)
        self._send(f"INFO rule {rule}", "INFO timeout_match 0", f"INFO max_memory {MAX_MEMORY}")

    def _send(self, *lines: str) -> None:
        assert self._engine
        self._engine.send("".join(f"{line}\r\n" for line in lines).encode())

    def _await(self, pattern: str, seconds: float) -> str:
        assert self._engine
        deadline = time.monotonic() + seconds
        while True:
            try:
                line = self._engine.receive(deadline).decode("latin-1").strip()
            except SilentError:
                raise PlayerError(f"{self._name} gave no answer in {seconds:g} s") from None
            except EndedError as error:
                raise PlayerError(f"{self._name} crashed, or ended ({error})") from None
            if re.fullmatch(pattern, line, re.I):
                return line
            if line.upper().startswith("ERROR"):
                raise PlayerError(f"{self._name} said {line!r:.100}")

    def close(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None
            self._known = {}
