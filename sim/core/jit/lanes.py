"""Runs many independent copies of a design at once, one in each bit of a vector word.

Each copy is a *lane*. A *plane* is one bit of one wire in every lane, as an array of 64-bit words.
If a two-bit wire is 1, 2 and 3 in lanes 0, 1 and 2, the plane of its low bit is ``0b101`` and that
of its high bit ``0b110``. One AND of two planes is then that gate in every lane.
"""

import ctypes
import math
from collections.abc import Iterable, Sequence

import numpy as np

from ....netlist.formal.gates import Gates, is_gate, three_valued
from ....netlist.graph import Node, cone
from .compiler import MachineCode
from .lane_codegen import AREAS, VECTOR_WORDS, LaneCircuit, lanes_module
from .layout import WORD_BITS, WORD_BYTES, WORD_MASK

VECTOR_LANES = VECTOR_WORDS * WORD_BITS
VECTOR_BYTES = VECTOR_WORDS * WORD_BYTES

_STEP = ctypes.CFUNCTYPE(None, *(ctypes.c_void_p for _ in AREAS), ctypes.c_int64)


def to_planes(bits: np.ndarray, words: int) -> np.ndarray:
    """Turn a row of zeros and ones for each lane into a plane of ``words`` for each column."""
    _, columns = bits.shape
    packed = np.packbits(np.ascontiguousarray(bits.T), axis=1, bitorder="little")
    _, bytes_filled = packed.shape
    planes = np.zeros((columns, WORD_BYTES * words), np.uint8)
    planes[:, :bytes_filled] = packed
    return planes.view(np.uint64)


def from_planes(planes: np.ndarray, lanes: int) -> np.ndarray:
    """Turn each plane into a row of zeros and ones, one for each of the first ``lanes`` lanes."""
    octets = np.ascontiguousarray(planes).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=lanes, bitorder="little")


class Lanes:
    """At least ``lanes`` copies of a design, which are clocked together.

    ``pins`` holds the planes of each input and each chosen output. Write and read them in place.
    With ``faults``, every gate and flip-flop in ``sites`` can be held at 0 or 1, lane by lane.
    """

    def __init__(
        self, gates: Gates, outputs: Sequence[str], lanes: int, faults: bool = False
    ) -> None:
        vectors = math.ceil(lanes / VECTOR_LANES)
        self.words = VECTOR_WORDS * vectors
        """The length of a plane."""
        # Planes start an odd number of vectors apart, or they would collide in the cache.
        self._stride = self.words
        if vectors % 2 == 0:
            self._stride += VECTOR_WORDS

        wires = gates.inputs | {path: gates.wire(path) for path in outputs}
        output_bits = [bit for path in outputs for bit in wires[path]]
        self._circuit = _circuit_of(gates, output_bits, faults)
        self.sites = self._circuit.sites

        module = lanes_module(self._circuit, self._stride)
        self._code = MachineCode(module)
        address = self._code.address_of("step")
        self._step = _STEP(address)
        self._make_areas()

        self.pins: dict[str, np.ndarray] = {}
        start = 0
        for path in (*gates.inputs, *outputs):
            end = start + len(wires[path])
            self.pins[path] = self._pins[start:end, : self.words]
            start = end
        self.outputs = self._pins[len(self._circuit.inputs) :]
        """The planes of all the outputs together."""
        self.reset()

    def reset(self, lanes: int | None = None) -> None:
        """Go back to power-up, with no faults. If ``lanes`` is given, only so many run."""
        self._running_words = self.words if lanes is None else math.ceil(lanes / WORD_BITS)
        self._faults.fill(0)
        for state in self._states:
            _fill_with_first_values(state, self._circuit.flip_flops)
        _fill_with_first_values(self._pins, self._circuit.inputs)

    def step(self) -> None:
        """Run one clock cycle. The outputs are left as they were before its closing edge."""
        self._step(
            self._now_address,
            self._next_address,
            self._pins_address,
            self._faults_address,
            self._spill_address,
            self._running_words,
        )
        self._now_address, self._next_address = self._next_address, self._now_address

    def hold(self, site: int, value: int, lane: int) -> None:
        """Hold ``sites[site]`` at 0 or 1 in one lane, until the next reset."""
        vector, lane_in_vector = divmod(lane, VECTOR_LANES)
        word, bit = divmod(lane_in_vector, WORD_BITS)
        fault = 2 * (vector * len(self.sites) + site) + value
        self._faults[fault * VECTOR_WORDS + word] |= np.uint64(1 << bit)

    def _make_areas(self) -> None:
        circuit = self._circuit
        now = self._planes(len(circuit.flip_flops))
        following = self._planes(len(circuit.flip_flops))
        self._states = (now, following)  # they change roles at every step
        self._pins = self._planes(len(circuit.inputs) + len(circuit.outputs))
        # These two are read a vector at a time, so each vector's share is kept together.
        self._faults = _aligned_words(2 * len(self.sites) * self._stride)
        self._spill = _aligned_words(VECTOR_WORDS * len(circuit.nodes))

        self._now_address = now.ctypes.data
        self._next_address = following.ctypes.data
        self._pins_address = self._pins.ctypes.data
        self._faults_address = self._faults.ctypes.data
        self._spill_address = self._spill.ctypes.data

    def _planes(self, count: int) -> np.ndarray:
        return _aligned_words(count * self._stride).reshape(count, self._stride)


