"""Plays a game on the simulated device: people press its keys, and programs use its host line."""

from collections.abc import Callable, Iterable
from functools import partial

from ...engine.client import Client
from ...engine.errors import DeviceError
from ...engine.game_loop import Game, ScriptedGame
from ...engine.players import HUMAN, Player, make_seats
from ...engine.protocol import Report
from ...engine.referee import Turn
from ...engine.rules import Move
from .simulated import SimulatedDevice

REPORT_WAIT_BITS = 100
"""How long the report of a key press is waited for, in bit times."""


def enter_move(device: SimulatedDevice, client: Client, cell: Move) -> Report | None:
    """A person's move: a key on the console whose turn it is, or the host line if there is none."""
    if isinstance(cell, str) or not device.has_key(cell):
        return client.move(cell)
    before = client.position
    device.press(before.to_move, cell)
    report = client.wait(REPORT_WAIT_BITS / device.timing.baud)
    if report is None and client.refresh() == before:
        raise DeviceError(
            f"timed out: key {cell} was pressed on console {before.to_move}, and the device "
            "reported nothing"
        )
    return report or Report("K", "+", client.position)


def play_game(
    device: SimulatedDevice,
    x: str | Player = HUMAN,
    o: str | Player = "pro",
    *,
    moves: Iterable[Move] | None = None,
    seed: int | None = 0,
    on_turn: Callable[[Turn], object] | None = None,
) -> Game:
    """Play on from the device's present position until the game or ``moves`` ends.

    ``moves`` are the presses of the ``human`` seats, and a refused one uses up its entry. Without
    them, presses are drawn from the seed.
    """
    seats = make_seats(x, o, device.geometry, seed)
    client = Client(device.line, device.geometry)
    enter = partial(enter_move, device, client)
    return ScriptedGame(client, seats, enter, moves, seed, on_turn).play()
