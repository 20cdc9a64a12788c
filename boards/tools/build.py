"""Writes a board's project, and builds it unless the last build is of the same design."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...engine.outputs import claiming, write_files, write_whole
from ...netlist import yowasp
from ...netlist.from_amaranth import Substitute, elaborate, read
from ...netlist.from_amaranth.yosys import line_feeds_for_yosys
from ...netlist.writers import files_of, modules_of
from ..families import family_of
from ..pads import Top, instance_of
from ..panel.panel import Panel
from ..setup import Setup
from . import open_flow, vendor_flow
from .result import FAILURE_LOG, BuildError, Figures, Step

STAMP = "tribit-build.json"
"""The file that records which design a folder's bitstream is of, and its figures."""
STAMP_VERSION = 1
BY_PRODUCTS = "top.tim", FAILURE_LOG, vendor_flow.QUARTUS_FLASH
"""Files that a new build must not take over from the last."""


@dataclass(frozen=True)
class Build:
    """What a build left in its folder."""

    bitstream: Path | None
    """``None`` if there is only a project, for a vendor's tool that is not installed."""
    figures: Figures
    reused: bool = False
    """Whether the last build was of the same design, so that no tool was run."""


def build(
    setup: Setup,
    folder: Path,
    step: Step,
    substitute: Substitute | None = None,
    inputs: Collection[Path] = (),
) -> Build:
    """Builds in ``folder``. ``substitute`` puts users' blocks in place of ours.

    No file among ``inputs`` is written over.

    Raises BuildError if a tool fails, or if the design does not fit or is too slow for the clock.
    """
    family = family_of(setup)
    if not family.vendor_tool:
        yowasp.require(*open_flow.TOOLS[family.name])
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and -o takes a folder")

    with step("Elaborating the design"):
        plan = _plan(setup, substitute)
    bitstream = folder / family.bitstream
    if bitstream.exists() and (figures := _read_stamp(folder, _digest(plan))):
        return Build(bitstream, figures, reused=True)

    write_files(folder, {name: _as_bytes(text) for name, text in plan.files.items()}, inputs)
    stale = family.bitstream, STAMP, *BY_PRODUCTS
    with claiming(folder, [*stale, *_products(setup)], inputs):
        for name in stale:
            (folder / name).unlink(missing_ok=True)
        return _run_tools(setup, plan, folder, step)


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8") if isinstance(content, str) else content


def _products(setup: Setup) -> tuple[str, ...]:
    """Patterns for the files that the tools will write."""
    family = family_of(setup)
    if not family.vendor_tool:
        return open_flow.PRODUCTS[family.name]
    if vendor_flow.is_installed(family.vendor_tool):
        return vendor_flow.PRODUCTS[family.vendor_tool]
    return ()


def _run_tools(setup: Setup, plan: Any, folder: Path, step: Step) -> Build:
    family = family_of(setup)
    commands = json.loads(plan.files["build_top.json"])["commands"]
    mhz = setup.timing.clock_hz / 1e6
    if not family.vendor_tool:
        figures = open_flow.run(commands, folder, step)
    elif vendor_flow.is_installed(family.vendor_tool):
        figures = vendor_flow.run(family.vendor_tool, commands, folder, mhz, step)
    else:
        return Build(None, Figures())

    bitstream = folder / family.bitstream
    _check_bitstream(bitstream, figures, mhz)
    _write_stamp(folder, _digest(plan), figures)
    return Build(bitstream, figures)


def _plan(setup: Setup, substitute: Substitute | None) -> Any:
    """Amaranth's build plan: all the project's files, and the commands that build it."""
    family = family_of(setup)
    platform_class = setup.board.platform
    if family.name == "gowin":
        platform_class = open_flow.with_himbaechel(platform_class)
    platform = platform_class()
    panel = Panel(setup)
    if family.vendor_tool:  # its project gets our readable Verilog, a file for each block
        modules = modules_of(read(panel, substitute), "panel")
        for name, text in files_of(modules, "verilog").items():
            platform.add_file(name, text)
        logic = instance_of(modules[-1], panel)
        options = {}
    else:
        logic = elaborate(panel, substitute, platform)
        options = open_flow.OPTIONS
    with line_feeds_for_yosys():
        plan = platform.prepare(Top(setup, panel, logic), emit_src=False, **options)
    del plan.files["top.debug.v"]
    if family.vendor_tool == "Quartus":
        plan.add_file("top.qpf", vendor_flow.QUARTUS_PROJECT)
    return plan


def _digest(plan: Any) -> str:
    return plan.digest(16).hex()


def _check_bitstream(bitstream: Path, figures: Figures, clock_mhz: float) -> None:
    """One that misses timing is deleted, so that nobody loads it."""
    if figures.fmax_mhz is not None and figures.fmax_mhz < clock_mhz:
        bitstream.unlink(missing_ok=True)
        raise BuildError(
            f"timing was missed: the design runs at up to {figures.fmax_mhz:.1f} MHz, and the "
            f"board's clock is {clock_mhz:g} MHz. Try a smaller game or --no-chip-player"
        )
    if not bitstream.exists():
        raise BuildError(f"the tools finished without writing {bitstream}")


def _write_stamp(folder: Path, digest: str, figures: Figures) -> None:
    stamp = {"version": STAMP_VERSION, "design": digest, "figures": asdict(figures)}
    write_whole(folder / STAMP, json.dumps(stamp).encode())


def _read_stamp(folder: Path, digest: str) -> Figures | None:
    """The figures of the last build, if its stamp is whole and is of this design."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stamp = json.loads((folder / STAMP).read_bytes())
        if stamp["version"] == STAMP_VERSION and stamp["design"] == digest:
            return Figures(**stamp["figures"])
    return None
