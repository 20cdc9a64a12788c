import pytest

from support.backends import assert_backends_agree
from support.random_designs import RandomDesign, random_stimuli
from tribit.netlist.flatten import flatten
from tribit.netlist.from_amaranth import read
from tribit.netlist.resolve import resolve
from tribit.sim.core.jit.counters import find_counters


def seeds(quick, total):
    slow_seeds = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total)]
    return [*range(quick), *slow_seeds]


@pytest.mark.parametrize("seed", seeds(3, 150))
def test_busy_designs(seed):
    source = RandomDesign(seed)
    assert_backends_agree(read(source), random_stimuli(source, seed, 60, 30), 60, seed, stride=8)


@pytest.mark.parametrize("seed", seeds(3, 150))
def test_designs_that_count_and_rest(seed):
    source = RandomDesign(seed, quiet=True)
    assert_backends_agree(read(source), random_stimuli(source, seed, 500, 3), 500, seed)


def test_the_quiet_designs_do_hold_counters_to_jump_over():
    designs = [read(RandomDesign(seed, quiet=True)) for seed in range(3)]
    netlists = [resolve(flatten(design.top, design.the_domain())) for design in designs]
    assert all(find_counters(netlist, []) for netlist in netlists)
