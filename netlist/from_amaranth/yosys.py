"""Keeps Amaranth's Verilog writer working on Windows.

It gives Yosys its RTLIL through a text pipe, which there ends each line with CR LF. Yosys 0.71
refuses the CR.
"""

import subprocess
from contextlib import AbstractContextManager
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from .private import _yosys


def line_feeds_for_yosys() -> AbstractContextManager[Any]:
    """Surrounds anything in which Amaranth may write Verilog."""
    return patch.object(_yosys, "subprocess", SimpleNamespace(Popen=_start, PIPE=subprocess.PIPE))


def _start(command: list[str], **options: Any) -> Any:
    process: Any = subprocess.Popen(command, **options)
    if process.stdin:
        process.stdin.reconfigure(newline="\n")
    return process
