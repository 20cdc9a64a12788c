"""Amaranth's scheduler, with the core in place of the design's own processes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ....netlist.errors import UnsupportedError
from .core import Core, Rows, pysim
from .skipping import Clock, Tick, Wait, skip

QUIET_STEPS = 24
"""Skipping is tried once the benches have waited this many steps, and a period of each clock."""


class State(pysim._PyEngineState):
    core: Core

    def __init__(self) -> None:
        super().__init__()
        self.late: list[tuple[Any, int]] = []
        """Slots to update after the present commit."""
        self._numbers: dict[int, int] = {}

    def get_signal(self, signal: Any) -> int:
        if (number := self._numbers.get(id(signal))) is None:
            number = self._numbers[id(signal)] = super().get_signal(signal)
            self.core.adopt(self.slots[number])
        self.core.refresh(self.slots[number])
        return number

    def get_memory(self, memory: Any) -> int:
        slot = self.slots[number := super().get_memory(memory)]
        if isinstance(slot.data, list) and (ours := self.core.design.memories.get(memory)):
            slot.data = Rows(self.core, ours, slot.shape.signed)
        return number

    def add_signal_waker(self, signal: Any, waker: Any) -> None:
        slot = self.slots[self.get_signal(signal)]
        self.core.observe(slot)
        slot.add_waker(waker)

    def commit(self, changed: Any = None) -> bool:
        converged = super().commit(changed)
        while self.late:
            slot, value = self.late.pop()
            slot.update(value)
        return converged


class _Ticking:
    _engine: Any
    _process: Any

    def tick(self, *domain: Any, **options: Any) -> Tick:
        plain = pysim.SimulatorContext.tick(self, *domain, **options)
        return Tick(self._engine, self._process, domain=plain._domain)


class TestbenchContext(_Ticking, pysim.TestbenchContext):
    pass


class ProcessContext(_Ticking, pysim.ProcessContext):
    pass


class Engine(pysim.PySimEngine):
    _processes: set[Any]

    def __init__(self, design: Any) -> None:
        self._design, self._state = design, State()
        self._state.core = self.core = Core(design.fragment, self._state)
        self._processes, self._testbenches, self._vcd_writers = {self.core}, [], []
        self._active_triggers, self._delta_cycles = set(), 0
        self.core.connect()

        self.clocks: list[Clock] = []
        self.waits: dict[Any, Wait] = {}
        self._horizon: float = 0
        self._quiet_steps = self._quiet_since = 0
        self._rows: dict[Any, Any] = {}
        self._next_instant = self._state.timeline.advance
        self._state.timeline.advance = self._move_on

    @contextmanager
    def free_until(self, horizon: float) -> Iterator[None]:
        """Outside this, ``advance`` takes a single step, as its caller expects."""
        self._horizon = horizon
        try:
            yield
        finally:
            self._horizon = 0

    def waiting(self) -> list[Any]:
        everything = *self._processes, *self._testbenches
        return [each for each in everything if getattr(each, "waits_on", None)]

    def reset(self) -> None:
        self.waits.clear()
        self._quiet_steps = self._quiet_since = 0
        super().reset()
        self.core.resume()

    def add_clock_process(self, clock: Any, *, phase: int, period: int) -> None:
        super().add_clock_process(clock, phase=phase, period=period)  # for its checks
        self._processes = {p for p in self._processes if not isinstance(p, pysim.PyClockProcess)}
        self.clocks.append(Clock(self._state, clock, phase, period))
        self._processes.add(self.clocks[-1])

    def add_async_process(self, simulator: Any, process: Any) -> None:
        super().add_async_process(simulator, self._given(ProcessContext, process))

    def add_async_testbench(self, simulator: Any, process: Any, *, background: bool) -> None:
        bench = self._given(TestbenchContext, process)
        super().add_async_testbench(simulator, bench, background=background)

    def _given(self, kind: Any, constructor: Any) -> Any:
        return lambda context: constructor(kind(self._design, self, context._process))

    def add_trigger_combination(self, combination: Any, *, oneshot: bool) -> Any:
        self._quiet_steps, self._quiet_since = 0, self.now
        first, *rest = triggers = combination._triggers
        if not (hasattr(first, "signal") and self.core.is_clock(first.signal)):  # else a tick
            self._refuse_glitches(triggers)
        elif any(type(each) is pysim.ChangedTrigger for each in rest):
            self._refuse_glitches(rest)
        return super().add_trigger_combination(combination, oneshot=oneshot)

    def _refuse_glitches(self, triggers: Any) -> None:
        """Amaranth wakes a bench in the delta cycle of a change, while logic is still settling."""
        sampling = any(type(each) is pysim.SampleTrigger for each in triggers)
        signals = [each.signal for each in triggers if hasattr(each, "signal")]
        for signal in signals:
            if self.core.node_of(signal) is None or self.core.is_clock(signal):
                continue
            if sampling:
                raise UnsupportedError(
                    f"sample() on a change of {signal.name} is not supported: use get() afterwards"
                )
            if self.core.may_glitch(signal, alone=len(signals) == 1):
                raise UnsupportedError(
                    f"waiting for a change of {signal.name} is not supported: it is combinational, "
                    "and Amaranth would show its glitches. Use tick().until()"
                )

    @contextmanager
    def write_vcd(self, **options: Any) -> Iterator[None]:
        with super().write_vcd(**options):
            for signal in self._vcd_writers[-1].vcd_signal_vars:
                self.core.observe(self._state.slots[self._state.get_signal(signal)])
            self.core.resume()
            memories = self.core.design.memories
            self._rows = {data: self.core.machine.rows(each) for data, each in memories.items()}
            yield

    def _move_on(self) -> None:
        """In place of the timeline's own ``advance``."""
        if self._vcd_writers:
            self._record_memories()
            return self._next_instant()
        self._quiet_steps += 1
        if self._quiet_steps >= QUIET_STEPS and self._horizon:
            self._quiet_steps = 0
            slowest = max((2 * clock.half for clock in self.clocks), default=math.inf)
            if self.now - self._quiet_since > slowest and skip(self, self._horizon):
                return None
        return self._next_instant()

    def _record_memories(self) -> None:
        for data, memory in self.core.design.memories.items():
            before, self._rows[data] = self._rows[data], self.core.machine.rows(memory)
            if before != self._rows[data]:
                words = len(before) // len(memory.init)
                pairs = enumerate(zip(before, self._rows[data], strict=True))
                for row in {word // words for word, (old, new) in pairs if old != new}:
                    for writer in self._vcd_writers:
                        writer.update_memory(self.now, data, row)
