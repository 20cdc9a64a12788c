"""When to compile.

Nobody knows how long a run will last. So each stage of compiling waits until the run has spent as
much time without it as the stage would take. A short test then pays for none, and a long one loses
at most the time that it would have spent on compiling anyway.
"""

import os

START_UP_SECONDS = 0.06
"""To load LLVM and the kernel, which a process does once, for a run with this much to spare."""
SHARED_START_UP_SECONDS = 0.5
"""Or when all its runs together have this much. Many short runs promise less than one long one."""
READING_FACTOR = 1.5
"""The time to write a design as LLVM IR, over that which Amaranth took to write it as Python."""
MIN_READING_SECONDS = 0.004
COMPILING_FACTOR = 2.0
"""The time for LLVM to compile that, over the time that it took to write."""
SPRINT_FACTOR = 3.0
"""The time to compile for a sprint, over the time that it took to write the first IR."""


class Pace:
    """One simulation's account of time, in seconds."""

    _spared_by_all = 0.0
    _has_started_up = False

    def __init__(self, python_build_seconds: float) -> None:
        self._patience = patience()
        self._spent = 0.0
        self._price = max(MIN_READING_SECONDS, READING_FACTOR * python_build_seconds)
        self.sprint_price = 0.0
        """The time in long waits that earns one compile for a sprint."""

    def has_earned_more(self, seconds: float) -> bool:
        """Count time that the next stage would have saved, and say whether that stage is due."""
        self._spent += seconds
        spared = self._spent - self._price * self._patience
        if spared < 0:
            return False
        Pace._spared_by_all += seconds
        if spared >= START_UP_SECONDS * self._patience:
            Pace._has_started_up = True
        if Pace._spared_by_all >= SHARED_START_UP_SECONDS * self._patience:
            Pace._has_started_up = True
        return Pace._has_started_up

    def note_reading(self, seconds: float) -> None:
        """The design has been written as LLVM IR, so the next stage is to compile it."""
        self._price = COMPILING_FACTOR * seconds
        self.sprint_price = SPRINT_FACTOR * seconds * self._patience


def patience() -> float:
    """How many times its price a stage must have earned. With 0, everything is compiled at once."""
    text = os.environ.get("TRIBIT_PATIENCE") or "1"
    try:
        return float(text)
    except ValueError:
        raise ValueError(
            f"TRIBIT_PATIENCE must be a number, such as 0 or 1, not {text!r}"
        ) from None
