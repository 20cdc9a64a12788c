"""Waits that the kernel takes alone, or that the cycle-based back end takes for it."""

from unittest import mock

import pytest
from amaranth import Cat, ClockDomain, ClockSignal, Module, Mux, Signal, signed
from amaranth.hdl import Assert, Print
from amaranth.lib.memory import Memory

from support.two_simulators import compiling_after, same
from tribit.sim import Simulator
from tribit.sim.core.testbench import compiled, sprint, ticks


@pytest.fixture
def sprints():
    """Has even short waits taken as sprints, and lists the periods of each."""
    taken = []
    run = sprint.Sprints.run

    def noted(*arguments):
        taken.append(run(*arguments))
        return taken[-1]

    with (
        mock.patch.object(compiled, "MAX_DELTAS", 40),
        mock.patch.object(sprint, "MIN_PERIODS", 5),
        mock.patch.object(sprint.Sprints, "run", noted),
    ):
        yield taken


HINDRANCES = {
    "none": lambda m, count, high: None,
    "a clocked assertion": lambda m, count, high: m.d.sync.__iadd__(Assert(count != 777)),
    "logic reads the clock": lambda m, count, high: m.d.comb.__iadd__(Signal().eq(ClockSignal())),
    "a combinational print": lambda m, count, high: m.d.comb.__iadd__(Print(high)),
    "half a register": lambda m, count, high: m.d.sync.__iadd__(Signal(4)[1].eq(high)),
}


@pytest.mark.parametrize("edge", ["pos", "neg"])
@pytest.mark.parametrize("hindrance", HINDRANCES)
def test_a_sprint_ends_at_whatever_python_waits_for(hindrance, edge, sprints):
    def build():
        m = Module()
        m.domains.sync = domain = ClockDomain(clk_edge=edge)
        m.submodules.memory = memory = Memory(shape=signed(70), depth=5, init=[-1])
        count, high, flag, step = Signal(10), Signal(), Signal(), Signal(2, init=1)
        port = memory.write_port()
        m.d.sync += [count.eq(count + step), flag.eq(count[7])]
        m.d.comb += [high.eq(count[8]), port.en.eq(1), port.addr.eq(count), port.data.eq(-count)]
        HINDRANCES[hindrance](m, count, high)

        def set_up(simulator, log):
            async def bench(ctx):
                await ctx.tick().repeat(150)
                log(ctx.get(count), ctx.get(port.data), [ctx.get(row) for row in memory.data])
                log(await ctx.tick().sample(count).until(high & (count[:6] == 33)))
                await ctx.delay(99.7e-6)
                log(await ctx.negedge(high).sample(count))
                await ctx.tick().repeat(400)

            async def monitor(ctx):
                async for values in ctx.changed(flag).sample(count):
                    log(*values)

            async def resetter(ctx):
                await ctx.delay(850.2e-6)
                ctx.set(domain.rst, 1)

            simulator.add_clock(1e-6)
            simulator.add_testbench(bench)
            simulator.add_process(monitor)
            simulator.add_testbench(resetter, background=True)

        return m, set_up

    assert len(same(build)) > 8
    assert (sum(sprints) > 300) == (hindrance in ("none", "a clocked assertion"))


def test_a_thousand_million_idle_cycles_of_a_slow_clock():
    m, timer, laps = Module(), Signal(30), Signal(8)
    m.d.sync += timer.eq(timer + 1)
    with m.If(timer == 299_999_999):
        m.d.sync += [timer.eq(0), laps.eq(laps + 1)]
    seen = []

    async def bench(ctx):
        await ctx.tick().repeat(10**9)
        seen.extend([ctx.get(laps), ctx.get(timer), simulator._engine.now])

    with compiling_after(0):
        simulator = Simulator(m)
        simulator.add_clock(2)
        simulator.add_testbench(bench)
        simulator.run()
    assert seen == [3, 10**8, (2 * 10**9 - 1) * 10**15]


def test_times_past_64_bits_in_a_vcd(tmp_path):
    def build():
        m, count = Module(), Signal(8)
        m.d.sync += count.eq(count + 1)

        def set_up(simulator, log):
            async def bench(ctx):
                await ctx.tick().repeat(90)
                log(ctx.get(count))

            simulator.add_clock(333)
            simulator.add_testbench(bench)

        return m, set_up

    assert same(build, vcd=tmp_path / "a.vcd")[-1] > 2**64


CONDITIONS = [
    lambda a, b, wide: a == 200,
    lambda a, b, wide: (b < -100) & a[3],
    lambda a, b, wide: (a * 3 - b)[2:9] == 77,
    lambda a, b, wide: Mux(a[0], a << a[:3], a >> b[:7]) > 9000,
    lambda a, b, wide: Cat(b[:2], ~a, 1).matches("1-0010--1--") | (a ^ b).all(),
    lambda a, b, wide: a // 7 == 30,
    lambda a, b, wide: wide[68:] == 3,
]


@pytest.mark.parametrize("number", range(len(CONDITIONS)))
def test_conditions(number):
    def build():
        m, a, b, wide = Module(), Signal(8), Signal(signed(8)), Signal(70)
        m.d.sync += [a.eq(a + 1), b.eq(b - 3), wide.eq(wide + 2**62)]
        m.d.comb += Signal().eq(ClockSignal())  # so that there is no sprint

        def set_up(simulator, log):
            async def bench(ctx):
                log(await ctx.tick().sample(a).until(CONDITIONS[number](a, b, wide)))

            simulator.add_clock(1e-6)
            simulator.add_testbench(bench)

        return m, set_up

    with mock.patch.object(ticks.Ticker, "run", autospec=True, side_effect=ticks.Ticker.run) as run:
        (_, (edges,)), *_ = same(build)
    assert edges > 20
    is_beyond_the_kernel = number >= 5
    assert (run.call_count > 10) == is_beyond_the_kernel
