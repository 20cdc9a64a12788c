import gc
import tracemalloc

import pytest
from amaranth import (
    Assert,
    Cat,
    ClockDomain,
    ClockSignal,
    Instance,
    Module,
    Print,
    Signal,
    signed,
)
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tribit.sim import DesignError, SimulatedDevice, Simulation, UnsupportedError, Waveform
from tribit.sim.core.reference import AssertionFailed

both = pytest.mark.parametrize("backend", ["jit", "amaranth"])


class Blinker(wiring.Component):
    enable: In(1, init=1)
    led: Out(1)
    level: Out(signed(4))

    def __init__(self, period=10):
        self.period = period
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        count = Signal(range(self.period))
        with m.If(self.enable):
            m.d.sync += count.eq(count + 1)
            with m.If(count == self.period - 1):
                m.d.sync += [count.eq(0), self.led.eq(~self.led)]
        m.d.comb += self.level.eq(-self.led)
        return m


@both
def test_set_get_and_time(backend):
    simulation = Simulation(Blinker(), clock_hz=1000, backend=backend)
    simulation.run(12e6)
    assert [simulation.get(path) for path in ("count", "led", "level")] == [2, 1, -1]
    simulation.set("enable", 0)
    simulation.tick(5)
    assert (simulation.cycle, simulation.time_ns, simulation.get("count")) == (17, 17e6, 2)


@both
def test_running_until_a_change_keeps_later_stimuli(backend):
    simulation = Simulation(Blinker(), backend=backend)
    simulation.schedule("enable", [(13, 0)])
    simulation.tick(100, until="led")
    assert simulation.cycle == 10
    simulation.tick(100, until="led")
    assert (simulation.cycle, simulation.get("count")) == (110, 3)


@both
def test_mistakes_are_named(backend):
    simulation = Simulation(Blinker(), backend=backend)
    with pytest.raises(DesignError, match="did you mean count"):
        simulation.get("cont")
    with pytest.raises(DesignError, match="led is driven by the design"):
        simulation.set("led", 1)
    simulation.tick(3)
    with pytest.raises(ValueError, match="before the present cycle"):
        simulation.schedule("enable", [(2, 0)])


def test_counters_and_rest_are_jumped_over():
    """One cycle at a time, this would take years."""
    simulation, edges = Simulation(Blinker(period=10**15)), []
    simulation.watch("led", lambda cycle, _, value: edges.append(cycle))
    simulation.schedule("enable", [(3 * 10**15 + 7, 0)])
    simulation.tick(10**18)
    assert edges == [10**15, 2 * 10**15, 3 * 10**15]
    assert simulation.get("count") == 7


def test_a_watch_added_later_sees_every_change():
    simulation, seen = Simulation(Blinker(period=100_000)), []
    simulation.tick(50)
    simulation.watch("count", lambda cycle, _, value: seen.append((cycle, value)))
    simulation.tick(20_000)
    assert seen == [(cycle, cycle) for cycle in range(51, 20_051)]


def test_snapshots():
    simulation = Simulation(Blinker())
    simulation.schedule("enable", [(25, 0)])
    simulation.tick(7)
    snapshot = simulation.snapshot()
    for _ in range(2):
        simulation.tick(100)
        assert (simulation.cycle, simulation.get("count")) == (107, 5)
        simulation.restore(snapshot)
    with pytest.raises(DesignError, match="another design"):
        Simulation(Blinker()).restore(snapshot)


def test_a_debug_build_forces_one_wire_and_not_those_that_feed_it():
    device = SimulatedDevice(timing="lab", debug=True)
    simulation = device.simulation
    simulation.force("controller.active_row_1.select_x", 0b010)
    simulation.tick()
    assert (simulation.get("cells_x"), simulation.get("controller.decoder_x_1.f2")) == (2, 0)
    simulation.release("controller.active_row_1.select_x")
    assert simulation.get("controller.active_row_1.row_permit.select_x") == 0
    with pytest.raises(DesignError, match="debug=True"):
        Simulation(Blinker()).force("led", 1)


def test_a_part_past_the_end_of_an_inverted_value_is_zero():
    """As the language and Amaranth's Verilog have it. Amaranth 0.5's simulator gives ones."""
    m, a, index, y = Module(), Signal(4), Signal(3, init=3), Signal(3, name="y")
    m.d.comb += y.eq((~a).bit_select(index, 3))
    assert Simulation(m).get("y") == 0b001


