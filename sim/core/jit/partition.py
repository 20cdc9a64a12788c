"""Cuts the logic into pieces, so that a cycle costs only what changed in it.

The cuts follow the design's own blocks, whose ports tend to be narrow and quiet. A small block
joins its parent, in what is called a *cluster* here. A cluster is cut again wherever signals leave
it and come back, so that the pieces can run in one fixed order.

Say that block A computes a request, block B answers it, and A stores the answer in a register. On
its way to that register the request crosses between clusters twice, the answer once, and the rest
not at all. That makes three pieces, which run from the most crossings to the fewest: A, B, A.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ....netlist.graph import Node, cone

MIN_NODES = 20
"""Below this, a piece costs more to schedule than to run."""
MAX_NODES = 250
"""Above this, LLVM's time for one function grows faster than its size."""

BlockPath = tuple[str, ...]
"""The names of the submodules from the top down to a block."""


@dataclass(eq=False)
class Sink:
    """Where values leave the logic: a register, a memory's write ports or a watched wire."""

    subject: Any
    """The register's node, the memory, or the watch's number."""
    args: tuple[Node, ...]
    owner: BlockPath


@dataclass(eq=False)
class Piece:
    """Logic that is run as a whole or not at all. Its nodes are in order, operands first."""

    nodes: list[Node] = field(default_factory=list)
    sinks: list[Sink] = field(default_factory=list)


def partition(sinks: Sequence[Sink]) -> list[Piece]:
    """Cut all that the sinks depend on into pieces, each of which needs only those before it.

    Constants and registers belong to no piece: any piece can read them.
    """
    roots = (arg for sink in sinks for arg in sink.args)
    nodes = cone(roots, stop=lambda node: node.op in ("const", "register"))
    items = sorted([*nodes, *sinks], key=_evaluation_order)
    cluster_of = _clusters(Counter(item.owner for item in items))
    crossings = _count_crossings(items, cluster_of)

    groups: dict[tuple[int, BlockPath], list[Node | Sink]] = defaultdict(list)
    for item in items:
        groups[-crossings[item], cluster_of[item.owner]].append(item)

    pieces = []
    for key in sorted(groups):
        group = groups[key]
        for start in range(0, len(group), MAX_NODES):
            pieces.append(_piece_of(group[start : start + MAX_NODES]))
    return pieces


def _piece_of(items: list[Node | Sink]) -> Piece:
    nodes = [item for item in items if isinstance(item, Node)]
    sinks = [item for item in items if isinstance(item, Sink)]
    return Piece(nodes, sinks)


def _evaluation_order(item: Node | Sink) -> float:
    """Operands first, and each sink straight after the last value that it needs."""
    if isinstance(item, Sink):
        return max(arg.index for arg in item.args) + 0.5
    return item.index


def _count_crossings(
    items: list[Node | Sink], cluster_of: dict[BlockPath, BlockPath]
) -> dict[Node | Sink, int]:
    """How many times, at most, each value crosses between clusters on its way to a sink."""
    crossings: dict[Node | Sink, int] = defaultdict(int)
    for item in reversed(items):
        for arg in item.args:
            count = crossings[item]
            if cluster_of.get(arg.owner) != cluster_of[item.owner]:
                count += 1
            crossings[arg] = max(crossings[arg], count)
    return crossings


def _clusters(sizes: Counter[BlockPath]) -> dict[BlockPath, BlockPath]:
    """For each block, the nearest block at or above it that is large enough to stand alone."""

    def joins_its_parent(path: BlockPath) -> bool:
        return len(path) > 0 and sizes[path] < MIN_NODES

    paths = {path[:length] for path in sizes for length in range(len(path) + 1)}
    top_down = sorted(paths, key=len)
    for path in reversed(top_down):
        if joins_its_parent(path):
            sizes[path[:-1]] += sizes[path]

    cluster_of: dict[BlockPath, BlockPath] = {}
    for path in top_down:
        cluster_of[path] = cluster_of[path[:-1]] if joins_its_parent(path) else path
    return cluster_of
