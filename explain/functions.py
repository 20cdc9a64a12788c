"""A design's outputs and next states as Boolean functions of its inputs and present state."""

import re
from dataclasses import dataclass

from ..netlist.formal.gates import Gates, evaluate
from ..netlist.from_amaranth import Design
from ..netlist.graph import Node, cone
from .minimise import MAX_VARIABLES, TooLarge, everything, variable


@dataclass(frozen=True)
class Bit:
    name: str
    node: Node
    path: str
    place: int


class Functions:
    """Reset is left out: it only puts every flip-flop back to its first value."""

    def __init__(self, design: Design) -> None:
        domain, top = design.the_domain(), design.top
        self.gates = gates = Gates(
            design, {domain.reset.name: 0} if domain and domain.reset else {}
        )
        ports = {way: [name for name, w in top.ports.items() if w == way] for way in ("in", "out")}
        self.inputs = [bit for name in _numbered(ports["in"]) for bit in self.bits(name)]
        self.outputs = [bit for name in ports["out"] for bit in self.bits(name)]
        self.flip_flops = gates.flip_flops([bit.node for bit in self.outputs])

        self.named: dict[Node, Bit] = {}
        """Each gate or flip-flop that is a wire, under its shortest path."""
        for path in sorted(gates.paths, key=lambda path: path.count(".")):
            for bit in self.bits(path):
                self.named.setdefault(bit.node, bit)
        self.state = [bit for node, bit in self.named.items() if node in self.flip_flops]
        unnamed = (node for node in self.flip_flops if node not in self.named)
        self.state += (Bit(f"memory[{n}]", node, "", 0) for n, node in enumerate(unnamed))
        self.next_state = [
            Bit(f"next {b.name}", self.flip_flops[b.node], "", 0) for b in self.state
        ]
        self.variables = [*self.inputs, *self.state]
        self.results = [
            *self.next_state,
            *(b for b in self.outputs if b.node not in self.flip_flops),
        ]

    def bits(self, path: str) -> list[Bit]:
        """Most significant first."""
        nodes = self.gates.wire(path)
        return [
            Bit(path + f"[{n}]" * (len(nodes) > 1), node, path, n) for n, node in enumerate(nodes)
        ][::-1]

    def support(self, results: list[Bit]) -> list[Bit]:
        used = set(cone(bit.node for bit in results))
        return [bit for bit in self.variables if bit.node in used]

    def tables(self, results: list[Bit], variables: list[Bit]) -> list[int]:
        if (count := len(variables)) > MAX_VARIABLES:
            raise TooLarge
        values = {bit.node: variable(count - 1 - n, count) for n, bit in enumerate(variables)}
        evaluate(cone(bit.node for bit in results), values, everything(count))
        return [values[bit.node] for bit in results]


def _numbered(names: list[str]) -> list[str]:
    """Pins such as x1 … x4 are the bits of one number, so the highest goes on the left."""
    stems = {re.sub(r"\d+$", "", name) for name in names}
    return names[::-1] if len(stems) == 1 else names
