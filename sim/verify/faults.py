"""Holds each gate and flip-flop at 0 and at 1, a fault in each lane, to see what tests notice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ...engine import InputError
from ...hdl.limits import MAX_KEYS
from ...netlist.formal.gates import Gates
from ...netlist.graph import Node, cone
from ..core.jit.lanes import Lanes, from_planes, sites_of
from ..device.circuit import Circuit
from .examiner import STATE_PINS
from .fault_tests import PinTest

OUTPUTS = "host_tx", *STATE_PINS
_ALL = np.uint64(2**64 - 1)


@dataclass(frozen=True)
class Fault:
    block: str
    site: str
    """The gate or flip-flop, by the nearest wire that has a name."""
    value: int
    found: bool


def verify_faults(
    circuit: Circuit, tests: Iterable[PinTest], progress: Callable[[int], object] = lambda _: None
) -> list[Fault]:
    """``progress`` is told how many faults are still to find."""
    if circuit.geometry.cells > MAX_KEYS:
        raise InputError(f"faults are simulated on fields of up to {MAX_KEYS} cells")
    gates = Gates(circuit.device())
    outputs = [bit for path in OUTPUTS for bit in gates.wire(path)]
    flip_flops = gates.flip_flops(outputs)
    count = len(sites_of(cone([*outputs, *flip_flops, *flip_flops.values()])))
    lanes = Lanes(gates, OUTPUTS, 2 * count + 1, faults=True)

    everything = hidden = [(site, value) for site in range(count) for value in (0, 1)]
    for test in tests:
        progress(len(hidden))
        noticed = _run(lanes, hidden, test)
        hidden = [fault for fault, found in zip(hidden, noticed, strict=True) if not found]

    names, missed = _names(gates, lanes.sites, flip_flops), set(hidden)
    return [
        Fault(".".join(lanes.sites[n].owner) or "tribit", names[n], value, (n, value) not in missed)
        for n, value in everything
    ]


def _run(lanes: Lanes, faults: list[tuple[int, int]], test: PinTest) -> np.ndarray:
    """Lane 0 has no fault."""
    lanes.reset(len(faults) + 1)
    for lane, (site, value) in enumerate(faults, 1):
        lanes.hold(site, value, lane)
    outputs = lanes.outputs[:, : len(faults) // 64 + 1]
    recent = np.zeros((256, *outputs.shape), np.uint64)
    differs = np.zeros(outputs.shape[1], np.uint64)
    for cycle in range(test.cycles):
        for pin, value in test.changes.get(cycle, {}).items():
            for bit, plane in enumerate(lanes.pins[pin]):
                plane.fill(_ALL if value >> bit & 1 else 0)
        lanes.step()
        recent[cycle % 256] = outputs
        if cycle % 256 == 255 or cycle == test.cycles - 1:
            differs |= np.bitwise_or.reduce(recent ^ (recent[:, :, :1] & 1) * _ALL, axis=(0, 1))
    return from_planes(differs, len(faults) + 1)[1:]


def _names(gates: Gates, sites: list[Node], flip_flops: dict[Node, Node]) -> list[str]:
    wires: dict[Node, str] = {}
    for path in gates.paths:
        for place, bit in enumerate(bits := gates.wire(path)):
            block, _, name = path.rpartition(".")
            if bit not in wires or block == ".".join(bit.owner):
                wires[bit] = name + f"[{place}]" * (len(bits) > 1)
    feeds = {then: f"the next {wires.get(now, 'state')}" for now, then in flip_flops.items()}
    for node in sorted(sites, key=lambda node: -node.index):
        for arg in node.args:
            feeds.setdefault(arg, wires.get(node) or feeds.get(node, "a flip-flop"))
    return [
        f"flip-flop {wires.get(node, 'in a memory')}"
        if node.op == "register"
        else f"{node.op} gate {node.index}, "
        + (f"driving {wires[node]}" if node in wires else f"before {feeds[node]}")
        for node in sites
    ]
