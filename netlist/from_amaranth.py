"""Reads Amaranth's Fragments into the hierarchical form.

This is the one file that touches Amaranth's private classes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Literal

from amaranth.hdl import ClockDomain, Shape, Signal, Value, ValueCastable
from amaranth.lib import wiring

from . import design as form
from .errors import DesignError, UnsupportedError
from .walk import driven_below

_ast: Any = import_module("amaranth.hdl._ast")
_ir: Any = import_module("amaranth.hdl._ir")
_mem: Any = import_module("amaranth.hdl._mem")
_xfrm: Any = import_module("amaranth.hdl._xfrm")


def simulator_internals() -> Any:
    """The parts of Amaranth's simulator that ``sim.testbench`` builds on."""
    modules = "_async", "_pyeval", "_pyrtl", "pysim"
    members = (vars(import_module(f"amaranth.sim.{name}")) for name in modules)
    return SimpleNamespace(**{name: each for found in members for name, each in found.items()})


Substitute = Callable[[Any], Any | None]
"""Given a submodule, a component with the same ports to stand in its place, or ``None``."""


@dataclass(eq=False)
class Design:
    """An elaborated design. It never changes, so any number of simulations can share one."""

    top: form.Block
    domains: list[form.Domain]
    signals: dict[form.Wire, Signal]
    memories: dict[Any, form.Memory]
    """By Amaranth's ``MemoryData``."""
    _fragment: Any

    def the_domain(self) -> form.Domain | None:
        """The one clock domain, if there is any, for tools that take no more."""
        if len(self.domains) > 1:
            names = ", ".join(domain.name for domain in self.domains)
            raise UnsupportedError(f"several clock domains ({names}) are not supported")
        return self.domains[0] if self.domains else None

    def ports(self) -> dict[str, tuple[Signal, Any]]:
        """The top block's ports, clocks and resets, as Amaranth's writers take them."""
        ways = {"in": _ir.PortDirection.Input, "out": _ir.PortDirection.Output}
        found = {name: (self.top.wires[name], way) for name, way in self.top.ports.items()}
        driven = driven_below(self.top)
        for wire in (wire for each in self.domains for wire in (each.clock, each.reset) if wire):
            found |= {} if wire in driven else {wire.name: (wire, "in")}
        return {name: (self.signals[wire], ways[way]) for name, (wire, way) in found.items()}

    def fragment(self) -> Any:
        """A copy for Amaranth's own tools, which alter what they are given."""
        return _xfrm.FragmentTransformer()(self._fragment)


def read(elaboratable: Any, substitute: Substitute | None = None) -> Design:
    fragment = elaborate(elaboratable, substitute)
    with_domains = _xfrm.FragmentTransformer()(fragment)
    fragment.add_domains(with_domains._propagate_domains(lambda name: ClockDomain(name)))
    return replace(read_prepared(with_domains), _fragment=fragment)


def read_prepared(fragment: Any) -> Design:
    """For a fragment whose domains Amaranth has already made and handed down."""
    reader = _Reader()
    top = reader.block(fragment, ())
    reader.name_wires(top)
    signals = {wire: signal for signal, wire in reader.wires.values()}
    return Design(top, list(reader.domains.values()), signals, reader.memories, fragment)


def elaborate(elaboratable: Any, substitute: Substitute | None = None, platform: Any = None) -> Any:
    """Amaranth's fragment, which its own tools take in place of the elaboratable."""
    fragment = _ir.Fragment.get(elaboratable, platform)
    return _substituted(fragment, substitute) if substitute else fragment


def ports_of(component: Any) -> dict[str, tuple[Literal["in", "out"], Value]]:
    """A component's declared ports, with the names in a nested interface joined by ``_``."""
    signature: Any = getattr(component, "signature", None)
    if not isinstance(signature, wiring.Signature):
        return {}
    members: Any = signature.flatten(component)
    return {
        "_".join(map(str, path)): ("in" if member.flow == wiring.In else "out", Value.cast(value))
        for path, member, value in members
    }


def discard(elaboratable: Any) -> None:
    """Stop Amaranth from warning that this object was made and never used."""
    elaboratable._MustUse__used = True


def _origin(fragment: Any) -> Any:
    """The object that a fragment was elaborated from, beneath any inserter or renamer."""
    origins = fragment.origins or ()
    return next((o for o in origins if not isinstance(o, _xfrm.TransformedElaboratable)), None)


class _Rewire(_xfrm.FragmentTransformer, _xfrm.ValueTransformer, _xfrm.StatementTransformer):
    def __init__(self, signals: dict[int, Value]) -> None:
        self._signals = signals

    def on_Signal(self, value: Signal) -> Value:
        return self._signals.get(id(value), value)


