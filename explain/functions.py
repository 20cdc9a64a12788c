"""A design's outputs and next states as Boolean functions of its inputs and present state."""

import re
from dataclasses import dataclass

from ..netlist.formal.gates import Gates, evaluate
from ..netlist.from_amaranth import Design
from ..netlist.graph import Node, cone
from .minimise import MAX_VARIABLES, TooLarge, everything, variables_of


@dataclass(frozen=True)
class Bit:
    """A gate, flip-flop or input, under the name that tables and figures show."""

    name: str
    node: Node
    path: str = ""
    """The wire that it is a bit of, if there is one."""
    place: int = 0
    """Which bit of that wire it is."""


class Functions:
    """A design taken apart into gates: its ``results`` are functions of its ``variables``.

    Reset is left out: it only puts every flip-flop back to its first value.
    """

    def __init__(self, design: Design) -> None:
        domain = design.the_domain()
        held_low = {domain.reset.name: 0} if domain and domain.reset else {}
        self.gates = Gates(design, held_low)

        ports = design.top.ports
        self.inputs = self._bits_of(_highest_first([name for name in ports if ports[name] == "in"]))
        self.outputs = self._bits_of([name for name in ports if ports[name] == "out"])
        self.flip_flops = self.gates.flip_flops([bit.node for bit in self.outputs])
        """Each flip-flop that the outputs depend on, with the gate that gives its next value."""

        self.named: dict[Node, Bit] = {}
        """Each gate or flip-flop that is a wire, under its shortest path."""
        for bit in self._bits_of(sorted(self.gates.paths, key=lambda path: path.count("."))):
            self.named.setdefault(bit.node, bit)

        self.state = [bit for node, bit in self.named.items() if node in self.flip_flops]
        unnamed = [node for node in self.flip_flops if node not in self.named]
        self.state += (Bit(f"memory[{number}]", node) for number, node in enumerate(unnamed))
        self.next_state = [Bit(f"next {bit.name}", self.flip_flops[bit.node]) for bit in self.state]

        combinational = [bit for bit in self.outputs if bit.node not in self.flip_flops]
        self.variables = self.inputs + self.state
        self.results = self.next_state + combinational

    def _bits_of(self, paths: list[str]) -> list[Bit]:
        """The bits of each wire in turn, most significant first."""
        bits = []
        for path in paths:
            nodes = self.gates.wire(path)
            for place in reversed(range(len(nodes))):
                name = f"{path}[{place}]" if len(nodes) > 1 else path
                bits.append(Bit(name, nodes[place], path, place))
        return bits

    def support(self, result: Bit) -> list[Bit]:
        """The variables in the result's cone."""
        used = set(cone([result.node]))
        return [bit for bit in self.variables if bit.node in used]

    def tables(self, results: list[Bit], variables: list[Bit]) -> list[int]:
        """Each result's truth table, as ``minimise`` takes it.

        The first variable is the most significant. Raises ``TooLarge`` if there are too many.
        """
        count = len(variables)
        if count > MAX_VARIABLES:
            raise TooLarge
        values = dict(zip((bit.node for bit in variables), variables_of(count), strict=True))
        evaluate(cone(bit.node for bit in results), values, everything(count))
        return [values[bit.node] for bit in results]


def _highest_first(names: list[str]) -> list[str]:
    """Pins such as x1 … x4 are the bits of one number, so the highest goes on the left."""
    stems = {re.sub(r"\d+$", "", name) for name in names}
    return names[::-1] if len(stems) == 1 else names
