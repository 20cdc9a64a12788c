"""The flat loop gives what the loop in pieces gives, and a run goes to the one that suits it."""

import random

import pytest
from amaranth import Module, Mux, Signal
from amaranth.lib.memory import Memory

from support.backends import assert_backends_agree, start
from support.random_designs import RandomDesign, random_stimuli
from tribit.hdl import Tribit
from tribit.netlist.from_amaranth import read
from tribit.netlist.graph import Graph
from tribit.sim import Simulation
from tribit.sim.core.jit import branches, race
from tribit.sim.core.jit.program import Program


def seeds(quick, total):
    slow_seeds = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total)]
    return [*range(quick), *slow_seeds]


def alternate(monkeypatch):
    """From now on, the loops take turns of a few steps each."""
    monkeypatch.setattr(race, "LONG_LAP_SECONDS", 0)
    monkeypatch.setattr(race, "LONG_STEPS", 7)
    monkeypatch.setattr(race.Race, "_end_lap", race.Race._change_loop)


@pytest.mark.parametrize("seed", seeds(1, 30))
def test_random_designs_agree_with_amaranth(seed, monkeypatch):
    alternate(monkeypatch)
    monkeypatch.setattr(branches, "MIN_COST", [1, 10, 4][seed % 3])
    monkeypatch.setattr(branches, "MAX_NESTING", [24, 2][seed % 5 == 4])
    source = RandomDesign(1000 + seed, quiet=seed % 2)
    assert_backends_agree(read(source), random_stimuli(source, seed, 120, 20), 120, seed, stride=20)


def test_changes_come_in_the_same_order_from_both_loops(monkeypatch):
    design = read(Tribit(timing="lab"))
    rng = random.Random(1)
    stimuli = {"host_rx": [(cycle, rng.randrange(2)) for cycle in range(0, 600, 8)]}

    def changes():
        simulation = start(design, "jit", stimuli)
        seen = []
        simulation.watch(simulation.paths("host*"), lambda *change: seen.append(change))
        simulation.tick(600)
        return seen

    in_pieces = changes()
    alternate(monkeypatch)
    assert changes() == in_pieces
    assert len(in_pieces) > 500


@pytest.mark.slow
def test_a_long_chain_a_wide_register_and_two_writes_to_one_row(monkeypatch):
    alternate(monkeypatch)
    m = Module()
    count = Signal(11)
    wide = Signal(300, init=1)
    chosen = Signal(16)
    m.d.sync += [count.eq(count + 37), wide.eq(Mux(count[0], wide * 3, wide.rotate_left(70)))]
    with m.Switch(count):
        for number in range(1100):
            with m.Case(number):
                m.d.sync += chosen.eq(chosen + number)
    m.submodules.memory = memory = Memory(shape=16, depth=3, init=[])
    for data, address in (chosen, count[:2]), (wide, count[1:3]):
        port = memory.write_port()
        m.d.comb += [port.addr.eq(address), port.data.eq(data), port.en.eq(1)]
    m.d.comb += memory.read_port().addr.eq(count[2:4])
    assert_backends_agree(read(m), {}, 100)


@pytest.mark.parametrize("width", [64, 65, 128, 200])
def test_a_division_that_llvm_could_make_narrower(width, monkeypatch):
    alternate(monkeypatch)
    m = Module()
    count = Signal(100, init=3)
    quotient = Signal(width)
    remainder = Signal(width)
    m.d.sync += count.eq(count * 1_000_003)
    m.d.sync += quotient.eq(count[:width] // (count[:70] >> 50))
    m.d.sync += remainder.eq((count[:width] | quotient) % 1_000_000_007)
    assert_backends_agree(read(m), {}, 30)


def test_what_only_one_arm_needs_is_in_that_arm():
    graph = Graph()
    enable = graph.fresh("input", 1)
    a, b = graph.fresh("register", 8), graph.fresh("register", 8)
    shared = graph.binary("add", a, b)
    quotient = graph.binary("div", shared, b)
    roots = [graph.mux(enable, quotient, a), graph.mux(enable, b, shared)]
    first, branch = branches.schedule(roots)
    assert first is shared
    assert (branch.muxes, branch.if_one, branch.if_zero) == (roots, [quotient], [])


@pytest.mark.parametrize("flat_is_faster", [False, True])
def test_the_faster_loop_takes_most_cycles(flat_is_faster, monkeypatch):
    """On a made-up clock, by which one loop takes ten times as long as the other."""
    now = 0.0
    cycles = {"flat": 0, "in_pieces": 0}
    seconds = {"flat": 1e-6 if flat_is_faster else 1e-4, "in_pieces": 1e-5}

    class Loop:
        def __init__(self, name):
            self.name = name

        def run(self, *addresses):
            nonlocal now
            control.cycle += control.steps
            cycles[self.name] += control.steps
            now += control.steps * seconds[self.name]

    class MadeUpProgram:
        flat, in_pieces = Loop("flat"), Loop("in_pieces")
        flat_size = 100

        def mark_all_dirty(self, work):
            pass

    monkeypatch.setattr(race, "perf_counter", lambda: now)
    control = race.Control()
    running = race.Race(MadeUpProgram())
    for _ in range(100):
        running.run(race.array("Q", [0]), race.array("Q", [0]), control)
    share = cycles["flat"] / control.cycle
    assert share > 0.95 if flat_is_faster else 0 < share < 0.01


def test_a_design_that_comes_to_rest_in_the_flat_loop_is_jumped_over(monkeypatch):
    monkeypatch.setattr(race, "LONG_LAP_SECONDS", 0.001)
    monkeypatch.setattr(race, "COMPILING_SECONDS", 0)
    compiled = []
    compile_flat = Program.flat.func
    monkeypatch.setattr(Program.flat, "func", lambda self: compiled.append(1) or compile_flat(self))
    m = Module()
    go = Signal(init=1)
    noise = Signal(32, init=1)
    with m.If(go):
        m.d.sync += noise.eq(noise * 69069)
    simulation = Simulation(m)
    simulation.schedule("go", [(5_000_000, 0)])
    simulation.tick(10**15)
    assert compiled == [1]
    assert simulation.get("noise") == pow(69069, 5_000_000, 2**32)
