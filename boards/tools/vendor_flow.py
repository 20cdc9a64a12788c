"""Projects for Vivado and Quartus, built if those are on the PATH."""

import re
import shutil
import subprocess
from pathlib import Path

from .result import Figures, Step, tool_failure

PROGRAMS = {"Vivado": "vivado", "Quartus": "quartus_map"}
HOW_TO_BUILD = {
    "Vivado": "vivado -mode batch -source top.tcl",
    "Quartus": "quartus_sh --flow compile top, or open top.qpf",
}
QUARTUS_PROJECT = 'PROJECT_REVISION = "top"\n'
# openFPGALoader loads a MAX 10 from SVF, which Quartus writes only when asked.
QUARTUS_FLASH = "top_flash.svf"
_TO_SVF = ["quartus_cpf", "-c", "-q", "12.0MHz", "-g", "3.3", "-n", "p"]


def is_installed(tool: str) -> bool:
    return shutil.which(PROGRAMS[tool]) is not None


def run(tool: str, commands: list[list[str]], folder: Path, mhz: float, step: Step) -> Figures:
    if tool == "Quartus":
        commands = [*commands, [*_TO_SVF, "top.sof", "top.svf"]]
    for program, *arguments in commands:
        _call(program, arguments, folder, step)
    if tool == "Quartus" and (folder / "top.pof").exists():  # only chips with their own flash
        _call(_TO_SVF[0], [*_TO_SVF[1:], "top.pof", QUARTUS_FLASH], folder, step)

    def find(report: str, pattern: str) -> list[float]:
        file = folder / report
        text = file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""
        return [float(number.replace(",", "")) for number in re.findall(pattern, text)]

    if tool == "Vivado":
        luts = find("top_utilization_place.rpt", r"\| Slice LUTs\*? *\| *(\d+)")
        registers = find("top_utilization_place.rpt", r"\| Slice Registers *\| *(\d+)")
        slacks = find("top_timing.rpt", r"WNS\(ns\).*\n[- ]+\n *(-?\d+\.\d+)")
        speeds = [1000 / (1000 / mhz - slack) for slack in slacks]
    else:
        luts = find("top.fit.summary", r"Total combinational functions : ([\d,]+)")
        registers = find("top.fit.summary", r"Total registers : ([\d,]+)")
        speeds = find("top.sta.rpt", r"; [\d.]+ MHz *; ([\d.]+) MHz *;")
    counts = (int(found[0]) if found else None for found in (luts, registers))
    return Figures(next(counts), next(counts), min(speeds, default=None))


def _call(program: str, arguments: list[str], folder: Path, step: Step) -> None:
    with step(f"Running {program}"):
        done = subprocess.run(
            [shutil.which(program) or program, *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode:
        (log := folder / "failure.log").write_text(done.stdout, encoding="utf-8")
        raise tool_failure(program, done.stdout, log)
