"""All 255,168 games through the controller: in lanes, and one after another in Verilator.

Both run the same design, comparator included, on requests that are already in memory.
"""

import sys
import tempfile
import time
from pathlib import Path

import peers

from tribit.netlist.export import to_raw
from tribit.sim.device.circuit import Circuit
from tribit.sim.verify.examiner import Examiner, prepare, words_of
from tribit.sim.verify.script import tree_of

TARGET, REPEATS = 30, 3


def main() -> int:
    print(peers.version("verilator"))
    circuit = Circuit()
    script = tree_of(circuit.geometry).games()

    start = time.perf_counter()
    run = prepare(circuit, script)
    ours, times = [time.perf_counter() - start], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        marks = run()
        times.append(time.perf_counter() - start)
    ours += min(times), marks.wrong, *marks.results

    pairs = [f"{request} {expected}" for request, expected in zip(*words_of(script), strict=True)]
    games = (
        " ".join(pairs[step] for step in game if step >= 0) for game in script.table.T.tolist()
    )
    text = "".join(f"{game} -1\n" for game in games)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        verilog = to_raw(circuit.read(Examiner(circuit)), "examiner", "verilog")
        program = peers.verilate(
            verilog, "examiner", Path(__file__).with_name("games.cpp"), Path(folder)
        )
        theirs = [time.perf_counter() - start]
        theirs += min(
            [*map(float, peers.call([str(program)], given=text).split())] for _ in range(REPEATS)
        )

    print(f"{'':<10}{'build, s':>9}{'run, s':>9}{'wrong':>7}{'X':>8}{'O':>8}{'draws':>8}")
    for name, (built, ran, wrong, *results) in ("lanes", ours), ("verilator", theirs):
        counts = "".join(f"{count:>8.0f}" for count in results)
        print(f"{name:<10}{built:>9.2f}{ran:>9.4f}{wrong:>7.0f}{counts}")
    ratio, agreed = theirs[1] / ours[1], ours[2:] == theirs[2:]
    print(f"lanes are {ratio:.0f}x, and {TARGET}x is {'met' if ratio >= TARGET else 'MISSED'}")
    print("both agree" if agreed else "the simulators DISAGREE")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
