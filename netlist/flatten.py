"""The hierarchical form as one graph, in which all registers have the same clock.

Every wire keeps a node of its own here. ``resolve`` takes them out again.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from . import design as form
from .errors import DesignError, UnsupportedError
from .graph import Graph, Node, mask, runs_of
from .lower import Lowering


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


@dataclass(eq=False)
class Netlist:
    """``input`` and ``register`` nodes hold their first value in ``detail``."""

    graph: Graph
    wires: dict[form.Wire, Node] = field(default_factory=dict)
    inputs: dict[form.Wire, Node] = field(default_factory=dict)
    """The wires that nothing in the design drives."""
    registers: dict[Node, Node] = field(default_factory=dict)
    """Each register, and the value that it takes at the next clock edge."""
    memories: dict[form.Memory, list[Write]] = field(default_factory=dict)
    forces: dict[form.Wire, tuple[Node, Node]] = field(default_factory=dict)
    """In a debug build, two inputs for each wire: which bits to force, and which of those to 1."""
    edges: Node | None = None
    """From :func:`flatten_domains`, an input with a bit for each domain."""
    effects: dict[form.Effect, Firing] = field(default_factory=dict)


def flatten(top: form.Block, domain: form.Domain | None) -> Netlist:
    if domain and domain.falling_edge:
        raise UnsupportedError(f"a falling-edge clock (domain {domain.name}) is not supported")
    if domain and domain.async_reset:
        raise UnsupportedError(f"an asynchronous reset (domain {domain.name}) is not supported")
    for block in top.walk():
        if block.effects:
            raise UnsupportedError(f"{block.effects[0].kind} (in {block.title}) is not supported")
    return _Flattener(top, domain.clock if domain else None, []).netlist


def flatten_domains(top: form.Block, domains: list[form.Domain]) -> Netlist:
    """For any number of clocks. A domain's registers move only while its bit of ``edges`` is set,
    and it is for the caller to watch the clocks and set those bits."""
    return _Flattener(top, None, domains).netlist


class _Flattener:
    def __init__(
        self, top: form.Block, clock: form.Wire | None, domains: list[form.Domain]
    ) -> None:
        self.graph = Graph()
        self.netlist = Netlist(self.graph)
        self.lower = Lowering(self.graph, self.wire_node)
        self._clock = clock
        self._edges: dict[form.Domain | None, Node] = defaultdict(lambda: self.graph.const(1, 1))
        if domains:
            self.netlist.edges = edges = self.graph.fresh("input", len(domains), detail=0)
            self._edges |= {each: self.graph.slice(edges, n, 1) for n, each in enumerate(domains)}
        self._paths = {wire: path for path, wire in top.paths().items()}
        self._drivers: dict[form.Wire, list[tuple[int, Node]]] = defaultdict(list)
        self._block = top
        for wire in (wire for each in domains for wire in (each.clock, each.reset) if wire):
            self.wire_node(wire)

        for block in top.walk():
            self._block, self.graph.owner = block, block.path
            if block.opaque:
                raise UnsupportedError(f"{block.opaque[0]} (in {block.title}) is not supported")
            for wire in block.wires.values():
                self.wire_node(wire)
            for domain, statements in block.statements.items():
                process = _Process(self, domain)
                process.run(statements, self.graph.const(1, 1))
                self._finish(process)
            if block.memory:
                self._memory(block.memory)
        for wire, node in self.netlist.wires.items():
            self.graph.owner = node.owner
            node.args = (self._driver(wire),)

    def wire_node(self, wire: form.Wire) -> Node:
        if wire not in self.netlist.wires:
            if wire is self._clock:
                raise UnsupportedError(
                    f"logic that reads or drives the clock (in {self._block.title}) "
                    "is not supported"
                )
            name = self._paths.get(wire, wire.name or "an unnamed wire")
            self.netlist.wires[wire] = self.graph.fresh("wire", wire.width, detail=name)
        return self.netlist.wires[wire]

    def _in_reset(self, domain: form.Domain | None) -> Node:
        reset = domain and domain.reset
        return self.wire_node(reset) if reset else self.graph.const(0, 1)

    def _finish(self, process: "_Process", resets: bool = True) -> None:
        for wire, value in process.values.items():
            if register := process.registers.get(wire):
                if resets and not wire.reset_less:
                    init = self.graph.const(wire.init, wire.width)
                    value = self.graph.mux(self._in_reset(process.domain), init, value)
                edge = self._edges[process.domain]
                self.netlist.registers[register] = self.graph.mux(edge, value, register)
            bits, name = process.driven[wire], self.wire_node(wire).detail
            if any(bits & others for others, _ in self._drivers[wire]):
                raise DesignError(f"{name} has two drivers, one of them in {self._block.title}")
            self._drivers[wire].append((bits, register or value))

    def _driver(self, wire: form.Wire) -> Node:
        graph = self.graph
        if wire not in self._drivers:
            self.netlist.inputs[wire] = graph.fresh("input", wire.width, detail=wire.init)
            return self.netlist.inputs[wire]
        undriven = mask(wire.width) & ~sum(bits for bits, _ in self._drivers[wire])
        sources = [*self._drivers[wire], (undriven, graph.const(wire.init, wire.width))]
        runs = {start: (size, node) for bits, node in sources for start, size in runs_of(bits)}
        return graph.cat(graph.slice(node, at, size) for at, (size, node) in sorted(runs.items()))

    def _memory(self, memory: form.Memory) -> None:
        graph, lower = self.graph, self.lower
        writes: dict[form.WritePort, Write] = {}
        for port in memory.write_ports:
            enable, share = lower(port.enable), memory.width // max(port.enable.width, 1)
            enable = graph.mux(self._edges[port.domain], enable, graph.const(0, enable.width))
            bits = (graph.spread(graph.slice(enable, at, 1), share) for at in range(enable.width))
            writes[port] = Write(lower(port.address), lower(port.data), graph.cat(bits))
        self.netlist.memories[memory] = list(writes.values())

        for port in memory.read_ports:
            address = lower(port.address)
            row = graph.read(memory, memory.width, address)
            for write in (writes[transparent] for transparent in port.transparent_for):
                flips = graph.binary("and", graph.binary("xor", row, write.data), write.bits)
                same_row = graph.equal(address, write.address)
                row = graph.mux(same_row, graph.binary("xor", row, flips), row)
            process = _Process(self, port.domain)
            if port.domain and isinstance(port.data, form.Wire) and not port.data.reset_less:
                # As in Amaranth's simulator: a read wins over the reset.
                init = graph.const(port.data.init, port.data.width)
                process.assign(port.data, 0, init, self._in_reset(port.domain))
            process.assign(port.data, 0, row, lower(port.enable))
            self._finish(process, resets=False)


class _Process:
    """One block's statements in one domain, run on symbols: a later assignment wins."""

    def __init__(self, flattener: _Flattener, domain: form.Domain | None) -> None:
        self._graph, self._lower, self.domain = flattener.graph, flattener.lower, domain
        self._effects = flattener.netlist.effects
        self.values: dict[form.Wire, Node] = {}
        self.driven: dict[form.Wire, int] = defaultdict(int)
        self.registers: dict[form.Wire, Node] = {}

    def run(self, statements: list[form.Statement], guard: Node) -> None:
        graph, lower = self._graph, self._lower
        for statement in statements:
            if isinstance(statement, form.Assign):
                target = statement.target
                self.assign(target, 0, lower(statement.value, target.width), guard)
                continue
            if isinstance(statement, form.Effect):
                self._effect(statement, guard)
                continue
            if isinstance(statement, form.If):
                arms = statement.branches
                taken = lower.first_true(lower(c) if c else graph.const(1, 1) for c, _ in arms)
            else:
                arms = statement.cases
                taken = lower.first_match(statement.test, [patterns for patterns, _ in arms])
            for condition, (_, body) in zip(taken, arms, strict=True):
                self.run(body, graph.binary("and", guard, condition))

    def _effect(self, effect: form.Effect, guard: Node) -> None:
        graph, lower = self._graph, self._lower
        if effect.test:
            holds = graph.nonzero(lower(effect.test))
            guard = graph.every([guard, holds if effect.kind == "Cover" else graph.invert(holds)])
        values = [lower(part[0]) for part in effect.message or () if not isinstance(part, str)]
        self._effects[effect] = Firing(self.domain, guard, values)

    def assign(self, target: form.Expr, start: int, value: Node, guard: Node) -> None:
        """While ``guard`` holds, ``value`` goes to the target's bits from ``start``, if any."""
        graph = self._graph
        if start < 0:
            skipped = min(-start, value.width)
            start, value = 0, graph.slice(value, skipped, value.width - skipped)
        value = graph.slice(value, 0, max(0, min(value.width, target.width - start)))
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
                offsets = range(0, target.value.width, target.stride)[: 1 << index.width]
                for number, offset in enumerate(offsets):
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
            if self.domain:
                self.registers[wire] = graph.fresh("register", wire.width, detail=wire.init)
            self.values[wire] = self.registers.get(wire) or graph.const(wire.init, wire.width)
        old, stop = self.values[wire], start + value.width
        value = graph.mux(guard, value, graph.slice(old, start, value.width))
        below, above = graph.slice(old, 0, start), graph.slice(old, stop, wire.width - stop)
        self.values[wire] = graph.cat([below, value, above])
        self.driven[wire] |= mask(value.width) << start
