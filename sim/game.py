"""Plays a game on the simulated device: people press its keys, and programs use its host line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..engine.client import Client
from ..engine.errors import DeviceError
from ..engine.players import CHIP, HUMAN, Player, make_seats
from ..engine.players.base import RandomPlayer
from ..engine.protocol import Report, require_progress
from ..engine.rules import Position, Seat
from .device import SimulatedDevice


@dataclass(frozen=True)
class Turn:
    """One move, accepted or not, and the device's report of it."""

    seat: Seat
    cell: int
    report: Report


@dataclass(frozen=True)
class Game:
    """How a run ended, according to the device."""

    position: Position
    moves: list[int]
    turns: list[Turn]


def enter_move(device: SimulatedDevice, client: Client, cell: int) -> Report | None:
    """A person's move: a key on the console whose turn it is, or the host line if there is none."""
    if not device.has_key(cell):
        return client.move(cell)
    before = client.position
    device.press(before.to_move, cell)
    report = client.wait(100 / device.timing.baud)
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
    moves: Iterable[int] | None = None,
    seed: int | None = 0,
    on_turn: Callable[[Turn], object] | None = None,
) -> Game:
    """Play on from the device's present position until the game or ``moves`` ends.

    ``moves`` are the presses of the ``human`` seats, and a refused one uses up its entry. Without
    them, presses are drawn from the seed.
    """
    seats = make_seats(x, o, device.geometry, seed)
    presses = None if moves is None else iter(moves)
    stranger = RandomPlayer(seed)
    client = Client(device.line)
    turns: list[Turn] = []

    def note(seat: Seat, cell: int, report: Report) -> None:
        turns.append(Turn(seat, cell, report))
        if on_turn:
            on_turn(turns[-1])

    while (position := client.position).legal_moves():
        occupant = seats[position.to_move]
        if occupant == CHIP:
            for cell, report in client.let_chip_move().items():
                note(position.to_move, cell, report)
            continue
        program = occupant if isinstance(occupant, Player) else None
        listed = presses is not None and not program
        if presses is None or program:
            cell = (program or stranger).choose(position).move
        elif (cell := next(presses, None)) is None:
            break
        report = client.move(cell) if program else enter_move(device, client, cell)
        if report:
            note(position.to_move, cell, report)
        if not listed:
            require_progress(position, cell, report)
    return Game(client.position, client.moves, turns)
