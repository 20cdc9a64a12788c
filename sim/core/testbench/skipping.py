"""Takes the clock edges that nobody is waiting for in one run of compiled code.

Say that one bench awaits ``tick().repeat(1000)`` and another ``changed(done)``. Python has nothing
to do before the thousandth edge, unless ``done`` changes. So compiled code is given the edges
before that one, and stops early if ``done`` changes. Then the time, the clocks and the count of the
``repeat`` are moved on to the last edge taken, and the scheduler carries on from there.

Times are in femtoseconds.
"""

from typing import Any, NamedTuple

import numpy as np
from amaranth.hdl import Value

from ..jit.runtime import (
    ANY_WATCH,
    NEVER,
    STIMULUS_CYCLE,
    STIMULUS_PIECE,
    STIMULUS_SIZE,
    STIMULUS_VALUE,
    STIMULUS_WORD,
)
from .compiled import CompiledDesign
from .waits import MIN_SKIPPED_EDGES, Clock, Wait, count_up_to

MAX_EDGES = 2**40
"""In one skip, if all the edges are alike."""
MAX_MIXED_EDGES = 100_000
"""Of the fastest clock in one skip, if there are several kinds of edge: each needs a stimulus."""
MAX_MIXED_TIME = 2**62
"""The times of those edges must fit in NumPy's signed 64-bit integers."""
MAX_DOMAINS = 63
"""A set of domains must fit in one of those too."""


class _EdgeTrain(NamedTuple):
    """All the coming rises, or all the coming falls, of one clock."""

    first: int
    period: int
    domains: int
    """A bit for each domain that these edges move."""


class _CountedWait(NamedTuple):
    """A wait, and the edges that it counts."""

    wait: Wait
    first: int
    period: int


def skip(engine: Any, horizon: float) -> bool:
    """Move time on to some edge before the next thing that Python must see, if that is far off.

    Says whether it did. It takes no edge at or after ``horizon``.
    """
    return _Skip(engine, horizon).attempt()


