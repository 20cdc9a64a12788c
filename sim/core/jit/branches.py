"""Puts logic in an order of evaluation, with branches round what a multiplexer does not choose.

In ``next = mux(enable, a * b, register)`` nothing else needs the product, so it is worked out only
while ``enable`` is 1. Multiplexers with one choice share a branch, if they are also at one *depth*:
the most multiplexers that a value passes through on its way to a root. None of those can then feed
another. A node's *scope* is the arms that it lies in, from the outermost.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....netlist.graph import Node, cone
from .layout import words_for

MIN_COST = 10
"""In simple operations on one word. Below this, a branch costs more than it spares."""
MAX_NESTING = 24

_COSTS = {"mul": 3, "read": 3, "div": 20, "rem": 20}
_ARMS = (1, 2)
"""The places, among a multiplexer's operands, of the values for 1 and for 0."""


@dataclass(eq=False)
class Branch:
    """Works out some multiplexers, after the steps of whichever arm their choice takes."""

    choice: Node
    muxes: list[Node] = field(default_factory=list)
    if_one: list["Step"] = field(default_factory=list)
    if_zero: list["Step"] = field(default_factory=list)


Step = Node | Branch


class _Fork(NamedTuple):
    choice: Node
    depth: int


_Scope = tuple[tuple[_Fork, int], ...]


def schedule(roots: Sequence[Node]) -> list[Step]:
    """The steps that work out the roots. Constants, inputs and registers need none."""
    nodes = cone(roots, stop=lambda node: not node.args)
    depths = _depths(nodes)
    forks = {node: _Fork(node.args[0], depths[node]) for node in nodes if node.op == "mux"}
    widest_scopes = _scopes(roots, nodes, forks)
    worthwhile = _worthwhile(nodes, forks, widest_scopes)
    forks = {node: fork for node, fork in forks.items() if fork in worthwhile}
    scopes = _scopes(roots, nodes, forks)

    steps: dict[_Scope, list[Step]] = defaultdict(list)
    branches: dict[tuple[_Scope, _Fork], Branch] = {}
    # A multiplexer's operands are all deeper than it, so at each depth the branches can come first.
    for node in sorted(nodes, key=lambda node: (-depths[node], node not in forks, node.index)):
        scope = scopes[node]
        fork = forks.get(node)
        if fork is None:
            steps[scope].append(node)
            continue
        if (scope, fork) not in branches:
            if_one, if_zero = (steps[*scope, (fork, arm)] for arm in _ARMS)
            branches[scope, fork] = Branch(fork.choice, [], if_one, if_zero)
            steps[scope].append(branches[scope, fork])
        branches[scope, fork].muxes.append(node)
    return steps[()]


def _depths(nodes: list[Node]) -> dict[Node, int]:
    depths: dict[Node, int] = defaultdict(int)
    for node in reversed(nodes):
        below = depths[node] + 1 if node.op == "mux" else depths[node]
        for arg in node.args:
            depths[arg] = max(depths[arg], below)
    return depths


def _scopes(
    roots: Sequence[Node], nodes: list[Node], forks: dict[Node, _Fork]
) -> dict[Node, _Scope]:
    """For each node, the innermost scope that holds all its uses."""
    scopes: dict[Node, _Scope] = dict.fromkeys(roots, ())
    for node in reversed(nodes):
        for place, arg in enumerate(node.args):
            scope = scopes[node]
            if node in forks and place in _ARMS and len(scope) < MAX_NESTING:
                scope = (*scope, (forks[node], place))
            scopes[arg] = _shared_part(scope, scopes.get(arg, scope))
    return scopes


def _shared_part(one: _Scope, other: _Scope) -> _Scope:
    while one != other[: len(one)]:
        one = one[:-1]
    return one


def _worthwhile(
    nodes: list[Node], forks: dict[Node, _Fork], scopes: dict[Node, _Scope]
) -> Container[_Fork]:
    """The forks that have enough multiplexers, or enough logic in their arms."""
    costs: Counter[_Fork] = Counter()
    for node in nodes:
        cost = _COSTS.get(node.op, 1) * words_for(node.width)
        for fork, _ in scopes[node]:
            costs[fork] += cost
        if node in forks:
            costs[forks[node]] += cost
    return {fork for fork, cost in costs.items() if cost >= MIN_COST}
