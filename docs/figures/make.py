"""Draws the manual's figures again: ``python docs/figures/make.py [FOLDER]``."""

import shutil
import sys
import tempfile
from pathlib import Path

from tribit.app.main import run

FIGURES = {
    "tribit": ["schematic"],
    "controller": ["schematic"],
    "decoder_2": ["schematic"],
    "bi_trigger": ["schematic"],
    "serial_rx": ["states"],
    "nor_latch": ["schematic", "timing"],
}
MOVE = ["--signals", "keys_x,line_x,cells_x,host_tx", "--start", "9ms", "--end", "24.2ms"]

folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent)
with tempfile.TemporaryDirectory() as scratch:
    for block, names in FIGURES.items():
        run(["explain", block, "--only", names[0], "--format", "svg", "-o", scratch])
        for name in names:
            shutil.copy(Path(scratch, f"{block}_{name}.svg"), folder)
    run(["sim", "--moves", "5", "--vcd", f"{scratch}/game.vcd"])
    run(["wave", f"{scratch}/game.vcd", *MOVE, "-o", str(folder / "move.svg")])
