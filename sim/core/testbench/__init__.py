"""Amaranth's simulator interface on compiled code.

Amaranth's own scheduler still runs the testbenches, triggers and VCD writer, so they behave as they
do there. ``engine`` adapts that scheduler. ``compiled`` stands in for the design's processes, with
``effects`` for its prints and assertions, and ``clocking`` decides which designs that is true to.
``skipping`` takes long waits, which ``waits`` keeps account of, in one run of compiled code.
"""

import inspect
import math
from typing import Any

from amaranth import sim

from ....netlist.errors import UnsupportedError

__all__ = ["Simulator"]

FEMTOSECONDS_A_SECOND = 1e15


class Simulator(sim.Simulator):
    """A stand-in for ``amaranth.sim.Simulator``. What it cannot do raises ``UnsupportedError``."""

    _engine: Any

    def __init__(self, toplevel: Any) -> None:
        from .engine import Engine  # LLVM is slow to import

        engine: Any = Engine
        super().__init__(toplevel, engine=engine)

    def add_testbench(self, constructor: Any, *, background: bool = False) -> None:
        super().add_testbench(_only_async(constructor), background=background)

    def add_process(self, process: Any) -> None:
        super().add_process(_only_async(process))

    def add_sync_process(self, process: Any, *, domain: Any = "sync") -> None:
        """Always refuses: only async testbenches and processes are supported."""
        raise UnsupportedError("add_sync_process is not supported: use an async testbench")

    def run(self) -> None:
        with self._engine.skipping_until(math.inf):
            super().run()

    def run_until(self, deadline: float, **options: Any) -> None:  # type: ignore[override]
        with self._engine.skipping_until(int(deadline * FEMTOSECONDS_A_SECOND)):
            super().run_until(deadline, **options)

    def write_vcd(self, vcd_file: Any, gtkw_file: Any = None, **options: Any) -> Any:  # type: ignore[override]
        if options.get("fs_per_delta"):
            raise UnsupportedError("fs_per_delta is not supported: there are no delta cycles here")
        return super().write_vcd(vcd_file, gtkw_file, **options)


def _only_async(function: Any) -> Any:
    if inspect.isgeneratorfunction(function):
        raise UnsupportedError("a generator-based testbench or process is not supported")
    return function
