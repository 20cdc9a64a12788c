"""What a student is asked for."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from amaranth.lib.wiring import Component

from ..engine.errors import InputError
from ..netlist.from_amaranth import read
from ..netlist.readers import GateList

Values = Mapping[str, int]
"""The values of some ports, by name, in one clock cycle."""
Hint = Callable[[Values, Values, Values], str | None]
"""Given the inputs, and the expected and actual outputs, in the cycle that went wrong."""


@dataclass
class Part:
    """One block to build. It is proved equal to ``reference``, unless it names another judge."""

    name: str
    reference: Component
    text: str
    """The task in words, as Markdown."""
    parameters: dict[str, int] = field(default_factory=dict)
    """Passed to an answer that asks for them by name."""
    hint: Hint | None = None
    judge: str = "equivalence"
    """The name of a module in ``judges``."""
    inverted: frozenset[str] = frozenset()
    """The inputs that are active low. Hints see them the right way up."""
    msb_first: bool = False
    """Whether a serial frame carries the most significant bit first."""
    synchronous_reset: bool = False
    """Whether the sheet asks for one. If it does not, an asynchronous reset passes too."""

    @cached_property
    def gates(self) -> GateList:
        """The reference, as gates and flip-flops."""
        return GateList.of(read(self.reference))

    @property
    def clocked(self) -> bool:
        """Whether the reference has a clock, and with it a reset."""
        return "rst" in self.gates.ports

    def ports(self, direction: str) -> dict[str, int]:
        """The widths of the ports that go ``"in"`` or ``"out"``, clock and reset aside."""
        return {
            name: len(nets)
            for name, (port_direction, nets) in self.gates.ports.items()
            if port_direction == direction and name != "rst"
        }

    def inversion_mask(self, port: str) -> int:
        """All ones for an active-low input, else 0: an XOR with it turns a value either way up."""
        if port not in self.inverted:
            return 0
        width = self.ports("in")[port]
        return (1 << width) - 1


class Example(NamedTuple):
    """The block that a lab's sheet takes its figures from."""

    block: str
    game: str
    sections: str
    """Which sections of ``explain`` to show, with spaces between their names."""


NO_EXAMPLE = Example(block="", game="3x3", sections="")


@dataclass(frozen=True)
class Lab:
    """One exercise of the course, which has a variant for each student ID."""

    name: str
    title: str
    make_parts: Callable[[random.Random | None], list[Part]] | None = None
    """``None`` for a lab whose answer is not a circuit."""
    example: Example = NO_EXAMPLE

    def chance(self, student: str) -> random.Random | None:
        """The seeded source of a student's variant, or ``None`` if the ID is empty."""
        return random.Random(f"{self.name} {student}") if student else None

    def parts(self, student: str) -> list[Part]:
        """The blocks that this student must build: none, if the answer is not a circuit."""
        return self.make_parts(self.chance(student)) if self.make_parts else []


def student_id(text: str | None) -> str:
    """An ID in the one spelling that seeds its variant.

    Spaces and letter case do not count, nor do the leading zeros that a spreadsheet drops.
    """
    typed = "".join((text or "").split()).casefold()
    if not re.fullmatch(r"[\w.@+/-]{0,64}", typed):
        raise InputError(f"a student ID is up to 64 letters, digits and . @ + / - _, not {text!r}")
    return str(int(typed)) if typed.isdecimal() else typed
