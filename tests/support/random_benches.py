"""Seeded random systems: random designs on clocks of every kind, with random benches."""

import random
import warnings

from amaranth import Cat, ClockDomain, DomainRenamer, Module, Signal
from amaranth.hdl import Print
from amaranth.sim import BrokenTrigger, Delay, DomainReset, Passive, Settle, Tick

from .random_designs import RandomDesign

WIDTHS = [0, 1, 1, 1, 2, 3, 4, 8, 13, 64, 70]
DELAYS = [0, 0.1e-6, 0.5e-6, 1e-6, 2.3e-6]


class SmallDesign(RandomDesign):
    def elaborate(self, platform):
        return self.module(depth=0)


async def unless_reset(wait):
    """docs/testbenches.md has the one case in which the simulators raise different ones."""
    try:
        return await wait
    except (BrokenTrigger, DomainReset):
        return "reset"


class RandomSystem:
    """Two designs that feed each other. The second's clock and reset may come from logic."""

    def __init__(self, seed):
        self.seed = seed
        rng = random.Random(seed)
        self.m = m = Module()
        m.domains.sync = sync = ClockDomain(async_reset=rng.random() < 0.3)
        m.domains.other = other = ClockDomain(
            clk_edge=rng.choice(["pos", "neg"]), async_reset=rng.random() < 0.4
        )
        first = SmallDesign(seed, widths=WIDTHS)
        second = SmallDesign(seed + 1000, widths=WIDTHS)
        m.submodules.first = first.elaborate(None)
        m.submodules.second = DomainRenamer("other")(second.elaborate(None))

        count, crossed = Signal(4), Signal(4)
        m.d.sync += count.eq(count + 1)
        m.d.other += crossed.eq(count)
        m.d.comb += second.inputs[0].eq(first.readable[-1])
        m.d.sync += first.inputs[0].eq(second.readable[-1])
        late, later = Signal(), Signal()
        m.d.comb += [late.eq(sync.clk), later.eq(late)]
        clocks = [None, sync.clk, ~sync.clk, count[1], sync.clk & count[0], later, sync.clk ^ later]
        clock = clocks[seed % len(clocks)]
        self.has_own_clock = clock is None
        if clock is not None:
            m.d.comb += other.clk.eq(clock)
        self.resets = [sync.rst]
        if rng.random() < 0.4:
            m.d.comb += other.rst.eq(count == 11)
        else:
            self.resets.append(other.rst)

        self.of_the_bench = Signal(5)
        self.modelled = [first.inputs[1], second.inputs[1]]
        self.settable = [*first.inputs[2:], *second.inputs[2:], count, self.of_the_bench]
        self.readable = [*first.readable, *second.readable, crossed, other.clk, self.of_the_bench]
        self.bits = [signal[0] for signal in self.readable if len(signal)]
        m.d.comb += Print(rng.choice(first.readable), crossed, later)

    def set_up(self, simulator, log):
        rng = random.Random(self.seed)
        simulator.add_clock(1e-6, phase=rng.choice([None, 0, 0.3e-6]))
        if self.has_own_clock:
            simulator.add_clock(rng.choice([1e-6, 0.7e-6, 3e-6]), domain="other")

        async def first(ctx):
            await self.testbench(ctx, random.Random(self.seed), log)

        async def second(ctx):
            await self.testbench(ctx, random.Random(-self.seed - 1), log)

        def generator():
            yield from self.generator(random.Random(self.seed + 1), log)

        async def releaser(ctx):
            async for _ in ctx.delay(4.05e-6):
                ctx.set(Cat(self.resets), 0)

        simulator.add_testbench(releaser, background=True)
        simulator.add_testbench(first)
        simulator.add_testbench(second, background=True)
        simulator.add_testbench(generator)
        # Amaranth runs processes in no fixed order, so each sets a signal of its own and logs none.
        simulator.add_process(self.model(rng.choice(self.readable[5:8]), self.modelled[0]))
        simulator.add_sync_process(self.sync_process(rng.choice(self.readable), self.modelled[1]))

    async def testbench(self, ctx, rng, log):
        for _ in range(25):
            for _ in range(rng.randint(0, 2)):
                ctx.set(self.target(rng), rng.getrandbits(70) - 2**20)
            if rng.random() < 0.1:
                ctx.set(rng.choice(self.resets), rng.random() < 0.4)
            try:
                log(await self.wait(ctx, rng))
            except BrokenTrigger:
                log("broken")
            log([ctx.get(signal) for signal in rng.sample(self.readable, 4)])

    def target(self, rng):
        a, b = rng.sample(self.settable, 2)
        return rng.choice([a, a, a, a[1:], Cat(a, b)])

    async def wait(self, ctx, rng):
        samples = rng.sample(self.readable, rng.choice([0, 0, 2]))
        bit = rng.choice(self.bits)
        kind = rng.randrange(8)
        if kind < 2:
            return await ctx.tick(rng.choice(["sync", "other"])).sample(*samples)
        if kind == 2:
            return await unless_reset(ctx.tick().sample(*samples).repeat(rng.randint(1, 4)))
        if kind == 3:
            count = self.settable[-2]
            return await unless_reset(ctx.tick().sample(*samples).until(count == rng.randrange(16)))
        if kind == 4:
            return await ctx.delay(rng.choice(DELAYS)).sample(*samples)
        if kind == 5:
            return await ctx.edge(bit, rng.randint(0, 1)).delay(3e-6).sample(*samples)
        if kind == 6:
            return await ctx.changed(*rng.sample(self.readable, 2)).delay(2e-6)
        seen = []
        async for values in ctx.tick("other").sample(*samples):
            seen.append(values)
            if len(seen) == 3:
                return seen
            if rng.random() < 0.3:
                await ctx.delay(rng.choice(DELAYS))
        return None

    def generator(self, rng, log):
        for _ in range(20):
            yield rng.choice(self.settable).eq(rng.choice(self.readable) + 1)
            try:
                yield rng.choice([Tick(), Tick("other"), Delay(rng.choice(DELAYS))])
            except BrokenTrigger:
                log("broken")
            log((yield rng.choice(self.readable)))

    def model(self, source, target):
        async def process(ctx):
            async for (value,) in ctx.changed(source):
                ctx.set(target, value * 3)

        return process

    def sync_process(self, source, target):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            settle = Settle()

        def process():
            yield Passive()
            while True:
                before_the_edge = yield source
                yield settle
                yield target.eq(before_the_edge ^ (yield source))
                yield

        return process
