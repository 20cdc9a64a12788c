"""Compares the compiled back end with Amaranth's own simulator."""

import random

from tribit.sim import Simulation


def start(design, backend, stimuli, **options):
    simulation = Simulation(design, backend=backend, **options)
    for path, changes in stimuli.items():
        simulation.schedule(path, changes)
    return simulation


def history(simulation, paths, cycles):
    """For each wire, its first value and then every change: so its value in every cycle."""
    found = {path: [(0, simulation.get(path))] for path in paths}
    simulation.watch(paths, lambda cycle, path, value: found[path].append((cycle, value)))
    simulation.tick(cycles)
    return found


def assert_backends_agree(design, stimuli, cycles, seed=0, stride=40):
    reference = start(design, "amaranth", stimuli)
    paths = reference.paths()
    expected = history(reference, paths, cycles)

    # Every wire in every cycle, from compiled code.
    actual = history(start(design, "jit", stimuli), paths, cycles)
    for path in paths:
        assert actual[path] == expected[path], path

    # Watching a counter stops the jumps over it. So run again with few watches, and look at every
    # wire at cycles that land anywhere in a jump.
    rng = random.Random(seed)
    jumping = start(design, "jit", stimuli)
    watched = [path for path in paths if jumping.width(path) == 1 and rng.random() < 0.3]
    seen = history(jumping, watched, 0)
    while jumping.cycle < cycles:
        jumping.tick(min(rng.randint(1, stride), cycles - jumping.cycle))
        for path in paths:
            wanted = next(v for cycle, v in reversed(expected[path]) if cycle <= jumping.cycle)
            assert jumping.get(path) == wanted, f"{path} in cycle {jumping.cycle}"
    assert seen == {path: expected[path] for path in watched}
    return expected
