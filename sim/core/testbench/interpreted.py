"""The design on Amaranth's own engine, where every run starts. Times are in femtoseconds."""

import math
from dataclasses import dataclass, field
from typing import Any

from ....netlist.from_amaranth.simulator import PythonEngine
from .ticks import Ticker
from .wakers import SignalWakers


@dataclass
class Clock:
    signal: Any
    phase: int
    half_period: int
    next_toggle: int = field(init=False)

    def __post_init__(self) -> None:
        self.next_toggle = self.phase


class Interpreted:
    """It has the methods that ``Compiled`` explains."""

    def __init__(self, design: Any) -> None:
        self.python = PythonEngine(design)
        self.values = self.python.state
        self.now = 0
        self.clocks: list[Clock] = []
        self._clock_slots: list[Any] = []

    def add_clock(self, signal: Any, phase: int, period: int) -> None:
        self.python.check_clock(signal)
        self.clocks.append(Clock(signal, phase, period // 2))
        self._clock_slots.append(self._slot_of(signal))

    def reset(self) -> None:
        self.now = 0
        self.python.reset()
        for clock in self.clocks:
            clock.next_toggle = clock.phase

    def follow_ticker(self, ticker: Ticker) -> None:
        self._slot_of(ticker.domain.clk).add_waker(ticker.on_clock)

    def follow_signal(self, wakers: SignalWakers) -> None:
        self._slot_of(wakers.signal).add_waker(wakers.notify)

    def steps_for(self, ticker: Ticker) -> int:
        return 0

    def coast(self, limit: float) -> bool:
        return False

    def begin_step(self, limit: float) -> int | None:
        earliest = min([limit, *(clock.next_toggle for clock in self.clocks)])
        if earliest == math.inf:
            return None
        time = int(earliest)
        self.now = time
        self.python.set_time(time)
        for clock, slot in zip(self.clocks, self._clock_slots, strict=True):
            if clock.next_toggle == time:
                clock.next_toggle += clock.half_period
                slot.update(slot.curr ^ 1)
        return time

    def _slot_of(self, signal: Any) -> Any:
        return self.values.slots[self.values.get_signal(signal)]
