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
RANDOM_STEPS = 150
Stimulus = dict[int, dict[str, int]]
"""For some cycles, the inputs that change. The last only marks the end."""


def steps_for(design: Design, first: Stimulus | None = None) -> list[Step]:
    """After ``first``: every input of a small combinational block, or else seeded random ones."""
    domain, simulation = design.the_domain(), Simulation(design)
    inputs = {
        name: design.top.wires[name].width for name, way in design.top.ports.items() if way == "in"
    }
    inputs |= {domain.reset.name: 1} if domain and domain.reset else {}
    stimulus = defaultdict[int, dict[str, int]](dict, first or {})
    now = max(stimulus, default=0)
    for cycles, values in _random(
        inputs, domain and domain.reset and domain.reset.name, bool(domain)
    ):
        stimulus[now] |= values
        now += cycles

    ports = [*dict.fromkeys([*inputs, *design.top.ports])]
    changes = record(simulation, dict(zip(ports, ports, strict=True)))
    for name in inputs:
        simulation.schedule(name, [(c, v[name]) for c, v in sorted(stimulus.items()) if name in v])
    simulation.tick(now - 1)
    steps, values = [], {}
    for start, end in pairwise([*sorted(changes), now]):
        steps.append(Step(end - start, values := values | changes[start]))
    return steps


def _random(
    inputs: dict[str, int], reset: str | None, clocked: bool
) -> Iterator[tuple[int, dict[str, int]]]:
    if not clocked and sum(inputs.values()) <= MAX_BITS_IN_FULL:
        for number in range(1 << sum(inputs.values())):
            values = {}
            for name, width in inputs.items():
                number, values[name] = divmod(number, 1 << width)
            yield 1, values
        return
    rng = random.Random(0)
    for _ in range(RANDOM_STEPS):
        values = {}
        for name, width in inputs.items():
            a, b = rng.getrandbits(width), rng.getrandbits(width)
            values[name] = rng.choice([a, a, a & b, a | b, 1 << rng.randrange(width or 1), 0, -1])
        if reset:
            values[reset] = rng.random() < 0.04
        yield rng.choice([1, 1, 1, 2, 5]) if clocked else 1, values


def record(simulation: Simulation, names: dict[str, str]) -> Stimulus:
    """Filled in as the simulation runs. ``names`` gives each path's name."""
    masks = {path: mask(simulation.width(path)) for path in names}
    changes = defaultdict[int, dict[str, int]](dict)
    changes[0] = {name: simulation.get(path) & masks[path] for path, name in names.items()}

    def changed(cycle: int, path: str, value: int) -> None:
        changes[cycle][names[path]] = value & masks[path]

    simulation.watch(names, changed)
    return changes
