"""The corners of Amaranth's interface, and what stays on Amaranth's engine."""

import enum as python_enum
import io

import pytest
from amaranth import Cat, ClockDomain, Instance, Module, Signal, signed
from amaranth.hdl import Assert, DriverConflict, Format, MemoryData
from amaranth.lib import data, enum
from amaranth.lib.memory import Memory
from amaranth.sim import Simulator as Reference
from amaranth.sim.pysim import PySimEngine

from support.two_simulators import changes_in, compiling_after, same
from tribit.sim import Simulator
from tribit.sim.core.testbench import tally


def counter():
    m, count = Module(), Signal(8)
    m.d.sync += count.eq(count + 1)
    return m, count


def with_bench(m, bench):
    def set_up(simulator, log):
        async def testbench(ctx):
            await bench(ctx, log)

        simulator.add_clock(1e-6)
        simulator.add_testbench(testbench)

    return m, set_up


def test_an_instance_a_half_driven_signal_and_a_race():
    def build():
        m, pair, held = Module(), Signal(8), Signal(4)
        m.domains.by_hand = by_hand = ClockDomain()
        m.submodules.led = Instance("VENDOR_LED", i_level=pair)
        m.d.sync += pair[4:].eq(pair[:4])
        m.d.by_hand += held.eq(pair)

        async def bench(ctx, log):
            ctx.set(pair[:4], 5)
            await ctx.tick()
            log(ctx.get(pair))
            ctx.set(Cat(by_hand.clk, pair[:4]), 0b1001_1)
            log(ctx.get(held))

        return with_bench(m, bench)

    assert [entry[1] for entry in same(build)[:2]] == [0x55, 9]


def test_a_latch_and_a_part_past_the_end():
    def build():
        m, _ = counter()
        enable, a, latch, index, part = Signal(), Signal(4), Signal(4), Signal(3), Signal(6)
        m.d.comb += latch.eq(enable.replicate(4) & a | ~enable.replicate(4) & latch)
        m.d.comb += part.eq(Cat((~a).bit_select(index, 3), a.as_signed().bit_select(index, 3)))

        async def bench(ctx, log):
            for signal, value in (enable, 1), (a, 9), (enable, 0), (a, 12), (index, 3):
                ctx.set(signal, value)
            log(ctx.get(latch), ctx.get(part))

        return with_bench(m, bench)

    assert same(build)[0] == (0, 9, 0b001_110)


def test_errors_of_a_set_leave_the_simulation_whole():
    def build():
        m, count = counter()
        a, doubled = Signal(4), Signal(5)
        m.d.comb += [doubled.eq(a * 2), Assert(a != 7, Format("a is {}", a))]

        async def bench(ctx, log):
            with pytest.raises(DriverConflict):
                ctx.set(doubled, 1)
            with pytest.raises(AssertionError, match="a is 7"):
                ctx.set(a, 7)
            ctx.set(a, 3)
            await ctx.tick().repeat(2)
            log(ctx.get(doubled), ctx.get(count))

        return with_bench(m, bench)

    assert same(build)[0][1:] == (6, 2)


class Colour(enum.Enum, shape=2):
    RED, GREEN, BLUE = range(3)


class Lamp(python_enum.Enum):
    OFF, DIM, ON = range(3)


