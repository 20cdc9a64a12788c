"""The functions through which Amaranth's triggers hear that a signal has changed."""

from collections.abc import Callable
from typing import Any

Waker = Callable[[int, int], bool]
"""Is given a signal's old and new values, and says whether it is to be called again."""


class SignalWakers:
    """All the wakers of one signal."""

    def __init__(self, signal: Any) -> None:
        self.signal = signal
        self.wakers: list[Waker] = []

    def notify(self, old: int, new: int) -> bool:
        """It is a waker itself, which is always called again."""
        if self.wakers:
            self.wakers = [waker for waker in self.wakers if waker(old, new)]
        return True
