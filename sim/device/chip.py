"""The on-chip player's block, simulated alone, as a player like any other."""

from ...engine.geometry import Geometry
from ...engine.players import Choice, Player
from ...engine.rules import Position
from ...hdl.chip_player import ChipPlayer
from ...hdl.limits import check_chip_player, check_size
from ..core.simulation import Simulation

CYCLES_AT_ONCE = 10_000
"""How long the block is run before looking again whether it has chosen."""


class SimulatedChip(Player):
    """Plays the move that the simulated block chooses, however long that takes."""

    def __init__(self, geometry: Geometry) -> None:
        super().__init__()
        check_size(geometry)
        check_chip_player(geometry)
        self._block = Simulation(ChipPlayer(geometry))

    def think(self, position: Position, seconds: float | None) -> Choice:
        block = self._block
        block.set("cells_x", position.marks("X"))
        block.set("cells_o", position.marks("O"))
        block.set("turn_o", position.to_move == "O")
        block.set("think", 0)
        block.tick()
        block.set("think", 1)
        while not block.get("done"):
            block.tick(CYCLES_AT_ONCE, until="done")
        return Choice(block.get("choice"))
