"""Projects for Vivado and Quartus, built if those are on the PATH."""

import re
import shutil
import subprocess
from pathlib import Path

from ...engine.processes import group
from .result import BuildError, Figures, Step, read_report, record_failure

PROGRAMS = {"Vivado": "vivado", "Quartus": "quartus_map"}
"""For each tool, a program that is on the PATH if the tool is."""
PRODUCTS = {
    "Vivado": ("top.bin", "top.log", "top.xpr", "top_*.rpt", "top_*.dcp"),
    "Quartus": ("top.[sp]of", "top.rbf", "top.pin", "top.qsf", "top.*.rpt", "top.*.summary"),
}
"""Patterns for what the tools write besides the bitstream. Quartus adds to its settings."""
HOW_TO_BUILD = {
    "Vivado": "vivado -mode batch -source top.tcl",
    "Quartus": "quartus_sh --flow compile top",
}
MAX_SECONDS = 3600
"""How long one of a vendor's programs may take."""
QUARTUS_PROJECT = 'PROJECT_REVISION = "top"\n'
# openFPGALoader loads a MAX 10 from SVF, which Quartus writes only when asked.
QUARTUS_FLASH = "top_flash.svf"
_SVF_OPTIONS = "-c", "-q", "12.0MHz", "-g", "3.3", "-n", "p"


def is_installed(tool: str) -> bool:
    """Whether Vivado or Quartus is on the PATH."""
    return shutil.which(PROGRAMS[tool]) is not None


def run(tool: str, commands: list[list[str]], folder: Path, mhz: float, step: Step) -> Figures:
    """Builds the project in ``folder``, whose clock is ``mhz``. Raises BuildError if that fails."""
    for program, *arguments in commands:
        _call(program, arguments, folder, step)
    if tool == "Vivado":
        return _vivado_figures(folder, mhz)
    _call("quartus_cpf", [*_SVF_OPTIONS, "top.sof", "top.svf"], folder, step)
    if (folder / "top.pof").exists():  # only chips with their own flash
        _call("quartus_cpf", [*_SVF_OPTIONS, "top.pof", QUARTUS_FLASH], folder, step)
    return _quartus_figures(folder)


def _vivado_figures(folder: Path, mhz: float) -> Figures:
    utilization = read_report(folder / "top_utilization_place.rpt")
    timing = read_report(folder / "top_timing.rpt")
    period_ns = 1000 / mhz
    slacks_ns = _numbers(timing, r"WNS\(ns\).*\n[- ]+\n *(-?\d+\.\d+)")
    speeds_mhz = [1000 / (period_ns - slack_ns) for slack_ns in slacks_ns]
    return Figures(
        luts=_first_count(utilization, r"\| Slice LUTs\*? *\| *(\d+)"),
        flip_flops=_first_count(utilization, r"\| Slice Registers *\| *(\d+)"),
        fmax_mhz=min(speeds_mhz, default=None),
    )


def _quartus_figures(folder: Path) -> Figures:
    summary = read_report(folder / "top.fit.summary")
    timing = read_report(folder / "top.sta.rpt")
    speeds_mhz = _numbers(timing, r"; [\d.]+ MHz *; ([\d.]+) MHz *;")
    return Figures(
        luts=_first_count(summary, r"Total combinational functions : ([\d,]+)"),
        flip_flops=_first_count(summary, r"Total registers : ([\d,]+)"),
        fmax_mhz=min(speeds_mhz, default=None),
    )


def _numbers(report: str, pattern: str) -> list[float]:
    return [float(number.replace(",", "")) for number in re.findall(pattern, report)]


def _first_count(report: str, pattern: str) -> int | None:
    numbers = _numbers(report, pattern)
    return int(numbers[0]) if numbers else None


def _call(program: str, arguments: list[str], folder: Path, step: Step) -> None:
    with step(f"Running {program}"):
        try:
            done = group.run([shutil.which(program) or program, *arguments], MAX_SECONDS, folder)
        except subprocess.TimeoutExpired:
            raise BuildError(f"{program} did not finish in {MAX_SECONDS} s") from None
    if done.returncode:
        raise record_failure(program, done.stdout, folder)
