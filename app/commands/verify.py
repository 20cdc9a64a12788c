"""``tribit verify games|proofs|faults|benches``"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from ..terminal.progress import notice, working
from ..terminal.tables import print_table
from .shared import options as opt

verify = Typer(help="Check the circuit, or your own blocks in it.", no_args_is_help=False)
Output = Annotated[
    Path, Option("--output", "-o", metavar="DIR", help="Where a failure's waveform goes.")
]
FOLDER = Path("build/verify")


class SimulatorName(StrEnum):
    icarus = "icarus"
    verilator = "verilator"


def _finish(passed: bool, as_json: bool, answer: Mapping[str, object]) -> None:
    if as_json:
        print(json.dumps(answer))
    if not passed:
        raise Exit(1)


@verify.command()
def games(
    game: opt.Game = "3x3",
    use: opt.Use = None,
    copy: opt.Copy = None,
    count: Annotated[
        int, Option(min=1, max=100_000, help="How many random games, above nine cells.")
    ] = 1000,
    seed: opt.Seed = 0,
    chip_player: opt.ChipPlayer = False,
    output: Output = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Play every game, and try every refused move, against the engine's rules."""
    from ...sim.device.circuit import Circuit
    from ...sim.verify.games import show_failure, verify_games

    say = notice if as_json else print
    circuit, parts = Circuit(game, "lab", chip_player, opt.uses(use, copy)), []
    with working(lambda: f"Playing, part {len(parts) + 1}"):
        for part in verify_games(circuit, count, seed):
            parts.append(part)
            verdict = f"{part.marks.wrong:,} went WRONG" if part.marks.wrong else "all agree"
            say(f"{part.script.lanes:>9,} {part.title}: {verdict}")
    x_wins, o_wins, draws = parts[0].marks.results
    say(f"The circuit declared {x_wins:,} wins for X, {o_wins:,} for O and {draws:,} draws.")
    answer: dict[str, object] = {"games": parts[0].script.lanes, "x_wins": x_wins, "o_wins": o_wins}
    answer |= {"draws": draws, "mismatches": sum(part.marks.wrong for part in parts)}

    if failed := [part for part in parts if part.marks.wrong]:
        part = min(failed, key=lambda part: len(part.shortest))
        output.mkdir(parents=True, exist_ok=True)
        expected, actual = show_failure(circuit, part, file := output / "games.vcd")
        answer["shortest"] = moves = [str(step) for step in part.shortest]
        say(f"\nThe shortest failure{', by keys' * (part.name == 'keys')}: {' '.join(moves)}")
        say(f"  expected  {expected}\n  got       {actual}\nWaveform: {file}")
    _finish(not failed, as_json, answer)


