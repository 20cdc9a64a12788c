"""Reads Amaranth's Fragments into the hierarchical form.

This is the one file that touches Amaranth's private classes.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Literal, NamedTuple

from amaranth.hdl import ClockDomain, Shape, Signal, Value, ValueCastable
from amaranth.lib import wiring

from . import design as form
from .errors import DesignError, UnsupportedError
from .graph import mask
from .walk import driven_below, unused_name

_ast: Any = import_module("amaranth.hdl._ast")
_ir: Any = import_module("amaranth.hdl._ir")
_mem: Any = import_module("amaranth.hdl._mem")
_xfrm: Any = import_module("amaranth.hdl._xfrm")

_MAX_STATE_BITS = 12
"""Of an FSM's state signal, only the values that fit in this many bits are looked up by name."""
_DIRECTIONS: dict[str, form.Direction] = {"i": "in", "o": "out", "io": "inout"}


Substitute = Callable[[Any], Any | None]
"""Given a submodule, a component with the same ports to stand in its place, or ``None``."""


class Port(NamedTuple):
    """A port that a component's signature declares."""

    direction: Literal["in", "out"]
    value: Value


@dataclass(eq=False)
class Design:
    """An elaborated design. It never changes, so any number of simulations can share one."""

    top: form.Block
    domains: list[form.Domain]
    signals: dict[form.Wire, Signal]
    memories: dict[Any, form.Memory]
    """By Amaranth's ``MemoryData``."""
    _fragment: Any
    pads: dict[Any, form.Wire] = field(default_factory=dict)
    """By Amaranth's ``IOPort``. No block lists these among its wires."""

    def the_domain(self) -> form.Domain | None:
        """The one clock domain, if there is any, for tools that take no more."""
        if len(self.domains) > 1:
            names = ", ".join(domain.name for domain in self.domains)
            raise UnsupportedError(f"several clock domains ({names}) are not supported")
        return self.domains[0] if self.domains else None

    def objects(self) -> dict[form.Block, Any]:
        """What each block was elaborated from."""

        def origins(fragment: Any) -> Iterator[Any]:
            yield _origin(fragment)
            for sub, *_ in fragment.subfragments:
                yield from origins(sub)

        return dict(zip(self.top.walk(), origins(self._fragment), strict=True))

    def ports(self) -> dict[str, tuple[Signal, Any]]:
        """The top block's ports, clocks and resets, as Amaranth's writers take them."""
        directions = {"in": _ir.PortDirection.Input, "out": _ir.PortDirection.Output}
        driven = driven_below(self.top)
        ports = {}
        for name, direction in self.top.ports.items():
            wire = self.top.wires[name]
            ports[name] = self.signals[wire], directions["out" if wire in driven else direction]
        listed = {self.top.wires[name] for name in self.top.ports}
        for domain in self.domains:
            for wire in domain.wires():
                if wire not in driven and wire not in listed:
                    listed.add(wire)
                    ports[unused_name(wire.name, ports)] = self.signals[wire], directions["in"]
        return ports

    def wire_of(self, signal: Signal) -> form.Wire:
        """The signal's wire, which is made if the design does not use the signal."""
        for wire, each in self.signals.items():
            if each is signal:
                return wire
        wire = _new_wire(signal)
        self.signals[wire] = signal
        return wire

    def fragment(self) -> Any:
        """A copy for Amaranth's own tools, which alter what they are given."""
        copy = _xfrm.FragmentTransformer()(self._fragment)
        if type(copy) is _ir.Fragment:
            return copy
        holder = _ir.Fragment()  # they take no memory, instance or buffer as the top block
        holder.add_domains(copy.domains.values())
        copy.domains = {}
        holder.add_subfragment(copy)
        return holder


def read(elaboratable: Any, substitute: Substitute | None = None) -> Design:
    """Elaborate a design and read it, making any clock domain that it uses but does not define."""
    fragment = elaborate(elaboratable, substitute)
    with_domains = _xfrm.FragmentTransformer()(fragment)
    new_domains = with_domains._propagate_domains(lambda name: ClockDomain(name))
    fragment.add_domains(new_domains)
    return replace(read_prepared(with_domains), _fragment=fragment)


def read_prepared(fragment: Any) -> Design:
    """Read a fragment whose domains Amaranth has already made and handed down."""
    reader = _Reader()
    top = reader.block(fragment, ())
    reader.name_wires(top)
    domains = list(reader.domains.values())
    return Design(top, domains, reader.signals, reader.memories, fragment, reader.pads)


