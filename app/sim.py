"""``tribit sim``"""

import json
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Option

from . import options as opt
from .progress import notice, working

if TYPE_CHECKING:
    from ..sim import Game, SimulatedDevice, Turn


def sim(
    x: opt.SeatX = "human",
    o: opt.SeatO = "pro",
    moves: Annotated[
        str | None,
        Option(metavar="5,1,9", help="The human seats' key presses. Default: drawn from the seed."),
    ] = None,
    game: opt.Game = "3x3",
    seed: opt.Seed = 0,
    as_json: opt.Json = False,
    backend: opt.Backend = opt.BackendName.jit,
    timing: opt.Timing = opt.TimingName.board,
    use: opt.Use = None,
    copy: opt.Copy = None,
    vcd: opt.Vcd = None,
    clock: opt.Clock = False,
    signals: opt.Signals = None,
    wires: opt.Wires = False,
    view: opt.Open = False,
) -> None:
    """Run one game on the simulated device.

    A human seat presses its console's keys. A program sends its moves over the serial line.
    """
    from ..engine import Geometry, InputError, parse_moves
    from ..engine.players import CHIP, HUMAN, make_seats
    from ..engine.protocol import check_cell
    from ..sim import play_game
    from .bench import Recording, bench
    from .field import ending, show_field

    geometry = Geometry.parse(game)
    seats = make_seats(x, o, geometry, seed)
    presses = None if moves is None else [check_cell(c) for c in parse_moves(moves, geometry)]
    if presses and HUMAN not in seats.values():
        raise InputError("--moves are the human seats' presses, and neither seat is human")
    names = {"X": x, "O": o}
    recording = Recording(vcd, clock, signals, wires, view)

    # With --json, whatever else is printed, by users' blocks too, goes to standard error.
    answer = sys.stdout
    with (
        redirect_stdout(sys.stderr if as_json else answer),
        bench(
            geometry, timing, backend, opt.uses(use, copy), seed, recording, CHIP in seats.values()
        ) as device,
    ):
        simulation = device.simulation
        if not as_json:
            _introduce(device)
        unused = iter(presses or ())
        with working(lambda: f"Simulating: cycle {simulation.cycle:,}"):
            played = play_game(
                device,
                seats["X"],
                seats["O"],
                moves=None if presses is None else unused,
                seed=seed,
                on_turn=None if as_json else lambda turn: _narrate(device, turn, names[turn.seat]),
            )
        if as_json:
            print(json.dumps(_summary(played, simulation.cycle)), file=answer)
        else:
            show_field(played.position)
            print(ending(played.position, played.moves))
            print(f"{simulation.cycle:,} clock cycles, {simulation.time_ns / 1e6:,.1f} ms.")
            sys.stdout.flush()
        if left := ",".join(map(str, unused)):
            notice(f"The game ended before these presses: {left}")
        _compare_with_rules(played)


def _introduce(device: "SimulatedDevice") -> None:
    timing = device.timing
    print(f"{device.geometry.name} device, {timing.clock_hz / 1e6:g} MHz, {timing.baud} baud\n")
    print(f"{'time':>12}  {'move':<5} {'sent by':<22} the device's report")


def _narrate(device: "SimulatedDevice", turn: "Turn", player: str) -> None:
    from .field import refusal

    report = turn.report
    ways = {"K": f"key on console {turn.seat}", "C": "the on-chip player"}
    way = ways.get(report.source, f"{player}, serial line")
    line = report.line if len(report.line) <= 32 else f"{report.line[:14]} ~ {report.line[-14:]}"
    if report.reason:
        line += f"  refused: {refusal(turn.cell, report.reason, report.position)}"
    time = f"{device.simulation.time_ns / 1e6:,.1f} ms"
    print(f"{time:>12}  {turn.seat}{turn.cell:<4} {way:<22} {line}", flush=True)


def _summary(game: "Game", cycles: int) -> dict[str, object]:
    return {
        "game": game.position.geometry.name,
        "moves": game.moves,
        "refused": [
            {"seat": turn.seat, "cell": turn.cell, "reason": turn.report.reason}
            for turn in game.turns
            if turn.report.reason
        ],
        "board": game.position.cells,
        "result": game.position.result,
        "cycles": cycles,
    }


def _compare_with_rules(game: "Game") -> None:
    """The device has the last word, but whoever swapped a block in will want to know."""
    from ..engine.rules import results_of

    position = game.position
    if position.result not in (expected := results_of(position.geometry, position.cells)):
        notice(f"The device's result is {position.result!r}, where the rules give {expected[0]!r}.")