def sites_of(nodes: Iterable[Node]) -> list[Node]:
    """The nodes that can have a fault: the gates and the flip-flops."""
    return [node for node in nodes if is_gate(node) or node.op == "register"]


def _circuit_of(gates: Gates, outputs: list[Node], faults: bool) -> LaneCircuit:
    """What the outputs depend on. With faults any node can change, so none counts as constant."""
    inputs = [bit for bits in gates.inputs.values() for bit in bits]
    all_flip_flops = gates.flip_flops(outputs)
    constants = {} if faults else _never_changing(all_flip_flops)
    flip_flops = {
        flip_flop: next_value
        for flip_flop, next_value in all_flip_flops.items()
        if flip_flop not in constants
    }
    nodes = cone([*outputs, *flip_flops, *flip_flops.values()], stop=constants.__contains__)
    sites = sites_of(nodes) if faults else []
    return LaneCircuit(inputs, outputs, flip_flops, constants, nodes, sites)


def _never_changing(flip_flops: dict[Node, Node]) -> dict[Node, int]:
    """What no input can move from its first value, such as a receiver whose line is tied idle.

    Suppose that every flip-flop is stuck. Let go of those that might move even so, and repeat.
    """
    nodes = cone([*flip_flops, *flip_flops.values()])
    stuck = set(flip_flops)
    while True:
        known = _known_values(nodes, stuck)
        moving = {each for each in stuck if known.get(flip_flops[each]) != each.detail}
        if not moving:
            return known
        stuck -= moving


def _known_values(nodes: list[Node], stuck: set[Node]) -> dict[Node, int]:
    """The values that follow, whatever the inputs, if these flip-flops have their first values."""
    known: dict[Node, int] = {}
    for node in nodes:
        value = three_valued(node.op, [known.get(arg) for arg in node.args])
        if value is not None:
            known[node] = value
        elif node in stuck or node.op == "const":
            known[node] = node.detail
    return known


def _fill_with_first_values(planes: np.ndarray, sources: Iterable[Node]) -> None:
    for plane, source in zip(planes, sources, strict=False):
        plane.fill(WORD_MASK if source.detail else 0)


def _aligned_words(count: int) -> np.ndarray:
    """So many zeros, at an address that is a multiple of a vector's size."""
    words = np.zeros(count + VECTOR_WORDS, np.uint64)
    bytes_to_skip = -words.ctypes.data % VECTOR_BYTES
    start = bytes_to_skip // WORD_BYTES
    return words[start : start + count]
