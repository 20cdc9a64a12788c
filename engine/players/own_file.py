"""A user's player: a Python file with a function ``choose(position)``."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path

from .. import users_code
from ..errors import InputError, PlayerError
from ..notation import parse_move
from ..rules import Move, Position
from .base import Choice, Player


class FilePlayer(Player):
    """Asks the user's function. A crash or an illegal move is a :class:`PlayerError`."""

    def __init__(self, file: Path, seed: int | str | None) -> None:
        super().__init__(seed)
        self._file = file
        with self._running(InputError):
            module = users_code.run_file(file, f"player_{id(self)}")
        if not callable(vars(module).get("choose")):
            raise InputError(f"{file} has no function choose(position)")
        self._choose = module.choose

    def think(self, position: Position, seconds: float | None) -> Choice:
        with self._running(PlayerError):
            answer = self._choose(position)
        choice = answer if isinstance(answer, Choice) else Choice(answer)
        try:
            move = _legal_move(choice.move, position)
        except InputError as error:
            raise PlayerError(f"{self._file} plays {choice.move!r:.40}, but {error}") from None
        return Choice(move, choice.scores)

    @contextmanager
    def _running(self, raising: type[Exception]) -> Iterator[None]:
        """Its use of the module ``random`` follows our seed, and disturbs nobody else's."""
        state = random.getstate()
        random.seed(self.rng.random())
        try:
            with users_code.running([self._file], raising):
                yield
        finally:
            random.setstate(state)


def _legal_move(answer: object, position: Position) -> Move:
    if isinstance(answer, Integral):  # NumPy's integers too
        move = int(answer)
    else:
        move = parse_move(str(answer), position.geometry)
    position.play(move)
    return move
