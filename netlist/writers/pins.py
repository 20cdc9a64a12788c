"""Gives each port of an ``Instance`` a wire, as a submodule's port has.

From there on an instance is connected as any submodule is, and ``aliases`` takes out the wires that
a port map does not need::

    Instance("PLL", i_hold=a & b, o_locked=status[0])

becomes::

    pll_hold = a & b
    Instance("PLL", i_hold=pll_hold, o_locked=pll_locked)
    status[0] = pll_locked
"""

from collections.abc import Iterator
from dataclasses import replace

from .. import design as form
from ..errors import DesignError, UnsupportedError
from ..walk import pads_in
from .assignments import Assignment, every_assignment, steps_of


def with_pins(block: form.Block) -> form.Block:
    """A copy in which statements connect instances and read pads, so that no block is opaque."""
    if block.opaque and not (block.instance or block.buffer):
        raise UnsupportedError(f"{block.opaque[0]} (in {block.title}) cannot be written as HDL")
    copy = replace(block, opaque=[], children=[with_pins(child) for child in block.children])
    if block.instance:
        copy.instance, links = _pinned(block.instance, instance_name(block))
        copy.statements = {None: links}
    if block.buffer and block.buffer.input:
        pads = block.buffer.pads
        level = form.Operator(pads.width, False, "u", (pads,))  # which no port map passes on as is
        copy.statements = {None: [form.Assign(block.buffer.input, level)]}
    return copy


def instance_name(block: form.Block) -> str:
    """The name of the submodule that an instance is, or else that of its module."""
    assert block.instance
    is_named = block.path and not block.path[-1].startswith("unnamed_")
    if is_named and not block.ports:  # a component with ports is a module around the instance
        return block.path[-1]
    return f"{block.instance.module.lower()}_inst"


def pad_directions(top: form.Block) -> dict[form.Wire, form.Direction]:
    """Which way each pad is used. Refuses one that is used twice."""
    directions: dict[form.Wire, form.Direction] = {}
    used: dict[form.Wire, int] = {}
    for block in top.walk():
        for pads, direction in pads_in(block):
            for run in pad_runs(pads, pads):
                pad = run.wire
                if used.get(pad, 0) & run.mask:
                    raise DesignError(f"the I/O port {pad.name} is used again in {block.title}")
                used[pad] = used.get(pad, 0) | run.mask
                if directions.setdefault(pad, direction) != direction:
                    directions[pad] = "inout"
    return directions


def pad_runs(pads: form.Expr, value: form.Expr) -> Iterator[Assignment]:
    """Each run of one pad's bits among ``pads``, with the bits of ``value`` that go with it."""
    return every_assignment(steps_of([form.Assign(pads, value)]))


def _pinned(instance: form.Instance, name: str) -> tuple[form.Instance, list[form.Statement]]:
    connections = {}
    links: list[form.Statement] = []
    for port, connection in instance.connections.items():
        value = connection.value
        if not value.width:
            continue
        if connection.is_pad:
            connections[port] = connection
            continue
        pin = form.Wire(value.width, False, f"{name}_{port}", 0, False, states={}, fields={})
        connections[port] = replace(connection, value=pin)
        if connection.direction == "in":
            links.append(form.Assign(pin, value))
        else:
            links.append(form.Assign(value, pin))
    return replace(instance, connections=connections), links
