"""The on-chip player's block, simulated alone, as a player like any other."""

from ...engine.geometry import Geometry
from ...engine.players import Choice, Player
from ...engine.rules import Position
from ...hdl.chip_player import ChipPlayer
from ...hdl.limits import check_chip_player, check_size
from ..core.simulation import Simulation


class SimulatedChip(Player):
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
            block.tick(10_000, until="done")
        return Choice(block.get("choice"))
