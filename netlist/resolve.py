"""Looks through a flat netlist's wires, leaving a graph with no loops in it.

A vector may feed its own higher bits, as a carry chain does. That is a loop among words but not
among bits, so such nodes are taken apart into bits. A loop that remains is an error.

For example, the two-bit ``x = cat(a, not x[0])`` depends on itself. Taken apart, its bit 0 is ``a``
and its bit 1 is ``not a``, and the loop has gone.
"""

from collections.abc import Generator

from .errors import DesignError
from .flatten import Force, Netlist
from .graph import Graph, Node
from .process import Firing, Write

_BIT_BY_BIT = {"wire", "not", "and", "or", "xor", "mux", "cat", "slice"}
"""The operations that can be taken apart into bits."""

_Wanted = tuple[Node, int | None]
"""One bit of a node, or with ``None`` all of it."""
_Steps = Generator[_Wanted, Node, Node]
"""A recursive call, as a generator: it yields what it needs, is sent the resolved node for that,
and returns its own."""


def resolve(netlist: Netlist, debug: bool = False) -> Netlist:
    """The same design in a new graph that has no ``wire`` nodes, and in which operands come first.

    With ``debug``, every wire passes through gates that can force it.
    """
    resolver = _Resolver()
    find = resolver.find
    result = Netlist(resolver.graph)
    if debug:
        result.forces = {wire: resolver.add_force(node) for wire, node in netlist.wires.items()}
    result.wires = {wire: find(node) for wire, node in netlist.wires.items()}
    result.inputs = {wire: find(node) for wire, node in netlist.inputs.items()}
    result.registers = {find(node): find(value) for node, value in netlist.registers.items()}
    result.memories = {
        memory: [Write(find(each.address), find(each.data), find(each.bits)) for each in writes]
        for memory, writes in netlist.memories.items()
    }
    if netlist.edges:
        result.edges = find(netlist.edges)
    result.effects = {
        effect: Firing(firing.domain, find(firing.when), list(map(find, firing.values)))
        for effect, firing in netlist.effects.items()
    }
    return result


class _Resolver:
    def __init__(self) -> None:
        self.graph = Graph()
        self._found: dict[_Wanted, Node] = {}
        self._split: set[Node] = set()  # the nodes that are resolved one bit at a time
        self._forces: dict[Node, Force] = {}

    def add_force(self, wire: Node) -> Force:
        self.graph.owner = wire.owner
        held = self.graph.fresh("input", wire.width, detail=0)
        ones = self.graph.fresh("input", wire.width, detail=0)
        self._forces[wire] = Force(held, ones)
        return self._forces[wire]

    def find(self, node: Node) -> Node:
        """The node of the new graph that has this one's value."""
        goal: _Wanted = node, None
        while goal not in self._found:
            loop = self._walk(goal)
            if loop:
                self._split_loop(loop)
        return self._found[goal]

    def _walk(self, goal: _Wanted) -> list[Node] | None:
        """Resolve the goal, or stop at the first loop and return the nodes in it.

        The walk is depth-first on a stack of its own, since chains of logic can be very long.
        """
        stack = {goal: self._steps(*goal)}
        answer = None  # to what the top of the stack last asked for; None if it is yet to start
        while stack:
            steps = next(reversed(stack.values()))
            try:
                wanted = next(steps) if answer is None else steps.send(answer)
            except StopIteration as done:
                finished, _ = stack.popitem()
                answer = self._found[finished] = done.value
                continue
            if wanted in stack:
                path = list(stack)
                return [node for node, _ in path[path.index(wanted) :]]
            answer = self._found.get(wanted)
            if answer is None:
                stack[wanted] = self._steps(*wanted)
        return None

    def _split_loop(self, loop: list[Node]) -> None:
        splittable = {node for node in loop if node.op in _BIT_BY_BIT} - self._split
        if not splittable:
            wires = dict.fromkeys(node.detail for node in loop if node.op == "wire")
            raise DesignError(f"combinational loop through {', '.join(wires)}")
        self._split |= splittable

    def _steps(self, node: Node, bit: int | None) -> _Steps:
        if bit is None:
            return self._whole(node)
        if node in self._split:
            return self._bit_of_split(node, bit)
        return self._bit_of_whole(node, bit)

    def _whole(self, node: Node) -> _Steps:
        graph = self.graph
        if not node.width:
            return graph.const(0, 0)
        if node.op in ("input", "register"):
            graph.owner = node.owner
            return graph.fresh(node.op, node.width, detail=node.detail)
        if node in self._split:
            bits: list[Node] = []
            for bit in range(node.width):
                bits.append((yield node, bit))
            return graph.cat(bits)
        operands: list[Node] = []
        for arg in node.args:
            operands.append((yield arg, None))
        return self._forced(node, graph.remake(node, operands), 0)

    def _bit_of_whole(self, node: Node, bit: int) -> _Steps:
        whole = yield node, None
        return self.graph.slice(whole, bit, 1)

    def _bit_of_split(self, node: Node, bit: int) -> _Steps:
        if node.op == "slice":
            return (yield node.args[0], node.detail + bit)
        if node.op == "cat":
            for part in node.args:
                if bit < part.width:
                    return (yield part, bit)
                bit -= part.width
        operands: list[Node] = []
        for place, arg in enumerate(node.args):
            is_choice = node.op == "mux" and place == 0  # one bit, which serves every bit
            operands.append((yield arg, 0 if is_choice else bit))
        return self._forced(node, self.graph.remake(node, operands), bit)

    def _forced(self, node: Node, value: Node, start: int) -> Node:
        """``value``, which is the node's bits from ``start``, through any gates that force it."""
        if node not in self._forces:
            return value
        graph = self.graph
        force = self._forces[node]
        held = graph.slice(force.held, start, value.width)
        ones = graph.slice(force.ones, start, value.width)
        free = graph.binary("and", value, graph.invert(held))
        return graph.binary("or", free, ones)
