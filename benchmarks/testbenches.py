"""The same testbenches on Amaranth's simulator and on ours, in CPU time.

Each run has a process of its own and an empty cache, and is timed from just after elaboration. So
our times include loading LLVM, the time before the run has earned compiling, and compiling. Name
cases to run those alone. The exit status is 1 if the simulators disagree, and never for a speed.
"""

import hashlib
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from amaranth import Fragment
from amaranth.lib.crc.catalog import CRC32_ETHERNET
from amaranth.lib.fifo import SyncFIFO
from amaranth.sim import Simulator as Reference
from processors import Processors

from tribit.hdl import Tribit
from tribit.sim import Simulator
from tribit.sim.models.uart import frame_bits

CLOCKS_A_BIT = 8
"""On the serial line, at lab timing."""
CENTRE_KEY = 1 << 4

Case = Callable[[list[Any]], tuple[Any, Any]]
"""Gives a design and its bench, which appends what it sees to the list that was passed."""


def fifo_every_cycle(seen: list[Any]) -> tuple[Any, Any]:
    fifo = SyncFIFO(width=16, depth=16)

    async def bench(ctx: Any) -> None:
        ctx.set(fifo.w_en, 1)
        for number in range(300_000):
            ctx.set(fifo.w_data, number)
            ctx.set(fifo.r_en, number % 3 > 0)
            await ctx.tick()
            seen.append(ctx.get(fifo.r_data))

    return fifo, bench


def device_every_cycle(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit(timing="lab")

    async def bench(ctx: Any) -> None:
        for byte in b"X5\nO1\nN\n" * 470:
            for bit in frame_bits(byte):
                for _ in range(CLOCKS_A_BIT):
                    ctx.set(device.host_rx, bit)
                    await ctx.tick()
                    seen.append(ctx.get(device.host_tx))

    return device, bench


def crc_until(seen: list[Any]) -> tuple[Any, Any]:
    crc = CRC32_ETHERNET(data_width=8).create()

    async def bench(ctx: Any) -> None:
        ctx.set(crc.valid, 1)
        ctx.set(crc.data, 1)
        for goal in range(100):
            seen.append(await ctx.tick().sample(crc.crc).until(crc.crc[:13] == goal))

    return crc, bench


def device_waiting_long(seen: list[Any]) -> tuple[Any, Any]:
    device = Tribit()

    async def bench(ctx: Any) -> None:
        ctx.set(device.keys_x, CENTRE_KEY)
        seen.append(await ctx.tick().sample(device.cells_x).until(device.turn_o))
        ctx.set(device.keys_x, 0)
        await ctx.tick().repeat(400_000)

    return device, bench


def processors_with_vcd(seen: list[Any]) -> tuple[Any, Any]:
    processors = Processors()

    async def bench(ctx: Any) -> None:
        await ctx.tick().repeat(30_000)
        seen.append(ctx.get(processors.sort_checksum))

    return processors, bench


CASES = (fifo_every_cycle, device_every_cycle, crc_until, device_waiting_long, processors_with_vcd)


def timed(simulator_class: Any, case: Case) -> tuple[float, int, str]:
    """The seconds and cycles that a case takes, and a digest of what its bench saw."""
    seen: list[Any] = []
    design, bench = case(seen)
    fragment = Fragment.get(design, None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRIBIT_CACHE_DIR"] = folder
        start = time.process_time()
        simulator = simulator_class(fragment)
        simulator.add_clock(1e-6)
        simulator.add_testbench(bench)
        recording = nullcontext()
        if case is processors_with_vcd:
            recording = simulator.write_vcd(str(Path(folder, "all.vcd")))
        with recording:
            simulator.run()
        seconds = time.process_time() - start
    cycles = simulator._engine.now // 10**9
    return seconds, cycles, hashlib.sha256(repr(seen).encode()).hexdigest()


def in_a_new_process(simulator_class: Any, case: Case) -> tuple[float, int, str]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed, simulator_class, case).result()


def main() -> int:
    agreed = True
    print(f"{'':<22}{'cycles':>9}{'Amaranth':>11}{'Tribit':>9}")
    for case in CASES:
        if sys.argv[1:] and case.__name__ not in sys.argv[1:]:
            continue
        theirs, cycles, expected = in_a_new_process(Reference, case)
        ours, our_cycles, seen = in_a_new_process(Simulator, case)
        line = (
            f"{case.__name__:<22}{cycles:>9,}{theirs:>9.2f} s{ours:>7.2f} s{theirs / ours:>7.1f}x"
        )
        if (our_cycles, seen) != (cycles, expected):
            agreed = False
            line += "  OUTPUT DIFFERS"
        print(line, flush=True)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
