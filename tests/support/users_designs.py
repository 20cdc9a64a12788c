"""Designs of kinds that our own circuit is not, for ``--from`` and ``--record``."""

import unittest

from amaranth.hdl import (
    Assert,
    Cat,
    ClockDomain,
    ClockSignal,
    Const,
    Cover,
    Elaboratable,
    Format,
    Instance,
    IOBufferInstance,
    IOPort,
    Module,
    Mux,
    Print,
    ResetSignal,
    Signal,
    signed,
)
from amaranth.lib import data, enum, fifo, io, stream
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out
from amaranth.sim import Simulator

HOSTILE = 'a "b" \\ 100% `x *) -- // ж (' + "long " * 30


class Plain(Elaboratable):
    def __init__(self):
        self.lanes = [Signal(2), Signal(2)]
        self.pair = Signal(data.StructLayout({"low": 2, "high": 2}))
        self.sink = stream.Signature(2).create()
        self.total = Signal(3)
        self.same_total = self.total
        self._hidden = Signal(3)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self._hidden.eq(self.lanes[0] + self.lanes[1] + self.sink.payload)
        m.d.comb += [self.total.eq(self._hidden ^ self.pair.high), self.sink.ready.eq(self.total)]
        return m


class Listed(Plain):
    def ports(self):
        return [self.total, *self.lanes]


class Merger(Component):
    """Is handed its sources, as an arbiter is its buses."""

    any_valid: Out(1)

    def __init__(self):
        super().__init__()
        self._sources = [stream.Signature(1).create(path=(name,)) for name in ("left", "right")]

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.any_valid.eq(Cat(source.valid for source in self._sources).any())
        return m


class Backwards(Component):
    bus: Out(stream.Signature(1))

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.bus.ready.eq(self.bus.valid & self.bus.payload)
        return m


def around_a_loose_output():
    """``idle`` is declared as an output and never driven, so it is an input of the whole."""

    class Loose(Component):
        idle: Out(1)
        echo: Out(1)

        def elaborate(self, platform):
            m = Module()
            m.d.comb += self.echo.eq(~self.idle)
            return m

    m = Module()
    m.submodules.loose = Loose()
    return m


class Late(Component):
    """Nothing happens until long after a reset, or until a key is given."""

    key: In(32)
    late: Out(8)
    opened: Out(1)
    stuck: Out(4)

    def elaborate(self, platform):
        m = Module()
        wait, never = Signal(9), Signal()
        m.d.sync += [wait.eq(wait + 1), never.eq(never), self.stuck.eq(wait[0])]
        with m.If(wait == 400):
            m.d.sync += self.late.eq(77)
        m.d.comb += self.opened.eq(self.key == 0x1234_5678)
        return m


class Clocks(Component):
    """An asynchronous reset, a falling edge, and clocks that are copied, inverted and divided."""

    pin: In(1)
    reset_n: In(1)
    a: In(3)
    kept: Out(3, init=5)
    free: Out(3)
    copied: Out(3)
    fallen: Out(3)
    inverted: Out(3)
    halved: Out(3)
    either: Out(3)

    def elaborate(self, platform):
        m = Module()
        m.domains.sync = ClockDomain(async_reset=True)
        m.domains.fall = ClockDomain(clk_edge="neg", reset_less=True)
        m.domains += [ClockDomain(name, reset_less=True) for name in ("copy", "anti", "half")]
        m.d.comb += [ClockSignal().eq(self.pin), ResetSignal().eq(~self.reset_n)]
        m.d.comb += [ClockSignal("copy").eq(ClockSignal()), ClockSignal("anti").eq(~self.pin)]
        free = Signal(3, reset_less=True)
        m.d.sync += [self.kept.eq(self.kept + self.a), free.eq(free + 1)]
        m.d.copy += [self.copied.eq(self.kept), ClockSignal("half").eq(~ClockSignal("half"))]
        m.d.fall += self.fallen.eq(self.fallen ^ self.a ^ 1)
        m.d.anti += self.inverted.eq(self.inverted + 3)
        m.d.half += self.halved.eq(self.halved + self.a)
        m.d.comb += [self.free.eq(free), self.either.eq(Mux(self.pin, self.kept, self.inverted))]
        return m


