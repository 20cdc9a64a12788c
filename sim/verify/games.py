"""Every game of a small field, or random games of a large one, against the engine's rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...hdl.limits import MAX_KEYS
from ..device.circuit import Circuit
from ..device.simulated import SimulatedDevice
from ..device.waveform import Waveform
from ..models.uart import FRAME_BITS
from .examiner import ControllerBench
from .pins import PinBench, report_of
from .script import STATE_PINS, Script, ScriptResult, Step, random_games, tree_of

MAX_CELLS_IN_FULL = 9
MISTAKES = 0.15
"""The chance that a request in a random game is any number from either seat."""
MAX_PIN_GAMES = 200
MAX_PIN_TURNS = 40
"""A large field's reports are long, so only the start of each game goes through the pins."""
SPARE_FRAMES = 20
"""A request and its report take a frame for each cell, and at most so many more."""


@dataclass(frozen=True)
class Stage:
    """One script that has been put to the circuit, and how that went."""

    title: str
    script: Script
    result: ScriptResult
    by_keys: bool = False
    """Whether its moves were made by key, and not by the host."""

    @property
    def shortest_failure(self) -> list[Step]:
        """The steps of a lane that went wrong soonest, up to the wrong one; empty if none did."""
        failure = self.result.first_failure
        if failure is None:
            return []
        return self.script.lane(failure.lane, failure.turns)


class Mismatch(NamedTuple):
    """What should come of a move and what does, as text for the user."""

    expected: str
    actual: str


def verify_games(circuit: Circuit, count: int, seed: int | None) -> Iterator[Stage]:
    """Run the stages one by one. The first is the whole games, and its result counts their endings.

    ``count`` and ``seed`` are for fields too large to exhaust.
    """
    circuit.device()  # refuses blocks that have no place in it
    if circuit.geometry.cells <= MAX_CELLS_IN_FULL:
        yield from _exhaustive_stages(circuit)
    else:
        yield from _random_stages(circuit, count, seed)


def _exhaustive_stages(circuit: Circuit) -> Iterator[Stage]:
    tree = tree_of(circuit.geometry)
    yield _at_controller(circuit, "games, through the controller", tree.games())
    yield _at_controller(circuit, "refused requests, from every position", tree.refusals())
    yield from _at_pins(circuit, "moves between positions", tree.moves())


def _random_stages(circuit: Circuit, count: int, seed: int | None) -> Iterator[Stage]:
    games = random_games(circuit.geometry, count, seed, MISTAKES)
    yield _at_controller(circuit, "random games with mistakes, through the controller", games)
    few = random_games(circuit.geometry, min(count, MAX_PIN_GAMES), seed, mistakes=0)
    first_moves = Script(few.steps, few.table[:MAX_PIN_TURNS])
    yield from _at_pins(circuit, "random games' first moves", first_moves)


def _at_controller(circuit: Circuit, title: str, script: Script) -> Stage:
    return Stage(title, script, ControllerBench(circuit, script).run())


def _at_pins(circuit: Circuit, subject: str, script: Script) -> Iterator[Stage]:
    bench = PinBench(circuit, script)
    yield Stage(f"{subject}, by the host's line", script, bench.run(by_keys=False))
    if circuit.geometry.cells <= MAX_KEYS:
        yield Stage(f"{subject}, by bouncing keys", script, bench.run(by_keys=True), by_keys=True)


def show_failure(circuit: Circuit, stage: Stage, file: Path) -> Mismatch:
    """Play a stage's shortest failure into a waveform, and tell what is wrong with its last
    move."""
    device = SimulatedDevice(
        circuit.geometry, circuit.timing, chip_player=circuit.chip_player, use=circuit.uses
    )
    steps = stage.shortest_failure
    heard = b""
    with Waveform(device, file, clock=True):
        for step in steps:
            heard = _request(device, step, stage.by_keys)
    wanted = report_of(steps[-1], stage.by_keys)
    if heard == wanted:
        pins = ", ".join(f"{pin}={device.simulation.get(pin):b}" for pin in STATE_PINS)
        return Mismatch(_printable(wanted), f"that report, but the pins show {pins}")
    return Mismatch(_printable(wanted), _printable(heard) or "no report")


def _request(device: SimulatedDevice, step: Step, by_keys: bool) -> bytes:
    """Make a step's request, and give all that the device sends back."""
    if by_keys:
        device.press(step.seat, step.cell)
    else:
        device.line.write(f"{step}\n".encode())
    bits = FRAME_BITS * (device.geometry.cells + SPARE_FRAMES)
    device.simulation.run(bits * 1e9 / device.timing.baud)
    return device.line.read(0)


def _printable(line: bytes) -> str:
    """A report with Python's escapes for any odd bytes."""
    literal = repr(line.removesuffix(b"\r\n"))
    return literal[2:-1]  # without b'...'