@pytest.mark.parametrize("after", [0, 1, 9])
def test_a_vcd_of_structures_states_memories_and_the_benchs_own(after, tmp_path):
    layout = data.StructLayout({"pad": 60, "level": signed(9), "colour": Colour, "none": 0})
    own, own_memory = Signal(70), MemoryData(shape=8, depth=2, init=[1])

    def build():
        m, count = counter()
        view = Signal(layout)
        lamp_state = Signal(2, decoder=lambda value: f"is {Lamp(value).name}")
        m.d.comb += [view.level.eq(-count), view.colour.eq(count), lamp_state.eq(count % 3)]
        m.submodules.memory = memory = Memory(shape=layout, depth=3, init=[])
        port = memory.write_port()
        m.d.comb += [port.en.eq(1), port.addr.eq(count), port.data.eq(view)]

        async def bench(ctx, log):
            for number in range(9):
                ctx.set(own, number << 62)
                ctx.set(own_memory[1], number)
                ctx.set(memory.data[0], {"level": number})
                await ctx.tick()
            log(ctx.get(own_memory[1]), ctx.get(view.level))

        return with_bench(m, bench)

    vcd = tmp_path / "a.vcd"
    assert same(build, after=after, vcd=vcd, traces=[own, own_memory])[0][1:] == (8, -9)
    values = {
        name: [text for _, text in each[:3]]
        for name, each in changes_in(vcd).items()
        if "." in name
    }
    assert values["bench.top.\\view.colour"] == ["sRED", "sGREEN", "sBLUE"]
    assert values["bench.top.lamp_state"][1] == "sis\\x20DIM"


@pytest.mark.parametrize("kind", [Reference, Simulator])
def test_steps_one_by_one_deadlines_and_a_reset_after_a_vcd(kind):
    m, count = counter()
    version = Signal(8)
    m.d.comb += version.eq(0x5A)
    seen = []

    async def bench(ctx):
        while True:
            await ctx.tick().repeat(3)
            seen.append((ctx.get(version), ctx.get(count)))

    with compiling_after(0):
        simulator = kind(m, engine="pysim")
        simulator.add_clock(1e-6)
        simulator.add_testbench(bench)
        with simulator.write_vcd(io.StringIO()):
            simulator.run_until(3.2e-6)
        simulator.run_until(6e-6)
        simulator.reset()
        steps = [simulator.advance() for _ in range(6)]
    assert seen == [(0x5A, 3), (0x5A, 6), (0x5A, 3)]
    assert (steps, simulator._engine.now) == ([True] * 6, 3 * 10**9)


def test_a_subclass_sees_every_step():
    class Counting(Simulator):
        steps = 0

        def advance(self):
            self.steps += 1
            return super().advance()

    simulator = Counting(counter()[0])
    simulator.add_clock(1e-6)
    simulator.run_until(5e-6)
    assert simulator.steps == 10


def too_wide(m):
    wide = Signal(1100)
    m.d.sync += wide.eq(wide * wide + 3)
    return "a 1100-bit mul (in the top block) is not supported: the limit is 1024"


def two_drivers(m):
    shared = Signal()
    for _ in range(2):
        m.submodules += (inner := Module())
        inner.d.sync += shared.eq(1)
    return "the signal shared has two drivers"


@pytest.mark.parametrize("add", [too_wide, two_drivers])
def test_what_cannot_be_compiled_runs_with_one_notice(add, capsys):
    def build():
        m, count = counter()
        add(m)

        async def bench(ctx, log):
            await ctx.tick().repeat(5)
            log(ctx.get(count))

        return with_bench(m, bench)

    cause = add(Module())
    assert same(build, outcome=cause)[0][1] == 5
    assert capsys.readouterr().err == f"tribit: this simulation is not compiled: {cause}\n"


def test_an_engine_of_the_users_own_is_used(capsys):
    class Own(PySimEngine):
        pass

    simulator = Simulator(counter()[0], engine=Own)
    simulator.run()
    assert type(simulator._engine) is Own
    assert "engine of its own" in capsys.readouterr().err


@pytest.mark.parametrize(("cycles", "outcome"), [(3, tally.TOO_SHORT), (100_000, tally.COMPILED)])
def test_only_a_long_run_is_compiled(cycles, outcome, monkeypatch):
    if outcome == tally.TOO_SHORT:
        monkeypatch.setattr("tribit.sim.core.testbench.engine.perf_counter", lambda: 0)
    before = tally.outcomes[outcome]
    simulator = Simulator(counter()[0])
    simulator.add_clock(1e-6)
    simulator.run_until(cycles * 1e-6)
    assert tally.outcomes[outcome] == before + 1
