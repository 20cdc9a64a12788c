"""``tribit verify games``"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...terminal.progress import working
from ..shared import options as opt
from .common import FOLDER, Output, Say, finish, printer

if TYPE_CHECKING:
    from ....sim.device.circuit import Circuit
    from ....sim.verify.games import Stage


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
    from ....sim.device.circuit import Circuit
    from ....sim.verify.games import verify_games

    say = printer(as_json)
    circuit = Circuit(game, "lab", chip_player, opt.uses(use, copy))
    stages: list[Stage] = []
    with working(lambda: f"Playing, part {len(stages) + 1}"):
        for stage in verify_games(circuit, count, seed):
            stages.append(stage)
            wrong = stage.result.wrong_lanes
            verdict = f"{wrong:,} went WRONG" if wrong else "all agree"
            say(f"{stage.script.lanes:>9,} {stage.title}: {verdict}")

    whole_games = stages[0]
    assert whole_games.result.endings is not None
    x_wins, o_wins, draws = whole_games.result.endings
    say(f"The circuit declared {x_wins:,} wins for X, {o_wins:,} for O and {draws:,} draws.")
    answer: dict[str, object] = {
        "games": whole_games.script.lanes,
        "x_wins": x_wins,
        "o_wins": o_wins,
        "draws": draws,
        "mismatches": sum(stage.result.wrong_lanes for stage in stages),
    }

    failed = [stage for stage in stages if stage.result.wrong_lanes]
    if failed:
        soonest = min(failed, key=lambda stage: len(stage.shortest_failure))
        answer["shortest"] = [str(step) for step in soonest.shortest_failure]
        _tell_failure(circuit, soonest, output, say)
    finish(not failed, as_json, answer)


def _tell_failure(circuit: "Circuit", stage: "Stage", folder: Path, say: Say) -> None:
    from ....engine.outputs import claiming
    from ....sim.verify.games import show_failure

    file = folder / "games.vcd"
    with claiming(folder, [file.name]):
        mismatch = show_failure(circuit, stage, file)
    heading = "The shortest failure, by keys" if stage.by_keys else "The shortest failure"
    moves = " ".join(str(step) for step in stage.shortest_failure)
    say(f"\n{heading}: {moves}")
    say(f"  expected  {mismatch.expected}")
    say(f"  got       {mismatch.actual}")
    say(f"Waveform: {file}")
