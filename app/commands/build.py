"""``tribit build``"""

import json
from pathlib import Path

from typer import Context

from ..terminal.progress import notice
from .shared import board_options as wired
from .shared import options as opt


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
    baud: wired.Baud = opt.USUAL_BAUD,
    debounce_us: wired.Debounce = 10_000,
    use: opt.Use = None,
    copy: opt.Copy = None,
    as_json: opt.Json = False,
) -> None:
    """Build a board's bitstream, or the project for its vendor's tool."""
    from .shared.building import build_bitstream, describe, project_only

    setup = wired.setup_from(context)
    folder = output or Path("build", setup.name)
    built = build_bitstream(setup, folder, opt.uses(use, copy), board, game)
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
        print(describe(setup, built))
    if not built.bitstream:
        notice(project_only(setup, folder))
