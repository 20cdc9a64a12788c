"""Which blocks become modules.

A component does, if nothing but its ports, clocks and resets crosses its edge. Any other block,
such as a synchroniser or a memory, is written out inside the module that holds it.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from .. import design as form
from ..from_amaranth import Design
from ..walk import driven_in, read_by, wires_in


@dataclass(eq=False)
class Unit:
    block: form.Block
    ports: dict[str, tuple[form.Wire, Literal["in", "out"]]]
    """Clocks and resets first."""
    inlined: list[form.Block] = field(default_factory=list)
    """The block itself, and those written out inside it."""
    children: list["Unit"] = field(default_factory=list)


def units_of(design: Design) -> Unit:
    touched = {block: _touched(block) for block in design.top.walk()}
    driven = {block: set(driven_in(block)) for block in design.top.walk()}
    users = Counter(wire for wires in touched.values() for wire in wires)
    drivers = Counter(wire for wires in driven.values() for wire in wires)
    timing = [wire for each in design.domains for wire in (each.clock, each.reset) if wire]

    def unit_for(block: form.Block) -> Unit | None:
        used = Counter(wire for inner in block.walk() for wire in touched[inner])
        made = Counter(wire for inner in block.walk() for wire in driven[inner])
        declared: dict[form.Wire, tuple[str, Literal["in", "out"]]] = {
            block.wires[name]: (name, way) for name, way in block.ports.items()
        }
        ports: dict[str, tuple[form.Wire, Literal["in", "out"]]] = {}
        for wire in timing:
            if wire in used and wire not in made and wire not in declared:
                ports[wire.name + "_" * (wire.name in ports or wire.name in block.ports)] = (
                    wire,
                    "in",
                )
        for wire, (name, way) in declared.items():
            ports[name] = wire, "out" if wire in made else way
        if block is design.top:
            return Unit(block, ports)
        crossing = {wire for wire in used if used[wire] < users[wire]}
        clean = crossing <= {wire for wire, _ in ports.values()} and all(
            made[wire] == (drivers[wire] if way == "out" else 0)
            for wire, (_, way) in declared.items()
        )
        distinct = len(declared) == len(block.ports)
        return (
            Unit(block, ports)
            if declared and clean and distinct and not _is_memory(block)
            else None
        )

    def fill(unit: Unit, block: form.Block) -> Unit:
        unit.inlined.append(block)
        for child in block.children:
            if inner := unit_for(child):
                unit.children.append(fill(inner, child))
            else:
                fill(unit, child)
        return unit

    top = unit_for(design.top)
    assert top
    return fill(top, design.top)


def _is_memory(block: form.Block) -> bool:
    return block.memory is not None


def _touched(block: form.Block) -> set[form.Wire]:
    wires = {*driven_in(block), *(block.wires[name] for name in block.ports)}
    for domain, statements in block.statements.items():
        wires.update(read_by(statements))
        wires.update(filter(None, (domain.clock, domain.reset)) if domain else ())
    for port in (*block.memory.read_ports, *block.memory.write_ports) if block.memory else ():
        wires.update(wires_in([port.address, port.data, port.enable]))
        wires.update([port.domain.clock] if port.domain else ())
    return wires
