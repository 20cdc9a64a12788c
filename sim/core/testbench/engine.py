"""Amaranth's scheduler, with compiled code in place of the design's own processes.

Methods with no docstring override Amaranth's, and keep their meaning. Times are in femtoseconds.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import simulator_internals
from ..jit.layout import words_for
from .compiled import CompiledDesign, MemoryRows
from .skipping import skip
from .waits import Clock, Tick, Wait

pysim = simulator_internals()

MIN_QUIET_STEPS = 24
"""Skipping is tried once the benches have waited this many steps, and a period of each clock."""


class State(pysim._PyEngineState):
    """The scheduler's slots, each tied to the compiled design when it is first asked for."""

    compiled: CompiledDesign

    def __init__(self) -> None:
        super().__init__()
        self.late_updates: list[tuple[Any, int]] = []
        """Slots, and the values to give them after the present commit."""
        self._slot_numbers: dict[int, int] = {}  # by the id of the signal

    def slot_of(self, signal: Any) -> Any:
        """A signal's slot, brought up to date."""
        return self.slots[self.get_signal(signal)]

    def get_signal(self, signal: Any) -> int:
        number = self._slot_numbers.get(id(signal))
        if number is None:
            number = super().get_signal(signal)
            self._slot_numbers[id(signal)] = number
            self.compiled.adopt(self.slots[number])
        self.compiled.refresh(self.slots[number])
        return number

    def get_memory(self, memory: Any) -> int:
        number = super().get_memory(memory)
        slot = self.slots[number]
        memories = self.compiled.design.memories
        if isinstance(slot.data, list) and memory in memories:  # it is new, or has been reset
            slot.data = MemoryRows(self.compiled, memories[memory], slot.shape.signed)
        return number

    def add_signal_waker(self, signal: Any, waker: Any) -> None:
        slot = self.slots[self.get_signal(signal)]
        self.compiled.observe(slot)
        slot.add_waker(waker)

    def commit(self, changed: Any = None) -> bool:
        converged = super().commit(changed)
        while self.late_updates:
            slot, value = self.late_updates.pop()
            slot.update(value)
        return converged


class _SkippableTicks:
    """Makes a context's ``tick`` give our :class:`Tick` in place of Amaranth's."""

    _engine: Any
    _process: Any

    def tick(self, *domain: Any, **options: Any) -> Tick:
        plain = pysim.SimulatorContext.tick(self, *domain, **options)
        return Tick(self._engine, self._process, domain=plain._domain)


class TestbenchContext(_SkippableTicks, pysim.TestbenchContext):
    """The ``ctx`` that a testbench is given."""


class ProcessContext(_SkippableTicks, pysim.ProcessContext):
    """The ``ctx`` that a process is given."""