def read_expression(value: Any) -> tuple[form.Expr, dict[form.Wire, Signal]]:
    """A value that stands outside any design, and the signal of each wire in it."""
    reader = _Reader()
    expression = reader._expr(value)
    if reader._block.opaque:
        raise UnsupportedError(f"{reader._block.opaque[0]} is not supported in an expression")
    return expression, reader.signals


def elaborate(elaboratable: Any, substitute: Substitute | None = None, platform: Any = None) -> Any:
    """Amaranth's fragment, which its own tools take in place of the elaboratable."""
    fragment = _ir.Fragment.get(elaboratable, platform)
    return _substituted(fragment, substitute) if substitute else fragment


def ports_of(component: Any) -> dict[str, Port]:
    """A component's declared ports, with the names in a nested interface joined by ``_``."""
    signature: Any = getattr(component, "signature", None)
    if not isinstance(signature, wiring.Signature):
        return {}
    members: Any = signature.flatten(component)
    ports = {}
    for path, member, value in members:
        name = "_".join(map(str, path))
        ports[name] = Port("in" if member.flow == wiring.In else "out", Value.cast(value))
    return ports


def where_assigned(design: Design) -> dict[str, str]:
    """``FILE:LINE`` of the first assignment to each of the top block's outputs that has one."""
    first: dict[int, str] = {}
    for assignment in _assignments(design._fragment):
        file, line = assignment.src_loc
        for signal in assignment._lhs_signals():
            first.setdefault(id(signal), f"{file}:{line}")
    places = {}
    for name in design.top.ports:
        if place := first.get(id(design.signals[design.top.wires[name]])):
            places[name] = place
    return places


def _assignments(fragment: Any) -> Iterator[Any]:
    def within(statements: Any) -> Iterator[Any]:
        for statement in statements:
            if isinstance(statement, _ast.Assign):
                yield statement
            elif isinstance(statement, _ast.Switch):
                for _, body, _ in statement.cases:
                    yield from within(body)

    for statements in fragment.statements.values():
        yield from within(statements)
    for subfragment, *_ in fragment.subfragments:
        yield from _assignments(subfragment)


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


def discard(elaboratable: Any) -> None:
    """Stop Amaranth from warning that this object was made and never used."""
    elaboratable._MustUse__used = True


def _origin(fragment: Any) -> Any:
    """The object that a fragment was elaborated from, beneath any inserter or renamer."""
    for origin in fragment.origins or ():
        if not isinstance(origin, _xfrm.TransformedElaboratable):
            return origin
    return None


class _Rewire(_xfrm.FragmentTransformer, _xfrm.ValueTransformer, _xfrm.StatementTransformer):
    """Copies a fragment with some signals, given by their ids, replaced."""

    def __init__(self, signals: dict[int, Value]) -> None:
        self._signals = signals

    def on_Signal(self, value: Signal) -> Value:
        return self._signals.get(id(value), value)


def _substituted(top: Any, substitute: Substitute) -> Any:
    """A fragment with stand-ins, whose ports take the place of the originals' everywhere."""
    rewired: dict[int, Value] = {}
    replaced: list[Any] = []  # keeps alive the signals whose ids are the keys above

    def visit(fragment: Any) -> Any:
        original = _origin(fragment)
        stand_in = substitute(original)
        if stand_in is not None:
            new_ports = ports_of(stand_in)
            for name, port in ports_of(original).items():
                rewired[id(port.value)] = new_ports[name].value
            replaced.append(original)
            fragment = _ir.Fragment.get(stand_in, None)
        fragment.subfragments = [(visit(sub), *rest) for sub, *rest in fragment.subfragments]
        return fragment

    return _Rewire(rewired)(visit(top))


