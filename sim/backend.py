"""What a back end does. Both kinds count whole cycles of one clock, and know no game.

Cycle *n* is the time between clock edges *n* and *n* + 1. Inputs change at its start, the logic
settles, and the edge at its end stores the result. Values are unsigned bits.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

from ..netlist.design import Wire

Change = tuple[int, Wire, int]
"""A cycle, a wire, and the value that it has from then on."""


class Backend(Protocol):
    @property
    def cycle(self) -> int: ...

    def is_input(self, wire: Wire) -> bool: ...

    def get(self, wire: Wire) -> int: ...

    def watch(self, wires: Sequence[Wire]) -> None:
        """From now on, report the changes of these wires too."""

    def run(
        self, end: int, stimuli: Sequence[Change], until: Wire | None = None
    ) -> Iterator[list[Change]]:
        """Run to cycle ``end``, or to the cycle in which the watched wire ``until`` changes.

        The stimuli are in order of time, and those up to the last cycle are applied. Changes
        come out in batches of bounded size, and at short intervals even if there are none.
        """
        ...

    def force(self, wire: Wire, value: int | None) -> None:
        """Hold a wire at a value, or with ``None`` let it go."""

    def save(self) -> object: ...

    def restore(self, saved: object) -> None: ...
