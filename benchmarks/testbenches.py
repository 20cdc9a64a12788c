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

Case = Callable[[list[Any]], tuple[Any, Any]]
"""Given a list for what the bench sees, a design and its bench."""


def device_waiting_long(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit()

    async def bench(ctx: Any) -> None:
        ctx.set(device.keys_x, 1 << 4)
        seen.append(await ctx.tick().sample(device.cells_x).until(device.turn_o))
        ctx.set(device.keys_x, 0)
        await ctx.tick().repeat(400_000)

    return device, bench


def device_every_cycle(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit(timing="lab")

    async def bench(ctx: Any) -> None:
        for bit in (
            bit for byte in b"X5\nO1\nN\n" * 80 for bit in frame_bits(byte) for _ in range(8)
        ):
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


def timed(kind: Any, case: Case) -> tuple[float, list[Any]]:
    seen: list[Any] = []
    design, bench = case(seen)
    start = time.perf_counter()
    simulator = kind(design)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return time.perf_counter() - start, seen


def main() -> int:
    agreed = True
    for case in device_waiting_long, crc_waiting_long, device_every_cycle, fifo_every_cycle:
        (theirs, expected), (ours, seen) = timed(Reference, case), timed(Simulator, case)
        agreed &= seen == expected
        note = "" if seen == expected else "  OUTPUT DIFFERS"
        print(f"{case.__name__:<22}{theirs:>7.2f} s{ours:>7.2f} s{theirs / ours:>7.1f}x{note}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
