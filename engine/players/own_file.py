"""A user's player: a Python file with a function ``choose(position)``."""

import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from numbers import Integral
from pathlib import Path
from types import ModuleType

from ..errors import IllegalMoveError, InputError, PlayerError
from ..notation import parse_move
from ..rules import Position
from .base import Choice, Player

MAX_BYTES = 1_000_000


class FilePlayer(Player):
    def __init__(self, file: Path, seed: int | str | None) -> None:
        super().__init__(seed)
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
        self._file, module = file, ModuleType(f"player_{id(self)}")
        module.__file__, sys.modules[module.__name__] = str(file), module
        with self._running(InputError):
            exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
        if not callable(vars(module).get("choose")):
            raise InputError(f"{file} has no function choose(position)")
        self._choose = module.choose

    def think(self, position: Position, seconds: float | None) -> Choice:
        with self._running(PlayerError):
            answer = self._choose(position)
        choice = answer if isinstance(answer, Choice) else Choice(answer)
        try:
            move = (
                int(choice.move)
                if isinstance(choice.move, Integral)
                else parse_move(str(choice.move), position.geometry)
            )
            position.play(move)
        except (IllegalMoveError, InputError) as error:
            raise PlayerError(f"{self._file} plays {choice.move!r:.40}, but {error}") from None
        return Choice(move, choice.scores)

    @contextmanager
    def _running(self, kind: type[Exception]) -> Iterator[None]:
        """Its use of ``random`` follows our seed, and what it prints stays out of our JSON."""
        state, search_path = random.getstate(), sys.path[:]
        random.seed(self.rng.random())
        sys.path.append(str(self._file.resolve().parent))
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [
                getattr(error, "lineno", 1),
                *(f.lineno for f in frames if f.filename == str(self._file)),
            ]
            raise kind(f"{self._file}:{lines[-1]}: {type(error).__name__}: {error}") from error
        finally:
            random.setstate(state)
            sys.path[:] = search_path
