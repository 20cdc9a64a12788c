"""Keeps a run on whichever of a program's two loops is the faster at present.

The loop in pieces wins while much of a design rests, and the flat one while it is busy. A run
starts in pieces. Once that has lost as much time as the flat loop takes to compile, the two take
*laps* in turn: a long one for the leader, and a short one in which the other may take the lead.
"""

import ctypes
from array import array
from time import perf_counter

from .program import Program
from .runtime import Control, address_of

COMPILING_SECONDS = 400e-6
"""About the time to compile one operation of the flat loop."""
RUNNING_SECONDS = 0.05e-9
"""About the least time to run it once."""
MAX_FLAT_SIZE = 20_000
"""In operations. Past this, LLVM's time grows faster than the design."""

LONG_LAP_SECONDS = 0.05
SHORT_LAP_SECONDS = 0.0005
LONG_STEPS = 250_000
"""Compiled code returns after so many, so that a lap can end, and a Ctrl-C be seen."""
SHORT_STEPS = 1_000


class Race:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._is_flat = False
        self._is_long_lap = True
        self._has_begun = False
        self._seconds_lost = 0.0
        self._leading_speed = 0.0
        self._lap_seconds = 0.0
        self._lap_cycles = 0

    def run(self, state: "array[int]", work: "array[int]", control: Control) -> None:
        """Run one of the loops until it returns."""
        loop = self._program.flat if self._is_flat else self._program.in_pieces
        control.steps = LONG_STEPS if self._is_long_lap else SHORT_STEPS
        first_cycle = control.cycle
        start = perf_counter()
        loop.run(address_of(state), address_of(work), ctypes.addressof(control))
        self._lap_seconds += perf_counter() - start
        self._lap_cycles += control.cycle - first_cycle
        if self._lap_seconds >= (LONG_LAP_SECONDS if self._is_long_lap else SHORT_LAP_SECONDS):
            self._end_lap(work)

    def _end_lap(self, work: "array[int]") -> None:
        speed = self._lap_cycles / self._lap_seconds
        if not self._has_begun:
            self._has_begun = self._has_earned_compiling()
        self._lap_seconds = 0.0
        self._lap_cycles = 0
        if not self._has_begun:
            return

        if self._is_long_lap:
            self._leading_speed = speed
            self._change_loop(work)
        elif speed <= self._leading_speed:
            self._change_loop(work)
        self._is_long_lap = not self._is_long_lap

    def _has_earned_compiling(self) -> bool:
        size = self._program.flat_size
        flat_seconds = self._lap_cycles * size * RUNNING_SECONDS
        self._seconds_lost += max(0.0, self._lap_seconds - flat_seconds)
        return size <= MAX_FLAT_SIZE and self._seconds_lost >= size * COMPILING_SECONDS

    def _change_loop(self, work: "array[int]") -> None:
        self._is_flat = not self._is_flat
        self._program.mark_all_dirty(work)
