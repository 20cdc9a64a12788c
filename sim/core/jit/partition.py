"""Cuts the logic into pieces, so that a cycle costs only what changed in it.

The cuts follow the design's own blocks, whose ports tend to be narrow and quiet. Small blocks
join their parents, and a block is cut again wherever signals leave it and come back, so that the
pieces can run in one fixed order.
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


@dataclass(eq=False)
class Sink:
    """Where values leave the logic: a register, a memory's write ports or a watched wire."""

    subject: Any
    args: tuple[Node, ...]
    owner: tuple[str, ...]


@dataclass(eq=False)
class Piece:
    nodes: list[Node] = field(default_factory=list)
    sinks: list[Sink] = field(default_factory=list)


def partition(sinks: Sequence[Sink]) -> list[Piece]:
    """Pieces in an order in which each needs only those before it.

    Constants and registers belong to no piece: any piece can read them.
    """
    roots = (arg for sink in sinks for arg in sink.args)
    nodes = cone(roots, stop=lambda node: node.op in ("const", "register"))
    items = sorted([*nodes, *sinks], key=_place)
    cluster = _clusters(Counter(item.owner for item in items))

    # How many times, at most, a value crosses between clusters on its way to a sink.
    depth: dict[Node | Sink, int] = defaultdict(int)
    for item in reversed(items):
        for arg in item.args:
            crossing = cluster.get(arg.owner) != cluster[item.owner]
            depth[arg] = max(depth[arg], depth[item] + crossing)

    groups: dict[tuple[int, tuple[str, ...]], list[Piece]] = defaultdict(lambda: [Piece()])
    for item in items:
        pieces = groups[-depth[item], cluster[item.owner]]
        if len(pieces[-1].nodes) + len(pieces[-1].sinks) >= MAX_NODES:
            pieces.append(Piece())
        if isinstance(item, Sink):
            pieces[-1].sinks.append(item)
        else:
            pieces[-1].nodes.append(item)
    return [piece for key in sorted(groups) for piece in groups[key]]


def _place(item: Node | Sink) -> float:
    """Operands first, and each sink straight after the last value that it needs."""
    if isinstance(item, Sink):
        return max(arg.index for arg in item.args) + 0.5
    return item.index


def _clusters(sizes: Counter[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """For each block, the nearest block at or above it that is large enough to stand alone."""
    paths = {path[:length] for path in sizes for length in range(len(path) + 1)}
    for path in sorted(paths, key=len, reverse=True):
        if path and sizes[path] < MIN_NODES:
            sizes[path[:-1]] += sizes[path]
    cluster: dict[tuple[str, ...], tuple[str, ...]] = {}
    for path in sorted(paths, key=len):
        cluster[path] = cluster[path[:-1]] if path and sizes[path] < MIN_NODES else path
    return cluster
