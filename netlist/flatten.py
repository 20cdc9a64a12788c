"""The hierarchical form as one graph, in which all registers have the same clock.

Every wire keeps a node of its own here. ``resolve`` takes them out again.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from . import design as form
from .errors import DesignError, UnsupportedError
from .graph import Graph, Node, mask, runs_of
from .lower import Lowering
from .process import Firing, Process, Write, write_of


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
        if block.opaque:
            raise UnsupportedError(f"{block.opaque[0]} (in {block.title}) is not supported")
    clock = domain.clock if domain else None
    return _Flattener(top, clock, Lowering).flatten(gated_domains=[])


def flatten_domains(
    top: form.Block, domains: list[form.Domain], lowering: type[Lowering] = Lowering
) -> Netlist:
    """Flatten a design with any number of clocks, leaving out whatever is opaque.

    A domain's registers move only while its bit of ``edges`` is set, and it is for the caller to
    watch the clocks and set those bits.
    """
    return _Flattener(top, None, lowering).flatten(gated_domains=domains)


class _Driver(NamedTuple):
    """Drives those bits of a wire that are set in ``bits``, from the same bits of ``value``."""

    bits: int
    value: Node


class _Flattener:
    def __init__(
        self, top: form.Block, implicit_clock: form.Wire | None, lowering: type[Lowering]
    ) -> None:
        """The implicit clock has no node, so logic may neither read nor drive it."""
        self.graph = Graph()
        self.netlist = Netlist(self.graph)
        self.lower = lowering(self.graph, self._wire_node)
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
        for wire in block.wires.values():
            self._wire_node(wire)
        for domain, statements in block.statements.items():
            process = Process(self.lower, domain)
            process.run(statements)
            self.netlist.effects |= process.effects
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

    def _add_drivers(self, process: Process) -> None:
        """Make a finished process the driver of the bits that it assigned."""
        for wire, value in process.values.items():
            register = process.registers.get(wire)
            if register:
                edge = self._at_edge(process.domain)
                self.netlist.registers[register] = self.graph.mux(edge, value, register)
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
        writes = {
            port: write_of(self.lower, memory, port, self._at_edge(port.domain))
            for port in memory.write_ports
        }
        self.netlist.memories[memory] = list(writes.values())
        for port in memory.read_ports:
            process = Process(self.lower, port.domain)
            process.read_row(memory, port, writes)
            self._add_drivers(process)
