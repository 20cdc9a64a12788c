"""``tribit play``"""

import re
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..terminal.progress import notice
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
    from ..terminal.saving import GameFiles
    from ..terminal.series import Series
    from ..terminal.typing_in import typed_lines, typed_lines_or_keys
    from .shared.inputs import inputs_of
    from .shared.ports import open_port

    asked = Geometry.parse(game) if game else None
    kept = saved.load(resume, asked) if resume else None
    if kept and kept.rules_are_guessed:
        notice(f"{resume} does not say its rules: {kept.geometry.name} is played, or give --game.")
    asked = kept.geometry if kept else asked
    called = _names(names, kept)
    uses = opt.uses(use, copy)
    sources = inputs_of(game=game, players=[x, o], uses=uses)
    recording = None
    if vcd or clock or signals or wires or view:
        from .shared.device import Recording

        inputs = [*sources, *inputs_of(resume)]
        recording = Recording(vcd, clock, signals, wires, view, inputs)
    files = GameFiles(resume, sources, recording.files if recording else [])
    if save:
        files.check(save)
    simulated = uses or recording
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

            chip = CHIP in series.seats.values()
            device = stack.enter_context(
                bench(geometry, timing, backend, uses, seed, recording or Recording(), chip)
            )
            referee = Client(device.line, geometry)
            enter = partial(enter_move, device, referee)
        typed = typed_lines_or_keys(client) if client else typed_lines()
        terminal = TerminalGame(referee, series, enter, typed, scores, files, save)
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
    from ...engine.players import HUMAN, program_file, usual

    defaults = kept.players if kept and kept.players else [HUMAN, usual(geometry)]
    players = []
    for flag, given, default in zip(("--x", "--o"), (x, o), defaults, strict=True):
        if not given and program_file(default) is not None:
            raise InputError(
                f"a saved game starts no program: to play on with {default!r}, give it as {flag}"
            )
        players.append(given or default)
    return players
