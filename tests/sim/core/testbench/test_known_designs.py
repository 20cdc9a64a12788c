"""The same testbenches on both simulators, over Amaranth's library and designs made by hand."""

import random

import pytest
from amaranth import Cat, ClockDomain, Module, Signal, signed
from amaranth.hdl import Assert, Cover, Format, Print
from amaranth.lib import cdc, crc, data, enum, fifo
from amaranth.lib.memory import Memory
from amaranth.sim import Simulator as Reference

from support.two_simulators import compiling_after, same
from tribit.sim import Simulator

slow = pytest.mark.slow


def two_domains(inner):
    m = Module()
    m.domains += [write := ClockDomain("write"), ClockDomain("read")]
    m.submodules.inner = inner
    return m, write


@pytest.mark.slow
@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize("kind", ["SyncFIFO", "SyncFIFOBuffered", "AsyncFIFO", "AsyncFIFOBuffered"])
def test_fifos(kind, traced, tmp_path):
    sides = ("write", "read") if "Async" in kind else ("sync", "sync")

    def build():
        queue, rng = getattr(fifo, kind)(width=9, depth=5), random.Random(kind)
        m, write = two_domains(queue) if "Async" in kind else (queue, None)

        def set_up(simulator, log):
            async def writer(ctx):
                for value in range(40):
                    ctx.set(queue.w_data, value), ctx.set(queue.w_en, 1)
                    log(await ctx.tick(sides[0]).sample(queue.w_level).until(queue.w_rdy))
                    ctx.set(queue.w_en, 0)
                    await ctx.tick(sides[0]).repeat(rng.choice([1, 1, 2, 200]))
                    if value == 30 and write:
                        ctx.set(write.rst, 1)
                        await ctx.delay(7.5e-6)
                        ctx.set(write.rst, 0)

            async def reader(ctx):
                while True:
                    ctx.set(queue.r_en, 1)
                    log(await ctx.tick(sides[1]).sample(queue.r_data).until(queue.r_rdy))
                    ctx.set(queue.r_en, 0)
                    await ctx.delay(rng.choice([0, 1e-6, 3.3e-6, 300e-6]))
                    log(ctx.get(queue.r_level))

            for domain, period in dict(zip(sides, (1e-6, 1.4e-6), strict=True)).items():
                simulator.add_clock(period, domain=domain)
            simulator.add_testbench(writer)
            simulator.add_testbench(reader, background=True)

        return m, set_up

    assert len(same(build, after=50, vcd=traced and tmp_path / "a.vcd")) > 90


@pytest.mark.parametrize(
    "periods",
    [
        (1e-6, 3e-6),
        pytest.param((1e-6, 1e-6), marks=slow),
        pytest.param((1.7e-6, 0.6e-6), marks=slow),
    ],
)
@pytest.mark.parametrize("kind", ["FF", "AsyncFF", "Reset", "Pulse"])
def test_clock_domain_crossings(kind, periods):
    def build():
        source, sink, rng = Signal(), Signal(), random.Random(kind)
        if kind == "Pulse":
            block = cdc.PulseSynchronizer("write", "read")
            source, sink = block.i, block.o
        elif kind == "Reset":
            block = cdc.ResetSynchronizer(source, domain="read")
        else:
            block = getattr(cdc, f"{kind}Synchronizer")(source, sink, o_domain="read")
        m, _ = two_domains(block)
        count, go, seen = Signal(12), Signal(), Signal()
        m.d.read += seen.eq(sink)
        m.d.write += [count.eq(count + 1), source.eq(go | (count == 700))]
        m.d.read += (ticks := Signal(16, name="ticks")).eq(ticks + 1)

        def set_up(simulator, log):
            async def bench(ctx):
                for _ in range(60):
                    ctx.set(go, rng.random() < 0.4)
                    await ctx.delay(rng.choice([0.5e-6, 1e-6, 2.2e-6, 5e-6, 250e-6]))
                    log(ctx.get(sink), ctx.get(ticks))

            async def monitor(ctx):
                async for value in ctx.changed(seen):
                    log(value)

            simulator.add_clock(periods[0], domain="write")
            simulator.add_clock(periods[1], domain="read")
            simulator.add_testbench(bench)
            simulator.add_process(monitor)

        return m, set_up

    assert len({entry[1:] for entry in same(build)[:-2]}) > 10


