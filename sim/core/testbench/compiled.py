"""The design as compiled code, which takes over from Amaranth's engine between two steps.

Times are in femtoseconds.
"""

import ctypes
import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

from amaranth.hdl import Signal

from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import read_prepared
from ..deltas import records
from ..deltas.conditions import Condition
from ..deltas.program import Program, kernel_function
from ..deltas.recorder import Recorder
from ..deltas.records import ANY_LEVEL, AT_LIMIT, EPOCH, SETTLED_WITH_NEWS, TIRED, UNSETTLED, Watch
from ..deltas.storage import SignalSlot, Storage
from .effects import Effects
from .interpreted import Clock
from .sprint import Sprints
from .ticks import MAX_COUNT, Ticker
from .wakers import SignalWakers

MAX_CLOCK_TIME = 2**62
"""For a phase or half a period. It is over an hour."""
MAX_DELTAS = 50_000
"""In one call of the kernel, so that Ctrl-C is seen and a long wait is noticed."""
SECONDS_AN_EPOCH = 5e-5
"""About the least time that it takes to run through one."""
EDGES_BEFORE_STEPS = 6
"""Python works out a new condition this many times before it is worth turning into steps."""
MAX_CONDITIONS = 200


def read_program(fragment: Any, clocks: list[Clock]) -> Program:
    for clock in clocks:
        if not 0 < clock.half_period < MAX_CLOCK_TIME or not 0 <= clock.phase < MAX_CLOCK_TIME:
            raise UnsupportedError("a clock's period or phase is 0, negative or over an hour")
    return Program(read_prepared(fragment))


class _AwaitedSignal:
    """Calls a signal's wakers when the watch on any of its words fires."""

    def __init__(self, wakers: SignalWakers, slot: SignalSlot) -> None:
        self._wakers = wakers
        self._slot = slot
        self._last = slot.curr
        self.watches = [Watch(word=word, level=ANY_LEVEL, is_urgent=1) for word in slot.words]

    def arm(self) -> None:
        self._last = self._slot.curr
        for watch in self.watches:
            watch.countdown = 1

    def on_fired(self) -> None:
        old, new = self._last, self._slot.curr
        if new != old:
            self._last = new
            self._wakers.notify(old, new)
            if self._wakers.wakers:
                self.arm()


