"""Clocks and ticks that behave as Amaranth's do, and keep account of what may be skipped.

Times are in femtoseconds.
"""

import math
import operator
from dataclasses import dataclass
from typing import Any

from amaranth.sim import DomainReset

from ....netlist.from_amaranth import simulator_internals

pysim = simulator_internals()

MIN_SKIPPED_EDGES = 50
"""Fewer edges than this are taken one at a time."""


class Clock:
    """A process like Amaranth's clock, whose next toggle can be looked up and put off."""

    critical = False

    def __init__(self, state: Any, signal: Any, phase: int, period: int) -> None:
        self._timeline = state.timeline
        self._phase = phase
        self._half_period = period // 2
        self.period = 2 * self._half_period
        self.slot = state.slot_of(signal)
        self.reset()

    def reset(self) -> None:
        self.runnable = True
        self._has_started = False

    def wake(self) -> None:
        """The timeline calls this when a toggle is due, and keeps that time under it as a key."""
        self.runnable = True

    def run(self) -> None:
        """Toggle, except at the very start, and ask to be woken for the next toggle."""
        if self._has_started:
            self.slot.update(0 if self.slot.curr else 1)
            self._timeline.set_waker(self._half_period, self.wake)
        else:
            self._timeline.set_waker(self._phase, self.wake)
            self._has_started = True

    def next_edge(self, level: int) -> int:
        """When the clock will next change to this level."""
        next_toggle = self._timeline.wakers[self.wake]
        if self.slot.curr == level:
            return next_toggle + self._half_period
        return next_toggle

    def catch_up(self, copies: list[Any]) -> None:
        """Make the toggles that time has moved past, here and in other slots, waking nobody."""
        timeline = self._timeline
        toggles = count_up_to(timeline.now, timeline.wakers[self.wake], self._half_period)
        timeline.wakers[self.wake] += toggles * self._half_period
        for slot in (self.slot, *copies):
            slot.curr = slot.next = slot.curr ^ (toggles % 2)


def count_up_to(time: int, first: int, period: int) -> int:
    """How many of ``first``, ``first + period`` and so on are no later than ``time``."""
    return max(0, (time - first) // period + 1)


@dataclass
class Wait:
    """A ``repeat`` or an ``until``, which cares about no edge but its last."""

    domain: Any
    edges_left: float
    """Infinite for an ``until``."""
    condition: Any = None
    """What an ``until`` waits for."""


class Tick(pysim.TickTrigger):
    """What ``ctx.tick()`` gives: Amaranth's trigger, which also tells the engine of a long wait."""

    def sample(self, *exprs: Any) -> "Tick":
        sampled = (*self._sampled, *exprs)
        return Tick(self._engine, self._process, domain=self._domain, sampled=sampled)

    async def until(self, condition: Any) -> tuple[Any, ...]:
        self._engine.waits[self._process] = Wait(self._domain, math.inf, condition)
        try:
            return await super().until(condition)
        finally:
            self._engine.waits.pop(self._process, None)

    async def repeat(self, count: int) -> tuple[Any, ...]:
        edges = operator.index(count)
        if edges < MIN_SKIPPED_EDGES:
            return await super().repeat(count)
        wait = Wait(self._domain, edges)
        self._engine.waits[self._process] = wait
        ticks = aiter(self)
        values = []
        try:
            while wait.edges_left:  # a skip counts this down too
                _, is_in_reset, *values = await anext(ticks)
                if is_in_reset:
                    raise DomainReset
                wait.edges_left -= 1
            return tuple(values)
        finally:
            self._engine.waits.pop(self._process, None)
