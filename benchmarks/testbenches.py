"""The same async testbenches on Amaranth's simulator and on ours. Times include compiling."""

import sys
import time
from collections.abc import Callable
from typing import Any

from amaranth.lib.crc.catalog import CRC32_ETHERNET
from amaranth.lib.fifo import SyncFIFO
from amaranth.sim import Simulator as Reference

from tribit.hdl import Tribit
from tribit.sim import Simulator
from tribit.sim.models.uart import frame_bits

CLOCKS_A_BIT = 8
"""On the serial line, at lab timing."""
CENTRE_KEY = 1 << 4

Case = Callable[[list[Any]], tuple[Any, Any]]
"""Gives a design and its bench, which appends what it sees to the list that was passed."""


def device_waiting_long(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit()

    async def bench(ctx: Any) -> None:
        ctx.set(device.keys_x, CENTRE_KEY)
        seen.append(await ctx.tick().sample(device.cells_x).until(device.turn_o))
        ctx.set(device.keys_x, 0)
        await ctx.tick().repeat(400_000)

    return device, bench


def device_every_cycle(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit(timing="lab")

    async def bench(ctx: Any) -> None:
        for byte in b"X5\nO1\nN\n" * 80:
            for bit in frame_bits(byte):
                for _ in range(CLOCKS_A_BIT):
                    ctx.set(device.host_rx, bit)
                    await ctx.tick()
                    seen.append(ctx.get(device.host_tx))

    return device, bench


def fifo_every_cycle(seen: list[Any]) -> tuple[Any, Any]:
    fifo = SyncFIFO(width=16, depth=16)

    async def bench(ctx: Any) -> None:
        ctx.set(fifo.w_en, 1)
        for number in range(50_000):
            ctx.set(fifo.w_data, number)
            ctx.set(fifo.r_en, number % 3 > 0)
            await ctx.tick()
            seen.append(ctx.get(fifo.r_data))

    return fifo, bench


def crc_waiting_long(seen: list[Any]) -> tuple[Any, Any]:
    crc = CRC32_ETHERNET(data_width=8).create()

    async def bench(ctx: Any) -> None:
        ctx.set(crc.valid, 1)
        await ctx.tick().repeat(100_000)
        seen.append(ctx.get(crc.crc))

    return crc, bench


def timed(simulator_class: Any, case: Case) -> tuple[float, list[Any]]:
    """The seconds that a simulator takes to build and run a case, and what the bench saw."""
    seen: list[Any] = []
    design, bench = case(seen)
    start = time.perf_counter()
    simulator = simulator_class(design)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return time.perf_counter() - start, seen


def main() -> int:
    agreed = True
    for case in device_waiting_long, crc_waiting_long, device_every_cycle, fifo_every_cycle:
        theirs, expected = timed(Reference, case)
        ours, seen = timed(Simulator, case)
        note = ""
        if seen != expected:
            agreed = False
            note = "  OUTPUT DIFFERS"
        print(f"{case.__name__:<22}{theirs:>7.2f} s{ours:>7.2f} s{theirs / ours:>7.1f}x{note}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
