"""What one of the device's blocks is given in a game, for its exported test bench."""

from ...engine import Position, make_player
from ...hdl.catalogue import Kind
from ...netlist.from_amaranth import read
from ..core.bench_steps import Stimulus, record
from .circuit import Circuit
from .simulated import SimulatedDevice

MAX_MOVES = 9


def in_a_game(circuit: Circuit, kind: Kind) -> Stimulus:
    """What one of the device's blocks is given while a game is played: X's first move by key."""
    instances: list[object] = []
    device = SimulatedDevice(circuit.geometry, circuit.timing, chip_player=circuit.chip_player)
    design = read(circuit.top(), instances.append)
    block = next(
        b for b, each in zip(design.top.walk(), instances, strict=True) if kind.describes(each)
    )
    names = {
        ".".join((*block.path, name)): name for name, way in block.ports.items() if way == "in"
    }
    changes = record(device.simulation, names)

    def send(line: str) -> None:
        device.line.write(f"{line}\n".encode())
        while device.line.read(30 / circuit.timing.baud):
            pass

    position = Position.start(circuit.geometry)
    players = {
        seat: make_player(name, circuit.geometry, 1)
        for seat, name in (("X", "pro"), ("O", "random"))
    }
    for turn in range(MAX_MOVES):
        if not position.over:
            cell = int(players[position.to_move].choose(position).move)
            if turn == 0 and device.has_key(cell):
                device.press("X", cell)
            send(f"{position.to_move}{cell}")  # refused, if the key has played it
            position = position.play(cell)
    for line in "I", "X1", "$N*6A", "AX", "A-":
        send(line)
    return changes | {device.simulation.cycle: {}}