class Forwarded(Component):
    """One domain is clocked by the copy of another's clock that is also an output."""

    a: In(3)
    y: Out(3)
    clock_out: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.domains.copy = ClockDomain(reset_less=True)
        m.d.comb += [self.clock_out.eq(ClockSignal()), ClockSignal("copy").eq(self.clock_out)]
        between = Signal(3)
        m.d.sync += between.eq(self.a)
        m.d.copy += self.y.eq(between)
        return m


def two_clock_memory():
    memory = Memory(shape=4, depth=5, init=[1, 2, 3], attrs={"ram_style": "block"})
    for domain in "left", "right":
        memory.write_port(domain=domain)
        memory.read_port(domain=domain)
    return memory


def async_queue():
    return fifo.AsyncFIFO(width=4, depth=4)


class Pads(Component):
    drive: In(1)
    value: In(3)
    seen: Out(4)

    def elaborate(self, platform):
        m = Module()
        bus, split = IOPort(3, name="bus", attrs={"PULL": "up"}), IOPort(3, name="split")
        port = io.SingleEndedPort(bus, invert=[True, False, False])
        m.submodules.bus = buffer = io.Buffer("io", port)
        m.d.comb += [buffer.o.eq(self.value), buffer.oe.eq(self.drive), self.seen[:3].eq(buffer.i)]
        m.submodules += IOBufferInstance(IOPort(1, name="sense"), i=self.seen[3])
        m.submodules += IOBufferInstance(Cat(split[2], split[0]), o=self.value[1:], oe=~self.drive)
        return m


class Inner(Component):
    a: In(4)
    y: Out(signed(4))

    def elaborate(self, platform):
        return Instance("adder", p_STEP=1, i_x=self.a, i_in=1, o_sum=self.y)


class Wrapper(Component):
    a: In(4)
    b: In(4)
    total: Out(6)
    other: Out(4)
    known: Out(4)

    def elaborate(self, platform):
        m = Module()
        m.submodules.inner = inner = Inner()
        m.submodules.adder = Instance(
            "adder",
            p_STEP=-3,
            p_NAME=HOSTILE,
            p_RATIO=1e-9,
            p_MASK=Const(5, 4),
            a_keep="true",
            i_x=self.a ^ self.b,
            i_in=ClockSignal(),
            o_sum=Cat(self.total[3:], self.total[0]),
            io_pins=IOPort(2, name="pins"),
        )
        m.d.comb += [inner.a.eq(self.b), self.other.eq(inner.y)]
        m.d.sync += self.known.eq(self.a)
        return m


class Marked(Component):
    pin: In(1)
    keep: Out(1)

    def elaborate(self, platform):
        m = Module()
        self.pin.attrs["IOB"] = 1
        self.keep.attrs["iob"] = "yes"
        caught = Signal(attrs={"ASYNC_REG": "TRUE", "vendor.note": HOSTILE})
        address = Signal(attrs={"keep": 1})
        idle = Signal(attrs={"mark_debug": "true"})
        m.submodules.rom = rom = Memory(shape=1, depth=2, init=[1], attrs={"rom_style": "block"})
        port = rom.read_port()
        port.addr.attrs["max_fanout"] = 4
        m.d.sync += [caught.eq(self.pin), self.keep.eq(self.keep ^ port.data)]
        m.d.comb += [address.eq(caught | idle), port.addr.eq(address)]
        return m


class Mood(enum.Enum, shape=1):
    CALM = 0
    ANGRY = 1


NUMBER_FORMATS = "", "x", "X", "b", "o", "#x", "5", "<5", "*>+7d", "=6", "06", " d", "#012_b", "_d"


