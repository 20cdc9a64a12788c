"""The reference back end: Amaranth's own simulator, one cycle at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from amaranth.sim import Simulator

from ...netlist.errors import UnsupportedError
from ...netlist.flatten import flatten
from ...netlist.from_amaranth import Design
from ...netlist.graph import mask
from ...netlist.resolve import resolve
from ...netlist.walk import driven_below
from .backend import Change, SavedState

BATCH_CYCLES = 500
"""Changes are handed over at least this often."""


class AssertionFailed(AssertionError):
    """An ``Assert`` or ``Assume`` in the design did not hold."""


class AmaranthBackend:
    """The ``Backend`` that the compiled one is checked against. It cannot force or save."""

    _context: Any

    def __init__(self, design: Design) -> None:
        domain = design.the_domain()
        for block in design.top.walk():
            if block.opaque:
                raise UnsupportedError(f"{block.opaque[0]} (in {block.title}) cannot be simulated")
        with suppress(UnsupportedError):
            # Amaranth's simulator would hang on a combinational loop, and let two drivers fight.
            resolve(flatten(design.top, domain))

        self._clock = design.signals[domain.clock] if domain else None
        self._signals = list(design.signals.values())
        driven = driven_below(design.top)
        self._is_input = [wire not in driven for wire in design.signals]
        self._watched: dict[int, int] = {}  # each wire's last reported value
        self.cycle = 0

        # A testbench's context settles the design inside every `set`, so driving the clock
        # through it needs no event loop. The testbench is there only to hand the context over.
        async def testbench(context: Any) -> None:
            self._context = context

        simulator = Simulator(design.fragment())
        simulator.add_testbench(testbench)
        with self._assertions():
            simulator.run()

    def is_input(self, wire: int) -> bool:
        return self._is_input[wire]

    def get(self, wire: int) -> int:
        signal = self._signals[wire]
        return self._context.get(signal) & mask(len(signal))

    def watch(self, wire: int) -> None:
        self._watched[wire] = self.get(wire)

    def run(self, end: int, stimuli: Sequence[Change], until: int | None) -> Iterator[list[Change]]:
        with self._assertions():
            yield from self._run(end, list(reversed(stimuli)), until)

    @contextmanager
    def _assertions(self) -> Iterator[None]:
        try:
            yield
        except AssertionError as error:
            raise AssertionFailed(f"in cycle {self.cycle}: {error}") from error

    def _run(self, end: int, pending: list[Change], until: int | None) -> Iterator[list[Change]]:
        """``pending`` has the stimuli in reverse, so that the next one is at its end."""
        changes: list[Change] = []
        while True:
            while pending:
                cycle, wire, value = pending[-1]
                if cycle > self.cycle:
                    break
                pending.pop()
                self._context.set(self._signals[wire], value)

            woken = False
            for wire, last_value in self._watched.items():
                value = self.get(wire)
                if value != last_value:
                    self._watched[wire] = value
                    changes.append((self.cycle, wire, value))
                    if wire == until:
                        woken = True
            if woken or self.cycle >= end:
                yield changes
                return
            if self.cycle % BATCH_CYCLES == 0:
                yield changes
                changes = []

            if self._clock is not None:
                self._context.set(self._clock, 1)
                self._context.set(self._clock, 0)
            self.cycle += 1

    def force(self, wire: int, value: int | None, bits: int) -> NoReturn:
        raise UnsupportedError("forcing a wire needs the jit back end")

    def save(self) -> NoReturn:
        raise UnsupportedError("snapshots need the jit back end")

    def restore(self, saved: SavedState) -> NoReturn:
        raise UnsupportedError("snapshots need the jit back end")
