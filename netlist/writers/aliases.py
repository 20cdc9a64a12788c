"""Which wires need no net, because they only carry a signal to or from a submodule.

In Amaranth a submodule's port is a wire like any other, and it is connected by an assignment. In
HDL the port map does that, so the wire and the assignment both go::

    m.d.comb += counter.enable.eq(go)          .enable (go),
    m.d.comb += leds[0:4].eq(counter.count)    .count  (leds[3:0])

Here ``counter.enable`` is an alias of ``go``, and ``counter.count`` one of ``leds`` from bit 0.
"""

from collections import defaultdict
from typing import NamedTuple

from .. import design as form
from ..graph import mask
from ..walk import domains_in
from .assignments import Assignment, Driver, Step, every_assignment
from .boundaries import Unit
from .tree import Way


class Alias(NamedTuple):
    """Stands for the bits of ``value`` from ``offset`` up."""

    value: form.Expr
    offset: int


class Wiring:
    """How a unit's wires connect to its submodules and memories.

    A wire that has attributes keeps its net.
    """

    def __init__(self, unit: Unit, steps: dict[Driver, list[Step]]) -> None:
        self.aliases: dict[form.Wire, Alias] = {}
        self.absorbed: set[Assignment] = set()
        """The assignments that an alias takes the place of."""
        self.submodule_bits = _submodule_bits(unit)
        """For each wire that submodules or memories drive, a mask of the bits that they do."""

        self._ports = {port.wire for port in unit.ports.values()}
        self._pins = _pins(unit)
        self._clocks = _clocks(unit)
        self._assignments: dict[form.Wire, list[Assignment]] = defaultdict(list)
        continuous: list[Assignment] = []  # combinational, and under no condition
        for driver, body in steps.items():
            for assignment in every_assignment(body):
                self._assignments[assignment.wire].append(assignment)
            if not driver.domain:
                continuous += (step for step in body if isinstance(step, Assignment))
        self._continuous = set(continuous)

        for assignment in continuous:
            self._alias_target(assignment)
        # An output that is copied to several wires takes the place of one: a port, if it can.
        for assignment in sorted(continuous, key=lambda each: each.wire not in self._ports):
            self._alias_source(assignment)

    def _alias_target(self, assignment: Assignment) -> None:
        """Lets the wire give way to its value, if it only passes that on or has no name."""
        wire = assignment.wire
        defines_wire = self._assignments[wire] == [assignment] and assignment.width == wire.width
        if not defines_wire or wire in self._ports or wire.attributes:
            return
        passes_on = wire in self._clocks or self._pins.get(wire) == "in"
        is_anonymous = not wire.name and wire not in self._pins
        if (passes_on and _fits_a_port_map(assignment)) or is_anonymous:
            self.aliases[wire] = Alias(assignment.value, assignment.offset)
            self.absorbed.add(assignment)

    def _alias_source(self, assignment: Assignment) -> None:
        """Lets a submodule's output give way to the bits that it is copied to."""
        source = _copied_wire(assignment)
        target = assignment.wire
        if source is None or self._pins.get(source) != "out" or source.attributes:
            return
        if source in self._ports or source in self.aliases or assignment in self.absorbed:
            return
        if source.signed or target.signed or not self._is_never_overridden(assignment):
            return
        self.aliases[source] = Alias(target, assignment.start)
        self.absorbed.add(assignment)
        self.submodule_bits[target] = self.submodule_bits.get(target, 0) | assignment.mask

    def _is_never_overridden(self, assignment: Assignment) -> bool:
        """Whether the wire's other assignments are all continuous, and to other bits."""
        others = [each for each in self._assignments[assignment.wire] if each is not assignment]
        return all(each in self._continuous and not each.mask & assignment.mask for each in others)


def _pins(unit: Unit) -> dict[form.Wire, Way]:
    """The ports of the unit's submodules and the inputs of its memories, with their directions."""
    pins: dict[form.Wire, Way] = {}
    for child in unit.children:
        for port in child.ports.values():
            if pins.get(port.wire) != "out":
                pins[port.wire] = port.way
    pins |= _instance_pins(unit)
    for memory in unit.memories:
        inputs: list[form.Expr] = []
        for port in memory.read_ports:
            inputs += [port.address, port.enable]
        for port in memory.write_ports:
            inputs += [port.address, port.enable, port.data]
        for value in inputs:
            if isinstance(value, form.Wire):
                pins[value] = "in"
    return pins


def _instance_pins(unit: Unit) -> dict[form.Wire, Way]:
    pins: dict[form.Wire, Way] = {}
    for block in unit.inlined:
        for connection in block.instance.connections.values() if block.instance else ():
            if isinstance(connection.value, form.Wire) and not connection.is_pad:
                pins[connection.value] = connection.direction
    return pins


def _submodule_bits(unit: Unit) -> dict[form.Wire, int]:
    outputs = [pin for pin, way in _instance_pins(unit).items() if way == "out"]
    for child in unit.children:
        outputs += (port.wire for port in child.ports.values() if port.way == "out")
    for memory in unit.memories:
        outputs += (port.data for port in memory.read_ports if isinstance(port.data, form.Wire))
    return {wire: mask(wire.width) for wire in outputs}


def _clocks(unit: Unit) -> set[form.Wire]:
    """The clocks of the unit's own registers and memories."""
    return {domain.clock for block in unit.inlined for domain in domains_in(block)}


def _fits_a_port_map(assignment: Assignment) -> bool:
    """Whether the value is a constant, or unsigned bits of a named wire that need no extending."""
    value = assignment.value
    if isinstance(value, form.Const):
        return True
    if assignment.wire.signed or assignment.offset + assignment.width > value.width:
        return False
    source = value.value if isinstance(value, form.Slice) else value
    return isinstance(source, form.Wire) and not source.signed and bool(source.name)


def _copied_wire(assignment: Assignment) -> form.Wire | None:
    """The wire that an assignment copies whole, if it does, perhaps out of a concatenation."""
    value = assignment.value
    offset = assignment.offset
    while isinstance(value, form.Concat):
        for part in value.parts:
            if offset < part.width:
                value = part
                break
            offset -= part.width
        else:
            return None
    if isinstance(value, form.Wire) and offset == 0 and value.width == assignment.width:
        return value
    return None
