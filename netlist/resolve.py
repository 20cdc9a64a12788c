"""Looks through a flat netlist's wires, leaving a graph with no loops in it.

A vector may feed its own higher bits, as a carry chain does. That is a loop among words but not
among bits, so such nodes are taken apart into bits. A loop that remains is an error.
"""

from collections.abc import Generator

from .errors import DesignError
from .flatten import Firing, Netlist, Write
from .graph import Graph, Node

_BIT_BY_BIT = {"wire", "not", "and", "or", "xor", "mux", "cat", "slice"}

_Wanted = tuple[Node, int | None]
"""One bit of a node, or with ``None`` all of it."""
_Steps = Generator[_Wanted, Node, Node]


def resolve(netlist: Netlist, debug: bool = False) -> Netlist:
    """With ``debug``, every wire passes through gates that can force it."""
    resolver = _Resolver(netlist, debug)
    find, result = resolver.find, resolver.result
    result.wires = {wire: find(node) for wire, node in netlist.wires.items()}
    result.inputs = {wire: find(node) for wire, node in netlist.inputs.items()}
    result.registers = {find(node): find(value) for node, value in netlist.registers.items()}
    result.memories = {
        memory: [Write(find(w.address), find(w.data), find(w.bits)) for w in writes]
        for memory, writes in netlist.memories.items()
    }
    result.edges = netlist.edges and find(netlist.edges)
    result.effects = {
        effect: Firing(firing.domain, find(firing.when), list(map(find, firing.values)))
        for effect, firing in netlist.effects.items()
    }
    return result


class _Resolver:
    def __init__(self, netlist: Netlist, debug: bool) -> None:
        self._graph = graph = Graph()
        self.result = Netlist(graph)
        self._found: dict[_Wanted, Node] = {}
        self._split: set[Node] = set()
        self._forces: dict[Node, tuple[Node, Node]] = {}
        for wire, node in netlist.wires.items() if debug else ():
            graph.owner = node.owner
            pair = (
                graph.fresh("input", wire.width, detail=0),
                graph.fresh("input", wire.width, detail=0),
            )
            self.result.forces[wire] = self._forces[node] = pair

    def find(self, node: Node) -> Node:
        """A depth-first walk on a stack of its own, since chains of logic can be very long."""
        goal: _Wanted = node, None
        stack: dict[_Wanted, _Steps] = {}
        answer = None
        while goal not in self._found:
            if not stack:
                stack[goal], answer = self._steps(*goal), None
            try:
                steps = next(reversed(stack.values()))
                wanted = next(steps) if answer is None else steps.send(answer)
            except StopIteration as done:
                answer = self._found[stack.popitem()[0]] = done.value
                continue
            answer = self._found.get(wanted)
            if wanted in stack:
                path = list(stack)
                self._split_loop([member for member, _ in path[path.index(wanted) :]])
                stack.clear()
            elif answer is None:
                stack[wanted] = self._steps(*wanted)
        return self._found[goal]

    def _split_loop(self, loop: list[Node]) -> None:
        whole = {node for node in loop if node.op in _BIT_BY_BIT} - self._split
        if not whole:
            wires = dict.fromkeys(node.detail for node in loop if node.op == "wire")
            raise DesignError(f"combinational loop through {', '.join(wires)}")
        self._split |= whole

    def _steps(self, node: Node, bit: int | None) -> _Steps:
        graph = self._graph
        if bit is not None:
            if node in self._split:
                return (yield from self._bit(node, bit))
            return graph.slice((yield node, None), bit, 1)
        if not node.width:
            return graph.const(0, 0)
        if node.op in ("input", "register"):
            graph.owner = node.owner
            return graph.fresh(node.op, node.width, detail=node.detail)

        parts: list[Node] = []
        if node in self._split:
            for index in range(node.width):
                parts.append((yield node, index))
            return graph.cat(parts)
        for arg in node.args:
            parts.append((yield arg, None))
        return self._forced(node, graph.remake(node, parts), 0)

    def _bit(self, node: Node, bit: int) -> _Steps:
        if node.op == "slice":
            return (yield node.args[0], node.detail + bit)
        if node.op == "cat":
            for part in node.args:
                if bit < part.width:
                    return (yield part, bit)
                bit -= part.width
        bits: list[Node] = []
        for place, arg in enumerate(node.args):
            bits.append((yield arg, 0 if (node.op, place) == ("mux", 0) else bit))
        return self._forced(node, self._graph.remake(node, bits), bit)

    def _forced(self, node: Node, value: Node, start: int) -> Node:
        if node not in self._forces:
            return value
        graph = self._graph
        held, forced = (graph.slice(each, start, value.width) for each in self._forces[node])
        return graph.binary("or", graph.binary("and", value, graph.invert(held)), forced)
