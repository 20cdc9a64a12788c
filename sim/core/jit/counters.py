"""Finds the counters whose values can be jumped over.

A register is a counter here if the rest of the design sees it only through comparisons with
constants, and its own next value is picked from itself, itself plus or minus one, and things
that do not depend on it. While such registers alone are changing and no comparison flips, every
cycle makes the same choices as the last. So the cycles up to the next flip can be taken in one
addition, and nothing but the counters would have told them apart.

Take a 7-bit timer whose next value is ``0 if timer == 103 else timer + 1``. Its *boundaries* are
103 and 104, where the comparison flips, and 0 and 128, where it would wrap. At 10 its *step* is 1
and its *room* is 93, so one addition takes it to 103.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ....netlist.flatten import Netlist
from ....netlist.graph import Graph, Node, cone
from .layout import WORD_BITS

MAX_WIDTH = 62
"""The room of a wider counter would not stay below the cycle that never comes."""
MAX_BOUNDARIES = 16
"""Each boundary costs a comparison whenever the room is worked out."""

UP = 1
DOWN = -1


@dataclass(frozen=True)
class Jump:
    """The logic that says how far a counter can be taken in one addition."""

    step: Node
    """64 bits: 1 or -1 if the register counts in this cycle, 0 if it holds or is loaded."""
    room: Node
    """64 bits: for how many cycles, this one included, counting flips no comparison."""


@dataclass
class _Uses:
    """All that a design does with a register that may be a counter."""

    carriers: set[Node]
    """The register, and the nodes that carry its value on: steps by one, and multiplexers."""
    boundaries: set[int]
    """The values at which a comparison gives another answer than just below."""


def find_counters(netlist: Netlist, observed: Iterable[Node]) -> dict[Node, Jump]:
    """Find the registers that are counters, and add their step and room to the netlist's graph.

    ``observed`` nodes must show every change, so no counter may be among them.
    """
    sink_counts = _count_sinks(netlist, observed)
    users = _users_in(cone(sink_counts))

    counters: dict[Node, Jump] = {}
    for register, next_value in netlist.registers.items():
        if register.width > MAX_WIDTH:
            continue
        uses = _uses_of(register, users)
        if uses is None or len(uses.boundaries) > MAX_BOUNDARIES:
            continue
        directions = {_direction(register, node) for node in uses.carriers} - {0}
        if directions and _feeds_only_itself(uses.carriers, next_value, sink_counts):
            netlist.graph.owner = register.owner
            step = _step(netlist.graph, register, next_value, uses.carriers)
            room = _room(netlist.graph, register, step, directions, sorted(uses.boundaries))
            counters[register] = Jump(step, room)
    return counters


def _count_sinks(netlist: Netlist, observed: Iterable[Node]) -> Counter[Node]:
    """How many watches, registers and memory ports take each node's value."""
    counts = Counter(observed)
    counts.update(netlist.registers.values())
    for writes in netlist.memories.values():
        for write in writes:
            counts.update([write.address, write.data, write.bits])
    return counts


def _users_in(nodes: list[Node]) -> dict[Node, list[Node]]:
    users: dict[Node, list[Node]] = defaultdict(list)
    for node in nodes:
        for arg in node.args:
            users[arg].append(node)
    return users


def _feeds_only_itself(carriers: set[Node], next_value: Node, sink_counts: Counter[Node]) -> bool:
    """Whether a register's value comes back as its own next value, and reaches no other sink."""
    if next_value not in carriers or sink_counts[next_value] != 1:
        return False
    return not any(sink_counts[node] for node in carriers - {next_value})


def _direction(register: Node, node: Node) -> int:
    """``UP`` or ``DOWN`` if the node is the register plus or minus one, and else 0."""
    if node.op not in ("add", "sub"):
        return 0
    left, right = node.args
    if left is not register or not right.is_const(1):
        return 0
    return UP if node.op == "add" else DOWN


def _uses_of(register: Node, users: dict[Node, list[Node]]) -> _Uses | None:
    """``None`` if the register's value is used in any way that a counter's may not be."""
    uses = _Uses(carriers={register}, boundaries={0, 1 << register.width})
    pending = [register]
    while pending:
        node = pending.pop()
        for user in users[node]:
            if node is register and _compares_with_constant(user):
                uses.boundaries |= _boundaries_of(user)
            elif not (_direction(register, user) or _passes_on(user, node)):
                return None
            elif user not in uses.carriers:
                uses.carriers.add(user)
                pending.append(user)
    return uses


def _compares_with_constant(node: Node) -> bool:
    return node.op in ("eq", "lt") and any(arg.op == "const" for arg in node.args)


def _boundaries_of(comparison: Node) -> set[int]:
    left, right = comparison.args
    constant = left.detail if left.op == "const" else right.detail
    if comparison.op == "eq":
        return {constant, constant + 1}
    if left.op == "const":  # constant < register
        return {constant + 1}
    return {constant}


def _passes_on(user: Node, node: Node) -> bool:
    """Whether ``user`` is a multiplexer that has the node as a value, and not as its choice."""
    return user.op == "mux" and user.args[0] is not node


def _step(graph: Graph, register: Node, next_value: Node, carriers: set[Node]) -> Node:
    """Copy the multiplexers that pick the next value, so that they pick its step instead."""
    steps: dict[Node, Node] = defaultdict(lambda: graph.const(0, WORD_BITS))
    for node in sorted(carriers, key=lambda node: node.index):
        if node.op == "mux":
            choice, if_one, if_zero = node.args
            steps[node] = graph.mux(choice, steps[if_one], steps[if_zero])
        else:
            steps[node] = graph.const(_direction(register, node), WORD_BITS)
    return steps[next_value]


def _room(
    graph: Graph, register: Node, step: Node, directions: set[int], boundaries: list[int]
) -> Node:
    """The distance, in the direction of counting, to the first value beyond a boundary."""
    value = graph.resize(register, WORD_BITS)
    floor = graph.const(boundaries[0] - 1, WORD_BITS)
    ceiling = graph.const(boundaries[1], WORD_BITS)
    for low, high in pairwise(boundaries[1:]):
        is_below = graph.less(value, graph.const(low, WORD_BITS))
        floor = graph.mux(is_below, floor, graph.const(low - 1, WORD_BITS))
        ceiling = graph.mux(is_below, ceiling, graph.const(high, WORD_BITS))
    room_up = graph.binary("sub", ceiling, value)
    room_down = graph.binary("sub", value, floor)
    if directions == {UP}:
        return room_up
    if directions == {DOWN}:
        return room_down
    return graph.mux(graph.sign(step), room_down, room_up)
