"""Players by name, for commands that have no device."""

from ....engine import Geometry, Player, make_player
from ....engine.players import CHIP, check_chip


def make_program(name: str, geometry: Geometry, seed: int | str | None) -> Player:
    """As ``make_player``, but ``chip`` is made too, with a simulated device of its own."""
    if name.strip().lower() == CHIP:
        check_chip(geometry)
        from ....sim.device.chip import SimulatedChip

        return SimulatedChip(geometry)
    return make_player(name, geometry, seed)
