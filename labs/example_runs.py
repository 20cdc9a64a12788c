"""The short runs that the sheets show as "A waveform to read"."""

from random import Random

import numpy as np

from ..sim import SimulatedDevice, play_game
from .judges.serial_tx import frame_of
from .judges.wiring import ParallelRuns
from .task import Part
from .verdict import Trace, Waveform

Step = dict[str, int]
"""The value of each input in one clock cycle."""

RESET_CYCLES = 4
RANDOM_STEPS = 12
WIDE_STEPS = 8
"""Fewer steps are shown of a block with a wide input, so that its values fit in the figure."""
MAX_NARROW_BITS = 6
RARE_INPUTS = "clear", "over", "r"
"""These are seldom raised, since they wipe out or hold back what the others do."""


def example_run(part: Part) -> Waveform:
    """The ports of a part's reference, in a run that begins just after a reset."""
    runs = ParallelRuns(part.gates, lanes=1)

    def clock(step: Step, reset: int) -> Step:
        inputs = {name: np.array([value]) for name, value in (step | {"rst": reset}).items()}
        outputs = runs.step(inputs)
        return step | {name: lanes.item() for name, lanes in outputs.items()}

    steps = _stimulus(part)
    for _ in range(RESET_CYCLES):
        clock(steps[0], reset=1)
    seen = [clock(step, reset=0) for step in steps]

    waveform = {}
    for name, width in (part.ports("in") | part.ports("out")).items():
        mask = (1 << width) - 1
        waveform[name] = Trace(width, [ports[name] & mask for ports in seen])
    return waveform


def _stimulus(part: Part) -> list[Step]:
    if part.judge == "debounce":
        return _bouncing_key(part)
    if part.judge == "serial_rx":
        return _frame_to_receive(part)
    if part.judge == "serial_tx":
        return _byte_to_send(part)
    if part.name == "decoder":
        return _every_number(part)
    return _random_steps(part)


def _bouncing_key(part: Part) -> list[Step]:
    settled = part.parameters["cycles"] + 8
    press = [(0, 4), (1, 2), (0, 2), (1, 3), (0, 2), (1, settled)]
    release = [(0, 3), (1, 2), (0, settled)]
    steps = []
    for keys, cycles in press + release:
        steps += [{"raw": keys ^ part.inversion_mask("raw")}] * cycles
    return steps


def _frame_to_receive(part: Part) -> list[Step]:
    steps = []
    for level in 1, *frame_of(5, part.msb_first), 1:
        steps += [{"rx": level}] * part.parameters["divisor"]
    return steps


def _byte_to_send(part: Part) -> list[Step]:
    """One byte, offered after a bit time, with room for its frame and for a bit time more."""
    bit_time = part.parameters["divisor"]
    steps = [{"data_payload": 0x35, "data_valid": 0} for _ in range(12 * bit_time)]
    steps[bit_time]["data_valid"] = 1
    return steps


def _every_number(part: Part) -> list[Step]:
    """Counts from 0 to 15 on four one-bit inputs."""
    names = part.ports("in")
    return [{name: number >> bit & 1 for bit, name in enumerate(names)} for number in range(16)]


def _random_steps(part: Part) -> list[Step]:
    chance = Random(1)
    widths = part.ports("in")
    steps = [sparse_step(chance, part) for _ in range(RANDOM_STEPS)]
    if max(widths.values()) > MAX_NARROW_BITS:
        steps = steps[:WIDE_STEPS]
    if part.name == "win_logic":
        steps = [_crowded_field(chance, widths["cells_x"]) for _ in steps]
    return steps


def _crowded_field(chance: Random, cells: int) -> Step:
    """X on cells at random, and O either on all of the others or on some of them."""
    cells_x = chance.getrandbits(cells)
    every_cell = (1 << cells) - 1
    some_cells = chance.getrandbits(16)
    cells_o = chance.choice([every_cell, some_cells]) & ~cells_x
    return {"cells_x": cells_x, "cells_o": cells_o}


def sparse_step(chance: Random, part: Part) -> Step:
    """Random inputs for a part, each with mostly one bit active or none, as in a game."""
    return {
        name: _sparse_value(chance, name, width) ^ part.inversion_mask(name)
        for name, width in part.ports("in").items()
    }


def _sparse_value(chance: Random, name: str, width: int) -> int:
    if width == 1:
        probability = 0.15 if name in RARE_INPUTS else 0.5
        return int(chance.random() < probability)
    one_bit = 1 << chance.randrange(width)
    another_bit = 1 << chance.randrange(width)
    return chance.choice([0, one_bit, one_bit, one_bit, one_bit | another_bit])


def example_move(by_key: bool) -> Waveform:
    """X takes the centre of a sound device, either by its key or over the serial line."""
    device = SimulatedDevice(timing="lab")
    simulation = device.simulation
    play_game(device, moves=[])
    paths = ["keys_x", "controller.line_x"] if by_key else ["host_rx"]
    paths += [
        "controller.arbiter.bus_x",
        "controller.decoder_x_2.f2",
        "controller.active_row_2.accepted",
        "cells_x",
        "turn_o",
    ]
    start = simulation.cycle
    changes = {path: {0: simulation.get(path)} for path in paths}

    def record(cycle: int, path: str, value: int) -> None:
        changes[path][cycle - start] = value

    simulation.watch(paths, record)
    if by_key:
        device.press("x", 5)
    else:
        device.line.write(b"X5\n")
    simulation.tick(40)

    cycles = max(changes["turn_o"]) + 30  # until a little after the turn has passed
    waveform = {}
    for path in paths:
        name = path.removeprefix("controller.")
        waveform[name] = Trace(simulation.width(path), _value_in_each_cycle(changes[path], cycles))
    return waveform


def _value_in_each_cycle(changes: dict[int, int], cycles: int) -> list[int]:
    values = [changes[0]]
    for cycle in range(1, cycles):
        values.append(changes.get(cycle, values[-1]))
    return values
