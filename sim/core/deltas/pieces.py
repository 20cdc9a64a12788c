"""A design's processes as logic, cut into pieces that are each woken and run as a whole.

A combinational process gives the same values whichever of its inputs woke it, so a piece of one
need only wake for the inputs that it reads. Its prints are the exception: they happen every time.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.graph import Graph, Node, cone
from ....netlist.lower import SimulatorLowering
from ....netlist.process import Firing, Process, Write, write_of
from ....netlist.walk import read_by

MAX_NODES = 200
"""A piece that has this many takes no further wire."""


class Update(NamedTuple):
    """Gives those bits of a wire that are set in ``bits`` the same bits of ``value``."""

    wire: form.Wire
    bits: int
    value: Node


@dataclass(eq=False)
class Piece:
    domain: form.Domain | None
    nodes: set[Node] = field(default_factory=set)
    updates: list[Update] = field(default_factory=list)
    writes: list[tuple[form.Memory, Write]] = field(default_factory=list)
    effects: dict[form.Effect, Firing] = field(default_factory=dict)

    def add_logic(self, roots: list[Node]) -> None:
        self.nodes.update(cone(roots, stop=self.nodes.__contains__))


class Pieces:
    """In their graph an ``input`` is a wire's present value, and a ``register`` its next one."""

    def __init__(self, top: form.Block) -> None:
        self.pieces: list[Piece] = []
        self.wire_of: dict[Node, form.Wire] = {}
        """For the nodes of both those kinds."""
        self._graph = Graph()
        self._lower = SimulatorLowering(self._graph, self._present_value)
        self._present_values: dict[form.Wire, Node] = {}
        self._driven_bits: dict[form.Wire, int] = defaultdict(int)
        for block in top.walk():
            self._graph.owner = block.path
            for domain, statements in block.statements.items():
                process = Process(self._lower, domain)
                process.run(statements)
                self._add_updates(process)
                if process.effects:
                    self._add_effects(process, statements)
            if block.memory:
                self._add_memory(block.memory)

    def _present_value(self, wire: form.Wire) -> Node:
        if not wire.width:
            return self._graph.const(0, 0)
        if wire not in self._present_values:
            node = self._graph.fresh("input", wire.width)
            self._present_values[wire] = node
            self.wire_of[node] = wire
        return self._present_values[wire]

    def _new_piece(self, domain: form.Domain | None) -> Piece:
        self.pieces.append(Piece(domain))
        return self.pieces[-1]

    def _add_updates(self, process: Process) -> None:
        self.wire_of |= {node: wire for wire, node in process.registers.items()}
        piece = None
        for wire, value in process.values.items():
            bits = process.driven[wire]
            if bits & self._driven_bits[wire]:
                raise UnsupportedError(f"the signal {wire.name} has two drivers")
            self._driven_bits[wire] |= bits
            if piece is None or len(piece.nodes) >= MAX_NODES:
                piece = self._new_piece(process.domain)
            piece.updates.append(Update(wire, bits, value))
            piece.add_logic([value])

    def _add_effects(self, process: Process, statements: list[form.Statement]) -> None:
        piece = self._new_piece(process.domain)
        piece.effects = process.effects
        for firing in process.effects.values():
            piece.add_logic([firing.when, *firing.values])
        if process.domain is None:
            piece.add_logic([self._present_value(wire) for wire in read_by(statements)])

    def _add_memory(self, memory: form.Memory) -> None:
        if not memory.width:
            return
        always = self._graph.const(1, 1)
        writes = {port: write_of(self._lower, memory, port, always) for port in memory.write_ports}
        writers: dict[form.Domain, Piece] = {}  # one for a domain's ports, so that the last wins
        for port, write in writes.items():
            if port.domain not in writers:
                writers[port.domain] = self._new_piece(port.domain)
            writers[port.domain].writes.append((memory, write))
            writers[port.domain].add_logic([write.address, write.data, write.bits])
        for port in memory.read_ports:
            process = Process(self._lower, port.domain)
            process.read_row(memory, port, writes)
            self._add_updates(process)
