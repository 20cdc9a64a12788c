"""``tribit sim``"""

import json
import sys
from contextlib import ExitStack, redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...sim import Game, SimulatedDevice, Turn


def sim(
    x: opt.SeatX = "human",
    o: opt.SeatO = None,
    moves: Annotated[
        str | None,
        Option(metavar="5,1,9", help="The human seats' key presses. Default: drawn from the seed."),
    ] = None,
    game: opt.Game = "3x3",
    seconds: opt.Time = None,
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
    from ...engine import Geometry, InputError, Player, parse_moves
    from ...engine.notation import spell_moves
    from ...engine.players import CHIP, HUMAN, make_seats, usual
    from ...engine.protocol import check_cell
    from ...engine.referee import EngineReferee, play_out
    from ..terminal.field import ending, show_field

    geometry = Geometry.parse(game)
    names = {"X": x, "O": o or usual(geometry)}
    seats = make_seats(names["X"], names["O"], geometry, seed, seconds)
    presses = None if moves is None else parse_moves(moves, geometry)
    if presses and HUMAN not in seats.values():
        raise InputError("--moves are the human seats' presses, and neither seat is human")
    unused, answer, simulation = iter(presses or ()), sys.stdout, None
    listed = None if presses is None else unused

    with ExitStack() as stack:
        for occupant in seats.values():
            if isinstance(occupant, Player):
                stack.callback(occupant.close)
        # With --json, whatever else is printed, by users' blocks too, goes to standard error.
        stack.enter_context(redirect_stdout(sys.stderr if as_json else answer))
        if geometry.in_hardware:
            from ...sim import play_game
            from .shared.device import Recording, bench

            for press in presses or ():
                check_cell(press)
            recording, chip = Recording(vcd, clock, signals, wires, view), CHIP in seats.values()
            device = stack.enter_context(
                bench(geometry, timing, backend, opt.uses(use, copy), seed, recording, chip)
            )
            simulation = running = device.simulation
            if not as_json:
                _introduce(device)
            with working(lambda: f"Simulating: cycle {running.cycle:,}"):
                narrate = None if as_json else lambda turn: _narrate(device, turn, names[turn.seat])
                played = play_game(
                    device, seats["X"], seats["O"], moves=listed, seed=seed, on_turn=narrate
                )
        else:
            opt.engine_referees(
                geometry, bool(use or copy or vcd or clock or signals or wires or view)
            )
            referee = EngineReferee(geometry)
            with working(lambda: f"Playing: move {len(referee.moves) + 1}"):
                played = play_out(
                    referee, seats, referee.move, listed, seed, None if as_json else _tell
                )
        if as_json:
            print(json.dumps(_summary(played, simulation and simulation.cycle)), file=answer)
        else:
            show_field(played.position)
            print(ending(played.position, played.moves))
            if simulation:
                print(f"{simulation.cycle:,} clock cycles, {simulation.time_ns / 1e6:,.1f} ms.")
            sys.stdout.flush()
        if left := spell_moves([*unused], geometry):
            notice(f"The game ended before these presses: {left}")
        if simulation and not geometry.ultimate:
            _compare_with_rules(played)


def _tell(turn: "Turn") -> None:
    from ...engine.notation import spell_move
    from ..terminal.field import refusal

    report = turn.report
    refused = f"  refused: {refusal(turn.cell, report.reason, report.position)}" * bool(
        report.reason
    )
    print(f"{turn.seat} {spell_move(turn.cell, report.position.geometry)}{refused}", flush=True)


def _introduce(device: "SimulatedDevice") -> None:
    timing = device.timing
    print(f"{device.geometry.name} device, {timing.clock_hz / 1e6:g} MHz, {timing.baud} baud\n")
    print(f"{'time':>12}  {'move':<5} {'sent by':<22} the device's report")


def _narrate(device: "SimulatedDevice", turn: "Turn", player: str) -> None:
    from ..terminal.field import refusal

    report = turn.report
    ways = {"K": f"key on console {turn.seat}", "C": "the on-chip player"}
    way = ways.get(report.source, f"{player}, serial line")
    line = report.line if len(report.line) <= 32 else f"{report.line[:14]} ~ {report.line[-14:]}"
    if report.reason:
        line += f"  refused: {refusal(turn.cell, report.reason, report.position)}"
    time = f"{device.simulation.time_ns / 1e6:,.1f} ms"
    print(f"{time:>12}  {turn.seat}{turn.cell:<4} {way:<22} {line}", flush=True)


def _summary(game: "Game", cycles: int | None) -> dict[str, object]:
    from ...engine.notation import spell_move

    geometry = game.position.geometry
    return {
        "game": geometry.name,
        "moves": [spell_move(move, geometry) for move in game.moves],
        "refused": [
            {
                "seat": turn.seat,
                "cell": spell_move(turn.cell, geometry),
                "reason": turn.report.reason,
            }
            for turn in game.turns
            if turn.report.reason
        ],
        **({} if geometry.sparse else {"board": game.position.cells}),
        "result": game.position.result,
        "cycles": cycles,
    }


def _compare_with_rules(game: "Game") -> None:
    """The device has the last word, but whoever swapped a block in will want to know."""
    from ...engine.rules import results_of

    position = game.position
    if position.result not in (expected := results_of(position.geometry, position.cells)):
        notice(f"The device's result is {position.result!r}, where the rules give {expected[0]!r}.")
