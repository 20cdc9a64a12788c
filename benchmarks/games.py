"""All 255,168 games through the controller: in lanes, and one after another in Verilator.

Both run the same design, comparator included, on requests that are already in memory.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import peers

from tribit.netlist.export import to_raw
from tribit.sim.device.circuit import Circuit
from tribit.sim.verify.examiner import ControllerBench, Examiner, words_of
from tribit.sim.verify.script import NO_STEP, Endings, Script, tree_of

TARGET = 30
"""How many times as fast as Verilator the lanes should be."""
REPEATS = 3
"""The fastest of so many runs counts."""


class Measurement(NamedTuple):
    """One simulator's times, and what it made of the games."""

    build_seconds: float
    run_seconds: float
    wrong: int
    endings: Endings


def in_lanes(circuit: Circuit, script: Script) -> Measurement:
    start = time.perf_counter()
    bench = ControllerBench(circuit, script)
    build_seconds = time.perf_counter() - start
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        result = bench.run()
        times.append(time.perf_counter() - start)
    return Measurement(build_seconds, min(times), result.wrong_lanes, result.endings)


def in_verilator(circuit: Circuit, script: Script) -> Measurement:
    text = as_text(script)
    harness = Path(__file__).with_name("games.cpp")
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        verilog = to_raw(circuit.read(Examiner(circuit)), "examiner", "verilog")
        program = peers.verilate(verilog, "examiner", harness, Path(folder))
        build_seconds = time.perf_counter() - start
        runs = []
        for _ in range(REPEATS):
            seconds, wrong, *counts = peers.call([str(program)], given=text).split()
            endings = Endings(*map(int, counts))
            runs.append(Measurement(build_seconds, float(seconds), int(wrong), endings))
    return min(runs, key=lambda run: run.run_seconds)


def as_text(script: Script) -> str:
    """The input of ``games.cpp``: for each game, its pairs of request and expected, and then -1."""
    pairs = [f"{request} {expected}" for request, expected in zip(*words_of(script), strict=True)]
    lines = []
    for game in script.table.T.tolist():
        words = " ".join(pairs[step] for step in game if step != NO_STEP)
        lines.append(f"{words} -1\n")
    return "".join(lines)


def print_row(name: str, measured: Measurement) -> None:
    times = f"{measured.build_seconds:>9.2f}{measured.run_seconds:>9.4f}"
    endings = "".join(f"{count:>8}" for count in measured.endings)
    print(f"{name:<10}{times}{measured.wrong:>7}{endings}")


def main() -> int:
    print(peers.version("verilator"))
    circuit = Circuit()
    script = tree_of(circuit.geometry).games()
    ours = in_lanes(circuit, script)
    theirs = in_verilator(circuit, script)

    print(f"{'':<10}{'build, s':>9}{'run, s':>9}{'wrong':>7}{'X':>8}{'O':>8}{'draws':>8}")
    print_row("lanes", ours)
    print_row("verilator", theirs)
    ratio = theirs.run_seconds / ours.run_seconds
    print(f"lanes are {ratio:.0f}x, and {TARGET}x is {'met' if ratio >= TARGET else 'MISSED'}")
    agreed = ours.wrong == theirs.wrong and ours.endings == theirs.endings
    print("both agree" if agreed else "the simulators DISAGREE")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