class _Skip:
    def __init__(self, engine: Any, horizon: float) -> None:
        self._engine = engine
        self._compiled: CompiledDesign = engine.compiled
        self._timeline = engine.state.timeline
        self._clocks: dict[int, Clock] = {id(clock.slot.signal): clock for clock in engine.clocks}

        toggles = {clock.wake for clock in engine.clocks}
        delays = [time for waker, time in self._timeline.wakers.items() if waker not in toggles]
        self._deadline = min([horizon, *delays])  # when Python must next run, at the latest
        self._awaited: list[Any] = []  # the signals whose changes someone must see
        self._counted: list[_CountedWait] = []

    def attempt(self) -> bool:
        if not self._can_leave_python():
            return False
        trains = self._edge_trains()
        if not trains or len(self._compiled.design.domains) > MAX_DOMAINS:
            return False

        start = min(train.first for train in trains)
        shortest_period = min(train.period for train in trains)
        if len(trains) == 1:
            max_edges = MAX_EDGES
        else:
            max_edges = min(MAX_MIXED_EDGES, MAX_MIXED_TIME // shortest_period)
        end = int(min(self._deadline, start + max_edges * shortest_period))
        if end - start < MIN_SKIPPED_EDGES * shortest_period:
            return False

        self._watch_what_is_awaited()
        if len(trains) == 1:
            self._timeline.now = _run_one_train(self._compiled, trains[0], end)
        else:
            self._timeline.now = _run_mixed_trains(self._compiled, trains, start, end)
        self._catch_up()
        return True

    def _can_leave_python(self) -> bool:
        """Note what every process waits for. False if anything needs the very next edge."""
        for process in self._engine.waiting():
            wait = self._engine.waits.get(process)
            if not self._note_triggers(process.waits_on._combination._triggers, wait):
                return False
            if wait and not self._note_endings(wait):
                return False
        if any(self._is_clock(signal) for signal in self._awaited):
            return False
        machine = self._compiled.machine
        return not any(machine.get(node) for node in self._compiled.effects.conditions)

    def _note_triggers(self, triggers: Any, wait: Wait | None) -> bool:
        """False if one of them is a clock edge that cannot just be counted."""
        for trigger in triggers:
            signal = getattr(trigger, "signal", None)
            if signal is None:
                continue
            if not self._is_clock(signal):
                self._awaited.append(signal)
                continue
            clock = self._clocks.get(id(signal))
            if wait is None or clock is None:
                return False
            first_edge = clock.next_edge(trigger.polarity)
            last_edge = first_edge + (wait.edges_left - 1) * clock.period
            self._counted.append(_CountedWait(wait, first_edge, clock.period))
            self._deadline = min(self._deadline, last_edge)
        return True

    def _note_endings(self, wait: Wait) -> bool:
        """A wait ends on its condition or a reset. False if one holds, or cannot be watched."""
        for ending in (wait.condition, wait.domain.rst):
            if ending is None:
                continue
            if self._engine.get_value(ending):
                return False
            value: Any = Value.cast(ending)
            self._awaited.extend(value._rhs_signals())
            if "memory-row" in repr(value):
                return False
        return True

    def _is_clock(self, signal: Any) -> bool:
        return id(signal) in self._clocks or self._compiled.is_clock(signal)

    def _edge_trains(self) -> list[_EdgeTrain]:
        trains = []
        for key, clock in self._clocks.items():
            clock_input = self._compiled.clock_inputs.get(key)
            if clock_input is None or clock.period == 0:
                continue
            if domains := clock_input.falling_domains:
                trains.append(_EdgeTrain(clock.next_edge(0), clock.period, domains))
            if domains := clock_input.rising_domains:
                trains.append(_EdgeTrain(clock.next_edge(1), clock.period, domains))
        return trains

    def _watch_what_is_awaited(self) -> None:
        compiled = self._compiled
        nodes = [*compiled.effects.conditions, *compiled.observed]
        for signal in self._awaited:
            if node := compiled.node_of(signal):
                nodes.append(node)
        compiled.machine.watch(tuple(node for node in dict.fromkeys(nodes) if node.op != "const"))
        compiled.machine.settle()

    def _catch_up(self) -> None:
        """Leave the waits and the clocks as if the scheduler had taken every edge itself."""
        for wait, first_edge, period in self._counted:
            wait.edges_left -= count_up_to(self._timeline.now, first_edge, period)
        for key, clock in self._clocks.items():
            clock_input = self._compiled.clock_inputs.get(key)
            clock.catch_up(clock_input.copies if clock_input else [])
        self._compiled.resume()


def _run_one_train(compiled: CompiledDesign, train: _EdgeTrain, end: int) -> int:
    """Take the edges before ``end``, or until a watch changes. Gives the time of the last."""
    compiled.enable(train.domains)
    compiled.machine.settle()
    edges = count_up_to(end - 1, train.first, train.period)
    taken = compiled.machine.run(edges, until=ANY_WATCH)
    return train.first + (taken - 1) * train.period


def _run_mixed_trains(
    compiled: CompiledDesign, trains: list[_EdgeTrain], start: int, end: int
) -> int:
    """As :func:`_run_one_train`. Each instant is a cycle, whose stimulus says which domains move.

    NumPy is given times from ``start``, and none longer than the skip, so that they fit its words.
    """
    length = end - start
    edge_times = [
        np.arange(min(train.first - start, length), length, min(train.period, length))
        for train in trains
    ]
    instants = np.unique(np.concatenate(edge_times))

    assert compiled.netlist.edges
    word, piece = compiled.machine.place_of(compiled.netlist.edges)
    stimuli = np.zeros((len(instants) + 1, STIMULUS_SIZE), np.int64)
    stimuli[:, STIMULUS_CYCLE] = np.arange(len(stimuli))
    stimuli[-1, STIMULUS_CYCLE] = NEVER
    stimuli[:, STIMULUS_WORD] = word
    stimuli[:, STIMULUS_PIECE] = piece
    for train, times in zip(trains, edge_times, strict=True):
        stimuli[np.searchsorted(instants, times), STIMULUS_VALUE] |= train.domains

    taken = compiled.machine.run(len(instants), stimuli.ctypes.data, ANY_WATCH)
    compiled.enabled_domains = None
    return start + int(instants[taken - 1])
