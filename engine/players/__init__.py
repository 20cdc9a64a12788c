"""The players by name, and the games that each suits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ..errors import InputError
from ..geometry import Geometry
from ..rules import Seat
from .base import Choice, Player
from .classics import Book, Opening, Rules
from .heuristic import Heuristic
from .minimax import Minimax
from .own_file import FilePlayer
from .patterns import Patterns
from .perfect import Perfect, most_free_cells
from .simple import RandomPlayer, Reactive
from .windowed import Windowed

__all__ = ["Choice", "Player", "make_player"]

HUMAN, CHIP = "human", "chip"
Occupant = Player | Literal["human", "chip"]
"""Who has a seat: a program on the host, a person, or the device's own player."""
MAX_MASTER_LINE, MAX_MASTER_SIDE = 20, 32


@dataclass(frozen=True)
class _Kind:
    make: Callable[..., Player]
    """Given the geometry, the seed and the constants."""
    suits: Callable[[Geometry], bool]
    constants: dict[str, float] = field(default_factory=dict)
    """Those that ``name:constant=value`` may set. A bare number sets the first."""
    windowed: Callable[[Geometry], bool] = lambda game: False


def _races(game: Geometry) -> bool:
    """Whether each side wants a line of its own."""
    return game.rule in ("line", "renju") or game.ultimate


def _builds(game: Geometry) -> bool:
    return _races(game) or game.rule == "count"


def _classic(game: Geometry) -> bool:
    return game == Geometry.parse("3x3")


def is_five(game: Geometry) -> bool:
    return game.flat and game.k == 5 and game.marks == (1, 1) and _races(game)


def _master(game: Geometry, seed: int | str | None, time: float) -> Player:
    if not find_spec("numba"):
        raise InputError('master needs Numba: in Tribit\'s folder, run pip install ".[master]"')
    if time < 0:
        raise InputError("master:time must be above 0")
    from ..master import Master

    return Master(game, seed, time or None)


_KINDS = {
    "pro": _Kind(Heuristic, _builds, {"attack": 1, "base": 3, "floor": 1}),
    "amateur": _Kind(Heuristic, _builds, {"attack": 10, "base": 3, "floor": 0.5}),
    "novice": _Kind(Heuristic, _builds, {"attack": 1, "base": 3, "floor": 0}),
    "random": _Kind(lambda _, seed: RandomPlayer(seed), lambda _: True),
    "reactive": _Kind(lambda _, seed: Reactive(seed), _races),
    "opening": _Kind(lambda _, seed: Opening(seed), _classic),
    "rules": _Kind(lambda _, seed: Rules(seed), _classic),
    "book": _Kind(lambda _, seed: Book(seed), _classic),
    "perfect": _Kind(Perfect, lambda game: game.cells <= most_free_cells(game)),
    "minimax": _Kind(
        lambda _, seed, **constants: Minimax(seed, **constants),
        lambda _: True,
        {"depth": 2, "border": 2},
        lambda game: game.sparse,
    ),
    "patterns": _Kind(lambda _, seed, own: Patterns(seed, own=own), is_five, {"own": 1.1}),
    "master": _Kind(
        _master,
        lambda game: _races(game) and game.k <= MAX_MASTER_LINE,
        {"time": 0},
        lambda game: (
            game.flat and game.marks == (1, 1) and max(game.rows, game.columns) > MAX_MASTER_SIDE
        ),
    ),
}
_NEEDS = {
    "perfect": "up to 16 cells, and fewer with special rules",
    CHIP: "a device with one field, and equal lines of up to 20 cells",
}


def suited(game: Geometry) -> list[str]:
    """The names of the built-in players that can play a game."""
    return [name for name, kind in _KINDS.items() if kind.suits(game)] + [CHIP] * game.suits_chip


def usual(game: Geometry) -> str:
    """Who plays where nobody is named."""
    return "pro" if _builds(game) else "perfect" if game.cells <= 9 else "minimax"


def _unsuited(name: str, game: Geometry) -> InputError:
    why = f", as it takes {_NEEDS[name]}" if name in _NEEDS else ""
    return InputError(f"{name} does not play {game.name}{why}; these do: {', '.join(suited(game))}")


def make_player(name: str, game: str | Geometry = "3x3", seed: int | str | None = None) -> Player:
    """Make a player from its name, with any constants: ``pro``, ``pro:attack=3``, ``minimax:4``.

    ``FILE.py`` is a user's player, and ``pbrain:PATH`` a Gomocup engine.
    """
    geometry, name = Geometry.parse(game), name.strip()
    if name.lower().startswith("pbrain:"):
        from .pbrain import Pbrain

        if not is_five(geometry) or geometry.sparse:
            raise _unsuited("a Gomocup engine", geometry)
        return Pbrain(name[len("pbrain:") :].strip(), geometry)
    if name.lower().endswith(".py"):
        return FilePlayer(Path(name).expanduser(), seed)

    word, *settings = "".join(name.lower().split()).replace(",", ":").split(":")
    if word == CHIP and not settings:
        raise InputError("chip is part of the circuit, and plays only on a device")
    if word not in _KINDS:
        known = ", ".join([*_KINDS, CHIP, "pbrain:PATH", "FILE.py"])
        raise InputError(f"unknown player {name!r}: the programs are {known}")
    kind = _KINDS[word]
    if not kind.suits(geometry):
        raise _unsuited(word, geometry)
    constants = dict(kind.constants)
    for setting in settings:
        constant, _, text = setting.partition("=")
        if constants and setting[:1].isdigit():
            constant, text = next(iter(constants)), setting
        if constant not in constants:
            known = ", ".join(constants) or "none"
            raise InputError(f"player {word} has no constant {constant!r}; it has {known}")
        constants[constant] = _number(text, f"{word}:{constant}")
    if kind.windowed(geometry):
        return Windowed(geometry, lambda window: kind.make(window, seed, **constants), seed)
    return kind.make(geometry, seed, **constants)


def check_chip(geometry: Geometry) -> None:
    if not geometry.suits_chip:
        raise _unsuited(CHIP, geometry)


def make_seats(
    x: str | Player,
    o: str | Player,
    geometry: Geometry,
    seed: int | None,
    seconds: float | None = None,
) -> dict[Seat, Occupant]:
    def seated(player: str | Player, seat: Seat) -> Occupant:
        if isinstance(player, Player):
            return player
        if (name := player.strip().lower()) in ("human", "chip"):
            if name == CHIP:
                check_chip(geometry)
            return name
        program = make_player(player, geometry, None if seed is None else f"{seed} {seat}")
        program.seconds = program.seconds or seconds
        return program

    return {"X": seated(x, "X"), "O": seated(o, "O")}


def _number(text: str, what: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise InputError(f"{what} must be a number, not {text!r}")
