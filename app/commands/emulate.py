"""``tribit emulate``"""

from contextlib import closing, suppress
from typing import Annotated

from typer import Option

from ..terminal.progress import notice
from .shared import options as opt


def emulate(
    listen: Annotated[
        int | None,
        Option(metavar="PORT", min=0, max=65535, help="Use TCP on 127.0.0.1; 0 picks a free port."),
    ] = None,
    game: opt.Game = "3x3",
    chip_player: opt.ChipPlayer = False,
    timing: opt.Timing = opt.TimingName.board,
    use: opt.Use = None,
    copy: opt.Copy = None,
    vcd: opt.Vcd = None,
    signals: opt.Signals = None,
    wires: opt.Wires = False,
) -> None:
    """Offer the simulated device as a serial port, and print the port's name.

    The game is kept when a client leaves and another comes.
    """
    from ...engine import Geometry
    from ...sim.device.emulator import open_port, serve
    from .shared.device import Recording, bench
    from .shared.inputs import inputs_of
    from .shared.ports import play_command

    geometry = Geometry.parse(game)
    uses = opt.uses(use, copy)
    recording = Recording(vcd, signals=signals, wires=wires, inputs=inputs_of(game=game, uses=uses))
    with (
        suppress(KeyboardInterrupt),
        closing(open_port(listen)) as port,
        bench(geometry, timing, "jit", uses, 0, recording, chip_player) as device,
    ):
        print(port.name, flush=True)
        notice(f"The {geometry.name} device is ready: {play_command(port.name, game)}")
        notice("Ctrl-C stops it.")
        serve(device, port)
