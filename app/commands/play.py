"""``tribit play``"""

import re
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Geometry
    from ...engine.saved import Saved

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
    from ...engine.players import CHIP
    from ...engine.referee import EngineReferee
    from ..terminal.game import TerminalGame
    from ..terminal.series import Series
    from ..terminal.typing_in import typed_lines, typed_lines_or_keys
    from .shared.ports import open_port

    asked = Geometry.parse(game) if game else None
    kept = saved.load(resume, asked) if resume else None
    asked = kept.geometry if kept else asked
    called = _names(names, kept)
    if save and save.exists() and not (resume and save.samefile(resume)):
        raise InputError(f"{save} exists already: add --resume {save}, or choose another name")
    simulated = use or copy or vcd or clock or signals or wires or view
    if port is not None and simulated:
        raise InputError("--use and the waveform options are for the simulation, not --port")
    if baud and port is None:
        raise InputError("--baud sets the speed of a --port, and there is none")

    with ExitStack() as stack:
        client = None
        geometry = asked or Geometry.parse("3x3")
        if port is not None:
            client = Client(stack.enter_context(open_port(port, baud, asked)), asked)
            geometry = client.position.geometry
        if asked and geometry != asked:
            raise InputError(f"the device on {port} plays {geometry.name}, not {asked.name}")
        if save:
            saved.check_format(save, geometry)
        series = Series(geometry, _players(x, o, kept, geometry), called, seed, seconds)
        stack.enter_context(closing(series))
        if kept:
            series.score = kept.score

        if client:
            referee = client
            enter = referee.move
        elif not geometry.in_hardware:
            opt.engine_referees(geometry, bool(simulated))
            referee = EngineReferee(geometry)
            enter = referee.move
        else:
            from ...sim.device.game import enter_move
            from .shared.device import Recording, bench

            recording = Recording(vcd, clock, signals, wires, view)
            chip = CHIP in series.seats.values()
            device = stack.enter_context(
                bench(geometry, timing, backend, opt.uses(use, copy), seed, recording, chip)
            )
            referee = Client(device.line, geometry)
            enter = partial(enter_move, device, referee)
        inputs = typed_lines_or_keys(client) if client else typed_lines()
        terminal = TerminalGame(referee, series, enter, inputs, scores, save)
        terminal.play(kept.moves if kept else None, games)


def _names(given: str | None, kept: "Saved | None") -> list[str]:
    from ...engine import InputError

    names = kept.names if kept else []
    if given:
        names = [name.strip() for name in re.split("[,;]", given)]
    if names and (len(names) != 2 or not all(names)):
        raise InputError("--names takes two names, with a comma between")
    return names


def _players(x: str | None, o: str | None, kept: "Saved | None", geometry: "Geometry") -> list[str]:
    """Those given; else those of the saved game, unless that would run a program that it names."""
    from ...engine import InputError
    from ...engine.players import HUMAN, usual

    defaults = kept.players if kept and kept.players else [HUMAN, usual(geometry)]
    players = []
    for flag, given, default in zip(("--x", "--o"), (x, o), defaults, strict=True):
        if not given and re.search(r"(?i)^\s*pbrain:|\.py\s*$", default):
            raise InputError(
                f"a saved game starts no program: to play on with {default!r}, give it as {flag}"
            )
        players.append(given or default)
    return players
