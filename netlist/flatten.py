"""The hierarchical form as one graph, in which all registers have the same clock.

Statements become multiplexers. Each assignment has a guard, which is the AND of the conditions
around it, and chooses between its own value and whatever was assigned before::

    y = a
    if c:           becomes     y = mux(c, b, a)
        y = b

Before any assignment, a register has its present value and any other wire has its initial value.

Every wire keeps a node of its own here. ``resolve`` takes them out again.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from . import design as form
from .errors import DesignError, UnsupportedError
from .graph import Graph, Node, mask, runs_of
from .lower import Lowering
from .walk import arms_of


@dataclass(eq=False)
class Write:
    """A memory's write port: the bits set in ``bits`` take their values from ``data``."""

    address: Node
    data: Node
    bits: Node


@dataclass(eq=False)
class Firing:
    """When an effect happens, and the values in its message."""

    domain: form.Domain | None
    when: Node
    values: list[Node]


class Force(NamedTuple):
    """The two inputs through which a debug build overrides a wire."""

    held: Node
    """Which bits to force."""
    ones: Node
    """Which of those to force to 1."""


@dataclass(eq=False)
class Netlist:
    """A whole design in one graph.

    Its ``input`` and ``register`` nodes hold their first value in ``detail``.
    """

    graph: Graph
    wires: dict[form.Wire, Node] = field(default_factory=dict)
    inputs: dict[form.Wire, Node] = field(default_factory=dict)
    """The wires that nothing in the design drives."""
    registers: dict[Node, Node] = field(default_factory=dict)
    """Each register, and the value that it takes at the next clock edge."""
    memories: dict[form.Memory, list[Write]] = field(default_factory=dict)
    forces: dict[form.Wire, Force] = field(default_factory=dict)
    """Empty, except in a debug build."""
    edges: Node | None = None
    """From :func:`flatten_domains`, an input with a bit for each domain."""
    effects: dict[form.Effect, Firing] = field(default_factory=dict)


def flatten(top: form.Block, domain: form.Domain | None) -> Netlist:
    """Flatten a design that has at most one clock, no effects, and a synchronous reset if any."""
    if domain and domain.falling_edge:
        raise UnsupportedError(f"a falling-edge clock (domain {domain.name}) is not supported")
    if domain and domain.async_reset:
        raise UnsupportedError(f"an asynchronous reset (domain {domain.name}) is not supported")
    for block in top.walk():
        if block.effects:
            raise UnsupportedError(f"{block.effects[0].kind} (in {block.title}) is not supported")
    clock = domain.clock if domain else None
    return _Flattener(top, clock).flatten(gated_domains=[])


def flatten_domains(top: form.Block, domains: list[form.Domain]) -> Netlist:
    """Flatten a design with any number of clocks.

    A domain's registers move only while its bit of ``edges`` is set, and it is for the caller to
    watch the clocks and set those bits.
    """
    return _Flattener(top, None).flatten(gated_domains=domains)


class _Driver(NamedTuple):
    """Drives those bits of a wire that are set in ``bits``, from the same bits of ``value``."""

    bits: int
    value: Node


