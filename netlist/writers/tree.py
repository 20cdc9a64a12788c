"""A module as both languages will have it: named nets, and expressions with no hidden widths.

Every term is a plain vector of bits, and the operands of an operator are as wide as each other.

==========================  =====================================================================
``net``                     ``width`` bits of ``net``, from bit ``value``
``number``                  ``value``. ``net`` may be one whose names or characters can spell it
``cat``, ``repeat``         least significant first; one bit, ``width`` times
``~ neg & | ^ + - *``       modulo the width
``/ %``                     rounding towards zero, and never by zero; ``signed`` or not
``== != < <= > >=``         one bit; ``signed`` or not
``any all parity``          one bit
``<< >>``                   by an amount of up to 16 bits; ``>>`` is ``signed`` or not
``?``                       a condition, the value for 1, the value for 0
``bit``                     the bit of ``net`` at an index; 0 if a second operand, a guard, is low
``row``                     ``width`` bits, from bit ``value``, of a row of the memory ``net``
==========================  =====================================================================
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..design import Wire

COMPARISONS = "==", "!=", "<", "<=", ">", ">="


@dataclass(eq=False)
class Net:
    name: str
    width: int
    signed: bool = False
    init: int = 0
    states: dict[int, str] = field(default_factory=dict)
    is_text: bool = False
    way: Literal["in", "out"] | None = None
    rows: tuple[int, ...] | None = None
    """For a memory, its first contents."""
    is_constant: bool = False
    is_register: bool = False
    source: Wire | None = None


@dataclass(frozen=True)
class Term:
    op: str
    width: int
    args: tuple["Term", ...] = ()
    net: Net | None = None
    value: int = 0
    signed: bool = False

    @property
    def is_whole_net(self) -> bool:
        return self.op == "net" and self.net is not None and self.width == self.net.width

    def walk(self) -> Iterator["Term"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


@dataclass
class Set:
    target: Term
    value: Term


@dataclass
class If:
    branches: list[tuple[Term | None, list["Statement"]]]


@dataclass
class Case:
    test: Term
    cases: list[tuple[list[Term] | None, list["Statement"]]]
    """The last has ``None`` for its numbers, and takes all the rest."""


Statement = Set | If | Case


@dataclass
class Process:
    """With no clock, combinational. With ``async_reset``, its body is one ``If`` on that."""

    body: list[Statement]
    clock: Term | None = None
    falling_edge: bool = False
    async_reset: Term | None = None


@dataclass
class Instance:
    name: str
    module: "Module"
    connections: dict[Net, Term]


@dataclass(eq=False)
class Module:
    name: str
    doc: str
    ports: dict[str, Net]
    """By their names in the source."""
    nets: list[Net]
    constants: list[Term]
    """The named numbers that are used."""
    instances: list[Instance]
    logic: list[Set | Process]
    taken: set[str]
    """Every name in use, in lower case."""


def whole(net: Net) -> Term:
    return Term("net", net.width, net=net)


def number(value: int, width: int) -> Term:
    return Term("number", width, value=value & (1 << width) - 1)


def parts_of(statements: Iterable[Statement]) -> Iterator[tuple[Term, bool]]:
    """Every whole term in the statements, and whether it is a target."""
    for statement in statements:
        match statement:
            case Set():
                yield from ((statement.target, True), (statement.value, False))
                yield from ((index, False) for index in statement.target.args)
            case If():
                for condition, body in statement.branches:
                    yield from [(condition, False)] if condition else ()
                    yield from parts_of(body)
            case Case():
                yield statement.test, False
                for numbers, body in statement.cases:
                    yield from ((each, False) for each in numbers or ())
                    yield from parts_of(body)


def body_of(item: Set | Process) -> list[Statement]:
    return item.body if isinstance(item, Process) else [item]


def nets_read(statements: Iterable[Statement]) -> list[Net]:
    terms = (term for part, target in parts_of(statements) if not target for term in part.walk())
    return list(dict.fromkeys(term.net for term in terms if term.net and term.op != "number"))


def nets_set(statements: Iterable[Statement]) -> set[Net]:
    return {part.net for part, target in parts_of(statements) if target and part.net}


def name_of(term: Term) -> str | None:
    """A number's name, if it has one."""
    return term.net.states.get(term.value) if term.op == "number" and term.net else None


def character_of(term: Term) -> str | None:
    is_text = term.op == "number" and term.net and term.net.is_text and term.width == 8
    return chr(term.value) if is_text and 32 <= term.value < 127 else None
