"""Which input clocks each domain, and which designs would race in Amaranth's simulator.

There, every assignment takes a delta cycle, so a clock that passes through logic arrives later than
the data that it should sample. Compiled logic settles at once. Where that could show, we refuse.
"""

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.flatten import Netlist
from ....netlist.from_amaranth import Design
from ....netlist.graph import Node, cone
from ....netlist.walk import driven_by, read_by


def root_clocks(design: Design, netlist: Netlist) -> dict[form.Domain, form.Wire]:
    """The input that clocks each domain. A design that could race is refused."""
    input_wires = {node: wire for wire, node in netlist.inputs.items()}
    roots = {domain: _root_of(domain, design, netlist, input_wires) for domain in design.domains}

    clocks = {netlist.inputs[root] for root in roots.values()}
    clocks_read = clocks.intersection(cone(_data_nodes(netlist, clocks)))
    if clocks_read:
        name = input_wires[clocks_read.pop()].name
        raise UnsupportedError(f"logic that reads a clock ({name}) is not supported")
    _refuse_combinational_messages(netlist)
    return roots


def statements_in(design: Design, domain: form.Domain | None) -> list[form.Statement]:
    """All of the design's statements in a domain, or with ``None`` the combinational ones."""
    statements = []
    for block in design.top.walk():
        statements.extend(block.statements.get(domain, ()))
    return statements


def _root_of(
    domain: form.Domain, design: Design, netlist: Netlist, input_wires: dict[Node, form.Wire]
) -> form.Wire:
    node = netlist.wires.get(domain.clock)
    if node in input_wires:
        root = input_wires[node]
        if root is domain.clock or _may_borrow_a_clock(design, domain):
            return root
    raise UnsupportedError(f"a clock made by logic (domain {domain.name}) is not supported")


def _may_borrow_a_clock(design: Design, domain: form.Domain) -> bool:
    """Whether a domain is like a reset synchroniser's, to which a late clock makes no difference.

    Its flip-flops read only each other, and their reset comes through logic as their clock does.
    """
    statements = statements_in(design, domain)
    reads_only_itself = set(read_by(statements)) <= set(driven_by(statements))
    is_reset_by_logic = domain.reset in driven_by(statements_in(design, None))
    return (
        reads_only_itself
        and domain.async_reset
        and is_reset_by_logic
        and not _clocks_a_memory(design, domain)
    )


def _clocks_a_memory(design: Design, domain: form.Domain) -> bool:
    for block in design.top.walk():
        if block.memory:
            ports = [*block.memory.read_ports, *block.memory.write_ports]
            if any(port.domain is domain for port in ports):
                return True
    return False


def _data_nodes(netlist: Netlist, clocks: set[Node]) -> list[Node]:
    """Every value that the design uses, but for the wires that only carry a clock."""
    nodes = [node for node in netlist.wires.values() if node not in clocks]
    nodes.extend(netlist.registers.values())
    for writes in netlist.memories.values():
        for write in writes:
            nodes += [write.address, write.data, write.bits]
    for firing in netlist.effects.values():
        nodes += [firing.when, *firing.values]
    return nodes


def _refuse_combinational_messages(netlist: Netlist) -> None:
    for effect, firing in netlist.effects.items():
        prints = effect.kind in ("Print", "Cover") and effect.message
        if prints and firing.domain is None:
            file, line = effect.place
            raise UnsupportedError(
                f"a combinational {effect.kind} ({file}:{line}) is not supported"
            )
