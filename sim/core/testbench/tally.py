"""How this process's simulations have run, for the summary of ``pytest --tribit``."""

import sys
from collections import Counter

COMPILED = "compiled"
TOO_SHORT = "it ended before compiling would have paid"

outcomes: Counter[str] = Counter()
"""How many simulations were compiled, and how many were not for each cause."""


class Entry:
    """One simulation's place in the count."""

    def __init__(self) -> None:
        self._outcome = TOO_SHORT
        outcomes[TOO_SHORT] += 1

    def note_compiled(self) -> None:
        self._change_to(COMPILED)

    def give_up(self, cause: str) -> None:
        """The first time, this also tells the user."""
        if self._outcome in (COMPILED, TOO_SHORT):
            print(f"tribit: this simulation is not compiled: {cause}", file=sys.stderr)
            self._change_to(cause)

    def _change_to(self, outcome: str) -> None:
        outcomes[self._outcome] -= 1
        outcomes[outcome] += 1
        self._outcome = outcome