def _substituted(top: Any, substitute: Substitute) -> Any:
    rewired: dict[int, Value] = {}
    replaced: list[Any] = []  # keeps alive the signals whose ids are the keys above

    def visit(fragment: Any) -> Any:
        if (stand_in := substitute(original := _origin(fragment))) is not None:
            theirs = ports_of(stand_in)
            rewired.update({id(v): theirs[name][1] for name, (_, v) in ports_of(original).items()})
            replaced.append(original)
            fragment = _ir.Fragment.get(stand_in, None)
        fragment.subfragments = [(visit(sub), *rest) for sub, *rest in fragment.subfragments]
        return fragment

    return _Rewire(rewired)(visit(top))


class _Reader:
    def __init__(self) -> None:
        self.wires: dict[int, tuple[Signal, form.Wire]] = {}
        self.domains: dict[int, form.Domain] = {}
        self.memories: dict[Any, form.Memory] = {}
        self._homes: dict[form.Wire, tuple[str, ...]] = {}  # the lowest block above all its users
        self._fragment: Any = None
        self._block = form.Block((), None)
        self._seen: dict[int, tuple[Any, form.Expr]] = {}

    def block(self, fragment: Any, path: tuple[str, ...]) -> form.Block:
        origin = _origin(fragment)
        block = form.Block(path, None if origin is None else type(origin))
        self._fragment, self._block, self._seen = fragment, block, {}

        for name, (direction, value) in ports_of(origin).items():
            if isinstance(value, Signal):
                block.ports[name], block.wires[name] = direction, self._wire(value)
        for name, value in getattr(origin, "__dict__", {}).items():
            signal = Value.cast(value) if isinstance(value, ValueCastable) else value
            if isinstance(signal, Signal) and signal.name == name:
                block.wires.setdefault(name, self._wire(signal))

        if isinstance(fragment, _mem.MemoryInstance):
            block.memory = self.memories[fragment._data] = self._memory(fragment)
        elif isinstance(fragment, _ir.Instance):
            block.opaque.append(f"Instance({fragment.type!r})")
        elif isinstance(fragment, _ir.IOBufferInstance):
            block.opaque.append("IOBufferInstance")
        for domain, statements in fragment.statements.items():
            block.statements[self._domain(domain)] = self._statements(statements)

        for index, (sub, name, _) in enumerate(fragment.subfragments):
            block.children.append(self.block(sub, (*path, name or f"unnamed_{index}")))
        return block

    def name_wires(self, top: form.Block) -> None:
        """List each wire that no block declares in the block that holds all its users."""
        blocks = {block.path: block for block in top.walk()}
        named = set(top.paths().values()) | {domain.clock for domain in self.domains.values()}
        for wire, home in self._homes.items():
            if wire.name and wire not in named:
                wires, name, copies = blocks[home].wires, wire.name, 1
                while name in wires:
                    copies += 1
                    name = f"{wire.name}_{copies}"
                wires[name] = wire

    def _wire(self, signal: Any) -> form.Wire:
        if id(signal) not in self.wires:
            width, signed = len(signal), signal.shape().signed
            init = signal.init & ((1 << width) - 1)
            fields = dict(_fields(signal._format, 0, ""))
            wire = form.Wire(
                width, signed, signal.name, init, signal.reset_less, _states(signal), fields
            )
            wire.is_text = signal.decoder is chr
            self.wires[id(signal)] = signal, wire
        wire = self.wires[id(signal)][1]
        home = self._homes.get(wire, self._block.path)
        while self._block.path[: len(home)] != home:
            home = home[:-1]
        self._homes[wire] = home
        return wire

    def _domain(self, name: str) -> form.Domain | None:
        return None if name == "comb" else self._clock_domain(name)

    def _clock_domain(self, name: str) -> form.Domain:
        source = self._fragment.domains[name]
        if id(source) not in self.domains:
            reset = None if source.rst is None else self._wire(source.rst)
            if reset:
                self._homes[reset] = ()
            self.domains[id(source)] = form.Domain(
                name, self._wire(source.clk), reset, source.clk_edge == "neg", source.async_reset
            )
        return self.domains[id(source)]

    def _memory(self, fragment: Any) -> form.Memory:
        width = Shape.cast(fragment._data.shape).width

        def pins(port: Any) -> tuple[form.Expr, form.Expr, form.Expr]:
            return self._expr(port._addr), self._expr(port._data), self._expr(port._en)

        writes = [
            form.WritePort(self._clock_domain(port._domain), *pins(port))
            for port in fragment._write_ports
        ]
        reads = [
            form.ReadPort(
                self._domain(port._domain),
                *pins(port),
                tuple(writes[index] for index in port._transparent_for),
            )
            for port in fragment._read_ports
        ]
        rows = tuple(row & ((1 << width) - 1) for row in fragment._data.init._raw)
        return form.Memory(width, rows, writes, reads)

    def _statements(self, statements: Any) -> list[form.Statement]:
        body: list[form.Statement] = []
        for statement in statements:
            if isinstance(statement, _ast.Assign):
                body.append(form.Assign(self._expr(statement.lhs), self._expr(statement.rhs)))
            elif isinstance(statement, _ast.Switch):
                cases = tuple((keys, self._statements(then)) for keys, then, _ in statement.cases)
                body.append(_if_or_switch(self._expr(statement.test), cases))
            elif isinstance(statement, _ast.Property | _ast.Print):
                body.append(effect := self._effect(statement))
                self._block.effects.append(effect)
            else:
                self._block.opaque.append(type(statement).__name__)
        return body

    def _effect(self, statement: Any) -> form.Effect:
        message = None
        if statement.message is not None:
            message = tuple(
                chunk if isinstance(chunk, str) else (self._expr(chunk[0]), chunk[1])
                for chunk in statement.message._chunks
            )
        if isinstance(statement, _ast.Print):
            return form.Effect("Print", None, message, statement.src_loc)
        test = self._expr(statement.test)
        return form.Effect(statement.kind.name, test, message, statement.src_loc)

    def _expr(self, value: Any) -> form.Expr:
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._new_expr(value)
        return self._seen[id(value)][1]

    def _new_expr(self, value: Any) -> form.Expr:
        if isinstance(value, _ast.Signal):
            return self._wire(value)
        shape = value.shape()
        size: tuple[int, bool] = shape.width, shape.signed
        match value:
            case _ast.Const():
                return form.Const(*size, value.value)
            case _ast.Operator():
                return form.Operator(*size, value.operator, tuple(map(self._expr, value.operands)))
            case _ast.Slice():
                return form.Slice(*size, self._expr(value.value), value.start)
            case _ast.Part():
                whole, index = self._expr(value.value), self._expr(value.offset)
                return form.IndexedSlice(*size, whole, index, value.stride)
            case _ast.Concat():
                return form.Concat(*size, tuple(map(self._expr, value.parts)))
            case _ast.SwitchValue():
                cases = tuple((keys, self._expr(result)) for keys, result in value.cases)
                return form.Select(*size, self._expr(value.test), cases)
            case _ast.ClockSignal():
                return self._clock_domain(value.domain).clock
            case _ast.ResetSignal():
                if reset := self._clock_domain(value.domain).reset:
                    return reset
                if not value.allow_reset_less:
                    raise DesignError(f"the domain {value.domain!r} has no reset to refer to")
            case _:
                self._block.opaque.append(type(value).__name__)
        return form.Const(*size, 0)


