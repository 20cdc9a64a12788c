"""A user's player: a Python file with a function ``choose(position)``, in a process of its own."""

import dataclasses
import math
import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from ..errors import InputError, PlayerError
from ..geometry import Geometry
from ..processes.child import EndedError, SilentError
from ..processes.worker import Worker
from ..rules import Position
from . import own_file_host as host
from .base import Choice, Player

USUAL_SECONDS = 15
"""How long a file may take to load, and for a move that was given no time."""
SECONDS_VARIABLE = "TRIBIT_PLAYER_SECONDS"
"""The environment variable that replaces ``USUAL_SECONDS``."""
GRACE_SECONDS = 5
"""How late a move may be. The file is not told its time, so it cannot keep to it closely."""

Result = TypeVar("Result")


class _Host(Worker):
    """A worker that runs players' files."""

    file: Path | None = None
    """The one that it last loaded."""
    geometry: Geometry | None = None
    """The game that it was last sent."""


_spare_hosts: list[_Host] = []
_keeps_hosts = False


def reuse_processes() -> None:
    """From now on, a closed player leaves its process to the next. A match needs that for speed."""
    global _keeps_hosts
    _keeps_hosts = True


def _host_for(file: Path) -> _Host:
    """A spare one if there is any, and best of all the one that has run this file before."""
    _spare_hosts.sort(key=lambda spare: spare.file == file)
    found = _spare_hosts.pop() if _spare_hosts else _Host()
    found.file = file
    return found


class FilePlayer(Player):
    """Asks the user's function. A crash, a hang or an illegal move is a :class:`PlayerError`.

    If its process was lost, the file is loaded again for the next move.
    """

    def __init__(self, file: Path, seed: int | str | None) -> None:
        super().__init__(seed)
        self._file = file
        self._working_folder = Path.cwd()
        self._usual_seconds = _usual_seconds()
        self._lock = Lock()  # the browser bench's tabs share one player
        self._host: _Host | None = None
        self._load()

    def _load(self) -> _Host:
        self._host = started = _host_for(self._file)
        arguments = self._file, self._working_folder, self.rng.random()
        try:
            self._call("while loading", None, host.load, *arguments)
        except Exception:
            self.close()
            raise
        return started

    def _load_again(self) -> _Host:
        try:
            return self._load()
        except (InputError, OSError) as error:
            raise PlayerError(str(error)) from None

    def think(self, position: Position, seconds: float | None) -> Choice:
        with self._lock:
            running = self._host or self._load_again()
            if running.geometry is not position.geometry:
                self._call("in choose", None, host.set_game, position.geometry)
                running.geometry = position.geometry
            arguments = type(position), _fields_but_geometry(position), self.rng.random()
            return self._call("in choose", seconds, host.choose, *arguments)

    def _call(
        self, when: str, seconds: float | None, function: Callable[..., Result], *arguments: Any
    ) -> Result:
        if seconds is None:
            limit = self._usual_seconds
            setting = SECONDS_VARIABLE
        else:
            limit = seconds + GRACE_SECONDS
            setting = "--time"
        running = self._host
        assert running
        try:
            return running.call(function, *arguments, seconds=limit)
        except SilentError:
            raise PlayerError(
                f"{self._file} was stopped after {limit:g} s {when}: does a loop never end? "
                f"If it needs longer, set {setting}"
            ) from None
        except EndedError as error:
            raise PlayerError(f"{self._file} crashed {when} ({error})") from None
        finally:
            if not running.is_idle:
                self.close()

    def close(self) -> None:
        running = self._host
        self._host = None
        if running and running.is_idle and _keeps_hosts:
            _spare_hosts.append(running)
        elif running:
            running.close()


def _fields_but_geometry(position: Position) -> dict[str, Any]:
    names = [field.name for field in dataclasses.fields(position)]
    return {name: getattr(position, name) for name in names if name != "geometry"}


def _usual_seconds() -> float:
    text = os.environ.get(SECONDS_VARIABLE) or str(USUAL_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(f"{SECONDS_VARIABLE} must be a number above 0, not {text!r:.40}")
    return seconds
