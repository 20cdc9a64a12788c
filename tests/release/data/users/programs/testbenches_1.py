from amaranth.lib.fifo import SyncFIFO

from tribit.sim import Simulator  # in place of amaranth.sim's

fifo = SyncFIFO(width=8, depth=4)


async def bench(ctx):
    ctx.set(fifo.w_data, 42)
    ctx.set(fifo.w_en, 1)
    await ctx.tick().repeat(1_000_000)
    assert ctx.get(fifo.r_data) == 42


simulator = Simulator(fifo)
simulator.add_clock(1e-6)
simulator.add_testbench(bench)
simulator.run()
