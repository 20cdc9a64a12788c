"""What a back end does. Both kinds count whole cycles of one clock, and know no game.

Cycle *n* is the time between clock edges *n* and *n* + 1. Inputs change at its start, the logic
settles, and the edge at its end stores the result. Values are unsigned bits.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

Change = tuple[int, int, int]
"""A cycle, a wire, and the value that it has from then on.

A wire is its place in ``Design.signals``. Plain numbers keep Python's garbage collector away from
the millions of these that a long run makes.
"""


def sign_bit(width: int, signed: bool) -> int:
    """The weight of a signed value's top bit, and 0 for an unsigned value.

    For both kinds, ``(bits ^ sign) - sign`` is then the number that some bits stand for. Callers
    write that out, since they do it for every value that is read.
    """
    return 1 << (width - 1) if signed else 0


class SavedState(NamedTuple):
    """All that a back end needs to go back to a cycle."""

    build: object
    """The compiled design that this belongs to. No other can restore it."""
    cycle: int
    contents: bytes
    """Every input, register and memory."""


class Backend(Protocol):
    """One running copy of a design."""

    @property
    def cycle(self) -> int:
        """How many clock edges there have been."""
        ...

    def is_input(self, wire: int) -> bool:
        """Whether nothing in the design drives this wire."""
        ...

    def get(self, wire: int) -> int:
        """A wire's settled value in the present cycle."""
        ...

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

    def save(self) -> SavedState: ...

    def restore(self, saved: SavedState) -> None: ...
