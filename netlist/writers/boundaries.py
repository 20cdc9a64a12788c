"""Which blocks become modules.

A component does, if nothing but its ports, clocks and resets crosses its edge. Any other block,
such as a synchroniser or a memory, is written out inside the module that holds it. Pads are
ports of the top module alone, so a block that uses one is written out there.

Crossings are found by counting. If three blocks of the design use a wire, and only two of them are
inside a component, then the wire crosses that component's edge.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import design as form
from ..walk import driven_in, pads_in, read_by, unused_name, wires_in
from .pins import pad_directions
from .tree import Way


class Port(NamedTuple):
    """A wire that crosses a unit's edge, and its direction as seen from inside."""

    wire: form.Wire
    way: Way
    is_pad: bool = False


@dataclass(eq=False)
class Unit:
    """The blocks that become one instance of a module."""

    block: form.Block
    ports: dict[str, Port]
    """Clocks and resets first."""
    inlined: list[form.Block] = field(default_factory=list)
    """The block itself, and those written out inside it."""
    children: list["Unit"] = field(default_factory=list)

    @property
    def memories(self) -> list[form.Memory]:
        """Those written out inside this unit, and not its children's."""
        return [block.memory for block in self.inlined if block.memory]

    def name_of(self, block: form.Block) -> str:
        """The path from this unit down to a block, joined by ``_``. Its own block's is empty."""
        return "_".join(block.path[len(self.block.path) :])


def top_unit(top: form.Block, domains: list[form.Domain]) -> Unit:
    """The unit of the top block, which has been through ``pins``, with all the others below it."""
    pads = pad_directions(top)
    unit = _Boundaries(top, domains, set(pads)).unit(top)
    for pad, way in pads.items():
        unit.ports[unused_name(pad.name, unit.ports)] = Port(pad, way, is_pad=True)
    return unit


class _Boundaries:
    def __init__(self, top: form.Block, domains: list[form.Domain], pads: set[form.Wire]) -> None:
        self._used = {block: _wires_used(block) for block in top.walk()}
        self._used[top] |= pads
        self._driven = {block: set(driven_in(block)) for block in top.walk()}
        self._all_users = self._users_in(top)
        self._all_drivers = self._drivers_in(top)
        inputs = [top.wires[name] for name, way in top.ports.items() if way == "in"]
        self._all_drivers.update(wire for wire in inputs if wire not in self._all_drivers)
        self._clocks_and_resets: list[form.Wire] = []
        for domain in domains:
            self._clocks_and_resets += domain.wires()

    def unit(self, block: form.Block) -> Unit:
        unit = Unit(block, self._ports(block))
        self._inline(block, unit)
        return unit

    def _inline(self, block: form.Block, unit: Unit) -> None:
        unit.inlined.append(block)
        for child in block.children:
            if self._can_be_a_module(child):
                unit.children.append(self.unit(child))
            else:
                self._inline(child, unit)

    def _users_in(self, block: form.Block) -> Counter[form.Wire]:
        """How many blocks, of this one and all below it, use each wire."""
        return Counter(wire for inner in block.walk() for wire in self._used[inner])

    def _drivers_in(self, block: form.Block) -> Counter[form.Wire]:
        """How many blocks, of this one and all below it, drive each wire."""
        return Counter(wire for inner in block.walk() for wire in self._driven[inner])

    def _ports(self, block: form.Block) -> dict[str, Port]:
        """The clocks and resets that come in, then the declared ports: outputs if driven inside."""
        users = self._users_in(block)
        drivers = self._drivers_in(block)
        declared = _declared_ports(block)
        ports: dict[str, Port] = {}
        for wire in dict.fromkeys(self._clocks_and_resets):
            if wire in users and wire not in drivers and wire not in declared:
                name = unused_name(wire.name, {**ports, **block.ports})
                ports[name] = Port(wire, "in")
        for wire, name in declared.items():
            ports[name] = Port(wire, "out" if wire in drivers else block.ports[name])
        return ports

    def _can_be_a_module(self, block: form.Block) -> bool:
        if not block.ports or block.memory:
            return False
        ports_share_a_wire = len(_declared_ports(block)) < len(block.ports)
        if ports_share_a_wire:
            return False
        return self._only_ports_cross(block) and self._ports_go_one_way(block)

    def _only_ports_cross(self, block: form.Block) -> bool:
        users = self._users_in(block)
        crossing = {wire for wire in users if users[wire] < self._all_users[wire]}
        return crossing <= {port.wire for port in self._ports(block).values()}

    def _ports_go_one_way(self, block: form.Block) -> bool:
        """Whether no output is driven from outside the block, and no input from inside."""
        drivers = self._drivers_in(block)
        for name, way in block.ports.items():
            wire = block.wires[name]
            expected = self._all_drivers[wire] if way == "out" else 0
            if drivers[wire] != expected:
                return False
        return True


def _declared_ports(block: form.Block) -> dict[form.Wire, str]:
    """Each port's name by its wire. Of ports that share a wire, the last is kept."""
    return {block.wires[name]: name for name in block.ports}


def _wires_used(block: form.Block) -> set[form.Wire]:
    """What the block itself drives, reads, is clocked by or has as a port."""
    wires = set(driven_in(block))
    wires.update(_declared_ports(block))
    for domain, statements in block.statements.items():
        wires.update(read_by(statements))
        if domain:
            wires.update(domain.wires())
    if block.memory:
        for port in (*block.memory.read_ports, *block.memory.write_ports):
            wires.update(wires_in([port.address, port.data, port.enable]))
            if port.domain:
                wires.add(port.domain.clock)
    wires.update(wires_in(pads for pads, _ in pads_in(block)))
    if block.buffer and block.buffer.output and block.buffer.enable:
        wires.update(wires_in([block.buffer.output, block.buffer.enable]))
    return wires
