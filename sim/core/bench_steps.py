"""What an exported test bench does, and what the simulator says should come of it."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ...netlist.from_amaranth import Design
from ...netlist.graph import mask
from ...netlist.writers.benches import Step
from .simulation import Simulation

MAX_BITS_IN_FULL = 10
"""A combinational block with no more bits of input than this is given every combination."""
RANDOM_STEPS = 150
RESET_CHANCE = 0.04
"""How often a random step holds the design in reset."""
STEP_CYCLES = (1, 1, 1, 2, 5)
"""A random step of a clocked design lasts for one of these."""

Stimulus = dict[int, dict[str, int]]
"""For some cycles, the inputs that change. The last only marks the end."""

_Inputs = Iterator[tuple[int, dict[str, int]]]
"""One step after another: how many cycles it lasts, and the value of every input."""


def steps_for(design: Design, first: Stimulus | None = None) -> list[Step]:
    """The steps of a bench, each with the value that every port should have.

    After ``first`` come all the inputs of a small combinational block, or else seeded random ones.
    """
    domain = design.the_domain()
    simulation = Simulation(design)
    top = design.top
    widths = {name: top.wires[name].width for name, way in top.ports.items() if way == "in"}
    reset = None
    if domain and domain.reset:
        reset = domain.reset.name
        widths[reset] = 1

    if domain is None and sum(widths.values()) <= MAX_BITS_IN_FULL:
        inputs = _every_combination(widths)
    else:
        inputs = _random_inputs(widths, reset, is_clocked=domain is not None)
    stimulus, end = _appended(first or {}, inputs)

    changes = record(simulation, {port: port for port in (*widths, *top.ports)})
    in_order = sorted(stimulus.items())
    for name in widths:
        schedule = [(cycle, values[name]) for cycle, values in in_order if name in values]
        simulation.schedule(name, schedule)
    simulation.tick(end - 1)
    return _as_steps(changes, end)


def record(simulation: Simulation, names: dict[str, str]) -> Stimulus:
    """The changes of some wires, as unsigned bits. It is filled in as the simulation runs.

    ``names`` gives, for each wire's path, the name to record it under.
    """
    masks = {path: mask(simulation.width(path)) for path in names}
    changes: Stimulus = defaultdict(dict)
    changes[0] = {name: simulation.get(path) & masks[path] for path, name in names.items()}

    def note_change(cycle: int, path: str, value: int) -> None:
        changes[cycle][names[path]] = value & masks[path]

    simulation.watch(names, note_change)
    return changes


def _every_combination(widths: dict[str, int]) -> _Inputs:
    """Count through all the inputs as one number, of which the first is the low end."""
    for combination in range(1 << sum(widths.values())):
        values = {}
        offset = 0
        for name, width in widths.items():
            values[name] = (combination >> offset) & mask(width)
            offset += width
        yield 1, values


def _random_inputs(widths: dict[str, int], reset: str | None, is_clocked: bool) -> _Inputs:
    rng = random.Random(0)
    for _ in range(RANDOM_STEPS):
        values = {name: _random_value(rng, width) for name, width in widths.items()}
        if reset:
            values[reset] = 1 if rng.random() < RESET_CHANCE else 0
        cycles = rng.choice(STEP_CYCLES) if is_clocked else 1
        yield cycles, values


def _random_value(rng: random.Random, width: int) -> int:
    """Often one of the patterns that evenly random bits would seldom give."""
    even = rng.getrandbits(width)
    other = rng.getrandbits(width)
    sparse = even & other
    dense = even | other
    one_hot = 1 << rng.randrange(max(width, 1))
    return rng.choice([even, even, sparse, dense, one_hot, 0, mask(width)])


def _appended(first: Stimulus, inputs: _Inputs) -> tuple[Stimulus, int]:
    """A stimulus with more steps after it, and the cycle at which the last of them ends."""
    stimulus = defaultdict(dict, first)
    end = max(stimulus, default=0)
    for cycles, values in inputs:
        stimulus[end] |= values
        end += cycles
    return stimulus, end


def _as_steps(changes: Stimulus, end: int) -> list[Step]:
    steps = []
    values: dict[str, int] = {}
    for start, stop in pairwise([*sorted(changes), end]):
        values = values | changes[start]
        steps.append(Step(stop - start, values))
    return steps
