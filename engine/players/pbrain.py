"""Any engine that speaks the Gomocup protocol, as a player."""

import io
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

import psutil

from ..errors import IllegalMoveError, InputError, PlayerError
from ..geometry import Geometry
from ..rules import Position, rule_set_of
from .base import Choice, Player

USUAL_SECONDS = 1
"""A move's time, if none is given."""
GRACE_SECONDS = 1
"""How late a move may be, beyond half as much again as its time."""
STARTING_SECONDS = 10
"""How long an engine may take to start, besides one move's time."""
UNREAD_SECONDS = 120
"""After so long with a full queue of lines that nobody reads, an engine is no longer heard."""
MAX_MEMORY = 350 * 2**20
RENJU_RULE = 4


def _end(process: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for each in *process.children(recursive=True), process:
            with suppress(psutil.Error):
                each.kill()
    with suppress(OSError):
        process.stdin.close()
    process.wait()


class Pbrain(Player):
    """Starts the engine at its first move, and again whenever the game does not simply go on."""

    def __init__(self, path: str, geometry: Geometry) -> None:
        super().__init__()
        file = Path(path).expanduser()
        self._name = path
        self._geometry = geometry
        self._process: psutil.Popen | None = None
        self._known: dict[int, str] = {}  # the marks that the running engine holds
        self._seat = ""
        if file.suffix.lower() == ".py" and file.is_file():
            self._command = [sys.executable, str(file.resolve())]
        elif found := shutil.which(file.resolve()) or shutil.which(path):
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
        if not self._process:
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
            self._process = process = psutil.Popen(
                self._command,
                cwd=Path(self._command[-1]).parent,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise PlayerError(f"{self._name} cannot be started: {error.strerror}") from None
        self._stop = weakref.finalize(self, _end, process)
        self._lines = lines = queue.Queue[str](1000)

        def listen() -> None:
            with io.TextIOWrapper(process.stdout, "latin-1") as text, suppress(queue.Full):
                while line := text.readline(1000):
                    lines.put(line, timeout=UNREAD_SECONDS)
                lines.put("", timeout=UNREAD_SECONDS)

        threading.Thread(target=listen, daemon=True).start()
        geometry = self._geometry
        if geometry.rows == geometry.columns:
            self._send(f"START {geometry.rows}")
        else:
            self._send(f"RECTSTART {geometry.columns},{geometry.rows}")
        self._await("OK", STARTING_SECONDS + seconds)
        rule = RENJU_RULE if rule_set_of(geometry).has_fouls else int(geometry.exact)
        self._send(f"INFO rule {rule}", "INFO timeout_match 0", f"INFO max_memory {MAX_MEMORY}")

    def _send(self, *lines: str) -> None:
        assert self._process
        with suppress(OSError):  # its silence will tell
            self._process.stdin.write("".join(f"{line}\r\n" for line in lines).encode())
            self._process.stdin.flush()

    def _await(self, pattern: str, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        with suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                line = self._lines.get(timeout=left)
                if not line:
                    raise PlayerError(f"{self._name} crashed, or ended")
                line = line.strip()
                if re.fullmatch(pattern, line, re.I):
                    return line
                if line.upper().startswith("ERROR"):
                    raise PlayerError(f"{self._name} said {line!r:.100}")
        raise PlayerError(f"{self._name} gave no answer in {seconds:g} s")

    def close(self) -> None:
        if self._process:
            self._send("END")
            with suppress(psutil.TimeoutExpired):
                self._process.wait(0.2)
            self._stop()
            self._process = None
            self._known = {}
