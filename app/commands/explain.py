"""``tribit explain``"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...explain.sections import Explanation

NOR_LATCH = "nor_latch"
MAX_SUGGESTIONS = 3


class Symbols(StrEnum):
    ansi = "ansi"
    iec = "iec"


def explain(
    block: Annotated[
        str | None, Argument(metavar="[BLOCK]", help=f"As in decoder:2; or the model {NOR_LATCH}.")
    ] = None,
    source: opt.From = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write files, figures included.")
    ] = None,
    formats: Annotated[
        list[str] | None, Option("--format", metavar="svg,png,csv,md,tex", help="Default: all.")
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="table,equations,maps,schematic,states", help="Default: all."),
    ] = None,
    symbols: Annotated[Symbols, Option(case_sensitive=False, help="Of gates.")] = Symbols.ansi,
    game: opt.Game = "3x3",
    timing: opt.Timing = opt.TimingName.lab,
    chip_player: opt.ChipPlayer = False,
) -> None:
    """A block's truth table, equations, Karnaugh maps, schematic and state diagram."""
    from ...engine import InputError
    from ...engine.outputs import write_files
    from ...explain.formats import FORMATS, as_text, files_of
    from ...explain.minimise import TooLarge
    from ...explain.nor_latch import NorLatch
    from ...explain.sections import PARTS, Explanation
    from ...netlist.from_amaranth import read
    from ...sim.device.circuit import Circuit
    from .shared.designs import Chosen, choose_design, refusing_deep_expressions
    from .shared.inputs import inputs_of

    parts = opt.among("--only", only, PARTS)
    kinds = opt.among("--format", formats, FORMATS, {"markdown": "md", "latex": "tex"})
    if block is None and source is None:
        raise InputError("name a block, as in: tribit explain decoder:2")
    if formats and not output:
        raise InputError("--format chooses the files to write: add -o DIR")
    sections = []
    too_large = []
    with working(lambda: f"Working out {block or source}"), refusing_deep_expressions():
        if source is None and (block or "").strip().lower().replace("-", "_") == NOR_LATCH:
            chosen = Chosen(NOR_LATCH, read(NorLatch()))
        else:
            chosen = choose_design(block, source, Circuit(game, timing, chip_player))
        explanation = Explanation(chosen.design, chosen.name, symbols == "iec")
        for part in parts:
            try:
                sections += explanation.sections(part)
            except TooLarge:
                too_large.append(part)

    refusal = _refusal(explanation, too_large, is_users=source is not None) if too_large else ""
    if too_large and (only or not sections):
        raise InputError(refusal)
    if not sections:
        raise InputError(f"{chosen.name} has no {' or '.join(parts)} to show")
    if output:
        files = dict(files_of(chosen.name, explanation.doc, sections, kinds))
        write_files(output, files, inputs_of(game=game, source=source))
        for name in files:
            print(output / name)
    else:
        if explanation.doc and not only:
            print(explanation.doc, end="\n\n")
        print(as_text(sections))
    if too_large:
        notice(f"\n{refusal}.")


def _refusal(explanation: "Explanation", parts: list[str], is_users: bool) -> str:
    """Why these parts are left out, and what to try instead."""
    name = explanation.name
    listed = " or ".join(parts)
    reason = f"{name} is too large for its {listed} to be of use"
    if explanation.obstacle:
        reason = f"{name} has no {listed}: {explanation.obstacle}"
    if not is_users:
        smaller = explanation.smaller_blocks() or ["rs_trigger", "decoder", "row_permit"]
        return f"{reason}; try a smaller block: {', '.join(smaller[:MAX_SUGGESTIONS])}"
    if classes := explanation.inner_classes()[:MAX_SUGGESTIONS]:
        return f"{reason}; try --from with one of its parts: {', '.join(classes)}"
    if explanation.obstacle:
        return reason
    bits = explanation.variable_bits()
    return f"{reason}; it has {bits} bits of input and state, so try it with narrower signals"
