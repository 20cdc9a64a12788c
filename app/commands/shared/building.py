"""Building for a board, as ``build`` and ``flash`` both do it and tell of it."""

from pathlib import Path

from ....boards.families import family_of
from ....boards.setup import Setup
from ....boards.tools.build import Build, build
from ....boards.tools.vendor_flow import HOW_TO_BUILD
from ...terminal.progress import notice, step
from .inputs import inputs_of


def build_bitstream(
    setup: Setup, folder: Path, uses: dict[str, Path], board: str, game: str
) -> Build:
    """Build with the user's blocks in place of ours, showing each step.

    ``board`` and ``game`` are as they were typed.
    """
    substitute = None
    if uses:
        from ....sim.device.circuit import Circuit

        with step("Reading your blocks"):
            circuit = Circuit(setup.geometry, setup.timing, setup.chip_player, uses)
            circuit.device()
        substitute = circuit.substitute
    built = build(setup, folder, step, substitute, inputs_of(game=game, uses=uses, board=board))
    if built.reused:
        notice("The last build is of this very design, and is used again.")
    return built


def describe(setup: Setup, built: Build) -> str:
    """Where the bitstream is, and its size and speed as far as the tools gave them."""
    figures = built.figures
    lines = [f"Bitstream: {built.bitstream}"]
    if figures.luts is not None:
        lines.append(f"Size: {figures.luts} LUTs and {figures.flip_flops} flip-flops")
    if figures.cells and figures.cells_available:
        lines[-1] += f", in {figures.cells} of the chip's {figures.cells_available} logic cells"
    if figures.fmax_mhz is not None:
        mhz = setup.timing.clock_hz / 1e6
        lines.append(f"Speed: up to {figures.fmax_mhz:.1f} MHz, with a clock of {mhz:g} MHz")
    return "\n".join(lines)


def project_only(setup: Setup, folder: Path) -> str:
    """What to do with a project whose vendor's tool is not here."""
    tool = family_of(setup).vendor_tool or ""
    return (
        f"{tool} is not on the PATH, so there is no bitstream yet. The project is in {folder}; "
        f"to build it, go there and run: {HOW_TO_BUILD[tool]}"
    )
