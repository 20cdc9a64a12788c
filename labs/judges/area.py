"""Synthesises the very gates that were checked, for an iCE40, and holds them to the budget."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ...boards.tools.open_flow import count_cells
from ...netlist import yowasp
from ...netlist.errors import DesignError
from ...netlist.export import to_raw
from ...netlist.from_amaranth import read
from ...netlist.readers.gate_list import GateBlock, GateList
from ..course import FLIP_FLOP_BUDGET, LUT_BUDGET
from ..verdict import Finding

SCRIPT = "read_rtlil top.il; synth_ice40 -top top; tee -q -o cells.json stat -json"


def judge(answer: GateList) -> Finding:
    with TemporaryDirectory(prefix="tribit-") as name:
        folder = Path(name)
        (folder / "top.il").write_text(to_raw(read(GateBlock(answer)), "top", "rtlil"), "utf-8")
        if yowasp.run("yosys", ["-q", "-p", SCRIPT], folder).returncode:
            raise DesignError("Yosys could not synthesise it")
        luts, flip_flops = count_cells(folder / "cells.json")
        cells = json.loads((folder / "cells.json").read_bytes())["design"]["num_cells_by_type"]
    fits = luts <= LUT_BUDGET and flip_flops <= FLIP_FLOP_BUDGET
    summary = f"{luts} LUTs of {LUT_BUDGET}, and {flip_flops} flip-flops of {FLIP_FLOP_BUDGET}"
    details = [f"{count:4} {kind}" for kind, count in cells.items() if kind.startswith("SB_")]
    hint = "Hint: Give each register only the bits that its largest value needs."
    return Finding("area", fits, summary, details + [hint] * (not fits))
