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
``tristate``                an enable, and a value that floats while that is low; only for a pad
``row``                     ``width`` bits, from bit ``value``, of a row of the memory ``net``
==========================  =====================================================================
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..design import Direction, Setting, Wire
from ..graph import mask

COMPARISONS = "==", "!=", "<", "<=", ">", ">="
CHARACTER_WIDTH = 8
PRINTABLE_ASCII = range(32, 127)
MAX_INTEGER = 2**31 - 1
"""The largest number that every tool takes as an ``integer``."""
_BASES = {"b": 2, "o": 8, "d": 10, "x": 16, "X": 16, "c": 256, "s": 256}

Way = Direction
"""A port's direction."""
Settings = dict[str, Setting]
"""Attributes or parameters, by name."""


@dataclass(eq=False)
class Net:
    """A port, signal or memory of one module, under the name that it has in the text."""

    name: str
    width: int
    signed: bool = False
    init: int = 0
    states: dict[int, str] = field(default_factory=dict)
    """Names for its values, if it holds a state or an enumeration."""
    is_text: bool = False
    """Whether its values are printed as characters."""
    way: Way | None = None
    """For a port, its direction."""
    rows: tuple[int, ...] | None = None
    """For a memory, its initial contents."""
    is_constant: bool = False
    """Whether it is a memory that is never written."""
    is_register: bool = False
    source: Wire | None = None
    """The wire that it stands for, if there is one."""
    is_pad: bool = False
    """Whether it is a port on the chip's edge, which may float or be driven weakly."""
    attributes: Settings = field(default_factory=dict)


@dataclass(frozen=True)
class Term:
    """An expression. The table above says what each ``op`` makes of the other fields."""

    op: str
    width: int
    args: tuple["Term", ...] = ()
    net: Net | None = None
    value: int = 0
    signed: bool = False

    @property
    def is_whole_net(self) -> bool:
        """Whether it is all the bits of a net, and so is written as a bare name."""
        return self.op == "net" and self.net is not None and self.width == self.net.width

    @property
    def is_guarded_bit(self) -> bool:
        """Whether it is a ``bit`` with a guard against an index that is out of range."""
        return self.op == "bit" and len(self.args) > 1

    @property
    def is_zero_test(self) -> bool:
        """Whether it is the inverse of an ``any``, which is written as a comparison with 0."""
        return self.op == "~" and self.args[0].op == "any"

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, each before its operands."""
        yield self
        for arg in self.args:
            yield from arg.walk()


@dataclass
class Set:
    """An assignment, which is continuous where it stands outside a process."""

    target: Term
    value: Term


Branch = tuple[Term | None, list["Statement"]]
"""A one-bit condition, or ``None`` for ``else``, and a body."""
CaseArm = tuple[list[Term] | None, list["Statement"]]
"""Numbers, or ``None`` for all the rest, and a body."""


@dataclass
class If:
    """Runs the first branch whose condition is high. Only the last can be an ``else``."""

    branches: list[Branch]


@dataclass
class Case:
    """Runs the arm that has the value of ``test``. The last arm always takes all the rest."""

    test: Term
    cases: list[CaseArm]


Statement = Set | If | Case


@dataclass
class Process:
    """A process, which is combinational if it has no clock.

    With ``async_reset``, its body is one ``If`` on that, with an ``else`` and no other branch.
    """

    body: list[Statement]
    clock: Term | None = None
    falling_edge: bool = False
    async_reset: Term | None = None


@dataclass
class Instance:
    """A use of another module. ``connections`` has a term of this one for each of its ports."""

    name: str
    module: "Module"
    connections: dict[Net, Term]
    parameters: Settings = field(default_factory=dict)
    attributes: Settings = field(default_factory=dict)


@dataclass
class Shown:
    """A value in a message, with the parts of its format specification in Python."""

    term: Term
    signed: bool
    kind: str
    plus: str
    """What stands before a value that is not negative."""
    prefix: str
    is_grouped: bool
    width: int
    fill: str
    align: str

    @property
    def base(self) -> int:
        """That of its digits, and 256 for text."""
        return _BASES[self.kind]

    @property
    def ten(self) -> str:
        """The digit after 9."""
        return "A" if self.kind == "X" else "a"

    @property
    def group(self) -> int:
        """How many digits there are between two underscores, or 0 if there are none."""
        if not self.is_grouped:
            return 0
        return 3 if self.kind == "d" else 4


@dataclass
class Report:
    """A message that a simulator gives while a one-bit condition is high."""

    condition: Term
    message: list[str | Shown]
    is_error: bool


@dataclass
class Monitor:
    """Makes reports at a clock's edge, or with no clock whenever what they read changes."""

    reports: list[Report]
    clock: Term | None = None
    falling_edge: bool = False

    def terms(self) -> list[Term]:
        """Its clock, its conditions and the values in its messages."""
        terms = [self.clock] if self.clock else []
        terms += (report.condition for report in self.reports)
        terms += (shown.term for shown in shown_in([self]))
        return terms

    def nets_read(self) -> list[Net]:
        """Each net in its terms, once."""
        return nets_in(self.terms())


