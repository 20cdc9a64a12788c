"""Runs a user's player. These functions are called in a worker process, for one file at a time."""

import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import users_code
from ..errors import InputError, PlayerError
from ..geometry import Geometry
from ..notation import parse_move
from ..rules import Move, Position
from .base import Choice

_OUR_MODULES = frozenset(sys.modules)

_file: Path
_choose: Callable[[Position], Any]
_geometry: Geometry
_folder: Path | None = None
_neighbours: dict[Path, dict[str, ModuleType]] = {}
"""The modules that earlier files imported from their own folders."""


def load(file: Path, working_folder: Path, seed: float) -> None:
    """Run the file afresh."""
    global _file, _choose
    _file = file
    os.chdir(working_folder)  # an earlier file may have left it
    _change_neighbours(Path(os.path.realpath(file)).parent)
    with _running(seed, InputError):
        module = users_code.run_file(file, "player_file")
    if not callable(vars(module).get("choose")):
        raise InputError(f"{file} has no function choose(position)")
    _choose = module.choose


def _change_neighbours(folder: Path) -> None:
    """Two players in two folders may each have a ``helper.py``, and each must get its own."""
    global _folder
    if _folder and _folder != folder:
        names = [name for name in sys.modules.keys() - _OUR_MODULES if _is_from(_folder, name)]
        _neighbours[_folder] = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(_neighbours.pop(folder, {}))
    _folder = folder


def _is_from(folder: Path, module_name: str) -> bool:
    top_name, _, _ = module_name.partition(".")
    spec = getattr(sys.modules.get(top_name), "__spec__", None)
    if spec is None:
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return str(folder) in map(os.path.dirname, places)


def set_game(geometry: Geometry) -> None:
    """A game is sent apart from its positions, since it is large and keeps its lines."""
    global _geometry
    _geometry = geometry


def choose(position_class: type[Position], fields: dict[str, Any], seed: float) -> Choice:
    """The file's move in the position that has these fields, as plain data."""
    position = position_class(_geometry, **fields)
    with _running(seed, PlayerError):
        answer = _choose(position)
        choice = answer if isinstance(answer, Choice) else Choice(answer)
        move = _plain_move(choice.move)
        scores = None if choice.scores is None else _plain_scores(choice.scores)
    try:
        if isinstance(move, str):
            move = parse_move(move, _geometry)
        position.play(move)
    except InputError as error:
        raise PlayerError(f"{_file} plays {choice.move!r:.40}, but {error}") from None
    return Choice(move, scores)


@contextmanager
def _running(seed: float, raising: type[Exception]) -> Iterator[None]:
    """The file's use of the module ``random`` follows our seed."""
    random.seed(seed)
    try:
        with users_code.running([_file], raising):
            yield
    except Exception:
        raise
    except BaseException as error:  # Ctrl-C never comes here, so even that is the file's doing
        place = users_code.place_of(error, [_file]) or _file
        raise raising(f"{place}: {type(error).__name__}") from None
    finally:
        sys.stderr.flush()


def _plain_move(move: object) -> Move:
    return int(move) if isinstance(move, Integral) else str(move)  # NumPy's integers too


def _plain_scores(scores: dict[Move, float]) -> dict[Move, float]:
    return {
        _plain_move(move): int(score) if isinstance(score, Integral) else float(score)
        for move, score in scores.items()
    }
