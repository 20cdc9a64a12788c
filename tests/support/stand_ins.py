"""Small Python scripts that stand in for programs on the PATH, on any system."""

import os
import shlex
import sys


def stand_in(program, script):
    """Makes ``program``, a path with no suffix, run the script."""
    source = program.with_suffix(".stand-in")
    source.write_text(script, "utf-8")
    if sys.platform == "win32":
        # A batch file is read in a code page, which may lack some letters of the path.
        os.environ["STAND_IN_PYTHON"] = sys.executable
        batch = '@"%STAND_IN_PYTHON%" -S "%~dpn0.stand-in" %*\n'
        program.with_suffix(".bat").write_text(batch, "ascii")
    else:
        command = shlex.join([sys.executable, "-S", str(source)])
        program.write_text(f'#!/bin/sh\nexec {command} "$@"\n', "utf-8")
        program.chmod(0o755)
