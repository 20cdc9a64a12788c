"""Writes a board's project, and builds it unless the last build is of the same design."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...netlist import yowasp
from ...netlist.from_amaranth import Substitute, elaborate, read
from ...netlist.writers import files_of, modules_of
from ..families import family_of
from ..pads import Top, instance_of
from ..panel.panel import Panel
from ..setup import Setup
from . import open_flow, vendor_flow
from .result import BuildError, Figures, Step

STAMP, STAMP_VERSION = "tribit-build.json", 1
REPORTS = "top.tim", "failure.log", vendor_flow.QUARTUS_FLASH


@dataclass(frozen=True)
class Build:
    bitstream: Path | None
    """``None`` if there is only a project, for a vendor's tool that is not installed."""
    figures: Figures
    reused: bool = False


def build(setup: Setup, folder: Path, step: Step, substitute: Substitute | None = None) -> Build:
    """``substitute`` puts users' blocks in place of ours."""
    family = family_of(setup)
    if not family.vendor_tool:
        yowasp.require(*open_flow.TOOLS[family.name])
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and -o takes a folder")

    with step("Elaborating the design"):
        plan = _plan(setup, substitute)
    bitstream, digest = folder / family.bitstream, plan.digest(16).hex()
    if bitstream.exists() and (figures := _recall(folder, digest)):
        return Build(bitstream, figures, reused=True)

    for name in family.bitstream, STAMP, *REPORTS:
        (folder / name).unlink(missing_ok=True)
    plan.extract(folder)
    commands = json.loads(plan.files["build_top.json"])["commands"]
    mhz = setup.timing.clock_hz / 1e6
    if not family.vendor_tool:
        figures = open_flow.run(commands, folder, step)
    elif vendor_flow.is_installed(family.vendor_tool):
        figures = vendor_flow.run(family.vendor_tool, commands, folder, mhz, step)
    else:
        return Build(None, Figures())

    if figures.fmax_mhz is not None and figures.fmax_mhz < mhz:
        bitstream.unlink(missing_ok=True)
        raise BuildError(
            f"timing was missed: the design runs at up to {figures.fmax_mhz:.1f} MHz, and the "
            f"board's clock is {mhz:g} MHz. Try a smaller game or --no-chip-player"
        )
    if not bitstream.exists():
        raise BuildError(f"the tools finished without writing {bitstream}")
    stamp = {"version": STAMP_VERSION, "design": digest, "figures": asdict(figures)}
    (folder / STAMP).write_text(json.dumps(stamp), encoding="utf-8")
    return Build(bitstream, figures)


def _plan(setup: Setup, substitute: Substitute | None) -> Any:
    family, platform = family_of(setup), setup.board.platform
    if family.name == "gowin":
        platform = open_flow.with_himbaechel(platform)
    platform, panel, options = platform(), Panel(setup), open_flow.OPTIONS
    if family.vendor_tool:
        design = read(panel, substitute)
        modules, options = modules_of(design, "panel"), {}
        for name, text in files_of(modules, "verilog").items():
            platform.add_file(name, text)
        top = Top(setup, panel, instance_of(modules[-1], panel))
    else:
        top = Top(setup, panel, elaborate(panel, substitute, platform))
    plan = platform.prepare(top, emit_src=False, **options)
    del plan.files["top.debug.v"]
    if family.vendor_tool == "Quartus":
        plan.add_file("top.qpf", vendor_flow.QUARTUS_PROJECT)
    return plan


def _recall(folder: Path, digest: str) -> Figures | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        stamp = json.loads((folder / STAMP).read_bytes())
        if (stamp["version"], stamp["design"]) == (STAMP_VERSION, digest):
            return Figures(**stamp["figures"])
    return None
