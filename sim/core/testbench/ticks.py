"""``ctx.tick()``, which behaves as Amaranth's does but keeps its wait where the kernel can see it.

The kernel counts the edges of a ``repeat``, and works out the condition of an ``until``, so Python
runs only at the last of them.
"""

import operator
import types
from collections.abc import AsyncIterator, Generator
from typing import Any

from amaranth.hdl import Value
from amaranth.sim import BrokenTrigger, DomainReset

from ....netlist.from_amaranth.simulator import TickBase
from ..deltas.records import Watch
from .processes import Process, Wait

MAX_COUNT = 2**63
"""No run has this many edges."""

PLAIN_RESULT = (True, False)
"""Of a tick with no samples, outside reset."""


class Ticker(Wait):
    """One process's wait, if it has any, for one domain's clock."""

    def __init__(self, engine: Any, process: Process, domain: Any) -> None:
        self._engine = engine
        self.process = process
        self.domain = domain
        self.has_async_reset = domain.async_reset and domain.rst is not None
        self.watch = Watch(level=domain.clk_edge == "pos")
        self.resets = 0
        """How many times an asynchronous reset has risen."""
        self.result: tuple[Any, ...] = ()
        self.reset()

    def reset(self) -> None:
        self.watch.countdown = 0
        self.watch.condition = 0
        self.sampled: tuple[Any, ...] = ()
        self.condition: Value | None = None
        self.edges_waited = 0
        """For the present condition, and seen by Python."""
        self._clock_hit = False
        self._reset_hit = False
        self._edges_at_wake = 0
        self._resets_at_wake = 0
        self.was_woken_by_reset = False

    def on_clock(self, old: int, new: int) -> bool:
        """The clock's waker, while the design is interpreted."""
        watch = self.watch
        if new == watch.level:
            watch.edges += 1
            if watch.countdown:
                watch.countdown -= 1
                self._activate()
        return True

    def on_async_reset(self, old: int, new: int) -> bool:
        if new:
            self.resets += 1
            if self.process.waits_on is self:
                self._reset_hit = True
                self._engine.active_triggers.add(self)
        return True

    def on_fired(self) -> None:
        """Called when the kernel has fired the watch."""
        watch = self.watch
        if watch.is_urgent:
            self._activate()
        else:
            self.result = (True, watch.was_in_reset == 1)
            self.process.waits_on = None
            self.process.runnable = True

    def run(self) -> None:
        """In the delta cycle after an edge: take the samples and wake the process, or wait on."""
        clock_hit, self._clock_hit = self._clock_hit, False
        reset_hit, self._reset_hit = self._reset_hit, False
        read = self._engine.read
        reset = self.domain.rst
        in_reset = reset_hit or (reset is not None and read(reset) == 1)
        if not in_reset and self._must_wait_on():
            return

        self.watch.countdown = 0
        if self.condition is not None:
            self.condition = None
            self.watch.condition = 0
        self.result = (clock_hit, in_reset, *map(read, self.sampled))
        if self.has_async_reset:
            self.was_woken_by_reset = reset_hit
            self._edges_at_wake = self.watch.edges
            self._resets_at_wake = self.resets
        self.process.waits_on = None
        self.process.runnable = True

    def check_nothing_was_missed(self, is_single_tick: bool) -> None:
        """With an asynchronous reset, the other kind of edge may come before a testbench runs.

        A single tick no longer listens for the kind that woke it.
        """
        missed_clock = self.watch.edges != self._edges_at_wake
        missed_reset = self.resets != self._resets_at_wake
        if is_single_tick:
            missed_clock = missed_clock and not self.result[0]
            missed_reset = missed_reset and not self.was_woken_by_reset
        if missed_clock or missed_reset:
            raise BrokenTrigger

    def _activate(self) -> None:
        self._clock_hit = True
        self._engine.active_triggers.add(self)

    def _must_wait_on(self) -> bool:
        watch = self.watch
        if self.condition is None:
            return watch.countdown > 0
        if self._engine.read(self.condition):
            return False
        self.edges_waited += 1
        watch.condition = self._engine.circuit.steps_for(self)
        watch.countdown = MAX_COUNT if watch.condition else 1
        return True


class Tick(TickBase):
    def __init__(self, ticker: Ticker, sampled: tuple[Any, ...] = ()) -> None:
        self._ticker = ticker
        self._sampled = sampled
        # Otherwise the kernel can go on to settle the design, and so is called only once.
        self._is_urgent = bool(sampled) or ticker.has_async_reset or not ticker.process.is_testbench

    def sample(self, *exprs: Any) -> "Tick":
        return Tick(self._ticker, self._sampled + exprs)

    def __await__(self) -> Generator[Any, None, tuple[Any, ...]]:
        ticker = self._ticker
        ticker.sampled = self._sampled
        watch = ticker.watch
        watch.is_urgent = self._is_urgent
        watch.countdown = 1
        yield ticker
        if ticker.has_async_reset:
            ticker.check_nothing_was_missed(is_single_tick=True)
        return ticker.result

    async def __aiter__(self) -> AsyncIterator[tuple[Any, ...]]:
        ticker = self._ticker
        watch = ticker.watch
        edges_seen = watch.edges + ticker.resets
        while True:
            result = await self
            edges_seen += result[0] + ticker.was_woken_by_reset
            if watch.edges + ticker.resets != edges_seen:
                raise BrokenTrigger
            yield result
            if watch.edges + ticker.resets != edges_seen:
                raise BrokenTrigger

    async def until(self, condition: Any) -> tuple[Any, ...]:
        if not isinstance(condition, Value):
            return await super().until(condition)
        self._ticker.condition = condition
        self._ticker.edges_waited = 0
        return await self._wait(1, is_urgent=True)

    async def repeat(self, count: int) -> tuple[Any, ...]:
        count = operator.index(count)
        if count <= 0:
            return await super().repeat(count)
        return await self._wait(min(count, MAX_COUNT), self._is_urgent)

    @types.coroutine
    def _wait(self, edges: int, is_urgent: bool) -> Generator[Any, None, tuple[Any, ...]]:
        ticker = self._ticker
        ticker.sampled = self._sampled
        ticker.watch.is_urgent = is_urgent
        ticker.watch.countdown = edges
        yield ticker
        if ticker.has_async_reset:
            ticker.check_nothing_was_missed(is_single_tick=False)
        if ticker.result[1]:
            raise DomainReset
        return ticker.result[2:]
