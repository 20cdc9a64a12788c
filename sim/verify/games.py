"""Every game of a small field, or random games of a large one, against the engine's rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...engine.protocol import spell
from ...hdl.limits import MAX_KEYS
from ..device.circuit import Circuit
from ..device.simulated import SimulatedDevice
from ..device.waveform import Waveform
from .examiner import Marks, prepare
from .pins import PinBench
from .script import Script, Step, random_games, tree_of

MAX_CELLS_IN_FULL = 9
MISTAKES = 0.15
PIN_TURNS = 40
"""A large field's reports are long, so only the start of each game goes through the pins."""


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    script: Script
    marks: Marks

    @property
    def shortest(self) -> list[Step]:
        return self.script.lane(*self.marks.first) if self.marks.first else []


def verify_games(circuit: Circuit, count: int, seed: int | None) -> Iterator[Part]:
    """The first part is the games. ``count`` and ``seed`` are for fields too large to exhaust."""
    geometry = circuit.geometry
    circuit.device()  # refuses blocks that have no place in it
    if geometry.cells <= MAX_CELLS_IN_FULL:
        tree = tree_of(geometry)
        at_pins, what = tree.moves(), "moves between positions"
        scripts = {
            "games": ("games, through the controller", tree.games()),
            "refusals": ("refused requests, from every position", tree.refusals()),
        }
    else:
        games = random_games(geometry, count, seed, MISTAKES)
        scripts = {"games": ("random games with mistakes, through the controller", games)}
        few = random_games(geometry, min(count, 200), seed, 0)
        at_pins, what = Script(few.steps, few.table[:PIN_TURNS]), "random games' first moves"

    for name, (title, script) in scripts.items():
        yield Part(name, title, script, prepare(circuit, script)())
    bench = PinBench(circuit, at_pins)
    yield Part("host", f"{what}, by the host's line", at_pins, bench.run(by_keys=False))
    if geometry.cells <= MAX_KEYS:
        yield Part("keys", f"{what}, by bouncing keys", at_pins, bench.run(by_keys=True))


def show_failure(circuit: Circuit, part: Part, file: Path) -> tuple[str, str]:
    """Play the shortest failure into a waveform. Gives what should come of its last move, and
    what does."""
    device = SimulatedDevice(
        circuit.geometry, circuit.timing, chip_player=circuit.chip_player, use=circuit.uses
    )
    by_keys, heard = part.name == "keys", b""
    with Waveform(device, file, clock=True):
        for step in part.shortest:
            if by_keys:
                device.press(step.seat, step.cell)
            else:
                device.line.write(f"{step}\n".encode())
            device.simulation.run(1e10 * (circuit.geometry.cells + 20) / circuit.timing.baud)
            heard = device.line.read(0)
    last = part.shortest[-1]
    wanted = spell("K" if by_keys else "H", last.verdict, last.after)
    if heard == wanted:
        pins = ", ".join(
            f"{pin}={device.simulation.get(pin):b}"
            for pin in ("cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw")
        )
        return _shown(wanted), f"that report, but the pins show {pins}"
    return _shown(wanted), _shown(heard) or "no report"


def _shown(line: bytes) -> str:
    return repr(line.removesuffix(b"\r\n"))[2:-1]
