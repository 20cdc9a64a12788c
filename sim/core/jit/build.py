"""A netlist and the programs made from it, which any number of machines can share."""

from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from ....netlist.flatten import Netlist, flatten
from ....netlist.from_amaranth import Design
from ....netlist.graph import Node
from ....netlist.resolve import resolve
from .layout import StateLayout
from .program import Program


class Build:
    """Wires go by their numbers: those of ``Design.signals``, then any from :meth:`add_wire`."""

    def __init__(self, design: Design, netlist: Netlist) -> None:
        self.netlist = netlist
        self.layout = StateLayout(netlist)
        self.wires = list(design.signals)
        self.inputs = {
            number: netlist.inputs[wire]
            for number, wire in enumerate(self.wires)
            if wire in netlist.inputs
        }
        self._added: list[Node] = []
        self._programs: dict[tuple[Node, ...], Program] = {}

    def node(self, wire: int) -> Node:
        if wire < len(self.wires):
            return self.netlist.wires[self.wires[wire]]
        return self._added[wire - len(self.wires)]

    def add_wire(self, node: Node) -> int:
        """Give a number to a node of the netlist's graph, so that it can be watched."""
        self._added.append(node)
        return len(self.wires) + len(self._added) - 1

    def program(self, watched: tuple[Node, ...]) -> Program:
        """The program that runs the design, and logs the changes of these nodes."""
        if watched not in self._programs:
            self._programs[watched] = Program(self.netlist, self.layout, watched)
        return self._programs[watched]

    @cached_property
    def computed(self) -> dict[Node, int]:
        """The nodes of the wires that logic drives, each with its watch in :attr:`logic_alone`."""
        nodes = dict.fromkeys(node for node in self.netlist.wires.values() if node.args)
        return {node: watch for watch, node in enumerate(nodes)}

    @cached_property
    def logic_alone(self) -> Program:
        """A program that works out every wire, and clocks nothing."""
        unclocked = replace(self.netlist, registers={}, memories={})
        return Program(unclocked, self.layout, list(self.computed))


_builds: WeakKeyDictionary[Design, dict[bool, Build]] = WeakKeyDictionary()


def build_of(design: Design, debug: bool) -> Build:
    """The one build of a design that has at most one clock. ``debug`` allows forcing its wires."""
    builds = _builds.setdefault(design, {})
    if debug not in builds:
        builds[debug] = Build(design, resolve(flatten(design.top, design.the_domain()), debug))
    return builds[debug]
