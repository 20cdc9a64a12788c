"""What a back end does. Both kinds count whole cycles of one clock, and know no game.

Cycle *n* is the time between clock edges *n* and *n* + 1. Inputs change at its start, the logic
settles, and the edge at its end stores the result. Values are unsigned bits.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

Change = tuple[int, int, int]
"""A cycle, a wire, and the value that it has from then on.

A wire is its place in ``Design.signals``. Plain numbers keep Python's garbage collector away from
the millions of these that a long run makes.
"""


class Backend(Protocol):
    @property
    def cycle(self) -> int: ...

    def is_input(self, wire: int) -> bool: ...

    def get(self, wire: int) -> int: ...

    def watch(self, wire: int) -> None:
        """From now on, report the changes of this wire too."""

    def run(self, end: int, stimuli: Sequence[Change], until: int | None) -> Iterator[list[Change]]:
        """Run to cycle ``end``, or to the cycle in which the watched wire ``until`` changes.

        The stimuli are in order of time, and those up to the last cycle are applied. Changes
        come out in batches of bounded size, and at short intervals even if there are none.
        """
        ...

    def force(self, wire: int, value: int | None, bits: int) -> None:
        """Hold some of a wire's bits at a value's, or with ``None`` let them go."""

    def save(self) -> object: ...

    def restore(self, saved: object) -> None: ...
