"""``tribit flash``"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from ..terminal.progress import notice, step
from .shared import board_options as wired
from .shared import options as opt

if TYPE_CHECKING:
    from ...boards.setup import Setup

PORT_SECONDS = 5
"""How long a board's serial port may take to come back after loading."""


def flash(
    context: Context,
    board: wired.Board,
    permanent: Annotated[
        bool, Option("--permanent", help="Write the board's flash, which survives unplugging.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print what would be run.")] = False,
    port: Annotated[
        str | None, Option(metavar="DEVICE", help="The port to check afterwards. Default: auto.")
    ] = None,
    output: wired.Output = None,
    game: opt.Game = "3x3",
    serial: wired.Serial = None,
    keys: wired.Keys = None,
    one_each: wired.OneEach = False,
    matrix: wired.Matrix = None,
    chip_player: wired.ChipPlayer = None,
    baud: wired.Baud = opt.USUAL_BAUD,
    debounce_us: wired.Debounce = 10_000,
    use: opt.Use = None,
    copy: opt.Copy = None,
) -> None:
    """Build if need be, load the board, and check that it answers."""
    from ...boards.tools import flash as loader
    from ...engine.shell import command_line
    from ...netlist.errors import MissingToolError
    from .shared.building import build_bitstream, describe, project_only

    setup = wired.setup_from(context)
    folder = output or Path("build", setup.name)
    if dry_run:
        notice(f"It would build {setup.name} in {folder} if need be, and then run:")
        print(command_line(*loader.command(setup, folder, permanent)))
        return

    loader.require_loader(setup.board.loader)
    built = build_bitstream(setup, folder, opt.uses(use, copy), board, game)
    if not built.bitstream:
        raise MissingToolError(project_only(setup, folder))
    print(describe(setup, built), flush=True)
    to_flash = loader.goes_to_flash(setup, permanent)
    with step(f"Writing the board's {'flash' if to_flash else 'SRAM'}"):
        loader.load(setup, folder, permanent)
    if to_flash:
        print("It is in flash, and starts whenever the board is powered.")
    else:
        print("It is in SRAM: unplugging the board loses it. --permanent writes the flash.")
    _check(context, setup, port)


def _check(context: Context, setup: "Setup", port: str | None) -> None:
    """Ask the loaded board who it is, or if it has no port of its own, say how to play it."""
    from ...boards.tools import ports
    from ...engine import DeviceError, InputError
    from .shared.ports import play_command

    typed_game = context.params["game"]
    if port is None and not setup.usb_serial:
        if setup.has_switches or setup.keys:
            print(f"Play on the board: `{wired.boards_command(context)}` says how.")
        command = play_command("ITS_PORT", typed_game, setup.baud)
        print(f"With a serial adapter, play with: {command}")
        return
    with step("Asking the board who it is"):
        try:
            if port is None or port.lower() == "auto":
                deadline = time.monotonic() + PORT_SECONDS
                while not ports.board_ports() and time.monotonic() < deadline:
                    time.sleep(0.2)
                port = ports.find_port(setup.baud, setup.geometry)
            game = ports.ask(port, setup.baud, setup.geometry)
        except (DeviceError, InputError) as error:
            raise DeviceError(
                f"the board was loaded, and its heartbeat LED should be blinking, but {error}"
            ) from error
    if game != setup.geometry:
        raise DeviceError(f"the device on {port} plays {game.name}: is it another board?")
    command = play_command(port, typed_game, setup.baud)
    print(f"The board answers on {port}. Play it with: {command}")
