"""``tribit play``"""

import re
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Geometry, SerialPipe

SERIES = "A series, and saving"


def play(
    x: Annotated[
        str | None,
        Option("--x", metavar="PLAYER", help=f"Who plays X: human, the default, or {opt.PROGRAMS}"),
    ] = None,
    o: opt.SeatO = None,
    game: Annotated[
        str | None,
        Option(
            "--game",
            metavar="GAME",
            help="As in `tribit games`. Default: 3x3, or what the port's device plays.",
        ),
    ] = None,
    seconds: opt.Time = None,
    seed: opt.Seed = None,
    scores: Annotated[bool, Option("--scores", help="Show the heuristic's scores.")] = False,
    names: Annotated[
        str | None,
        Option(metavar="X,O", help="Keep their score over several games.", rich_help_panel=SERIES),
    ] = None,
    games: Annotated[
        int | None, Option(min=1, help="Play so many, swapping sides.", rich_help_panel=SERIES)
    ] = None,
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep the game in this .json or .psq.", rich_help_panel=SERIES),
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="FILE", help="Carry on from this one.", rich_help_panel=SERIES)
    ] = None,
    port: Annotated[
        str | None,
        Option(
            metavar="DEVICE_OR_URL",
            help="Play a real board or an emulator on this port; auto finds it.",
        ),
    ] = None,
    baud: Annotated[int | None, Option(min=1, help="The port's speed. Default: 115200.")] = None,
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
    """Play in the terminal, on the simulated device or a real one."""
    from ...engine import Client, Geometry, InputError, saved
    from ...engine.players import CHIP, HUMAN, usual
    from ...engine.referee import EngineReferee
    from ..terminal.game import Table
    from ..terminal.series import Series
    from ..terminal.typing_in import typed_lines, typed_lines_or_keys

    asked = Geometry.parse(game) if game else None
    kept = saved.load(resume, asked) if resume else None
    asked = kept.geometry if kept else asked
    called = (
        [name.strip() for name in re.split("[,;]", names)] if names else kept.names if kept else []
    )
    if called and (len(called) != 2 or not all(called)):
        raise InputError("--names takes two names, with a comma between")
    if save and save.exists() and not (resume and save.samefile(resume)):
        raise InputError(f"{save} exists already: add --resume {save}, or choose another name")
    simulated = use or copy or vcd or clock or signals or wires or view
    if port is not None and simulated:
        raise InputError("--use and the waveform options are for the simulation, not --port")
    if baud and port is None:
        raise InputError("--baud sets the speed of a --port, and there is none")

    with ExitStack() as stack:
        client = (
            None
            if port is None
            else Client(stack.enter_context(open_port(port, baud, asked)), asked)
        )
        geometry = client.position.geometry if client else asked or Geometry.parse("3x3")
        if asked and geometry != asked:
            raise InputError(f"the device on {port} plays {geometry.name}, not {asked.name}")
        if save:
            saved.check_format(save, geometry)
        players = kept.players if kept and kept.players else [HUMAN, usual(geometry)]
        for flag, given, player in zip(("--x", "--o"), (x, o), players, strict=True):
            if not given and re.search(r"(?i)^\s*pbrain:|\.py\s*$", player):
                raise InputError(
                    f"a saved game starts no program: to play on with {player!r}, give it as {flag}"
                )
        series = Series(geometry, [x or players[0], o or players[1]], called, seed, seconds)
        stack.enter_context(closing(series))
        series.score = kept.score if kept else series.score

        inputs = typed_lines_or_keys(client) if client else typed_lines()
        if client or not geometry.in_hardware:
            referee = client or EngineReferee(geometry)
            enter = referee.move
            if not client:
                opt.engine_referees(geometry, bool(simulated))
        else:
            from ...sim.device.game import enter_move
            from .shared.device import Recording, bench

            recording, chip = (
                Recording(vcd, clock, signals, wires, view),
                CHIP in series.seats.values(),
            )
            device = stack.enter_context(
                bench(geometry, timing, backend, opt.uses(use, copy), seed, recording, chip)
            )
            referee = Client(device.line, geometry)
            enter = partial(enter_move, device, referee)
        Table(referee, series, enter, inputs, scores, save).play(
            kept.moves if kept else None, games
        )


def open_port(port: str, baud: int | None, game: "Geometry | None") -> "SerialPipe":
    from ...engine import SerialPipe

    if port.strip().lower() == "auto":
        from ...boards.tools.ports import find_port

        with working(lambda: "Looking for a board"):
            port = find_port(baud or 115_200, game)
        notice(f"Found a board on {port}.")
    return SerialPipe(port, baud or 115_200)
