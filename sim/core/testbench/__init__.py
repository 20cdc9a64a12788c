"""Amaranth's simulator interface, on code that is compiled once a run has earned it.

``engine`` is the scheduler. It runs the ``processes`` that users write, whose ``contexts`` wait
through ``ticks``, ``delays`` and ``wakers``. The design itself is first ``interpreted`` by
Amaranth's engine, and then ``compiled``, when ``pacing`` says so. ``effects`` are its prints and
assertions. In a very long wait, a ``sprint`` hands it to the cycle-based back end. ``tally`` counts
how runs went.
"""

from typing import Any

from ....netlist.from_amaranth.simulator import SimulatorBase
from . import tally
from .delays import FEMTOSECONDS_A_SECOND
from .engine import NO_DEADLINE, Engine

__all__ = ["Simulator"]


class Simulator(SimulatorBase):
    """A stand-in for ``amaranth.sim.Simulator``, which gives the same values at the same times."""

    def __init__(self, toplevel: Any, *, engine: Any = "pysim") -> None:
        self._has_our_engine = engine == "pysim"
        super().__init__(toplevel, engine=Engine if self._has_our_engine else engine)
        if not self._has_our_engine:
            tally.Entry().give_up("it was given an engine of its own")

    def run(self) -> None:
        if self._can_run_freely():
            self._start_engine().run(NO_DEADLINE)
        else:
            super().run()

    def run_until(self, deadline: float, **options: Any) -> None:  # type: ignore[override]
        end = int(deadline * FEMTOSECONDS_A_SECOND)
        if self._can_run_freely() and self._engine.now < end and not options:
            self._start_engine().run(end)
        else:
            super().run_until(deadline, **options)

    def write_vcd(self, vcd_file: Any, gtkw_file: Any = None, **options: Any) -> Any:  # type: ignore[override]
        """The options are Amaranth's: ``traces`` and ``fs_per_delta``."""
        return super().write_vcd(vcd_file, gtkw_file, **options)

    def _can_run_freely(self) -> bool:
        """Not if a subclass has its own ``advance``, which must see every step."""
        advance = getattr(self.advance, "__func__", None)
        return self._has_our_engine and advance is SimulatorBase.advance