@verify.command()
def proofs(
    game: opt.Game = "3x3",
    use: opt.Use = None,
    copy: opt.Copy = None,
    only: Annotated[
        list[str] | None, Option(metavar="NAME", help="One proof. May be repeated.")
    ] = None,
    chip_player: Annotated[
        bool, Option("--chip-player/--no-chip-player", help="Include the on-chip player.")
    ] = True,
    seconds: Annotated[
        float, Option("--time", min=0, metavar="SECONDS", help="For each search for an invariant.")
    ] = 300,
    output: Output = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Prove the rules for all time and every input, by induction."""
    from ...engine import InputError
    from ...hdl.chip_rules import FIELD
    from ...hdl.limits import MAX_KEYS
    from ...sim.device.circuit import Circuit
    from ...sim.verify.proofs import check, show_failure
    from ...sim.verify.properties import PROPERTIES

    say = notice if as_json else print
    circuit = Circuit(game, "lab", chip_player, opt.uses(use, copy))
    claims = {claim.name: claim for claim in PROPERTIES if claim.name != "chip" or chip_player}
    wanted = [name.strip().lower().replace("_", "-") for name in only or claims]
    if unknown := set(wanted) - set(claims):
        raise InputError(f"there is no proof {min(unknown)!r}; there are {', '.join(claims)}")
    if not 9 <= circuit.geometry.cells <= MAX_KEYS:
        raise InputError(f"the proofs are for fields of 9 to {MAX_KEYS} cells")
    circuit.device()

    verdicts: dict[str, object] = {}
    for name in wanted:
        claim = claims[name]
        if name == "chip" and not only and circuit.geometry != FIELD:
            verdicts[name] = "skipped"
            say(f"{'skipped':<10}{name:<12}Beyond 3x3 it is too slow; `--only chip` tries anyway")
            continue
        with working(lambda name=name: f"Proving {name}"):
            proof = check(circuit, claim, seconds)
        verdicts[name] = proof.verdict
        mark = proof.verdict if proof.verdict == "proved" else proof.verdict.upper()
        say(f"{mark:<10}{name:<12}{claim.claim}")
        if proof.failure:
            output.mkdir(parents=True, exist_ok=True)
            story = show_failure(circuit, claim, proof.failure, file := output / f"{name}.vcd")
            details = ["The shortest input that breaks it:", *story, f"Waveform: {file}"]
        elif not proof.decided:
            details = [f"Neither proved nor broken in {seconds:g} s: try a longer --time."]
        else:
            details = [
                f"cover: {claim.cover}, {_after(proof.cover_cycles, 'NOT REACHED')}; "
                f"planted bug caught {_after(proof.bug_cycles, 'NEVER')}"
            ]
        say("\n".join(" " * 22 + line for line in details))
    _finish(set(verdicts.values()) <= {"proved", "skipped"}, as_json, {"proofs": verdicts})


def _after(cycles: int | None, otherwise: str) -> str:
    return f"in cycle {cycles - 1}" if cycles else otherwise


@verify.command()
def faults(
    game: opt.Game = "3x3",
    use: opt.Use = None,
    copy: opt.Copy = None,
    tests: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own test. May be repeated.")
    ] = None,
    at_least: Annotated[
        float, Option(min=0, max=100, metavar="PERCENT", help="The share that must be found.")
    ] = 95,
    chip_player: opt.ChipPlayer = False,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where the list of missed faults goes.")
    ] = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Hold each gate and flip-flop at 0 and at 1, and count the faults that tests find."""
    from ...sim.device.circuit import Circuit
    from ...sim.verify.fault_tests import built_in, read_test
    from ...sim.verify.faults import verify_faults

    circuit, left = Circuit(game, "lab", chip_player, opt.uses(use, copy)), []
    chosen = [read_test(circuit, file) for file in tests] if tests else built_in(circuit)
    output.mkdir(parents=True, exist_ok=True)
    with working(lambda: f"{left[-1]:,} faults to find" if left else "Making the gates"):
        every = verify_faults(circuit, chosen, left.append)
    missed = [fault for fault in every if not fault.found]
    lines = [f"{fault.block}: {fault.site}, stuck at {fault.value}\n" for fault in missed]
    (file := output / "missed-faults.txt").write_text("".join(sorted(lines)), encoding="utf-8")

    # Rows' and cells' blocks are counted together.
    kinds = [re.sub(r"_\d+", "", fault.block).partition(".bi_trigger")[0] for fault in every]
    total = Counter(kinds)
    found = Counter(kind for kind, fault in zip(kinds, every, strict=True) if fault.found)
    percent = 100 * found.total() / len(every)
    if not as_json:
        rows = [(kind, total[kind], found[kind]) for kind in sorted(total)]
        rows.append(("all", len(every), found.total()))
        headings = "Block", "Faults", "Found", "%"
        print_table(headings, [(*row, f"{100 * row[2] / row[1]:.1f}") for row in rows], 1)
        print(f"\nThe {len(missed)} that were missed are listed in {file}.")
    if percent < at_least:
        notice(f"{percent:.1f}% is less than --at-least {at_least:g}.")
    blocks = {kind: {"faults": total[kind], "found": found[kind]} for kind in sorted(total)}
    answer = {"faults": len(every), "found": found.total(), "blocks": blocks}
    _finish(percent >= at_least, as_json, answer | {"missed": [line.strip() for line in lines]})


@verify.command()
def benches(
    simulator: Annotated[SimulatorName, Option(case_sensitive=False)] = SimulatorName.icarus,
    use: opt.Use = None,
    copy: opt.Copy = None,
    only: Annotated[str | None, Option(metavar="NAME", help="Part of a bench's name.")] = None,
    clocks_a_bit: Annotated[int, Option(min=6, max=1000, help="The clock, in serial bits.")] = 16,
    output: Output = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Run cocotb benches on the exported Verilog, with a serial line that is not ours."""
    from ...hdl import Timing
    from ...sim.device.circuit import Circuit
    from ...sim.verify.benches import require, run_benches

    require(simulator)
    say, folder = notice if as_json else print, output / simulator
    circuit = Circuit("3x3", Timing(115_200 * clocks_a_bit, 115_200, 50), uses=opt.uses(use, copy))
    with working(lambda: f"Running cocotb in {simulator}"):
        results = list(run_benches(circuit, simulator, folder, only))
    for bench in results:
        say(f"FAILED  {bench.name}: {bench.failure}" if bench.failure else f"passed  {bench.name}")
    log = (folder / "cocotb.log").read_text("utf-8", "replace")
    for measured in re.findall(r"tolerance: (.*%)", log):
        say(f"The receiver took a sender from {measured}.")
    if failed := [bench.name for bench in results if bench.failure]:
        with working(lambda: "Running the first failure again, for its waveform"):
            list(run_benches(circuit, simulator, folder, failed[0], waves=True))
        say(f"Waveform and log: {folder}")
    _finish(not failed, as_json, {"benches": {each.name: not each.failure for each in results}})
