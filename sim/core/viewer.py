"""Starts a waveform viewer."""

import shutil
import subprocess
from pathlib import Path


def open_viewer(vcd: Path, save_file: Path | None) -> str | None:
    """Start GTKWave or else Surfer, and leave it running. Returns its name, if there is one."""
    files = [str(file.resolve()) for file in (vcd, save_file) if file]
    for name, program, arguments in ("GTKWave", "gtkwave", files), ("Surfer", "surfer", files[:1]):
        if path := shutil.which(program):
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                [path, *arguments], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
            )
            return name
    return None
