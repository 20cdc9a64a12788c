"""Bitstreams by Yosys, nextpnr and a packer."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ...netlist import yowasp
from .result import BuildError, Figures, Step, read_report, record_failure

TOOLS = {
    "ice40": ("yosys", "icepack", "nextpnr-ice40"),
    "ecp5": ("yosys", "ecppack", "nextpnr-ecp5"),
    "gowin": ("yosys", "gowin_pack", "nextpnr-himbaechel"),
}
_REPORTS = "top.rpt", "top.tim", "cells.json", "report.json"
PRODUCTS = {
    "ice40": (*_REPORTS, "top.json", "top.asc"),
    "ecp5": (*_REPORTS, "top.json", "top.config", "top.svf"),
    "gowin": (*_REPORTS, "top.syn.json", "top.pnr.json"),
}
"""What the tools write besides the bitstream."""
OPTIONS = {
    "script_after_synth": "tee -q -o cells.json stat -json",
    "nextpnr_opts": "--report report.json --timing-allow-fail",
}
STEPS = "Synthesis", "Placing and routing", "Packing the bitstream"
LOGIC_CELLS = "ICESTORM_LC", "TRELLIS_COMB", "LUT4"
"""What nextpnr calls a logic cell, in each family."""


class CellCount(NamedTuple):
    """The size of a design after synthesis."""

    luts: int
    flip_flops: int


def with_himbaechel(platform: type[Any]) -> type[Any]:
    """A Gowin platform that calls nextpnr-himbaechel, in place of the retired nextpnr-gowin."""

    class Platform(platform):
        required_tools = TOOLS["gowin"]

        @property
        def command_templates(self) -> list[str]:
            chip = re.sub(r"^(GW1N|GW2A)R", r"\1", self.family)  # R is the same die with RAM
            synthesis, *_ = super().command_templates
            return [
                synthesis,
                '{{invoke_tool("nextpnr-himbaechel")}} --quiet {{get_override("nextpnr_opts")}} '
                f"--log top.tim --device {self.part} --vopt family={chip} --vopt cst=top.cst "
                f"--freq {self.default_clk_frequency / 1e6:g} "
                "--json top.syn.json --write top.pnr.json",
                '{{invoke_tool("gowin_pack")}} {{get_override("gowin_pack_opts")|options}} '
                f"-d {chip} -o top.fs top.pnr.json",
            ]

    return Platform


def run(commands: list[list[str]], folder: Path, step: Step) -> Figures:
    """Runs the commands of the three ``STEPS`` in ``folder``. Raises BuildError if one fails."""
    for title, (tool, *arguments) in zip(STEPS, commands, strict=True):
        with step(f"{title}, with {tool}"):
            done = yowasp.run(tool, arguments, folder)
        if done.returncode:
            failure = record_failure(tool, done.stdout, folder)
            if tool.startswith("nextpnr"):
                _check_fit(folder / "top.tim")
            raise failure
    return _read_figures(folder)


def _read_figures(folder: Path) -> Figures:
    report = json.loads((folder / "report.json").read_bytes())
    utilization = report["utilization"]
    logic_cells = next(utilization[kind] for kind in LOGIC_CELLS if kind in utilization)
    fmax_mhz = min(clock["achieved"] for clock in report["fmax"].values())
    luts, flip_flops = count_cells(cells_by_type(folder / "cells.json"))
    return Figures(luts, flip_flops, fmax_mhz, logic_cells["used"], logic_cells["available"])


def cells_by_type(statistics: Path) -> dict[str, int]:
    """How many cells there are of each type, from the file that Yosys's ``stat -json`` wrote."""
    return json.loads(statistics.read_bytes())["design"]["num_cells_by_type"]


def count_cells(cells: dict[str, int]) -> CellCount:
    """The LUTs and the flip-flops among the cells of an iCE40, an ECP5 or a Gowin FPGA."""

    def total(pattern: str) -> int:
        return sum(count for kind, count in cells.items() if re.fullmatch(pattern, kind))

    luts = total(r"(SB_)?LUT\d|ALU") + 2 * total("CCU2C")  # an ECP5's carry cell is two LUTs
    flip_flops = total(r"(SB_)?DFF\w*|TRELLIS_FF")
    return CellCount(luts, flip_flops)


def _check_fit(log: Path) -> None:
    """Raises BuildError if nextpnr's log has a line such as ``ICESTORM_LC: 1400/ 1280 109%``."""
    text = read_report(log)
    for kind, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", text):
        if int(used) > int(available):
            raise BuildError(
                f"the design does not fit: it needs {used} {kind} and the chip has {available}. "
                "Try a smaller game, fewer options or --no-chip-player"
            )
