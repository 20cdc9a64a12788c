"""A user's testbench or process, as the scheduler runs it."""

from collections.abc import Callable, Coroutine
from typing import Any

from ....netlist.from_amaranth.simulator import TriggerState


class Wait:
    """What our own ticks suspend a coroutine with."""

    def initial_eligible(self) -> bool:
        """Whether it ends at once if it is a process's first, as a loop over ``changed`` does."""
        return False


class Process:
    """Amaranth's triggers and contexts use ``runnable``, ``critical`` and ``waits_on``."""

    __slots__ = (
        "_constructor",
        "_context",
        "_is_background",
        "critical",
        "is_testbench",
        "resume",
        "runnable",
        "waits_on",
    )

    def __init__(self, is_testbench: bool, is_background: bool) -> None:
        self.is_testbench = is_testbench
        self._is_background = is_background

    def start(self, constructor: Callable[[Any], Coroutine[Any, Any, Any]], context: Any) -> None:
        self._constructor = constructor
        self._context = context
        self.reset()

    def reset(self) -> None:
        self.runnable = True
        self.critical = not self._is_background
        self.waits_on: Any = None
        coroutine = self._constructor(self._context)
        self.resume: Callable[[None], Any] = lambda _: self._begin(coroutine)

    def run(self) -> None:
        """Run to the next wait."""
        try:
            wait = self.waits_on = self.resume(None)
        except StopIteration:
            self.critical = False
            self.waits_on = None
            return
        if wait is not None and not isinstance(wait, _WAITS):
            kind = "testbenches" if self.is_testbench else "processes"
            raise AssertionError(f"Async {kind} may only await simulation triggers")

    def _begin(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        self.resume = coroutine.send
        wait = self.waits_on = coroutine.send(None)
        if wait.initial_eligible():
            wait.compute_result()
            wait = coroutine.send(None)
        return wait


_WAITS = (Wait, TriggerState)
