"""Draws the manual's figures again: ``python docs/figures/make.py [FOLDER]``."""

import shutil
import sys
import tempfile
from pathlib import Path

from tribit.app.main import run

EXPLAINED = {
    "tribit": "schematic",
    "controller": "schematic",
    "decoder_2": "schematic",
    "bi_trigger": "schematic",
    "serial_rx": "states",
    "nor_latch": "schematic",  # which brings its timing diagram
}
"""Each block, with the part of ``tribit explain`` whose figures the manual shows."""
ONE_MOVE = ["--signals", "keys_x,line_x,cells_x,host_tx", "--start", "9ms", "--end", "24.2ms"]


def draw_figures(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for block, part in EXPLAINED.items():
            run(["explain", block, "--only", part, "--format", "svg", "-o", scratch])
        for figure in Path(scratch).glob("*.svg"):
            shutil.copy(figure, folder)

        game = str(Path(scratch, "game.vcd"))
        run(["sim", "--moves", "5", "--vcd", game])
        run(["wave", game, *ONE_MOVE, "-o", str(folder / "move.svg")])


if __name__ == "__main__":
    draw_figures(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