class _Flattener:
    def __init__(self, top: form.Block, implicit_clock: form.Wire | None) -> None:
        """The implicit clock has no node, so logic may neither read nor drive it."""
        self.graph = Graph()
        self.netlist = Netlist(self.graph)
        self.lower = Lowering(self.graph, self._wire_node)
        self._top = top
        self._block = top  # the one being flattened, for messages
        self._implicit_clock = implicit_clock
        self._edges: dict[form.Domain | None, Node] = {}
        self._paths = {wire: path for path, wire in top.paths().items()}
        self._drivers: dict[form.Wire, list[_Driver]] = defaultdict(list)

    def flatten(self, gated_domains: list[form.Domain]) -> Netlist:
        if gated_domains:
            self._add_edges(gated_domains)
        for block in self._top.walk():
            self._add_block(block)
        for wire, node in self.netlist.wires.items():
            self.graph.owner = node.owner
            node.args = (self._value_of(wire),)
        return self.netlist

    def _add_edges(self, domains: list[form.Domain]) -> None:
        edges = self.graph.fresh("input", len(domains), detail=0)
        self.netlist.edges = edges
        for place, domain in enumerate(domains):
            self._edges[domain] = self.graph.slice(edges, place, 1)
        for domain in domains:
            for wire in domain.wires():
                self._wire_node(wire)

    def _add_block(self, block: form.Block) -> None:
        self._block = block
        self.graph.owner = block.path
        if block.opaque:
            raise UnsupportedError(f"{block.opaque[0]} (in {block.title}) is not supported")
        for wire in block.wires.values():
            self._wire_node(wire)
        for domain, statements in block.statements.items():
            process = _Process(self, domain)
            process.run(statements, self.graph.const(1, 1))
            self._add_drivers(process)
        if block.memory:
            self._add_memory(block.memory)

    def _wire_node(self, wire: form.Wire) -> Node:
        if wire not in self.netlist.wires:
            if wire is self._implicit_clock:
                raise UnsupportedError(
                    f"logic that reads or drives the clock (in {self._block.title}) "
                    "is not supported"
                )
            name = self._paths.get(wire, wire.name or "an unnamed wire")
            self.netlist.wires[wire] = self.graph.fresh("wire", wire.width, detail=name)
        return self.netlist.wires[wire]

    def _at_edge(self, domain: form.Domain | None) -> Node:
        """Whether the domain's registers move in this step, as they always do with one clock."""
        if domain in self._edges:
            return self._edges[domain]
        return self.graph.const(1, 1)

    def _in_reset(self, domain: form.Domain | None) -> Node:
        if domain and domain.reset:
            return self._wire_node(domain.reset)
        return self.graph.const(0, 1)

    def _add_drivers(self, process: "_Process", with_reset: bool = True) -> None:
        """Make a finished process the driver of the bits that it assigned."""
        graph = self.graph
        for wire, value in process.values.items():
            register = process.registers.get(wire)
            if register:
                if with_reset and not wire.reset_less:
                    init = graph.const(wire.init, wire.width)
                    value = graph.mux(self._in_reset(process.domain), init, value)
                edge = self._at_edge(process.domain)
                self.netlist.registers[register] = graph.mux(edge, value, register)
            self._add_driver(wire, _Driver(process.driven[wire], register or value))

    def _add_driver(self, wire: form.Wire, driver: _Driver) -> None:
        name = self._wire_node(wire).detail
        if any(driver.bits & other.bits for other in self._drivers[wire]):
            raise DesignError(f"{name} has two drivers, one of them in {self._block.title}")
        self._drivers[wire].append(driver)

    def _value_of(self, wire: form.Wire) -> Node:
        """A wire with no driver is an input. In any other, undriven bits keep their first value."""
        graph = self.graph
        if wire not in self._drivers:
            self.netlist.inputs[wire] = graph.fresh("input", wire.width, detail=wire.init)
            return self.netlist.inputs[wire]

        drivers = self._drivers[wire]
        undriven = mask(wire.width) & ~sum(driver.bits for driver in drivers)
        rest = _Driver(undriven, graph.const(wire.init, wire.width))
        runs: dict[int, tuple[int, Node]] = {}
        for driver in (*drivers, rest):
            for start, length in runs_of(driver.bits):
                runs[start] = length, driver.value
        return graph.cat(
            graph.slice(value, start, length) for start, (length, value) in sorted(runs.items())
        )

    def _add_memory(self, memory: form.Memory) -> None:
        writes = {port: self._write(memory, port) for port in memory.write_ports}
        self.netlist.memories[memory] = list(writes.values())
        for port in memory.read_ports:
            row = self._row_read(memory, port, writes)
            process = _Process(self, port.domain)
            if port.domain and isinstance(port.data, form.Wire) and not port.data.reset_less:
                # As in Amaranth's simulator: a read wins over the reset.
                init = self.graph.const(port.data.init, port.data.width)
                process.assign(port.data, 0, init, self._in_reset(port.domain))
            process.assign(port.data, 0, row, self.lower(port.enable))
            self._add_drivers(process, with_reset=False)

    def _write(self, memory: form.Memory, port: form.WritePort) -> Write:
        graph = self.graph
        enable = self.lower(port.enable)
        enable = graph.mux(self._at_edge(port.domain), enable, graph.const(0, enable.width))
        address = self.lower(port.address)
        data = self.lower(port.data)
        bits_per_enable = memory.width // max(enable.width, 1)
        bits = graph.cat(
            graph.spread(graph.slice(enable, place, 1), bits_per_enable)
            for place in range(enable.width)
        )
        return Write(address, data, bits)

    def _row_read(
        self, memory: form.Memory, port: form.ReadPort, writes: dict[form.WritePort, Write]
    ) -> Node:
        """The row at the port's address, after the writes that the port is transparent for."""
        graph = self.graph
        address = self.lower(port.address)
        row = graph.read(memory, memory.width, address)
        for write_port in port.transparent_for:
            write = writes[write_port]
            flips = graph.binary("and", graph.binary("xor", row, write.data), write.bits)
            same_row = graph.equal(address, write.address)
            row = graph.mux(same_row, graph.binary("xor", row, flips), row)
        return row


