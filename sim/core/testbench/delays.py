"""The delays that are running, and a quick ``ctx.delay()``. Times are in femtoseconds."""

import math
from collections.abc import Callable, Generator
from heapq import heappop, heappush
from itertools import count
from typing import Any

from ....netlist.from_amaranth.simulator import DelayBase
from .processes import Process, Wait

FEMTOSECONDS_A_SECOND = 1e15


class Timeline:
    def __init__(self) -> None:
        self.next_time: float = math.inf
        self._heap: list[tuple[int, int, Callable[[], None] | None]] = []
        self._serial_numbers = count()
        self._latest: dict[Callable[[], None], int] = {}  # the serial number of each waker

    def clear(self) -> None:
        self._heap.clear()
        self._latest.clear()
        self.next_time = math.inf

    def add(self, time: int, waker: Callable[[], None] | None) -> None:
        """Have a step at this time. If the waker was due at another, it no longer is."""
        serial_number = next(self._serial_numbers)
        heappush(self._heap, (time, serial_number, waker))
        if waker is not None:
            is_moved = waker in self._latest
            self._latest[waker] = serial_number
            if is_moved:
                self._find_next_time()
        if time < self.next_time:
            self.next_time = time

    def wake(self) -> None:
        """Call the wakers that are due at ``next_time``. Any that they add get a later step."""
        heap = self._heap
        due = []
        while heap and heap[0][0] == self.next_time:
            _, serial_number, waker = heappop(heap)
            if waker is not None and self._latest.get(waker) == serial_number:
                del self._latest[waker]
                due.append(waker)
        self._find_next_time()
        for waker in due:
            waker()

    def _find_next_time(self) -> None:
        heap = self._heap
        while heap:
            time, serial_number, waker = heap[0]
            if waker is None or self._latest.get(waker) == serial_number:
                self.next_time = time
                return
            heappop(heap)
        self.next_time = math.inf


class Delay(DelayBase, Wait):
    """Awaited as it is, this needs none of Amaranth's triggers. Anything else makes them."""

    def __init__(self, engine: Any, process: Process, interval: Any) -> None:
        super().__init__(engine, process, interval)
        self._timeline = engine.timeline
        self._length = round(float(interval) * FEMTOSECONDS_A_SECOND)
        self._end = 0

    def __await__(self) -> Generator[Any, None, tuple[bool]]:
        self._end = self.engine.circuit.now + self._length
        self._timeline.add(self._end, self._wake)
        yield self
        return (True,)

    def _wake(self) -> None:
        self.process.waits_on = None
        self.process.runnable = True
        # Amaranth starts every delay again as it ends. The empty step shows in the final time.
        self._timeline.add(self._end + self._length, None)