class _Reader:
    """Amaranth's values cannot be hashed, so the tables here go by ``id``, and each keeps its
    values alive so that no id is used again."""

    def __init__(self) -> None:
        self.signals: dict[form.Wire, Signal] = {}
        self.domains: dict[int, form.Domain] = {}
        self.memories: dict[Any, form.Memory] = {}
        self.pads: dict[Any, form.Wire] = {}
        self._wires: dict[int, form.Wire] = {}
        self._homes: dict[form.Wire, tuple[str, ...]] = {}  # the lowest block above all its users

        # The fragment being read, its block, and its expressions so far.
        self._fragment: Any = None
        self._block = form.Block((), None)
        self._seen: dict[int, tuple[Any, form.Expr]] = {}

    def block(self, fragment: Any, path: tuple[str, ...]) -> form.Block:
        origin = _origin(fragment)
        block = form.Block(path, None if origin is None else type(origin))
        self._fragment = fragment
        self._block = block
        self._seen = {}

        block.attributes = _settings(fragment.attrs)
        self._declare_wires(origin)
        if isinstance(fragment, _mem.MemoryInstance):
            block.memory = self._memory(fragment)
            self.memories[fragment._data] = block.memory
        elif isinstance(fragment, _ir.Instance):
            block.opaque.append(f"Instance({fragment.type!r})")
            block.instance = self._instance(fragment)
        elif isinstance(fragment, _ir.IOBufferInstance):
            block.opaque.append("IOBufferInstance")
            block.buffer = self._buffer(fragment)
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
                wires = blocks[home].wires
                wires[unused_name(wire.name, wires)] = wire

    def _declare_wires(self, origin: Any) -> None:
        """List in the block its ports, then the signals kept in attributes of their own name."""
        ports: dict[str, Port] = {}
        with suppress(Exception):  # Amaranth takes a component that no longer fits its signature
            ports = ports_of(origin)
        for name, port in ports.items():
            if isinstance(port.value, Signal):
                self._block.ports[name] = port.direction
                self._block.wires[name] = self._wire(port.value)
        for name, value in list(getattr(origin, "__dict__", {}).items()):
            if isinstance(value, ValueCastable):
                with suppress(Exception):  # one that the design never uses need not have a value
                    value = Value.cast(value)
            if isinstance(value, Signal) and value.name == name:
                self._block.wires.setdefault(name, self._wire(value))

    def _wire(self, signal: Any) -> form.Wire:
        """The signal's wire, of which the block being read is noted as a user."""
        if id(signal) not in self._wires:
            new = _new_wire(signal)
            self._wires[id(signal)] = new
            self.signals[new] = signal
        wire = self._wires[id(signal)]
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
            reset = None
            if source.rst is not None:
                reset = self._wire(source.rst)
                self._homes[reset] = ()  # a reset is listed in the top block
            self.domains[id(source)] = form.Domain(
                name,
                clock=self._wire(source.clk),
                reset=reset,
                falling_edge=source.clk_edge == "neg",
                async_reset=source.async_reset,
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
        rows = tuple(row & mask(width) for row in fragment._data.init._raw)
        return form.Memory(width, rows, writes, reads, _settings(fragment._attrs))

    def _instance(self, fragment: Any) -> form.Instance:
        connections = {}
        for name, (value, kind) in fragment.ports.items():
            is_pad = isinstance(value, _ast.IOValue)
            expr = self._pads(value) if is_pad else self._expr(value)
            connections[name] = form.Connection(_DIRECTIONS[kind], expr, is_pad)
        return form.Instance(fragment.type, _settings(fragment.parameters), connections)

    def _buffer(self, fragment: Any) -> form.Buffer:
        values = fragment.i, fragment.o, fragment.oe
        pins = [None if value is None else self._expr(value) for value in values]
        return form.Buffer(self._pads(fragment.port), *pins)

    def _pads(self, value: Any) -> form.Expr:
        if isinstance(value, _ast.IOSlice):
            return form.Slice(len(value), False, self._pads(value.value), value.start)
        if isinstance(value, _ast.IOConcat):
            return form.Concat(len(value), False, tuple(map(self._pads, value.parts)))
        if value not in self.pads:
            pad = form.Wire(len(value), False, value.name, 0, True, states={}, fields={})
            pad.attributes = _settings(value.attrs)
            self.pads[value] = pad
        return self.pads[value]

    def _statements(self, statements: Any) -> list[form.Statement]:
        body: list[form.Statement] = []
        for statement in statements:
            if isinstance(statement, _ast.Assign):
                body.append(form.Assign(self._expr(statement.lhs), self._expr(statement.rhs)))
            elif isinstance(statement, _ast.Switch):
                cases = tuple((keys, self._statements(then)) for keys, then, _ in statement.cases)
                body.append(_if_or_switch(self._expr(statement.test), cases))
            elif isinstance(statement, _ast.Property | _ast.Print):
                effect = self._effect(statement)
                body.append(effect)
                self._block.effects.append(effect)
            else:
                self._block.opaque.append(type(statement).__name__)
        return body

    def _effect(self, statement: Any) -> form.Effect:
        message = None
        if statement.message is not None:
            message = tuple(map(self._message_chunk, statement.message._chunks))
        if isinstance(statement, _ast.Print):
            return form.Effect("Print", None, message, statement.src_loc)
        test = self._expr(statement.test)
        return form.Effect(statement.kind.name, test, message, statement.src_loc)

    def _message_chunk(self, chunk: Any) -> str | tuple[form.Expr, str]:
        if isinstance(chunk, str):
            return chunk
        value, format_spec = chunk
        return self._expr(value), format_spec

    def _expr(self, value: Any) -> form.Expr:
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._new_expr(value)
        _, expr = self._seen[id(value)]
        return expr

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
                whole = self._expr(value.value)
                index = self._expr(value.offset)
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
        return form.Const(*size, 0)  # for a reset that does not exist, or an opaque value


def _if_or_switch(
    test: form.Expr, cases: tuple[tuple[form.Patterns, list[form.Statement]], ...]
) -> form.Statement:
    """Amaranth stores ``If`` as a switch over its conditions, with one bit set in each case.

    With three conditions the patterns are ``--1``, ``-1-`` and ``1--``; an ``Else`` is the default.
    """
    if isinstance(test, form.Concat) and all(part.width == 1 for part in test.parts):
        count = len(test.parts)
        without_else = [(("1" + "-" * index).rjust(count, "-"),) for index in range(count)]
        with_else = [*without_else, None]
        if [patterns for patterns, _ in cases] in (without_else, with_else):
            conditions = (*test.parts, None)
            bodies = (body for _, body in cases)
            return form.If(tuple(zip(conditions, bodies, strict=False)))
    return form.Switch(test, cases)


def _new_wire(signal: Any) -> form.Wire:
    return form.Wire(
        width=len(signal),
        signed=signal.shape().signed,
        name=signal.name,
        init=signal.init & mask(len(signal)),
        reset_less=signal.reset_less,
        states=_states(signal),
        fields=dict(_fields(signal._format, 0, "")),
        is_text=signal.decoder is chr,
        attributes=_settings(signal.attrs),
    )


def _settings(values: Any) -> dict[str, form.Setting]:
    """Attributes or parameters. What is neither a number nor a constant is taken as text."""
    settings: dict[str, form.Setting] = {}
    for name, value in values.items():
        if isinstance(value, _ast.Const):
            setting = form.Const(len(value), value.shape().signed, value.value)
        elif isinstance(value, int):
            setting = int(value)
        else:
            setting = value if isinstance(value, float) else str(value)
        settings[str(name)] = setting
    return settings


def _states(signal: Any) -> dict[int, str]:
    """The names of a signal's values, if it holds an enumeration or an FSM's state."""
    if isinstance(signal._format, _ast.Format.Enum):
        return _variants(signal._format)
    # An FSM's state signal has a decoder that gives "NAME/number", and fails on unused numbers.
    states: dict[int, str] = {}
    if signal.decoder and signal.name.endswith("_state"):
        for number in range(1 << min(len(signal), _MAX_STATE_BITS)):
            try:
                states[number] = str(signal.decoder(number)).removesuffix(f"/{number}")
            except Exception:  # a user's decoder may fail in any way
                break
    return states


def _variants(enumeration: Any) -> dict[int, str]:
    width = len(enumeration._value)
    return {number & mask(width): name for number, name in enumeration._variants.items()}


def _fields(layout: Any, offset: int, prefix: str) -> Iterator[tuple[str, form.Field]]:
    """The members of a structure, with the names of nested ones joined by ``_``."""
    if not isinstance(layout, _ast.Format.Struct):
        return
    for name, member in layout._fields.items():
        value = _formatted_value(member)
        if not isinstance(value, _ast.Slice):
            continue
        if isinstance(member, _ast.Format.Struct):
            yield from _fields(member, offset + value.start, f"{prefix}{name}_")
        else:
            states = _variants(member) if isinstance(member, _ast.Format.Enum) else {}
            yield prefix + name, form.Field(offset + value.start, len(value), states)


def _formatted_value(member: Any) -> Any:
    """The value that a member's format shows, without any ``as_signed()`` around it."""
    if isinstance(member, _ast.Format):
        values = [chunk[0] for chunk in member._chunks if not isinstance(chunk, str)]
        value: Any = values[0] if values else None
    else:
        value = member._value
    while isinstance(value, _ast.Operator):
        value = value.operands[0]
    return value
