"""Loads a bitstream, with openFPGALoader."""

import shutil
import subprocess
import sys
from pathlib import Path

from ...engine.errors import DeviceError
from ...netlist.errors import MissingToolError
from ..families import family_of
from ..setup import Setup
from .vendor_flow import QUARTUS_FLASH

LOADER = "openFPGALoader"
TIME_LIMIT = 600
HOW_TO_INSTALL = {
    "linux": "install the package openfpgaloader, as with: sudo apt install openfpgaloader",
    "darwin": "install it with: brew install openfpgaloader",
    "win32": "install it in MSYS2 with: pacman -S mingw-w64-ucrt-x86_64-openFPGALoader, and add "
    "C:\\msys64\\ucrt64\\bin to the PATH",
}


def how_to_install() -> str:
    return HOW_TO_INSTALL.get(sys.platform, HOW_TO_INSTALL["linux"])


def require_loader(board: str | None = None) -> str:
    """Its path, if it is installed and knows the board by this name."""
    path = shutil.which(LOADER)
    if path is None:
        raise MissingToolError(f"{LOADER} is not on the PATH: {how_to_install()}")
    if board and board not in _call([path, "--list-boards"]).stdout.split():
        raise MissingToolError(
            f"this {LOADER} does not know the board {board}: get a newer one from "
            "https://github.com/trabucayre/openFPGALoader/releases"
        )
    return path


def goes_to_flash(setup: Setup, permanent: bool) -> bool:
    return permanent or not setup.board.sram


def command(setup: Setup, folder: Path, permanent: bool) -> list[str]:
    family, file = family_of(setup), family_of(setup).bitstream
    if family.vendor_tool == "Quartus":  # the file itself says where it goes
        where, file = [], QUARTUS_FLASH if permanent else file
    else:
        where = ["--write-flash" if goes_to_flash(setup, permanent) else "--write-sram"]
    path = str(folder / file)
    return [LOADER, "--board", setup.board.loader, *where, "./" * path.startswith("-") + path]


def load(setup: Setup, folder: Path, permanent: bool) -> None:
    done = _call([require_loader(), *command(setup, folder, permanent)[1:]])
    if done.returncode == 0:
        return
    lines = [line.strip() for line in done.stdout.splitlines() if line.strip()]
    said = next((line for line in lines if "unable" in line.lower()), lines[-1] if lines else "")
    if "not found" in said:
        hint = "Is the board plugged in, by a cable that carries data?"
    elif "unable" in said.lower():
        hint = "Another program may hold the board, or you may lack the right to use it."
    else:
        hint = "Unplug the board and try again."
    raise DeviceError(f"{LOADER} failed: {said}. {hint} `tribit doctor` checks the usual causes.")


def _call(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=TIME_LIMIT,
        )
    except subprocess.TimeoutExpired as error:
        raise DeviceError(f"{LOADER} did not finish in {TIME_LIMIT} s") from error