def _if_or_switch(
    test: form.Expr, cases: tuple[tuple[form.Patterns, list[form.Statement]], ...]
) -> form.Statement:
    """Amaranth stores ``If`` as a switch over its conditions, with one bit set in each case."""
    if isinstance(test, form.Concat) and all(part.width == 1 for part in test.parts):
        count = len(test.parts)
        chain = [(("1" + "-" * index).rjust(count, "-"),) for index in range(count)]
        if [keys for keys, _ in cases] in (chain, [*chain, None]):
            bodies = (body for _, body in cases)
            return form.If(tuple(zip((*test.parts, None), bodies, strict=False)))
    return form.Switch(test, cases)


def _states(signal: Any) -> dict[int, str]:
    if isinstance(signal._format, _ast.Format.Enum):
        return _variants(signal._format)
    # An FSM's state signal has a decoder that gives "NAME/number", and fails on unused numbers.
    states: dict[int, str] = {}
    if signal.decoder and signal.name.endswith("_state"):
        for number in range(1 << min(len(signal), 12)):
            try:
                states[number] = str(signal.decoder(number)).removesuffix(f"/{number}")
            except LookupError:
                break
    return states


def _variants(enumeration: Any) -> dict[int, str]:
    mask = (1 << len(enumeration._value)) - 1
    return {number & mask: name for number, name in enumeration._variants.items()}


def _fields(layout: Any, offset: int, prefix: str) -> Iterator[tuple[str, form.Field]]:
    if not isinstance(layout, _ast.Format.Struct):
        return
    for name, member in layout._fields.items():
        value = member._chunks[0][0] if isinstance(member, _ast.Format) else member._value
        while isinstance(value, _ast.Operator):  # as_signed()
            value = value.operands[0]
        if not isinstance(value, _ast.Slice):
            continue
        if isinstance(member, _ast.Format.Struct):
            yield from _fields(member, offset + value.start, f"{prefix}{name}_")
        else:
            states = _variants(member) if isinstance(member, _ast.Format.Enum) else {}
            yield prefix + name, form.Field(offset + value.start, len(value), states)
