"""A bench for a block of one clock, from our own simulator, after inputs that are given."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ....netlist.from_amaranth import Design
from ....netlist.graph import mask
from ....netlist.writers.benches.record import Record, Step
from ....netlist.writers.tree import Module
from ..simulation import Simulation
from .inputs import every_combination, random_value
from .model import register_paths

MAX_BITS_IN_FULL = 10
"""A combinational block with no more bits of input than this is given every combination."""
RANDOM_STEPS = 150
RESET_CHANCE = 0.04
"""How often a random step holds the design in reset."""
STEP_CYCLES = (1, 1, 1, 2, 5)
"""A random step of a clocked design lasts for one of these."""
MAX_WATCHED_BITS = 6
"""A wider register may be a timer, and to watch that would keep the simulator from jumping."""

Stimulus = dict[int, dict[str, int]]
"""For some cycles, the inputs that change. The last only marks the end."""

_Inputs = Iterator[tuple[int, dict[str, int]]]
"""One step after another: how many cycles it lasts, and the value of every input."""


def block_record(design: Design, module: Module, first: Stimulus | None = None) -> Record:
    """A run of the design, for its top module.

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
        inputs = ((1, values) for values in every_combination(widths))
    else:
        inputs = _random_inputs(widths, reset, is_clocked=domain is not None)
    stimulus, end = _appended(first or {}, inputs)

    changes = record(simulation, {port: port for port in (*widths, *top.ports)})
    in_order = sorted(stimulus.items())
    for name in widths:
        schedule = [(cycle, values[name]) for cycle, values in in_order if name in values]
        simulation.schedule(name, schedule)

    clock = domain.clock if domain else None
    ports = module.ports
    clocks = [port for port in ports.values() if port.source is clock]
    ins = {name: port for name, port in ports.items() if port.way == "in" and port not in clocks}
    outs = {name: port for name, port in ports.items() if port.way == "out"}
    result = Record(clocks, list(ins.values()), list(outs.values()), register_paths(design))
    _run(simulation, sorted({*stimulus, end - 1}), result)
    for step in _as_steps(changes, end, list(ins), list(outs), is_clocked=bool(clocks)):
        result.add(step)
    return result


def _run(simulation: Simulation, cycles: list[int], result: Record) -> None:
    """Run to the last of these cycles. Narrow registers are watched, and others read in each."""
    known = set(simulation.paths())
    wires = {path: wire for wire, path in result.registers.items() if path in known}
    narrow = [path for path, wire in wires.items() if wire.width <= MAX_WATCHED_BITS]
    simulation.watch(narrow, lambda _cycle, path, _value: result.changed.add(wires[path]))
    wide = {path: wire for path, wire in wires.items() if path not in narrow}
    for cycle in cycles:
        simulation.tick(cycle - simulation.cycle)
        for path, wire in wide.items():
            if wire not in result.changed and simulation.get(path) & mask(wire.width) != wire.init:
                result.changed.add(wire)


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


def _random_inputs(widths: dict[str, int], reset: str | None, is_clocked: bool) -> _Inputs:
    rng = random.Random(0)
    for _ in range(RANDOM_STEPS):
        values = {name: random_value(rng, width) for name, width in widths.items()}
        if reset:
            values[reset] = 1 if rng.random() < RESET_CHANCE else 0
        cycles = rng.choice(STEP_CYCLES) if is_clocked else 1
        yield cycles, values


def _appended(first: Stimulus, inputs: _Inputs) -> tuple[Stimulus, int]:
    """A stimulus with more steps after it, and the cycle at which the last of them ends."""
    stimulus = defaultdict(dict, first)
    end = max(stimulus, default=0)
    for cycles, values in inputs:
        stimulus[end] |= values
        end += cycles
    return stimulus, end


def _as_steps(
    changes: Stimulus, end: int, inputs: list[str], outputs: list[str], is_clocked: bool
) -> Iterator[Step]:
    """A cycle is a falling edge and then a rising one, but the clock is low to begin with."""
    values: dict[str, int] = {}
    for start, stop in pairwise([*sorted(changes), end]):
        values |= changes[start]
        times = stop - start
        if is_clocked:
            times = 2 * times if start else 2 * times - 1
        given = tuple(values[name] for name in inputs)
        expected = tuple(values[name] for name in outputs)
        yield Step(times, int(is_clocked), given, expected)