class _Process:
    """One block's statements in one domain, run on symbols: a later assignment wins."""

    def __init__(self, flattener: _Flattener, domain: form.Domain | None) -> None:
        self._graph = flattener.graph
        self._lower = flattener.lower
        self._effects = flattener.netlist.effects
        self.domain = domain
        self.values: dict[form.Wire, Node] = {}
        """The value of each assigned wire, after the statements so far."""
        self.driven: dict[form.Wire, int] = defaultdict(int)
        """A mask of the bits of each wire that are assigned."""
        self.registers: dict[form.Wire, Node] = {}

    def run(self, statements: list[form.Statement], guard: Node) -> None:
        """Add statements that take effect while the one-bit ``guard`` holds."""
        for statement in statements:
            match statement:
                case form.Assign():
                    value = self._lower(statement.value, statement.target.width)
                    self.assign(statement.target, 0, value, guard)
                case form.Effect():
                    self._add_effect(statement, guard)
                case _:
                    arms = zip(self._arms_taken(statement), arms_of(statement), strict=True)
                    for taken, body in arms:
                        self.run(body, self._graph.binary("and", guard, taken))

    def _arms_taken(self, choice: form.If | form.Switch) -> Iterator[Node]:
        """For each branch or case, whether it is the one that runs."""
        if isinstance(choice, form.Switch):
            return self._lower.first_match(choice.test, [patterns for patterns, _ in choice.cases])
        return self._lower.first_true(
            self._lower(condition) if condition else self._graph.const(1, 1)
            for condition, _ in choice.branches
        )

    def _add_effect(self, effect: form.Effect, guard: Node) -> None:
        graph = self._graph
        if effect.test:
            holds = graph.nonzero(self._lower(effect.test))
            fires = holds if effect.kind == "Cover" else graph.invert(holds)
            guard = graph.every([guard, fires])
        values = [self._lower(value) for value in effect.message_values()]
        self._effects[effect] = Firing(self.domain, guard, values)

    def assign(self, target: form.Expr, start: int, value: Node, guard: Node) -> None:
        """While ``guard`` holds, ``value`` goes to the target's bits from ``start`` upwards.

        Bits that fall outside the target are dropped, at either end: ``start`` may be negative.
        """
        graph = self._graph
        if start < 0:
            skipped = min(-start, value.width)
            value = graph.slice(value, skipped, value.width - skipped)
            start = 0
        room = max(0, target.width - start)
        value = graph.slice(value, 0, min(value.width, room))
        if not value.width:
            return
        match target:
            case form.Wire():
                self._store(target, start, value, guard)
            case form.Slice():
                self.assign(target.value, target.start + start, value, guard)
            case form.Operator():  # as_signed() or as_unsigned()
                self.assign(target.operands[0], start, value, guard)
            case form.Concat():
                for part in target.parts:
                    self.assign(part, start, value, guard)
                    start -= part.width
            case form.IndexedSlice():
                index = self._lower(target.index)
                offsets = range(0, target.value.width, target.stride)
                reachable = offsets[: 1 << index.width]
                for number, offset in enumerate(reachable):
                    chosen = graph.equal(index, graph.const(number, index.width))
                    self.assign(target.value, offset + start, value, graph.every([guard, chosen]))
            case form.Select():
                taken = self._lower.first_match(target.test, [keys for keys, _ in target.cases])
                for chosen, (_, element) in zip(taken, target.cases, strict=True):
                    self.assign(element, start, value, graph.every([guard, chosen]))
            case _:
                raise AssertionError(target)

    def _store(self, wire: form.Wire, start: int, value: Node, guard: Node) -> None:
        graph = self._graph
        if wire not in self.values:
            self.values[wire] = self._unassigned(wire)
        old = self.values[wire]
        stop = start + value.width
        middle = graph.mux(guard, value, graph.slice(old, start, value.width))
        below = graph.slice(old, 0, start)
        above = graph.slice(old, stop, wire.width - stop)
        self.values[wire] = graph.cat([below, middle, above])
        self.driven[wire] |= mask(value.width) << start

    def _unassigned(self, wire: form.Wire) -> Node:
        """What a wire has when no assignment to it runs. In a clock domain, makes its register."""
        if self.domain is None:
            return self._graph.const(wire.init, wire.width)
        self.registers[wire] = self._graph.fresh("register", wire.width, detail=wire.init)
        return self.registers[wire]
