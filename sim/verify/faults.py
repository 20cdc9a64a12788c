"""Holds each gate and flip-flop at 0 and at 1, a fault in each lane, to see what tests notice.

Lane 0 has no fault. A test finds a lane's fault if, in any cycle, an output of that lane differs
from lane 0's. Each test is run only on the faults that the tests before it missed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine import InputError
from ...hdl.limits import MAX_KEYS
from ...netlist.formal.gates import Gates
from ...netlist.graph import Node, cone
from ..core.jit.lanes import Lanes, from_planes, sites_of
from ..device.circuit import Circuit
from .pin_tests import PinTest
from .script import STATE_PINS

OUTPUTS = "host_tx", *STATE_PINS
CYCLES_AT_ONCE = 256
"""The outputs of so many cycles are gathered and compared together, which is faster."""
_LANES_A_WORD = 64
_ALL_LANES = np.uint64(2**_LANES_A_WORD - 1)


@dataclass(frozen=True)
class Fault:
    """A gate or flip-flop stuck at ``value``, and whether any test found it."""

    block: str
    site: str
    """The gate or flip-flop, by the nearest wire that has a name."""
    value: int
    found: bool

    def __str__(self) -> str:
        return f"{self.block}: {self.site}, stuck at {self.value}"


class Coverage(NamedTuple):
    """How many faults there are, and how many of them were found."""

    faults: int
    found: int

    @property
    def percent(self) -> float:
        return 100 * self.found / self.faults


class _StuckAt(NamedTuple):
    site: int
    """A place in the lanes' ``sites``."""
    value: int


def verify_faults(
    circuit: Circuit, tests: Iterable[PinTest], progress: Callable[[int], object] = lambda _: None
) -> list[Fault]:
    """Every fault of the device, found or not.

    Before each test, ``progress`` is told how many faults are still to find.
    """
    if circuit.geometry.cells > MAX_KEYS:
        raise InputError(f"faults are simulated on fields of up to {MAX_KEYS} cells")
    gates = Gates(circuit.device())
    outputs = [bit for path in OUTPUTS for bit in gates.wire(path)]
    flip_flops = gates.flip_flops(outputs)
    site_count = len(sites_of(cone([*outputs, *flip_flops, *flip_flops.values()])))
    faults = [_StuckAt(site, value) for site in range(site_count) for value in (0, 1)]
    lanes = Lanes(gates, OUTPUTS, len(faults) + 1, faults=True)

    to_find = faults
    for test in tests:
        progress(len(to_find))
        noticed = _run(lanes, to_find, test)
        to_find = [fault for fault, found in zip(to_find, noticed, strict=True) if not found]

    missed = set(to_find)
    blocks = [".".join(node.owner) or "tribit" for node in lanes.sites]
    names = _site_names(gates, lanes.sites, flip_flops)
    return [
        Fault(blocks[fault.site], names[fault.site], fault.value, found=fault not in missed)
        for fault in faults
    ]


def coverage(faults: Sequence[Fault]) -> Coverage:
    """Count these faults, and those of them that were found."""
    return Coverage(len(faults), len([fault for fault in faults if fault.found]))


def coverage_by_block(faults: Iterable[Fault]) -> dict[str, Coverage]:
    """For each block, in order of name. Rows' and cells' blocks are counted together."""
    groups = defaultdict(list)
    for fault in faults:
        unnumbered = re.sub(r"_\d+", "", fault.block)
        block, _, _ = unnumbered.partition(".bi_trigger")
        groups[block].append(fault)
    return {block: coverage(groups[block]) for block in sorted(groups)}


def _run(lanes: Lanes, faults: list[_StuckAt], test: PinTest) -> np.ndarray:
    """For each fault, whether the test finds it."""
    lane_count = len(faults) + 1
    lanes.reset(lane_count)
    for lane, fault in enumerate(faults, 1):
        lanes.hold(fault.site, fault.value, lane)
    words = len(faults) // _LANES_A_WORD + 1
    outputs = lanes.outputs[:, :words]
    recent = np.zeros((CYCLES_AT_ONCE, *outputs.shape), np.uint64)
    differs = np.zeros(words, np.uint64)
    for cycle in range(test.cycles):
        for pin, value in test.changes.get(cycle, {}).items():
            for bit, plane in enumerate(lanes.pins[pin]):
                plane.fill(_ALL_LANES if (value >> bit) & 1 else 0)
        lanes.step()
        row = cycle % CYCLES_AT_ONCE
        recent[row] = outputs
        if row == CYCLES_AT_ONCE - 1 or cycle == test.cycles - 1:
            differs |= _lanes_unlike_first(recent)
    return from_planes(differs, lane_count)[1:]


def _lanes_unlike_first(recent: np.ndarray) -> np.ndarray:
    """From planes by cycle and output, the plane of the lanes that ever differ from lane 0."""
    first_lane = recent[:, :, :1] & 1
    in_every_lane = first_lane * _ALL_LANES
    return np.bitwise_or.reduce(recent ^ in_every_lane, axis=(0, 1))


def _site_names(gates: Gates, sites: list[Node], flip_flops: dict[Node, Node]) -> list[str]:
    wires = _wire_names(gates)
    feeds = _names_fed(sites, flip_flops, wires)
    names = []
    for node in sites:
        if node.op == "register":
            names.append(f"flip-flop {wires.get(node, 'in a memory')}")
        elif node in wires:
            names.append(f"{node.op} gate {node.index}, driving {wires[node]}")
        else:
            names.append(f"{node.op} gate {node.index}, before {feeds[node]}")
    return names


def _wire_names(gates: Gates) -> dict[Node, str]:
    """The name of each bit that is on a wire. A name in the bit's own block is preferred."""
    names: dict[Node, str] = {}
    for path in gates.paths:
        block, _, name = path.rpartition(".")
        bits = gates.wire(path)
        for place, bit in enumerate(bits):
            if bit not in names or block == ".".join(bit.owner):
                names[bit] = f"{name}[{place}]" if len(bits) > 1 else name
    return names


def _names_fed(
    sites: list[Node], flip_flops: dict[Node, Node], wires: dict[Node, str]
) -> dict[Node, str]:
    """For each node, something with a name that it leads to."""
    feeds = {
        following: f"the next {wires.get(flip_flop, 'state')}"
        for flip_flop, following in flip_flops.items()
    }
    # From the outputs backwards, so that a gate is named before its inputs are.
    for node in sorted(sites, key=lambda node: node.index, reverse=True):
        name = wires.get(node) or feeds.get(node, "a flip-flop")
        for source in node.args:
            feeds.setdefault(source, name)
    return feeds