@pytest.mark.parametrize(
    ("name", "check"), [("CRC32_ETHERNET", 0xCBF43926), ("CRC16_XMODEM", 0x31C3)]
)
def test_crc(name, check):
    def build():
        block = getattr(crc.catalog, name)(data_width=8).create()

        def set_up(simulator, log):
            async def bench(ctx):
                for place, byte in enumerate(b"123456789"):
                    ctx.set(
                        Cat(block.data, block.valid, block.start), byte | 256 | (not place) << 9
                    )
                    await ctx.tick()
                    log(ctx.get(block.crc))

            simulator.add_clock(1e-6)
            simulator.add_testbench(bench)

        return block, set_up

    assert same(build)[8][1] == check


class Colour(enum.Enum, shape=2):
    RED, GREEN, BLUE = range(3)


@pytest.mark.parametrize("edge", ["pos", "neg"])
@pytest.mark.parametrize("ending", ["assert", "logic", "reset", "deadline"])
def test_memories_prints_asserts_and_resets(edge, ending):
    def build():
        m = Module()
        m.domains.sync = domain = ClockDomain(clk_edge=edge, async_reset=edge == "neg")
        m.submodules.memory = memory = Memory(shape=signed(8), depth=4, init=[-3, 4])
        count, port = Signal(12), memory.write_port()
        view = Signal(data.StructLayout({"colour": Colour, "level": signed(5)}))
        m.d.sync += count.eq(count + 1)
        with m.If(count[:8] == 200):
            m.d.comb += [port.en.eq(1), port.addr.eq(count[8:]), port.data.eq(-count)]
            m.d.sync += Print(Format("{:#x} {:+d} {}", count, view.level, view.colour))
            m.d.sync += Cover(count[8], "odd")
        if ending in ("assert", "logic"):
            m.d["sync" if ending == "assert" else "comb"] += Assert(
                count < 1500, Format("{}", count)
            )

        def set_up(simulator, log):
            async def bench(ctx):
                ctx.set(view, {"colour": Colour.BLUE, "level": -7})
                ctx.set(memory.data[3], -100)
                await ctx.tick().repeat(500)
                log([ctx.get(row) for row in memory.data], ctx.get(view.colour))
                ctx.set(count, 700)
                log(await ctx.tick().sample(count).until(count == 1000))
                await ctx.tick().repeat(5000)

            async def resetter(ctx):
                await ctx.delay(1234.2e-6)
                ctx.set(domain.rst, ending == "reset")
                log(ctx.get(count))

            simulator.add_clock(1e-6)
            simulator.add_testbench(bench)
            simulator.add_testbench(resetter, background=True)

        return m, set_up

    log = same(build, deadline=2.00025e-3 if ending == "deadline" else None)
    assert log[0][1] == [56, 56, 0, -100]
    assert "0x1c8 -7 BLUE\nCoverage hit" in log[-2]
    assert ("violated: 1500" in str(log)) == (ending in ("assert", "logic"))


def test_a_clock_driven_by_hand_a_process_and_a_second_run():
    m, total, step = Module(), Signal(8), Signal(8)
    m.domains.sync = domain = ClockDomain()
    m.d.sync += total.eq(total + step)
    seen = []

    async def doubler(ctx):
        async for _, _, value in ctx.tick().sample(total):
            ctx.set(step, value + 1)

    async def bench(ctx):
        for level in [1, 0] * 6:
            ctx.set(domain.clk, level)
        seen.append(ctx.get(total))

    for kind in Reference, Simulator:
        simulator = kind(m)
        simulator.add_process(doubler), simulator.add_testbench(bench)
        with compiling_after(3):
            simulator.run(), simulator.reset(), simulator.run()
    assert seen == [12] * 4