class Engine(pysim.PySimEngine):
    """Runs benches as Amaranth does, but skips long waits and refuses waits on glitches."""

    _processes: set[Any]

    def __init__(self, design: Any) -> None:
        # Amaranth's own __init__ would compile the design to Python, so its fields are set here.
        self._design = design
        self._state = State()
        self.compiled = CompiledDesign(design.fragment, self._state)
        self._processes = {self.compiled}
        self._testbenches = []
        self._vcd_writers = []
        self._active_triggers = set()
        self._delta_cycles = 0

        self._state.compiled = self.compiled
        self.compiled.connect()

        self.clocks: list[Clock] = []
        self.waits: dict[Any, Wait] = {}
        """The long wait that each process is in, if it is in one."""
        self._horizon: float = 0  # the time that a skip must not pass; 0 forbids skipping
        self._quiet_steps = 0
        self._quiet_since = 0
        self._recorded_memories: dict[Any, Any] = {}  # their words, as the VCD last had them
        self._advance_one_step = self._state.timeline.advance
        self._state.timeline.advance = self._advance_time

    @contextmanager
    def skipping_until(self, horizon: float) -> Iterator[None]:
        """Allow skips up to a time. Outside this, ``advance`` takes one step, as callers expect."""
        self._horizon = horizon
        try:
            yield
        finally:
            self._horizon = 0

    def waiting(self) -> list[Any]:
        """The processes and testbenches that await a trigger."""
        processes = [*self._processes, *self._testbenches]
        return [process for process in processes if getattr(process, "waits_on", None)]

    def reset(self) -> None:
        self.waits.clear()
        self._quiet_steps = 0
        self._quiet_since = 0
        super().reset()
        self.compiled.resume()

    def add_clock_process(self, clock: Any, *, phase: int, period: int) -> None:
        super().add_clock_process(clock, phase=phase, period=period)  # only for its checks
        self._processes = {
            process for process in self._processes if not isinstance(process, pysim.PyClockProcess)
        }
        process = Clock(self._state, clock, phase, period)
        self.clocks.append(process)
        self._processes.add(process)

    def add_async_process(self, simulator: Any, process: Any) -> None:
        super().add_async_process(simulator, self._with_context(ProcessContext, process))

    def add_async_testbench(self, simulator: Any, process: Any, *, background: bool) -> None:
        bench = self._with_context(TestbenchContext, process)
        super().add_async_testbench(simulator, bench, background=background)

    def add_trigger_combination(self, combination: Any, *, oneshot: bool) -> Any:
        self._quiet_steps = 0
        self._quiet_since = self.now
        first, *others = combination._triggers
        is_tick = hasattr(first, "signal") and self.compiled.is_clock(first.signal)
        if not is_tick:
            self._refuse_glitches(combination._triggers)
        elif any(type(trigger) is pysim.ChangedTrigger for trigger in others):
            self._refuse_glitches(others)
        return super().add_trigger_combination(combination, oneshot=oneshot)

    @contextmanager
    def write_vcd(self, **options: Any) -> Iterator[None]:
        with super().write_vcd(**options):
            compiled = self.compiled
            writer = self._vcd_writers[-1]
            for signal in writer.vcd_signal_vars:
                compiled.observe(self._state.slot_of(signal))
            compiled.resume()
            for memory_data, memory in compiled.design.memories.items():
                self._recorded_memories[memory_data] = compiled.machine.memory_words(memory)
            yield

    def _with_context(self, context_class: Any, function: Any) -> Any:
        """Wrap a user's async function, so that it gets our context in place of Amaranth's."""
        return lambda context: function(context_class(self._design, self, context._process))

    def _refuse_glitches(self, triggers: Any) -> None:
        """Amaranth wakes a bench in the delta cycle of a change, while logic is still settling."""
        is_sampling = any(type(trigger) is pysim.SampleTrigger for trigger in triggers)
        signals = [trigger.signal for trigger in triggers if hasattr(trigger, "signal")]
        for signal in signals:
            if self.compiled.node_of(signal) is None or self.compiled.is_clock(signal):
                continue
            if is_sampling:
                raise UnsupportedError(
                    f"sample() on a change of {signal.name} is not supported: use get() afterwards"
                )
            if self.compiled.may_glitch(signal, alone=len(signals) == 1):
                raise UnsupportedError(
                    f"waiting for a change of {signal.name} is not supported: it is combinational, "
                    "and Amaranth would show its glitches. Use tick().until()"
                )

    def _advance_time(self) -> None:
        """Takes the place of the timeline's own ``advance``. A VCD needs every step."""
        if self._vcd_writers:
            self._record_memories()
        else:
            self._quiet_steps += 1
            if self._quiet_steps >= MIN_QUIET_STEPS and self._horizon:
                self._quiet_steps = 0
                if self._try_to_skip():
                    return
        self._advance_one_step()

    def _try_to_skip(self) -> bool:
        longest_period = max((clock.period for clock in self.clocks), default=math.inf)
        return self.now - self._quiet_since > longest_period and skip(self, self._horizon)

    def _record_memories(self) -> None:
        """Tell the VCD writers of the rows that have changed since the last step."""
        for memory_data, memory in self.compiled.design.memories.items():
            before = self._recorded_memories[memory_data]
            after = self.compiled.machine.memory_words(memory)
            if before == after:
                continue
            self._recorded_memories[memory_data] = after
            words_a_row = words_for(memory.width)
            pairs = enumerate(zip(before, after, strict=True))
            changed_rows = {word // words_a_row for word, (old, new) in pairs if old != new}
            for row in changed_rows:
                for writer in self._vcd_writers:
                    writer.update_memory(self.now, memory_data, row)
