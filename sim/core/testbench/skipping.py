"""Takes the clock edges that nobody is waiting for in one run of compiled code."""

import math
import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from amaranth.hdl import Value
from amaranth.sim import DomainReset

from ..jit.codegen import NEVER
from ..jit.machine import ANY_WATCH
from .core import Core, pysim

FEWEST_EDGES = 50
MAX_MIXED_EDGES = 100_000


class Clock:
    """As Amaranth's clock process, with its next toggle where it can be moved."""

    critical = False

    def __init__(self, state: Any, signal: Any, phase: int, period: int) -> None:
        self._timeline, self._phase, self.half = state.timeline, phase, period // 2
        self.slot = state.slots[state.get_signal(signal)]
        self.reset()

    def reset(self) -> None:
        self.runnable, self._started = True, False

    def wake(self) -> None:
        self.runnable = True

    def run(self) -> None:
        if self._started:
            self.slot.update(int(not self.slot.curr))
        self._timeline.set_waker(self.half if self._started else self._phase, self.wake)
        self._started = True

    def next_edge(self, level: int) -> int:
        return self._timeline.wakers[self.wake] + self.half * (self.slot.curr == level)


@dataclass
class Wait:
    """A ``repeat`` or an ``until``, which cares about no edge but its last."""

    domain: Any
    left: float
    condition: Any


class Tick(pysim.TickTrigger):
    def sample(self, *exprs: Any) -> "Tick":
        sampled = *self._sampled, *exprs
        return Tick(self._engine, self._process, domain=self._domain, sampled=sampled)

    async def until(self, condition: Any) -> tuple[Any, ...]:
        try:
            self._engine.waits[self._process] = Wait(self._domain, math.inf, condition)
            return await super().until(condition)
        finally:
            self._engine.waits.pop(self._process, None)

    async def repeat(self, count: int) -> tuple[Any, ...]:
        if operator.index(count) < FEWEST_EDGES:
            return await super().repeat(count)
        wait = self._engine.waits[self._process] = Wait(self._domain, operator.index(count), 0)
        ticks, values = self.__aiter__(), []
        try:
            while wait.left:
                _, reset, *values = await anext(ticks)
                if reset:
                    raise DomainReset
                wait.left -= 1
            return tuple(values)
        finally:
            self._engine.waits.pop(self._process, None)


def skip(engine: Any, horizon: float) -> bool:
    """Move time on to some edge before the next thing that Python must see, if that is far off."""
    core: Core = engine.core
    timeline, machine = engine.state.timeline, core.machine
    clocks: dict[int, Clock] = {id(clock.slot.signal): clock for clock in engine.clocks}
    ours = {clock.wake for clock in engine.clocks}
    end = min([horizon, *(time for waker, time in timeline.wakers.items() if waker not in ours)])

    signals: list[Any] = []  # whose changes someone must see
    counted: list[tuple[Wait, int, int]] = []
    for process in engine.waiting():
        wait = engine.waits.get(process)
        for trigger in process.waits_on._combination._triggers:
            signal = getattr(trigger, "signal", None)
            if signal is None:
                continue
            if not (id(signal) in clocks or core.is_clock(signal)):
                signals.append(signal)
            elif wait and (clock := clocks.get(id(signal))):
                first = clock.next_edge(trigger.polarity)
                counted.append((wait, first, 2 * clock.half))
                end = min(end, first + (wait.left - 1) * 2 * clock.half)
            else:
                return False
        for value in (wait.condition, wait.domain.rst) if wait else ():
            if value is not None:
                if engine.get_value(value):
                    return False
                plain: Any = Value.cast(value)
                signals += plain._rhs_signals()
                if "memory-row" in repr(plain):
                    return False
    effects = [each.when for each in core.netlist.effects.values()]
    if any(id(s) in clocks or core.is_clock(s) for s in signals) or any(map(machine.get, effects)):
        return False

    # Each train of edges: its first, its period, and the domains that it moves.
    trains = [
        (clock.next_edge(level), 2 * clock.half, moved)
        for key, clock in clocks.items()
        for level, moved in enumerate(core.edges.get(key, ()))
        if moved and clock.half
    ]
    if not trains or len(core.design.domains) > 63:
        return False
    start, shortest = min(first for first, _, _ in trains), min(period for _, period, _ in trains)
    most = 2**40 if len(trains) == 1 else min(MAX_MIXED_EDGES, 2**62 // shortest)
    end = int(min(end, start + most * shortest))
    if end - start < FEWEST_EDGES * shortest:
        return False

    nodes = [*effects, *core.observed, *filter(None, map(core.node_of, signals))]
    machine.watch(tuple(node for node in dict.fromkeys(nodes) if node.op != "const"))
    machine.settle()
    if len(trains) == 1:
        core.enable(trains[0][2])
        machine.settle()
        edges = machine.run(-((start - end) // shortest), until=ANY_WATCH)
        timeline.now = start + (edges - 1) * shortest
    else:
        timeline.now = start + _run_mixed(
            core, [(f - start, *rest) for f, *rest in trains], end - start
        )

    for wait, first, period in counted:
        wait.left -= max(0, (timeline.now - first) // period + 1)
    for key, clock in clocks.items():
        toggles = max(0, (timeline.now - timeline.wakers[clock.wake]) // clock.half + 1)
        timeline.wakers[clock.wake] += toggles * clock.half
        for slot in clock.slot, *core.echoes.get(key, ()):
            slot.curr = slot.next = slot.curr ^ toggles % 2
    core.resume()
    return True


def _run_mixed(core: Core, trains: list[tuple[int, ...]], end: int) -> int:
    """Gives the time of the last edge taken."""
    each = [np.arange(min(first, end), end, min(period, end)) for first, period, _ in trains]
    times = np.unique(np.concatenate(each))
    stimuli = np.zeros((len(times) + 1, 4), np.int64)
    assert core.netlist.edges
    stimuli[:, 0], (stimuli[:, 1], stimuli[:, 3]) = (
        np.arange(len(stimuli)),
        core.machine.place_of(core.netlist.edges),
    )
    stimuli[-1, 0] = NEVER
    for edges, (_, _, moved) in zip(each, trains, strict=True):
        stimuli[np.searchsorted(times, edges), 2] |= moved
    taken = core.machine.run(len(times), stimuli.ctypes.data, ANY_WATCH)
    core.enabled = -1
    return int(times[taken - 1])
