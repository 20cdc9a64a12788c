"""Writes a board's project, and builds it unless the last build is of the same design."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...hdl import Tribit
from ...netlist import yowasp
from ..families import family_of
from ..pads import Top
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


def build(setup: Setup, folder: Path, step: Step, device: Tribit | None = None) -> Build:
    family = family_of(setup)
    if not family.vendor_tool:
        yowasp.require(*open_flow.TOOLS[family.name])
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and -o takes a folder")

    with step("Elaborating the design"):
        plan = _plan(setup, device)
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


def _plan(setup: Setup, device: Tribit | None) -> Any:
    family, platform = family_of(setup), setup.board.platform
    if family.name == "gowin":
        platform = open_flow.with_himbaechel(platform)
    options = {} if family.vendor_tool else open_flow.OPTIONS
    plan = platform().prepare(Top(setup, Panel(setup, device)), emit_src=False, **options)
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
