"""How a build ends."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

Step = Callable[[str], AbstractContextManager[object]]
"""Shows that a step is running, for as long as its context lasts."""


class BuildError(Exception):
    """A design that does not fit or is too slow, or a tool that failed."""


@dataclass(frozen=True)
class Figures:
    """``None`` stands for what a vendor's report did not say."""

    luts: int | None = None
    flip_flops: int | None = None
    fmax_mhz: float | None = None
    cells: int | None = None
    """The chip's logic cells in use. An adder's carry or a flip-flop alone takes one too."""
    cells_available: int | None = None


def tool_failure(tool: str, output: str, log: Path) -> BuildError:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if line.lower().startswith("error")]
    cause = errors[0] if errors else lines[-1] if lines else "it printed nothing"
    return BuildError(f"{tool} failed: {cause} (see {log})")