@dataclass(eq=False)
class Module:
    """All that a printer needs for one file. ``nets`` leaves out the ports."""

    name: str
    doc: str
    ports: dict[str, Net]
    """By their names in the source."""
    nets: list[Net] = field(default_factory=list)
    constants: list[Term] = field(default_factory=list)
    """The named numbers that are used."""
    instances: list[Instance] = field(default_factory=list)
    logic: list[Set | Process] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)
    """Every name in use, in lower case."""
    monitors: list[Monitor] = field(default_factory=list)
    attributes: Settings = field(default_factory=dict)
    is_foreign: bool = False
    """Whether it is defined outside the design, so that its names must be kept exactly."""
    notices: list[str] = field(default_factory=list)
    """What the user should know of how it was written."""


def fits_an_integer(value: int) -> bool:
    """Whether the number can be written without a width."""
    return abs(value) <= MAX_INTEGER


def shown_in(monitors: Iterable[Monitor]) -> list[Shown]:
    """The values in all their messages."""
    values = []
    for monitor in monitors:
        for report in monitor.reports:
            values += (chunk for chunk in report.message if isinstance(chunk, Shown))
    return values


def whole(net: Net) -> Term:
    """All the bits of a net."""
    return Term("net", net.width, net=net)


def slice_of(net: Net, start: int, width: int) -> Term:
    """``width`` bits of a net, from bit ``start`` up."""
    return Term("net", width, net=net, value=start)


def number(value: int, width: int) -> Term:
    """The low ``width`` bits of a value, so that -1 is all ones."""
    return Term("number", width, value=value & mask(width))


def terms_of(statements: Iterable[Statement]) -> Iterator[tuple[Term, bool]]:
    """Every whole term in the statements, and whether it is a target. A target's index is not."""
    for statement in statements:
        match statement:
            case Set():
                yield statement.target, True
                yield statement.value, False
                for index in statement.target.args:
                    yield index, False
            case If():
                for condition, body in statement.branches:
                    if condition:
                        yield condition, False
                    yield from terms_of(body)
            case Case():
                yield statement.test, False
                for numbers, body in statement.cases:
                    for label in numbers or ():
                        yield label, False
                    yield from terms_of(body)


def body_of(item: Set | Process) -> list[Statement]:
    """A process's statements, or a continuous assignment as the only one."""
    return item.body if isinstance(item, Process) else [item]


def statements_in(logic: Iterable[Set | Process]) -> list[Statement]:
    """The bodies of all the items, end to end."""
    return [statement for item in logic for statement in body_of(item)]


def nets_read(statements: Iterable[Statement]) -> list[Net]:
    """Each net that the statements read, once, in order of first use."""
    return nets_in(root for root, is_target in terms_of(statements) if not is_target)


def nets_in(terms: Iterable[Term]) -> list[Net]:
    """Each net that the terms read, once, in order of first use."""
    nets: list[Net] = []
    for root in terms:
        nets += (term.net for term in root.walk() if term.net and term.op != "number")
    return list(dict.fromkeys(nets))


def nets_set(statements: Iterable[Statement]) -> set[Net]:
    """The nets of which the statements assign any bit."""
    return {term.net for term, is_target in terms_of(statements) if is_target and term.net}


def name_of(term: Term) -> str | None:
    """A number's name, if it has one."""
    if term.op == "number" and term.net:
        return term.net.states.get(term.value)
    return None


def is_text(term: Term) -> bool:
    """Whether the term's net holds characters."""
    return term.net is not None and term.net.is_text


def is_of_signed_net(term: Term) -> bool:
    """Whether the term's net is declared as signed."""
    return term.net is not None and term.net.signed


def character_of(term: Term) -> str | None:
    """The printable ASCII character that a number stands for, if it is a value of a text net."""
    is_character = term.op == "number" and is_text(term) and term.width == CHARACTER_WIDTH
    if is_character and term.value in PRINTABLE_ASCII:
        return chr(term.value)
    return None