class Compiled:
    def __init__(self, engine: Any, program: Program) -> None:
        self._engine = engine
        self._interpreted = engine.interpreted
        self._ports = engine.ports
        clocks = self._interpreted.clocks
        self.values = Storage(program, engine.ports, self._interpreted.values, len(clocks))
        self._control = self.values.control
        self._control.max_deltas = MAX_DELTAS
        self._address = self.values.address
        self._settle = kernel_function("settle")
        self._coast = kernel_function("coast")

        self._clocks: list[records.Clock] = []
        self._epoch_start = 0
        self._limit: float | None = None
        for clock in clocks:
            self._add_clock(clock)
        self._set_time(self._interpreted.now, self._interpreted.next_toggles())

        self._watches: dict[int, Watch] = {}  # by their numbers
        self._handlers: dict[int, Callable[[], None]] = {}
        self._awaited: dict[SignalWakers, _AwaitedSignal] = {}
        self._conditions: dict[int, Condition] = {}  # by the id of the value
        self._conditions_in_use: dict[Ticker, Condition] = {}
        for ticker in engine.tickers:
            self.follow_ticker(ticker)
        for wakers in engine.signal_wakers.values():
            self.follow_signal(wakers)
        if program.effects:
            effects = Effects(program, engine.ports.next_values, engine.active_triggers)
            self._add_watch(effects.watch, effects.on_fired)

        self._sprints = Sprints(program, self.values, engine)
        self._recorder: Recorder | None = None
        self._unrecorded = self._interpreted.python.waveforms()
        if self.now or any(each.fs_per_delta for each in self._unrecorded):
            self._start_recording()

    @property
    def now(self) -> int:
        return self._epoch_start + self._control.now

    def follow_ticker(self, ticker: Ticker) -> None:
        """From now on, tell a ticker of its clock."""
        watch = ticker.watch
        domain = ticker.domain
        watch.word = self.values.slot_of(domain.clk).word
        watch.reset_word = 0 if domain.rst is None else self.values.slot_of(domain.rst).word
        self._add_watch(watch, ticker.on_fired)

    def follow_signal(self, wakers: SignalWakers) -> None:
        """Call a signal's wakers when it changes, for as long as it has any."""
        awaited = self._awaited.get(wakers)
        if awaited is None:
            awaited = _AwaitedSignal(wakers, self.values.slot_of(wakers.signal))
            self._awaited[wakers] = awaited
            for watch in awaited.watches:
                self._add_watch(watch, awaited.on_fired)
        awaited.arm()

    def steps_for(self, ticker: Ticker) -> int:
        """The address of a ticker's condition as the kernel's steps, or 0 to leave it to Python."""
        value = ticker.condition
        condition = self._conditions.get(id(value))
        if condition is None:
            if ticker.edges_waited < EDGES_BEFORE_STEPS and not isinstance(value, Signal):
                return 0
            if len(self._conditions) >= MAX_CONDITIONS:
                self._conditions.clear()
            condition = self._conditions[id(value)] = Condition(value, self.values)
        self._conditions_in_use[ticker] = condition
        return condition.address

    def settle(self) -> None:
        """Take delta cycles, of the design and of users' processes, until nothing changes."""
        self._run_processes()
        self._finish_step(self._settle(self._address))

    def settle_after(self, word: int) -> None:
        """The same, from a settled state in which one word has been given a next value."""
        self._control.poked = word
        outcome = self._settle(self._address)
        if outcome:
            self._finish_step(outcome)

    def coast(self, limit: float) -> bool:
        """Take whole steps before the limit, up to one that Python had a part in. False if none."""
        if limit != self._limit:
            self._set_limit(limit)
        outcome = self._coast(self._address)
        if outcome == SETTLED_WITH_NEWS:
            self._tell_of_fired_watches()
            return True
        if outcome == TIRED:
            outcome = self._coast_far(limit)
        if outcome == AT_LIMIT:
            if self._control.limit == EPOCH:  # on a slow clock, that comes before the kernel tires
                self._sprint(SECONDS_AN_EPOCH, limit)
            return False
        self._finish_step(outcome)
        return True

    def next_toggles(self) -> list[int]:
        """When each clock will next change."""
        return [self._epoch_start + clock.next_toggle for clock in self._clocks]

    def move_to(self, time: int) -> None:
        """Begin the step at a time no later than any clock's next toggle."""
        if time != self.now:
            if self._unrecorded:
                self._start_recording()
            if self._recorder:
                self._recorder.recording.has_time = 0
        if time - self._epoch_start < EPOCH:
            self._control.now = time - self._epoch_start
        else:
            self._set_time(time, self.next_toggles())
        for clock in self._clocks:
            if clock.next_toggle == self._control.now:
                clock.next_toggle += clock.half_period
                self._ports.next_values[clock.word] = self._ports.values[clock.word] ^ 1
                self._ports.poked.add(clock.word)

    def hand_back(self) -> None:
        """Leave Amaranth's engine as if it had run all along."""
        self._ports.close()
        self.values.write_back()
        self._interpreted.now = self.now
        self._interpreted.python.set_time(self.now)
        for clock, time in zip(self._interpreted.clocks, self.next_toggles(), strict=True):
            clock.next_toggle = time
        for ticker in self._conditions_in_use:
            if ticker.condition is not None:
                ticker.watch.condition = 0
                ticker.watch.countdown = 1
        for waveforms in self._unrecorded:
            waveforms.record_everything()
        if self._recorder:
            self._recorder.flush()
            self._interpreted.python.deltas = self._recorder.recording.deltas

    def _finish_step(self, outcome: int) -> None:
        self._tell_of_fired_watches()
        while outcome == UNSETTLED:
            if self._recorder:
                self._recorder.flush_if_full()
            self._run_processes()
            outcome = self._settle(self._address)
            if outcome:
                self._tell_of_fired_watches()

    def _tell_of_fired_watches(self) -> None:
        number = self._control.fired
        while number:
            self._handlers[number]()
            number = self._watches[number].fired_before

    def _run_processes(self) -> None:
        """Python's part of a delta cycle, which comes before the kernel's."""
        triggers = self._engine.active_triggers
        while triggers:
            triggers.pop().run()
        for process in self._engine.processes:
            if process.runnable:
                process.runnable = False
                process.run()
        if self._ports.poked:
            self.values.queue_what_was_poked()

    def _coast_far(self, limit: float) -> int:
        """Go on with a wait that has turned out to be long."""
        outcome = TIRED
        seconds = 0.0
        while outcome == TIRED:
            self._sprint(seconds, limit)
            start = perf_counter()
            outcome = self._coast(self._address)
            seconds = perf_counter() - start
        return outcome

    def _sprint(self, seconds_waited: float, limit: float) -> None:
        if len(self._clocks) != 1 or self._recorder:
            return
        (clock,) = self._clocks
        (toggle,) = self.next_toggles()
        period = 2 * clock.half_period
        room = MAX_COUNT if limit == math.inf else int(limit - toggle) // period
        periods = self._sprints.run(seconds_waited, room)
        if periods:
            self._settle(self._address)
            toggle += periods * period
            self._set_time(toggle - clock.half_period, [toggle])
            self._set_limit(limit)

    def _add_clock(self, clock: Clock) -> None:
        word = self.values.slot_of(clock.signal).word
        record = records.Clock(self._control.clocks, word, half_period=clock.half_period)
        self._control.clocks = ctypes.addressof(record)
        self._clocks.append(record)

    def _add_watch(self, watch: Watch, handler: Callable[[], None]) -> None:
        watch.number = len(self._watches) + 1
        watch.last = self._ports.values[watch.word]
        watch.following = self._control.watches
        self._control.watches = ctypes.addressof(watch)
        self._watches[watch.number] = watch
        self._handlers[watch.number] = handler

    def _set_time(self, time: int, next_toggles: list[int]) -> None:
        self._control.epochs, self._control.now = divmod(time, EPOCH)
        self._epoch_start = time - self._control.now
        for clock, toggle in zip(self._clocks, next_toggles, strict=True):
            clock.next_toggle = toggle - self._epoch_start
        self._control.limit = 0  # until the next coast sets it, for this epoch
        self._limit = None

    def _set_limit(self, limit: float) -> None:
        """The kernel leaves it to ``move_to`` to begin an epoch, or to leave time 0 with a VCD."""
        self._limit = limit
        end = 0 if self._unrecorded else EPOCH
        self._control.limit = min(limit - self._epoch_start, end)

    def _start_recording(self) -> None:
        """Not at time 0, of which a VCD holds only the last values."""
        for waveforms in self._unrecorded:
            if not self.now and not waveforms.fs_per_delta:
                self.values.write_back()
                waveforms.record_everything()
            waveforms.end_header()
            self._recorder = Recorder(waveforms, self.values, self._interpreted.python.deltas)
        self._unrecorded = []
        self._limit = None
