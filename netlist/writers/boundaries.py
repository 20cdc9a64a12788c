"""Which blocks become modules.

A component does, if nothing but its ports, clocks and resets crosses its edge. Any other block,
such as a synchroniser or a memory, is written out inside the module that holds it.

Crossings are found by counting. If three blocks of the design use a wire, and only two of them are
inside a component, then the wire crosses that component's edge.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import design as form
from ..from_amaranth import Design
from ..walk import driven_in, read_by, wires_in
from .tree import Way


class Port(NamedTuple):
    """A wire that crosses a unit's edge, and its direction as seen from inside."""

    wire: form.Wire
    way: Way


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


def top_unit(design: Design) -> Unit:
    """The unit of the top block, with all the others below it."""
    return _Boundaries(design).unit(design.top)


class _Boundaries:
    def __init__(self, design: Design) -> None:
        self._used = {block: _wires_used(block) for block in design.top.walk()}
        self._driven = {block: set(driven_in(block)) for block in design.top.walk()}
        self._all_users = self._users_in(design.top)
        self._all_drivers = self._drivers_in(design.top)
        self._clocks_and_resets: list[form.Wire] = []
        for domain in design.domains:
            self._clocks_and_resets += _clock_and_reset(domain)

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
        for wire in self._clocks_and_resets:
            if wire in users and wire not in drivers and wire not in declared:
                is_taken = wire.name in ports or wire.name in block.ports
                name = f"{wire.name}_" if is_taken else wire.name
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


def _clock_and_reset(domain: form.Domain) -> list[form.Wire]:
    return [domain.clock, domain.reset] if domain.reset else [domain.clock]


def _wires_used(block: form.Block) -> set[form.Wire]:
    """What the block itself drives, reads, is clocked by or has as a port."""
    wires = set(driven_in(block))
    wires.update(_declared_ports(block))
    for domain, statements in block.statements.items():
        wires.update(read_by(statements))
        if domain:
            wires.update(_clock_and_reset(domain))
    if block.memory:
        for port in (*block.memory.read_ports, *block.memory.write_ports):
            wires.update(wires_in([port.address, port.data, port.enable]))
            if port.domain:
                wires.add(port.domain.clock)
    return wires
