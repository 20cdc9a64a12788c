"""The built-in players, by name."""

import math
from collections.abc import Callable
from typing import Literal

from ..errors import InputError
from ..geometry import Geometry
from ..rules import Seat
from .base import Choice, Player, RandomPlayer
from .heuristic import Heuristic
from .perfect import Perfect

__all__ = ["Choice", "Player", "make_player"]

HUMAN, CHIP = "human", "chip"
Occupant = Player | Literal["human", "chip"]
"""Who has a seat: a program on the host, a person, or the device's own player."""

# Each name's class, and the constants that `name:constant=value` may set.
_PLAYERS: dict[str, tuple[Callable[..., Player], dict[str, float]]] = {
    "pro": (Heuristic, {"attack": 1, "base": 3, "floor": 1}),
    "amateur": (Heuristic, {"attack": 10, "base": 3, "floor": 0.5}),
    "novice": (Heuristic, {"attack": 1, "base": 3, "floor": 0}),
    "random": (lambda geometry, seed: RandomPlayer(seed), {}),
    "perfect": (Perfect, {}),
}


def make_player(name: str, game: str | Geometry = "3x3", seed: int | str | None = None) -> Player:
    """Make a player from its name, with any constants: ``pro``, ``pro:attack=3:base=2``."""
    kind, *settings = "".join(name.lower().split()).replace(",", ":").split(":")
    if kind == CHIP and not settings:
        raise InputError("chip is part of the circuit, and plays only on a device")
    if kind not in _PLAYERS:
        known = ", ".join([*_PLAYERS, CHIP])
        raise InputError(f"unknown player {name!r}: the programs are {known}")
    make, defaults = _PLAYERS[kind]
    constants = dict(defaults)
    for setting in settings:
        constant, _, text = setting.partition("=")
        if constant not in constants:
            known = ", ".join(constants) or "none"
            raise InputError(f"player {kind} has no constant {constant!r}; it has {known}")
        constants[constant] = _number(text, f"{kind}:{constant}")
    return make(Geometry.parse(game), seed, **constants)


def make_seats(
    x: str | Player, o: str | Player, geometry: Geometry, seed: int | None
) -> dict[Seat, Occupant]:
    def seated(player: str | Player, seat: Seat) -> Occupant:
        if isinstance(player, Player):
            return player
        if (name := player.strip().lower()) in ("human", "chip"):
            return name
        return make_player(player, geometry, None if seed is None else f"{seed} {seat}")

    return {"X": seated(x, "X"), "O": seated(o, "O")}


def _number(text: str, what: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise InputError(f"{what} must be a number, not {text!r}")
