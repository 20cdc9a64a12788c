"""Loads a bitstream, with openFPGALoader."""

import shutil
import subprocess
import sys
from pathlib import Path

from ...engine.errors import DeviceError
from ...engine.processes.group import run
from ...netlist.errors import MissingToolError
from ..families import family_of
from ..setup import Setup
from .result import printed_lines
from .vendor_flow import QUARTUS_FLASH

LOADER = "openFPGALoader"
MAX_SECONDS = 600
"""How long one call of the loader may take."""
HOW_TO_INSTALL = {
    "linux": "install the package openfpgaloader, as with: sudo apt install openfpgaloader",
    "darwin": "install it with: brew install openfpgaloader",
    "win32": "install it in MSYS2 with: pacman -S mingw-w64-ucrt-x86_64-openFPGALoader, and add "
    "C:\\msys64\\ucrt64\\bin to the PATH",
}


def require_loader(board: str | None = None) -> str:
    """The loader's path. Raises MissingToolError unless it is installed and knows ``board``."""
    path = shutil.which(LOADER)
    if path is None:
        advice = HOW_TO_INSTALL.get(sys.platform, HOW_TO_INSTALL["linux"])
        raise MissingToolError(f"{LOADER} is not on the PATH: {advice}")
    if board and board not in _call([path, "--list-boards"]).stdout.split():
        raise MissingToolError(
            f"this {LOADER} does not know the board {board}: get a newer one from "
            "https://github.com/trabucayre/openFPGALoader/releases"
        )
    return path


def goes_to_flash(setup: Setup, permanent: bool) -> bool:
    """Whether loading writes the flash, as it must on a board whose SRAM is out of reach."""
    return permanent or not setup.board.sram


def command(setup: Setup, folder: Path, permanent: bool) -> list[str]:
    """The command line that loads the bitstream in ``folder``."""
    family = family_of(setup)
    if family.vendor_tool == "Quartus":  # the file itself says where it goes
        options = []
        file = QUARTUS_FLASH if permanent else family.bitstream
    else:
        options = ["--write-flash" if goes_to_flash(setup, permanent) else "--write-sram"]
        file = family.bitstream
    path = str(folder / file)
    if path.startswith("-"):  # it would be taken for an option
        path = f"./{path}"
    return [LOADER, "--board", setup.board.loader, *options, path]


def load(setup: Setup, folder: Path, permanent: bool) -> None:
    """Loads the bitstream in ``folder``. Raises DeviceError, with a hint, if that fails."""
    loader_path = require_loader()
    _, *arguments = command(setup, folder, permanent)
    done = _call([loader_path, *arguments])
    if done.returncode == 0:
        return
    said = _cause_in(done.stdout)
    if "not found" in said:
        hint = "Is the board plugged in, by a cable that carries data?"
    elif "unable" in said.lower():
        hint = "Another program may hold the board, or you may lack the right to use it."
    else:
        hint = "Unplug the board and try again."
    raise DeviceError(f"{LOADER} failed: {said}. {hint} `tribit doctor` checks the usual causes.")


def _cause_in(output: str) -> str:
    """The first line in which the loader is unable to do something, or else its last."""
    lines = printed_lines(output)
    for line in lines:
        if "unable" in line.lower():
            return line
    return lines[-1] if lines else ""


def _call(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    try:
        return run(arguments, MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise DeviceError(f"{LOADER} did not finish in {MAX_SECONDS} s") from error
