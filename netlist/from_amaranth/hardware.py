"""A design as its exported HDL behaves, in a form that Amaranth's simulator can run."""

from collections.abc import Callable
from typing import Any, NamedTuple

from amaranth.hdl import ClockDomain, Signal

from .. import design as form
from .designs import Design
from .private import _ast, _ir, _mem


class PadBuffer(NamedTuple):
    """An I/O buffer, with Amaranth's values."""

    bits: list[tuple[form.Wire, int]]
    """For each of its bits, a pad and a bit of that."""
    input: Any
    output: Any
    enable: Any


class Hardware(NamedTuple):
    """What :func:`as_hardware` gives."""

    fragment: Any
    buffers: list[PadBuffer]
    violations: list[tuple[str, Signal]]
    """For each ``Assert`` and ``Assume``, its place and a signal that is high while it fails."""


def as_hardware(design: Design, clock_for: Callable[[form.Wire], tuple[Signal, bool]]) -> Hardware:
    """The design for Amaranth's simulator, with no effects and only synchronous resets.

    Memories have no reset at all. ``clock_for`` gives the signal to use for a domain's clock, and
    whether that is its inverse.
    """
    hardware = Hardware(_ir.Fragment(), [], [])
    wires = {id(signal): wire for wire, signal in design.signals.items()}

    def stand_in(name: str, domain: Any, has_reset: bool) -> ClockDomain:
        clock, is_inverted = clock_for(wires[id(domain.clk)])
        rises = (domain.clk_edge == "pos") != is_inverted
        new: Any = ClockDomain(name, clk_edge="pos" if rises else "neg", local=True)
        new.clk = clock
        new.rst = domain.rst if has_reset else None
        return new

    def add(statements: Any, name: str, source: Any) -> None:
        piece = _ir.Fragment()
        piece.add_statements(name, statements)
        if name != "comb":
            piece.add_domains(stand_in(name, source.domains[name], has_reset=True))
        hardware.fragment.add_subfragment(piece)

    def as_flag(statement: Any) -> list[Any]:
        if not isinstance(statement, _ast.Property) or statement.kind.name == "Cover":
            return []
        flag = Signal()
        hardware.violations.append((form.short_place(statement.src_loc), flag))
        return [flag.eq(~statement.test.bool())]

    pending = [design.fragment().prepare().fragment]
    for fragment in pending:
        pending += (sub for sub, *_ in fragment.subfragments)
        if isinstance(fragment, _mem.MemoryInstance):
            names = {port._domain for port in fragment._read_ports + fragment._write_ports}
            holder = _ir.Fragment()
            for name in names - {"comb"}:
                holder.add_domains(stand_in(name, fragment.domains[name], has_reset=False))
            fragment.domains = {}
            holder.add_subfragment(fragment)
            hardware.fragment.add_subfragment(holder)
        elif isinstance(fragment, _ir.IOBufferInstance):
            bits = [(design.pads[port], bit) for port, bit in _pad_bits(fragment.port)]
            hardware.buffers.append(PadBuffer(bits, fragment.i, fragment.o, fragment.oe))
        for name, statements in fragment.statements.items():
            add(_rewritten(statements, _only_assignment), name, fragment)
            add(_rewritten(statements, as_flag), "comb", fragment)
    return hardware


def _only_assignment(statement: Any) -> list[Any]:
    return [statement] if isinstance(statement, _ast.Assign) else []


def _rewritten(statements: Any, change: Callable[[Any], list[Any]]) -> list[Any]:
    """Replaces each statement but a switch by any number, and drops the switches left empty."""
    result = []
    for statement in statements:
        if not isinstance(statement, _ast.Switch):
            result += change(statement)
            continue
        cases = [(keys, _rewritten(body, change), place) for keys, body, place in statement.cases]
        if any(body for _, body, _ in cases):
            result.append(_ast.Switch(statement.test, cases))
    return result


def _pad_bits(value: Any) -> list[tuple[Any, int]]:
    if isinstance(value, _ast.IOSlice):
        return _pad_bits(value.value)[value.start : value.stop]
    if isinstance(value, _ast.IOConcat):
        return [bit for part in value.parts for bit in _pad_bits(part)]
    return [(value, bit) for bit in range(len(value))]
