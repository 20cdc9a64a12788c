"""``tribit verify proofs``"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...terminal.progress import working
from ..shared import options as opt
from .common import FOLDER, Output, Say, finish, printer

if TYPE_CHECKING:
    from ....sim.device.circuit import Circuit
    from ....sim.verify.properties import Property

MIN_CELLS = 9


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
        float,
        Option(
            "--time",
            min=0,
            callback=opt.not_nan,
            metavar="SECONDS",
            help="For each search for an invariant.",
        ),
    ] = 300,
    output: Output = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Prove the rules for all time and every input, by induction."""
    from ....engine import InputError
    from ....hdl.limits import MAX_KEYS
    from ....sim.device.circuit import Circuit

    say = printer(as_json)
    circuit = Circuit(game, "lab", chip_player, opt.uses(use, copy))
    claims = _chosen(only, chip_player)
    if not MIN_CELLS <= circuit.geometry.cells <= MAX_KEYS:
        raise InputError(f"the proofs are for fields of {MIN_CELLS} to {MAX_KEYS} cells")
    circuit.device()  # refuses blocks that have no place in it

    verdicts = {}
    for claim in claims:
        too_slow = claim.why_too_slow(circuit.geometry)
        if too_slow and not only:
            say(_row("skipped", claim.name, f"{too_slow}; `--only {claim.name}` tries anyway"))
            verdicts[claim.name] = "skipped"
        else:
            verdicts[claim.name] = _prove(circuit, claim, seconds, output, say)
    passed = all(verdict in ("proved", "skipped") for verdict in verdicts.values())
    finish(passed, as_json, {"proofs": verdicts})


def _chosen(only: list[str] | None, chip_player: bool) -> list["Property"]:
    """The properties that ``--only`` names, or else all that there are."""
    from ....engine import InputError
    from ....sim.verify.properties import properties_for

    claims = properties_for(chip_player)
    if not only:
        return list(claims.values())
    names = [name.strip().lower().replace("_", "-") for name in only]
    if unknown := set(names) - set(claims):
        raise InputError(f"there is no proof {min(unknown)!r}; there are {', '.join(claims)}")
    return [claims[name] for name in names]


def _prove(circuit: "Circuit", claim: "Property", seconds: float, folder: Path, say: Say) -> str:
    """Try one proof, tell how it went, and give its verdict."""
    from ....engine.outputs import claiming, drafting
    from ....sim.verify.proofs import check, show_failure

    with working(lambda: f"Proving {claim.name}"):
        proof = check(circuit, claim, seconds)
    verdict = proof.verdict
    say(_row(verdict if verdict == "proved" else verdict.upper(), claim.name, claim.claim))

    if proof.counterexample:
        file = folder / f"{claim.name}.vcd"
        with claiming(folder, [file.name]), drafting(file) as draft:
            story = show_failure(circuit, claim, proof.counterexample, draft)
        details = ["The shortest input that breaks it:", *story, f"Waveform: {file}"]
    elif not proof.decided:
        details = [f"Neither proved nor broken in {seconds:g} s: try a longer --time."]
    else:
        reached = _last_cycle(proof.cover_cycles, otherwise="NOT REACHED")
        caught = _last_cycle(proof.bug_cycles, otherwise="NEVER")
        details = [f"cover: {claim.cover}, {reached}; planted bug caught {caught}"]
    for line in details:
        say(_row("", "", line))
    return verdict


def _row(verdict: str, name: str, text: str) -> str:
    return f"{verdict:<10}{name:<12}{text}"


def _last_cycle(cycles: int | None, otherwise: str) -> str:
    return f"in cycle {cycles - 1}" if cycles else otherwise
