"""Bitstreams by Yosys, nextpnr and a packer."""

import json
import re
from pathlib import Path
from typing import Any

from ...netlist import yowasp
from .result import BuildError, Figures, Step, tool_failure

TOOLS = {
    "ice40": ("yosys", "icepack", "nextpnr-ice40"),
    "ecp5": ("yosys", "ecppack", "nextpnr-ecp5"),
    "gowin": ("yosys", "gowin_pack", "nextpnr-himbaechel"),
}
OPTIONS = {
    "script_after_synth": "tee -q -o cells.json stat -json",
    "nextpnr_opts": "--report report.json --timing-allow-fail",
}
STEPS = "Synthesis", "Placing and routing", "Packing the bitstream"
LOGIC_CELLS = "ICESTORM_LC", "TRELLIS_COMB", "LUT4"


def with_himbaechel(platform: type[Any]) -> type[Any]:
    """Amaranth's Gowin flow calls the retired nextpnr-gowin."""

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
    for title, (tool, *arguments) in zip(STEPS, commands, strict=True):
        with step(f"{title}, with {tool}"):
            done = yowasp.run(tool, arguments, folder)
        if done.returncode:
            (log := folder / "failure.log").write_text(done.stdout, encoding="utf-8")
            if tool.startswith("nextpnr"):
                _check_fit(folder / "top.tim")
            raise tool_failure(tool, done.stdout, log)

    report = json.loads((folder / "report.json").read_bytes())
    usage = next(report["utilization"][key] for key in LOGIC_CELLS if key in report["utilization"])
    fmax = min(clock["achieved"] for clock in report["fmax"].values())
    return Figures(*count_cells(folder / "cells.json"), fmax, usage["used"], usage["available"])


def count_cells(statistics: Path) -> tuple[int, int]:
    """The LUTs and the flip-flops in what Yosys's ``stat -json`` wrote."""
    cells: dict[str, int] = json.loads(statistics.read_bytes())["design"]["num_cells_by_type"]

    def total(pattern: str) -> int:
        return sum(count for kind, count in cells.items() if re.fullmatch(pattern, kind))

    return total(r"(SB_)?LUT\d|ALU") + 2 * total("CCU2C"), total(r"(SB_)?DFF\w*|TRELLIS_FF")


def _check_fit(log: Path) -> None:
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    for kind, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", text):
        if int(used) > int(available):
            raise BuildError(
                f"the design does not fit: it needs {used} {kind} and the chip has {available}. "
                "Try a smaller game, fewer options or --no-chip-player"
            )
