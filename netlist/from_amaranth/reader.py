"""Turns Amaranth's fragments, statements and values into the hierarchical form."""

from contextlib import suppress
from typing import Any

from amaranth.hdl import Shape, Signal, Value, ValueCastable

from .. import design as form
from ..errors import DesignError, UnsupportedError
from ..graph import mask
from ..walk import unused_name
from .elaboration import Port, origin_of, ports_of
from .private import _ast, _ir, _mem
from .signals import new_wire, settings_of

_DIRECTIONS: dict[str, form.Direction] = {"i": "in", "o": "out", "io": "inout"}


class Reader:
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
        origin = origin_of(fragment)
        block = form.Block(path, None if origin is None else type(origin))
        self._fragment = fragment
        self._block = block
        self._seen = {}

        block.attributes = settings_of(fragment.attrs)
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

    def lone_expression(self, value: Any) -> form.Expr:
        """Read a value that is in no block."""
        expression = self._expr(value)
        if self._block.opaque:
            raise UnsupportedError(f"{self._block.opaque[0]} is not supported in an expression")
        return expression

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
            new = new_wire(signal)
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
        return form.Memory(width, rows, writes, reads, settings_of(fragment._attrs))

    def _instance(self, fragment: Any) -> form.Instance:
        connections = {}
        for name, (value, kind) in fragment.ports.items():
            is_pad = isinstance(value, _ast.IOValue)
            expr = self._pads(value) if is_pad else self._expr(value)
            connections[name] = form.Connection(_DIRECTIONS[kind], expr, is_pad)
        return form.Instance(fragment.type, settings_of(fragment.parameters), connections)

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
            pad.attributes = settings_of(value.attrs)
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
