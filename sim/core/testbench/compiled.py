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
from ..deltas.entries import entry
from ..deltas.program import Program
from ..deltas.recorder import Recorder
from ..deltas.records import ANY_LEVEL, AT_LIMIT, EPOCH, PLAIN_TICK, TIRED, UNSETTLED, Watch
from ..deltas.storage import SignalSlot, Storage
from .effects import Effects
from .interpreted import Clock
from .sprint import Sprints
from .ticks import MAX_COUNT, PLAIN_RESULT, Ticker
from .wakers import SignalWakers

NO_WORD = 0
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
        self._settle = entry("settle", self._control)
        self._coast = entry("coast", self._control)
        self._begin_step = entry("begin_step", self._control)

        self._clocks: list[records.Clock] = []
        self._epoch_start = 0
        self._horizon = 0
        """The kernel leaves it to Python to begin an epoch, or to leave time 0 with a VCD."""
        self._recorder: Recorder | None = None
        self._unrecorded = self._interpreted.python.waveforms()
        for clock in clocks:
            self._add_clock(clock)
        self._set_time(self._interpreted.now, [clock.next_toggle for clock in clocks])

        self._watches: dict[int, Watch] = {}  # by their numbers
        self._handlers: dict[int, Callable[[], None]] = {}
        self._plain_ticks: dict[int, Ticker] = {}  # by the kernel's outcome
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
        self._plain_ticks[PLAIN_TICK + watch.number] = ticker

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
        self._finish_step(self._settle(NO_WORD))

    def settle_after(self, word: int) -> None:
        """The same, from a settled state in which one word has been given a next value."""
        outcome = self._settle(word)
        if outcome:
            self._finish_step(outcome)

    def coast(self, limit: float) -> bool:
        """Take whole steps before the limit, up to one that Python had a part in. False if none."""
        end = limit if limit < self._horizon else self._horizon
        outcome = self._coast(int(end) - self._epoch_start)
        if outcome == TIRED:
            outcome = self._coast_far(limit)
        if outcome > PLAIN_TICK:
            ticker = self._plain_ticks[outcome]
            ticker.result = PLAIN_RESULT
            ticker.process.runnable = True
            ticker.process.waits_on = None
            return True
        if outcome == AT_LIMIT:
            if end < limit:  # on a slow clock, an epoch ends before the kernel tires
                self._sprint(SECONDS_AN_EPOCH, limit)
            return False
        self._finish_step(outcome)
        return True

    def begin_step(self, limit: float) -> int | None:
        """Go to the limit or the next toggle of a clock, if there is either, and give the time."""
        if limit >= self._horizon:
            time = min([limit, *self._next_toggles()])
            if time == math.inf:
                return None
            limit = time
            if self._unrecorded and time:
                self._start_recording()
            if time >= self._epoch_start + EPOCH:
                self._set_time(int(time), self._next_toggles())
        return self._epoch_start + self._begin_step(int(limit) - self._epoch_start)

    def hand_back(self) -> None:
        """Leave Amaranth's engine as if it had run all along."""
        self._ports.close()
        self.values.write_back()
        self._interpreted.now = self.now
        self._interpreted.python.set_time(self.now)
        for clock, time in zip(self._interpreted.clocks, self._next_toggles(), strict=True):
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
            outcome = self._settle(NO_WORD)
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
            outcome = self._coast(int(min(limit, self._horizon)) - self._epoch_start)
            seconds = perf_counter() - start
        return outcome

    def _sprint(self, seconds_waited: float, limit: float) -> None:
        if len(self._clocks) != 1 or self._recorder:
            return
        (clock,) = self._clocks
        (toggle,) = self._next_toggles()
        period = 2 * clock.half_period
        room = MAX_COUNT if limit == math.inf else int(limit - toggle) // period
        periods = self._sprints.run(seconds_waited, room)
        if periods:
            self._settle(NO_WORD)
            toggle += periods * period
            self._set_time(toggle - clock.half_period, [toggle])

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
        self._horizon = 0 if self._unrecorded and not time else self._epoch_start + EPOCH
        if self._recorder:
            self._recorder.recording.has_time = 0

    def _next_toggles(self) -> list[int]:
        return [self._epoch_start + clock.next_toggle for clock in self._clocks]

    def _start_recording(self) -> None:
        """Not at time 0, of which a VCD holds only the last values."""
        for waveforms in self._unrecorded:
            if not self.now and not waveforms.fs_per_delta:
                self.values.write_back()
                waveforms.record_everything()
            waveforms.end_header()
            self._recorder = Recorder(waveforms, self.values, self._interpreted.python.deltas)
        self._unrecorded = []
        self._horizon = self._epoch_start + EPOCH
