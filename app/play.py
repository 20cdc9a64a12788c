"""``tribit play``"""

from functools import partial
from typing import Annotated

from typer import Option

from . import options as opt
from .progress import notice, working


def play(
    x: opt.SeatX = "human",
    o: opt.SeatO = "pro",
    game: Annotated[
        str | None,
        Option(
            "--game",
            metavar="GAME",
            help="RxC or RxCkK. Default: 3x3, or what the port's device plays.",
        ),
    ] = None,
    seed: opt.Seed = None,
    scores: Annotated[bool, Option("--scores", help="Show the heuristic's scores.")] = False,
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
    from ..engine import Client, Geometry, InputError, SerialPipe
    from ..engine.players import CHIP, make_seats
    from .table import Table, typed_lines, typed_lines_or_keys

    geometry = Geometry.parse(game or "3x3")
    seats = make_seats(x, o, geometry, seed)

    if port is not None:
        if use or copy or vcd or clock or signals or wires or view:
            raise InputError("--use and the waveform options are for the simulation, not --port")
        if port.strip().lower() == "auto":
            from ..boards.tools.ports import find_port

            with working(lambda: "Looking for a board"):
                port = find_port(baud or 115_200)
            notice(f"Found a board on {port}.")
        with SerialPipe(port, baud or 115_200) as pipe:
            client = Client(pipe)
            actual = client.position.geometry
            if game and actual != geometry:
                raise InputError(f"the device on {port} plays {actual.name}, not {geometry.name}")
            seats = make_seats(x, o, actual, seed)
            Table(client, seats, client.move, typed_lines_or_keys(client), scores).play()
        return

    from ..sim.game import enter_move
    from .bench import Recording, bench

    if baud:
        raise InputError("--baud sets the speed of a --port, and there is none")
    recording = Recording(vcd, clock, signals, wires, view)
    with bench(
        geometry, timing, backend, opt.uses(use, copy), seed, recording, CHIP in seats.values()
    ) as device:
        client = Client(device.line)
        Table(client, seats, partial(enter_move, device, client), typed_lines(), scores).play()
