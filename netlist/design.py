"""The hierarchical form of a design: blocks, ports, wires and statements, as they were written.

Expressions mean what they mean in Amaranth: each has a width and a sign, and arithmetic never
overflows. Nodes compare by identity, so an expression that the source shares stays shared.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Literal


@dataclass(eq=False)
class Expr:
    """A value of ``width`` bits, in two's complement if it is ``signed``."""

    width: int
    signed: bool


@dataclass(eq=False)
class Const(Expr):
    value: int


Setting = int | float | str | Const
"""The value of an attribute, or of an instance's parameter."""
Direction = Literal["in", "out", "inout"]


@dataclass(frozen=True)
class Field:
    """A member of a structured wire."""

    offset: int
    width: int
    states: dict[int, str]


@dataclass(eq=False)
class Wire(Expr):
    """A signal. It is a register if a clock domain's statements assign to it."""

    name: str
    init: int
    """The value at power-up and after reset, as unsigned bits."""
    reset_less: bool
    states: dict[int, str]
    """Names for its values, if it holds a state or an enumeration."""
    fields: dict[str, Field]
    is_text: bool = False
    """Whether it holds a character, which the source says with ``decoder=chr``."""
    attributes: dict[str, Setting] = field(default_factory=dict)
    """For synthesis tools, such as ``ASYNC_REG``."""


@dataclass(eq=False)
class Operator(Expr):
    """An operation on one or two operands, spelled as in Python, or as one of these:

    - ``b``: whether the operand is not zero;
    - ``r|``, ``r&``, ``r^``: OR, AND and XOR over all its bits;
    - ``u``, ``s``: the same bits, taken as unsigned and as signed.
    """

    operator: str
    operands: tuple[Expr, ...]


@dataclass(eq=False)
class Slice(Expr):
    """The ``width`` bits of ``value`` from bit ``start`` upwards."""

    value: Expr
    start: int


@dataclass(eq=False)
class IndexedSlice(Expr):
    """A slice that starts at ``index`` × ``stride``."""

    value: Expr
    index: Expr
    stride: int


@dataclass(eq=False)
class Concat(Expr):
    parts: tuple[Expr, ...]
    """Least significant first."""


Patterns = tuple[str, ...] | None
"""Strings of ``0``, ``1`` and ``-``, most significant first. ``None`` matches anything."""


@dataclass(eq=False)
class Select(Expr):
    """The value of the first case that matches, or 0."""

    test: Expr
    cases: tuple[tuple[Patterns, Expr], ...]


@dataclass(eq=False)
class Assign:
    """An assignment, in which the value is cut or extended to the target's width."""

    target: Expr
    value: Expr


@dataclass(eq=False)
class If:
    """A choice that runs the first branch whose condition holds."""

    branches: tuple[tuple[Expr | None, list["Statement"]], ...]
    """One-bit conditions in order, with ``None`` for the final ``else``."""


@dataclass(eq=False)
class Switch:
    """A choice that runs the first case with a pattern that matches ``test``."""

    test: Expr
    cases: tuple[tuple[Patterns, list["Statement"]], ...]


@dataclass(eq=False)
class Effect:
    """``Print``, or an ``Assert``, ``Assume`` or ``Cover`` of ``test``."""

    kind: str
    test: Expr | None
    message: tuple[str | tuple[Expr, str], ...] | None
    """Text, and values with their format specifications."""
    place: tuple[str, int]
    """The source's file and line."""

    def message_values(self) -> list[Expr]:
        """The values that the message shows, in order."""
        values = []
        for chunk in self.message or ():
            if not isinstance(chunk, str):
                value, _format = chunk
                values.append(value)
        return values


def short_place(place: tuple[str, int]) -> str:
    """``FILE:LINE``, without the folder, so that it is the same on every machine."""
    path, line = place
    return f"{PureWindowsPath(path).name}:{line}"


Statement = Assign | If | Switch | Effect


@dataclass(eq=False)
class Domain:
    """A clock domain: the clock and the reset that a group of registers share."""

    name: str
    clock: Wire
    reset: Wire | None
    falling_edge: bool
    async_reset: bool

    def wires(self) -> list[Wire]:
        """The clock, then the reset if there is one."""
        return [self.clock, self.reset] if self.reset else [self.clock]


@dataclass(eq=False)
class WritePort:
    """A memory's port that stores ``data`` at ``address`` on the clock's edge."""

    domain: Domain
    address: Expr
    data: Expr
    enable: Expr
    """One bit for each equal share of the data."""


@dataclass(eq=False)
class ReadPort:
    """A memory's port that drives ``data``: on the clock's edge, or at once if it has no domain."""

    domain: Domain | None
    address: Expr
    data: Expr
    enable: Expr
    transparent_for: tuple[WritePort, ...]
    """The write ports whose data it sees at the very edge at which they store it."""


@dataclass(eq=False)
class Memory:
    """An array of rows, each ``width`` bits wide."""

    width: int
    init: tuple[int, ...]
    """Every row, as unsigned bits."""
    write_ports: list[WritePort]
    read_ports: list[ReadPort]
    attributes: dict[str, Setting] = field(default_factory=dict)


@dataclass(eq=False)
class Connection:
    """What a port of an :class:`Instance` is connected to."""

    direction: Direction
    value: Expr
    is_pad: bool
    """Whether the value is made of pads, which are Amaranth's ``IOPort``s, and not of signals."""


@dataclass(eq=False)
class Instance:
    """A use of a module that is not part of the design, such as a vendor's PLL."""

    module: str
    parameters: dict[str, Setting]
    connections: dict[str, Connection]


@dataclass(eq=False)
class Buffer:
    """An I/O buffer: it drives ``output`` on to the pads while ``enable`` is high."""

    pads: Expr
    input: Expr | None
    """Takes the level of the pads."""
    output: Expr | None
    enable: Expr | None


@dataclass(eq=False)
class Block:
    """One instance of a module."""

    path: tuple[str, ...]
    """The instance names down from the top block, whose own path is empty."""
    cls: type | None
    """The Python class that it was elaborated from."""
    ports: dict[str, Literal["in", "out"]] = field(default_factory=dict)
    wires: dict[str, Wire] = field(default_factory=dict)
    """The block's ports, then its own wires."""
    statements: dict[Domain | None, list[Statement]] = field(default_factory=dict)
    """By clock domain, with ``None`` for combinational logic."""
    memory: Memory | None = None
    children: list["Block"] = field(default_factory=list)
    opaque: list[str] = field(default_factory=list)
    """Names of what the source holds and cannot be simulated, such as ``Instance('PLL')``."""
    effects: list[Effect] = field(default_factory=list)
    """Those among the statements, listed again for tools that must refuse them."""
    instance: Instance | None = None
    buffer: Buffer | None = None
    attributes: dict[str, Setting] = field(default_factory=dict)

    @property
    def doc(self) -> str:
        """The docstring of the block's class, or an empty string."""
        if self.cls is None:
            return ""
        return self.cls.__doc__ or ""

    @property
    def title(self) -> str:
        """How messages name the block."""
        return ".".join(self.path) or "the top block"

    def walk(self) -> Iterator["Block"]:
        """This block and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def paths(self) -> dict[str, Wire]:
        """Every named wire in and below this block, by its dotted path."""
        return {
            ".".join((*block.path, name)): wire
            for block in self.walk()
            for name, wire in block.wires.items()
        }
