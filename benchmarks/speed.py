"""Simulation speed against Verilator, CXXRTL and Amaranth, under continuous serial traffic.

Every simulator gets the same device and the same changes of ``host_rx``, and must give the same
changes of ``host_tx``, cycle for cycle. Build and run are timed apart. Run it with ``make bench``.
"""

import argparse
import platform
import random
import string
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import peers

from tribit.engine import Geometry, Position
from tribit.hdl import Timing, Tribit
from tribit.sim.models.uart import frame_bits

REAL_CHIP = "the 12 MHz chip"


@dataclass(frozen=True)
class Case:
    game: str
    timing: str
    cycles: int
    targets: dict[str, float]
    """How many times as fast as each peer ``jit`` should be."""


CASES = {
    "board": Case(
        "3x3", "board", 20_000_000, {"verilator": 5, "cxxrtl": 1, "amaranth": 500, REAL_CHIP: 1}
    ),
    "lab": Case("3x3", "lab", 5_000_000, {"verilator": 1}),
    "large": Case("15x15k5", "board", 4_000_000, {"verilator": 10}),
}
AMARANTH_CYCLES = 50_000
"""Amaranth's simulator runs only the start of the stimulus, and is compared on that."""


def traffic(geometry: Geometry, length: int) -> bytes:
    """Text that keeps both lines busy: bursts of real moves, and junk while they are answered."""
    rng = random.Random(0)
    position, text = Position.start(geometry), ""
    while len(text) < length:
        burst = ""
        for _ in range(9):
            if position.over:
                position, burst = Position.start(geometry), burst + "N\n"
            else:
                cell = rng.choice(position.legal_moves())
                burst += f"{position.to_move}{cell}\n"
                position = position.play(cell)
        answers = 10 * (geometry.cells + 10)
        text += (
            burst + "".join(rng.choices(string.ascii_letters, k=answers - len(burst) - 1)) + "\n"
        )
    return text.encode()


def stimulus(case: Case, cycles: int) -> peers.Changes:
    timing = Timing.named(case.timing)
    clocks_a_bit = timing.clock_hz / timing.baud
    text = traffic(Geometry.parse(case.game), int(cycles / clocks_a_bit / 10) + 1)
    changes, level = [], 1
    for number, bit in enumerate((bit for byte in text for bit in frame_bits(byte)), 1):
        if bit != level and (cycle := int(number * clocks_a_bit)) < cycles:
            changes.append((cycle, level := bit))
    return changes


def measure(case: Case, scale: float, repeats: int, names: list[str]) -> bool:
    """Print one table. False if the simulators disagree."""
    cycles = int(case.cycles * scale)
    changes = stimulus(case, cycles)
    print(f"\n{case.game}, {case.timing} timing: {cycles:,} cycles, {len(changes):,} edges in")
    print(f"{'':<17}{'build, s':>9}{'run, s':>9}{'cycles/s':>14}{'jit is':>10}{'target':>8}")
    expected: peers.Changes = []
    speeds: dict[str, float] = {}
    agreed = True

    def row(name: str, times: str, note: str = "") -> None:
        ratio, target = speeds["jit"] / speeds[name], case.targets.get(name)
        verdict = f"{target:>7g}x  {'met' if ratio >= target else 'MISSED'}" if target else ""
        print(
            f"{name:<17}{times:>18}{speeds[name]:>14,.0f}{ratio:>9,.1f}x{verdict}{note}", flush=True
        )

    for name in ["jit", *(name for name in names if name in case.targets)]:
        length = min(cycles, AMARANTH_CYCLES) if name == "amaranth" else cycles
        with tempfile.TemporaryDirectory() as folder:
            build: Callable[..., peers.Runner] = getattr(peers, f"build_{name}")
            start = time.perf_counter()
            run = build(Tribit(case.game, case.timing), Path(folder))
            built = time.perf_counter() - start
            runs = [run([c for c in changes if c[0] < length], length) for _ in range(repeats)]
        seconds, output = min(runs)
        expected = expected or output
        same = bool(output) and output == [change for change in expected if change[0] < length]
        agreed &= same
        speeds[name] = length / seconds
        row(name, f"{built:>9.2f}{seconds:>9.3f}", "" if same else "  OUTPUT DIFFERS")
    if REAL_CHIP in case.targets:
        speeds[REAL_CHIP] = 12e6
        row(REAL_CHIP, "")
    print(f"{len(expected):,} edges out;", "all agree" if agreed else "the simulators DISAGREE")
    return agreed


def main() -> int:
    everyone = ["verilator", "cxxrtl", "amaranth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--peers", nargs="*", choices=everyone, default=everyone)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of cycles")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    options = parser.parse_args()
    print(f"{platform.machine()} {platform.system()}, Python {platform.python_version()}")
    for name in options.peers:
        print(peers.version(name), flush=True)
    results = [
        measure(CASES[name], options.scale, options.repeats, options.peers)
        for name in options.cases
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
