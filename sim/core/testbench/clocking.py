"""Which input clocks each domain, and which designs would race in Amaranth's simulator.

There, every assignment takes a delta cycle, so a clock that passes through logic arrives later than
the data that it should sample. Compiled logic settles at once. Where that could show, we refuse.
"""

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.flatten import Netlist
from ....netlist.from_amaranth import Design
from ....netlist.graph import cone
from ....netlist.walk import driven_by, read_by


def root_clocks(design: Design, netlist: Netlist) -> dict[form.Domain, form.Wire]:
    inputs = {node: wire for wire, node in netlist.inputs.items()}
    roots: dict[form.Domain, form.Wire] = {}
    for domain in design.domains:
        root = inputs.get(netlist.wires.get(domain.clock))  # type: ignore[arg-type]
        if root is None or (root is not domain.clock and not _keeps_to_itself(design, domain)):
            raise UnsupportedError(f"a clock made by logic (domain {domain.name}) is not supported")
        roots[domain] = root

    clocks = {netlist.inputs[root] for root in roots.values()}
    writes = [w for ports in netlist.memories.values() for w in ports]
    used = [
        *(node for node in netlist.wires.values() if node not in clocks),
        *netlist.registers.values(),
        *(node for write in writes for node in (write.address, write.data, write.bits)),
        *(node for each in netlist.effects.values() for node in (each.when, *each.values)),
    ]
    if clash := clocks.intersection(cone(used)):
        raise UnsupportedError(
            f"logic that reads a clock ({inputs[clash.pop()].name}) is not supported"
        )
    for effect, firing in netlist.effects.items():
        if firing.domain is None and effect.kind in ("Print", "Cover") and effect.message:
            place = ":".join(map(str, effect.place))
            raise UnsupportedError(f"a combinational {effect.kind} ({place}) is not supported")
    return roots


def _keeps_to_itself(design: Design, domain: form.Domain) -> bool:
    """Like a reset synchroniser's flip-flops, which may borrow a clock: they read only each other,
    and their reset comes through logic as their clock does."""
    blocks = list(design.top.walk())
    statements = [each for block in blocks for each in block.statements.get(domain, ())]
    logic = driven_by(each for block in blocks for each in block.statements.get(None, ()))
    ports = [p for b in blocks if b.memory for p in (*b.memory.read_ports, *b.memory.write_ports)]
    return (
        set(read_by(statements)) <= set(driven_by(statements))
        and domain.async_reset
        and domain.reset in logic
        and all(port.domain is not domain for port in ports)
    )
