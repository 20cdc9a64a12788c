"""``tribit verify faults``"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...terminal.progress import notice, working
from ...terminal.tables import print_table
from ..shared import options as opt
from .common import FOLDER, finish

if TYPE_CHECKING:
    from ....sim.verify.faults import Coverage


def faults(
    game: opt.Game = "3x3",
    use: opt.Use = None,
    copy: opt.Copy = None,
    tests: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own test. May be repeated.")
    ] = None,
    at_least: Annotated[
        float,
        Option(
            min=0,
            max=100,
            callback=opt.not_nan,
            metavar="PERCENT",
            help="The share that must be found.",
        ),
    ] = 95,
    chip_player: opt.ChipPlayer = False,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where the list of missed faults goes.")
    ] = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Hold each gate and flip-flop at 0 and at 1, and count the faults that tests find."""
    from ....engine.outputs import check_output, make_folder, write_files
    from ....sim.device.circuit import Circuit
    from ....sim.verify.fault_tests import built_in
    from ....sim.verify.faults import coverage, coverage_by_block, verify_faults
    from ....sim.verify.pin_tests import read_test
    from ..shared.inputs import inputs_of

    uses = opt.uses(use, copy)
    circuit = Circuit(game, "lab", chip_player, uses)
    chosen = [read_test(circuit, file) for file in tests] if tests else built_in(circuit)
    file = output / "missed-faults.txt"
    make_folder(output)
    check_output(file, inputs_of(*tests or (), game=game, uses=uses))
    to_find: list[int] = []  # before each test so far
    with working(lambda: f"{to_find[-1]:,} faults to find" if to_find else "Making the gates"):
        all_faults = verify_faults(circuit, chosen, to_find.append)

    missed = [str(fault) for fault in all_faults if not fault.found]
    write_files(output, {file.name: "".join(f"{line}\n" for line in sorted(missed)).encode()})

    blocks = coverage_by_block(all_faults)
    total = coverage(all_faults)
    if not as_json:
        _print_coverage([*blocks.items(), ("all", total)])
        print(f"\nThe {len(missed)} that were missed are listed in {file}.")
    if total.percent < at_least:
        notice(f"{total.percent:.1f}% is less than --at-least {at_least:g}.")
    answer = {
        **_counts(total),
        "blocks": {block: _counts(each) for block, each in blocks.items()},
        "missed": missed,
    }
    finish(total.percent >= at_least, as_json, answer)


def _print_coverage(blocks: list[tuple[str, "Coverage"]]) -> None:
    rows = [(block, each.faults, each.found, f"{each.percent:.1f}") for block, each in blocks]
    print_table(("Block", "Faults", "Found", "%"), rows, numbers_from=1)


def _counts(coverage: "Coverage") -> dict[str, int]:
    return {"faults": coverage.faults, "found": coverage.found}
