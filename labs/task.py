"""What a student is asked for."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from amaranth.lib.wiring import Component

from ..engine.errors import InputError
from ..netlist.from_amaranth import read
from ..netlist.readers import GateList

Values = Mapping[str, int]
Hint = Callable[[Values, Values, Values], str | None]
"""Given the inputs, and the expected and actual outputs, in the cycle that went wrong."""


@dataclass
class Part:
    """One block to build. It is proved equal to ``reference``, unless it names another judge."""

    name: str
    reference: Component
    text: str
    parameters: dict[str, int] = field(default_factory=dict)
    hint: Hint | None = None
    judge: str = "equivalence"
    inverted: frozenset[str] = frozenset()
    """The inputs that are active low. Hints see them the right way up."""
    msb_first: bool = False

    @cached_property
    def gates(self) -> GateList:
        return GateList.of(read(self.reference))

    @property
    def clocked(self) -> bool:
        return "rst" in self.gates.ports

    def ports(self, way: str) -> dict[str, int]:
        """The widths of the inputs or the outputs, clock and reset aside."""
        ports = self.gates.ports.items()
        return {name: len(nets) for name, (its, nets) in ports if its == way and name != "rst"}


@dataclass(frozen=True)
class Lab:
    name: str
    title: str
    make_parts: Callable[[random.Random | None], list[Part]] | None = None
    """``None`` for a lab whose answer is not a circuit."""
    example: tuple[str, str, str] = ("", "3x3", "")
    """For the sheet's figures: a block, its game, and which parts of ``explain`` to show."""

    def chance(self, student: str) -> random.Random | None:
        """The source of a student's variant."""
        return random.Random(f"{self.name} {student}") if student else None

    def parts(self, student: str) -> list[Part]:
        return self.make_parts(self.chance(student)) if self.make_parts else []


def student_id(text: str | None) -> str:
    """Letter case does not count, nor do the leading zeros that a spreadsheet drops."""
    typed = "".join((text or "").split()).casefold()
    if not re.fullmatch(r"[\w.@+/-]{0,64}", typed):
        raise InputError(f"a student ID is up to 64 letters, digits and . @ + / - _, not {text!r}")
    return str(int(typed)) if typed.isdecimal() else typed
