"""Starts a waveform viewer."""

import shutil
import subprocess
from pathlib import Path


def open_viewer(vcd: Path, save_file: Path | None) -> str | None:
    """Start GTKWave or else Surfer, and leave it running. Returns its name, if there is one."""
    if gtkwave := shutil.which("gtkwave"):
        _start_detached(gtkwave, [vcd, save_file] if save_file else [vcd])
        return "GTKWave"
    if surfer := shutil.which("surfer"):
        _start_detached(surfer, [vcd])  # the save file is GTKWave's
        return "Surfer"
    return None


def _start_detached(program: str, files: list[Path]) -> None:
    arguments = [str(file.resolve()) for file in files]
    subprocess.Popen(
        [program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