def test_a_very_long_chain_of_logic():
    m, wires = Module(), [Signal(8, name=f"w{n}") for n in range(3000)]
    m.d.comb += [wires[n].eq(wires[n - 1] + 1) for n in reversed(range(1, 3000))]
    assert Simulation(m).get("w2999") == 2999 % 256


def clocked(m, a, **domain):
    m.domains.sync = ClockDomain(**domain)
    m.d.sync += a.eq(~a)


def two_domains(m, a):
    m.d.sync += a.eq(~a)
    m.d.video += Signal().eq(a)


@pytest.mark.parametrize(
    ("add", "name"),
    [
        (two_domains, r"several clock domains \(sync, video\)"),
        (lambda m, a: clocked(m, a, clk_edge="neg"), "falling-edge"),
        (lambda m, a: clocked(m, a, async_reset=True), "asynchronous reset"),
        (lambda m, a: m.d.comb.__iadd__(a.eq(ClockSignal())), "reads or drives the clock"),
        (lambda m, a: m.submodules.__setitem__("pll", Instance("PLL", o_x=a)), r"'PLL'\) \(in pll"),
        (lambda m, a: m.d.sync.__iadd__(Print(a)), "Print"),
        (lambda m, a: m.d.sync.__iadd__(Assert(a)), "Assert"),
        (lambda m, a: m.d.sync.__iadd__(a.eq((Signal(900) * Signal(900)).xor())), "1800-bit mul"),
    ],
)
def test_what_jit_does_not_do_is_refused_by_name(add, name):
    m = Module()
    add(m, Signal())
    with pytest.raises(UnsupportedError, match=name):
        Simulation(m).tick()


@both
def test_a_loop_and_a_conflict_are_named(backend):
    m, a, b = Module(), Signal(2, name="a"), Signal(2, name="b")
    m.d.comb += [a.eq(~b), b.eq(Cat(a[1], a[0]))]
    with pytest.raises(DesignError, match=r"loop through a, b$"):
        Simulation(m, backend=backend)

    m, inner = Module(), Module()
    m.submodules.inner = inner
    m.d.comb += a.eq(1)
    inner.d.comb += a[1].eq(0)
    with pytest.raises(DesignError, match="a has two drivers"):
        Simulation(m, backend=backend)


def test_the_reference_runs_assertions():
    m, count = Module(), Signal(4)
    m.d.sync += [count.eq(count + 1), Assert(count < 5, "too many")]
    with pytest.raises(AssertionFailed, match=r"cycle 5: .*too many"):
        Simulation(m, backend="amaranth").tick(10)


@pytest.mark.slow
def test_memory_does_not_grow_with_a_traced_run(tmp_path):
    device = SimulatedDevice(timing="lab")

    def held_after(commands):
        for _ in range(commands):
            device.line.write(b"X5\nN\n")
            device.simulation.run(4e6)
            device.line.read(0)
        waveform._file.flush()  # or its buffer, full or empty by chance, would count
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    with Waveform(device, tmp_path / "long.vcd") as waveform:
        held_after(30)
        tracemalloc.start()
        try:
            early, late = held_after(5), held_after(40)
        finally:
            tracemalloc.stop()
    assert (tmp_path / "long.vcd").stat().st_size > 500_000
    assert late - early < 30_000


def test_until_stops_in_the_same_cycle_after_a_restore():
    m, count, high = Module(), Signal(8), Signal(name="high")
    m.d.sync += count.eq(count + 1)
    m.d.comb += high.eq(count[3])
    simulation = Simulation(m)
    start = simulation.snapshot()
    for _ in range(2):
        simulation.tick(100, until="high")
        assert (simulation.cycle, simulation.get("high")) == (8, 1)
        simulation.restore(start)


def test_wires_that_are_read_often_come_from_compiled_code(monkeypatch):
    m, count, wide = Module(), Signal(8), Signal(100, name="wide")
    m.d.sync += count.eq(count + 1)
    m.d.comb += wide.eq((count * 3 + 1) << 70)
    simulation = Simulation(m)
    for cycle in range(600):
        if cycle == 500:
            monkeypatch.delattr("tribit.sim.core.jit.probe.compute")
        assert simulation.get("wide") == (cycle % 256 * 3 + 1) << 70
        simulation.tick()