class Talker(Component):
    a: In(signed(12))
    b: In(4)
    count: Out(4)

    def elaborate(self, platform):
        m = Module()
        mood = Signal(Mood)
        m.d.sync += [self.count.eq(self.count + 1), mood.eq(self.b[0])]
        numbers = " ".join(f"[{{0:{spec}}}|{{1:{spec}}}]" for spec in NUMBER_FORMATS)
        m.d.sync += Print("said", Format(numbers, self.a, ~self.b + self.count))
        with m.If(self.b == 3):
            m.d.sync += Print("said", HOSTILE, mood, Format("{:c}|{:>4s}", 65, Const(0x6968, 16)))
        with m.Elif(self.b[0]):
            m.d.sync += [Print("said odd", self.a * self.a * self.a * self.a), Cover(self.b[1])]
        m.d.sync += Assert(self.count != 9, Format("count is {}", self.count))
        m.d.comb += Print("count", self.count)
        return m


class Guarded(Component):
    push: In(1)
    pop: In(1)
    level: Out(4)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.level.eq(self.level + self.push - self.pop)
        m.d.sync += Assert(~(self.push & self.pop & self.level[0]), "both at once")
        twin = Signal(4)
        with m.If(self.level != 0):
            m.d.comb += twin.eq(self.level)
        m.d.comb += Assert(twin == self.level, "holds once the logic has settled")
        return m


def simulate(design, testbench, **periods):
    simulator = Simulator(design)
    for domain, period in (periods or {"sync": 1e-6}).items():
        simulator.add_clock(period, domain=domain)
    simulator.add_testbench(testbench)
    simulator.run()


def talk(cycles=8):
    talker = Talker()

    async def testbench(ctx):
        for cycle in range(cycles):
            ctx.set(talker.a, (-2048, -1000, -7, 0, 9, 2047)[cycle % 6])
            ctx.set(talker.b, cycle)
            await ctx.tick()

    simulate(talker, testbench)


class Lock(Component):
    """Opens only for a sequence that random inputs do not find."""

    digit: In(8)
    open: Out(1)

    def elaborate(self, platform):
        m = Module()
        self.history = Signal(32)
        self.bypass = Signal()
        m.d.sync += self.history.eq(Cat(self.digit, self.history))
        m.d.comb += self.open.eq((self.history * 3 == 0x0A0B0C0D * 3) | self.bypass)
        return m


def unlock(poke=None):
    lock = Lock()

    async def testbench(ctx):
        await ctx.tick().repeat(500)
        for digit in 10, 11, 12, 13:
            ctx.set(lock.digit, digit)
            await ctx.tick()
        assert ctx.get(lock.open)
        await ctx.tick()
        if poke:
            ctx.set(getattr(lock, poke), 0x0A0B0C0D)
            await ctx.tick()

    simulate(lock, testbench)


def poke_a_register():
    unlock("history")


def poke_an_undriven_signal():
    unlock("bypass")


def unlock_twice():
    unlock()
    unlock()


async def bare_testbench(ctx):
    await ctx.tick()


class QueueCase(unittest.TestCase):
    def setUp(self):
        self.queue = async_queue()

    def test_in_order(self):
        """Two unrelated clocks, a bare module around the design, and a process at its ports."""
        queue = self.queue
        m = Module()
        m.submodules.queue = queue

        async def writer(ctx):
            ctx.set(queue.w_en, 1)
            count = 0
            async for _, _, is_ready in ctx.tick("write").sample(queue.w_rdy):
                count += is_ready
                ctx.set(queue.w_data, count % 16)

        async def reader(ctx):
            ctx.set(queue.r_en, 1)
            for count in range(20):
                (got,) = await ctx.tick("read").sample(queue.r_data).until(queue.r_rdy)
                assert got == count % 16

        simulator = Simulator(m)
        simulator.add_clock(2e-6, domain="write")
        simulator.add_clock(6e-6, domain="read")
        simulator.add_process(writer)
        simulator.add_testbench(reader)
        simulator.run()
