"""``tribit build`` and ``tribit flash``"""

import json
import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from ..terminal.progress import notice, step
from .shared import board_options as wired
from .shared import options as opt

if TYPE_CHECKING:
    from ...boards.setup import Setup
    from ...boards.tools.build import Build

PORT_SECONDS = 5
"""How long a board's serial port may take to come back after loading."""


def build(
    context: Context,
    board: wired.Board,
    output: wired.Output = None,
    game: opt.Game = "3x3",
    serial: wired.Serial = None,
    keys: wired.Keys = None,
    one_each: wired.OneEach = False,
    matrix: wired.Matrix = None,
    chip_player: wired.ChipPlayer = None,
    baud: wired.Baud = 115_200,
    debounce_us: wired.Debounce = 10_000,
    use: opt.Use = None,
    copy: opt.Copy = None,
    as_json: opt.Json = False,
) -> None:
    """Build a board's bitstream, or the project for its vendor's tool."""
    setup = wired.setup_from(context)
    folder = output or Path("build", setup.name)
    built = _build(setup, folder, opt.uses(use, copy))
    figures = built.figures
    if as_json:
        answer = {
            "bitstream": built.bitstream and str(built.bitstream),
            "luts": figures.luts,
            "flip_flops": figures.flip_flops,
            "fmax_mhz": figures.fmax_mhz and round(figures.fmax_mhz, 2),
            "clock_mhz": setup.timing.clock_hz / 1e6,
        }
        print(json.dumps(answer))
    elif built.bitstream:
        print(_describe(setup, built))
    if not built.bitstream:
        notice(_project_only(setup, folder))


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
    baud: wired.Baud = 115_200,
    debounce_us: wired.Debounce = 10_000,
    use: opt.Use = None,
    copy: opt.Copy = None,
) -> None:
    """Build if need be, load the board, and check that it answers."""
    from ...boards.tools import flash as loader
    from ...netlist.errors import MissingToolError

    setup = wired.setup_from(context)
    folder = output or Path("build", setup.name)
    if dry_run:
        notice(f"It would build {setup.name} in {folder} if need be, and then run:")
        print(shlex.join(loader.command(setup, folder, permanent)))
        return

    loader.require_loader(setup.board.loader)
    built = _build(setup, folder, opt.uses(use, copy))
    if not built.bitstream:
        raise MissingToolError(_project_only(setup, folder))
    print(_describe(setup, built), flush=True)
    to_flash = loader.goes_to_flash(setup, permanent)
    with step(f"Writing the board's {'flash' if to_flash else 'SRAM'}"):
        loader.load(setup, folder, permanent)
    if to_flash:
        print("It is in flash, and starts whenever the board is powered.")
    else:
        print("It is in SRAM: unplugging the board loses it. --permanent writes the flash.")
    _check(setup, port)


def _build(setup: "Setup", folder: Path, uses: dict[str, Path]) -> "Build":
    from ...boards.tools.build import build

    substitute = None
    if uses:
        from ...sim.device.circuit import Circuit

        with step("Reading your blocks"):
            circuit = Circuit(setup.geometry, setup.timing, setup.chip_player, uses)
            circuit.device()
        substitute = circuit.substitute
    built = build(setup, folder, step, substitute)
    if built.reused:
        notice("The last build is of this very design, and is used again.")
    return built


def _describe(setup: "Setup", built: "Build") -> str:
    figures, lines = built.figures, [f"Bitstream: {built.bitstream}"]
    if figures.luts is not None:
        lines.append(f"Size: {figures.luts} LUTs and {figures.flip_flops} flip-flops")
    if figures.cells and figures.cells_available:
        lines[-1] += f", in {figures.cells} of the chip's {figures.cells_available} logic cells"
    if figures.fmax_mhz is not None:
        mhz = setup.timing.clock_hz / 1e6
        lines.append(f"Speed: up to {figures.fmax_mhz:.1f} MHz, with a clock of {mhz:g} MHz")
    return "\n".join(lines)


def _project_only(setup: "Setup", folder: Path) -> str:
    from ...boards.families import family_of
    from ...boards.tools.vendor_flow import HOW_TO_BUILD

    tool = family_of(setup).vendor_tool or ""
    return (
        f"{tool} is not on the PATH, so there is no bitstream yet. The project is in {folder}; "
        f"to build it, go there and run: {HOW_TO_BUILD[tool]}"
    )


def _check(setup: "Setup", port: str | None) -> None:
    from ...boards.tools import ports
    from ...engine import DeviceError, InputError

    speed = f" --baud {setup.baud}" * (setup.baud != 115_200)
    if port is None and not setup.usb_serial:
        if setup.has_switches or setup.keys:
            print(f"Play on the board: `tribit boards {setup.name}` says how.")
        print(f"With a serial adapter, play with: tribit play --port ITS_PORT{speed}")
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
    print(f"The board answers on {port}. Play it with: tribit play --port {port}{speed}")
