"""Keeps the domains that share a clock edge from racing each other.

An assignment takes a step of simulated time, so a register whose clock is a copy sees what the
registers on the original have just stored. ``aliases`` takes out a copy that only goes to a clock
or to a submodule's input. Where there is any other copy on the way, all the domains of that edge
are given the original.
"""

from collections import defaultdict
from dataclasses import replace

from .. import design as form
from ..dependence import Dependence, Origin
from ..walk import pads_in, wires_in


def on_original_clocks(
    top: form.Block, domains: list[form.Domain], dependence: Dependence
) -> dict[form.Domain, form.Domain]:
    """For each domain, itself or the one to write in its place."""
    result = {domain: domain for domain in domains}
    if len(domains) < 2:
        return result
    pads = set(wires_in(pads for block in top.walk() for pads, _ in pads_in(block)))
    free = _copied_for_free(top, domains)

    sharing: dict[tuple[form.Wire, bool], list[form.Domain]] = defaultdict(list)
    late: set[form.Domain] = set()
    for domain in domains:
        chain = [each for each in dependence.copied_from(domain.clock) if each.wire not in pads]
        *copies, original = chain
        sharing[original.wire, domain.falling_edge != original.is_inverted].append(domain)
        if any(copy.wire not in free for copy in copies) or _has_an_inverter(chain):
            late.add(domain)
    for (clock, falling_edge), group in sharing.items():
        if len(group) > 1 and not late.isdisjoint(group):
            for domain in group:
                result[domain] = replace(domain, clock=clock, falling_edge=falling_edge)
    return result


def _has_an_inverter(chain: list[Origin]) -> bool:
    return any(each.is_inverted for each in chain)


def _copied_for_free(top: form.Block, domains: list[form.Domain]) -> set[form.Wire]:
    inputs: set[form.Wire] = set()
    outputs: set[form.Wire] = set()
    for block in top.walk():
        for name, way in block.ports.items():
            (inputs if way == "in" else outputs).add(block.wires[name])
    return (inputs | {domain.clock for domain in domains}) - outputs
