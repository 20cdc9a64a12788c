"""Finds the counters whose values can be jumped over.

A register is a counter here if the rest of the design sees it only through comparisons with
constants, and its own next value is picked from itself, itself plus or minus one, and things
that do not depend on it. While such registers alone are changing and no comparison flips, every
cycle makes the same choices as the last. So the cycles up to the next flip can be taken in one
addition, and nothing but the counters would have told them apart.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ....netlist.flatten import Netlist
from ....netlist.graph import Graph, Node, cone

MAX_WIDTH = 62
MAX_BOUNDARIES = 16


@dataclass(frozen=True)
class Counter:
    step: Node
    """64 bits: 1 or -1 if the register counts in this cycle, 0 if it holds or is loaded."""
    room: Node
    """64 bits: for how many cycles, this one included, counting flips no comparison."""


def find_counters(netlist: Netlist, observed: Iterable[Node]) -> dict[Node, Counter]:
    """``observed`` nodes must show every change, so no counter may be among them."""
    exits: dict[Node, int] = defaultdict(int)
    writes = [write for writes in netlist.memories.values() for write in writes]
    ports = [node for write in writes for node in (write.address, write.data, write.bits)]
    for node in (*observed, *netlist.registers.values(), *ports):
        exits[node] += 1
    users: dict[Node, list[Node]] = defaultdict(list)
    for node in cone(exits):
        for arg in node.args:
            users[arg].append(node)

    counters: dict[Node, Counter] = {}
    for register, following in netlist.registers.items():
        if register.width > MAX_WIDTH or not (found := _trace(register, users)):
            continue
        carriers, boundaries = found
        private = all(exits.get(node, 0) == (node is following) for node in carriers)
        directions = {_direction(register, node) for node in carriers} - {0}
        if private and following in carriers and directions and len(boundaries) <= MAX_BOUNDARIES:
            netlist.graph.owner = register.owner
            step = _step(netlist.graph, register, following, carriers)
            room = _room(netlist.graph, register, step, directions, sorted(boundaries))
            counters[register] = Counter(step, room)
    return counters


def _direction(register: Node, node: Node) -> int:
    if node.op in ("add", "sub") and node.args[0] is register and node.args[1].is_const(1):
        return 1 if node.op == "add" else -1
    return 0


def _trace(register: Node, users: dict[Node, list[Node]]) -> tuple[set[Node], set[int]] | None:
    """The nodes that carry the register's value on, and the values at which a comparison gives
    another answer than just below. ``None`` if the value is used in any other way."""
    carriers, pending = {register}, [register]
    boundaries = {0, 1 << register.width}
    while pending:
        node = pending.pop()
        for user in users[node]:
            constants = [arg.detail for arg in user.args if arg.op == "const"]
            if node is register and user.op == "eq" and constants:
                boundaries |= {constants[0], constants[0] + 1}
            elif node is register and user.op == "lt" and constants:
                boundaries.add(constants[0] + (user.args[1] is register))
            elif _direction(register, user) or (user.op == "mux" and user.args[0] is not node):
                if user not in carriers:
                    carriers.add(user)
                    pending.append(user)
            else:
                return None
    return carriers, boundaries


def _step(graph: Graph, register: Node, following: Node, carriers: set[Node]) -> Node:
    """The multiplexers that pick the next value, picking its step instead."""
    steps: dict[Node, Node] = defaultdict(lambda: graph.const(0, 64))
    for node in sorted(carriers, key=lambda node: node.index):
        if node.op == "mux":
            steps[node] = graph.mux(node.args[0], steps[node.args[1]], steps[node.args[2]])
        else:
            steps[node] = graph.const(_direction(register, node), 64)
    return steps[following]


def _room(
    graph: Graph, register: Node, step: Node, directions: set[int], boundaries: list[int]
) -> Node:
    value = graph.resize(register, 64)
    floor, ceiling = graph.const(boundaries[0] - 1, 64), graph.const(boundaries[1], 64)
    for low, high in pairwise(boundaries[1:]):
        below = graph.less(value, graph.const(low, 64))
        floor = graph.mux(below, floor, graph.const(low - 1, 64))
        ceiling = graph.mux(below, ceiling, graph.const(high, 64))
    room = {1: graph.binary("sub", ceiling, value), -1: graph.binary("sub", value, floor)}
    if len(directions) == 1:
        return room[next(iter(directions))]
    return graph.mux(graph.sign(step), room[-1], room[1])
