"""Runs many independent copies of a design at once, one in each bit of a vector word.

A *plane* is one bit of one wire in every lane, as an array of 64-bit words.
"""

import ctypes
from collections.abc import Iterable, Sequence

import numpy as np

from ....netlist.formal.gates import Gates, is_gate, three_valued
from ....netlist.graph import Node, cone
from .program import compile_module

WORDS = 8
VECTOR = f"<{WORDS} x i64>"
GATES_A_FUNCTION = 400
"""LLVM's time for one function grows faster than its size."""
_AREAS = "now", "next", "pins", "faults", "spill"
_PARAMETERS = ", ".join(f"ptr noalias %{area}" for area in _AREAS)


def to_planes(bits: np.ndarray, words: int) -> np.ndarray:
    """From a row of zeros and ones for each lane, to a plane for each column."""
    planes = np.zeros((bits.shape[1], 8 * words), np.uint8)
    packed = np.packbits(np.ascontiguousarray(bits.T), axis=1, bitorder="little")
    planes[:, : packed.shape[1]] = packed
    return planes.view(np.uint64)


def from_planes(planes: np.ndarray, lanes: int) -> np.ndarray:
    """A row of zeros and ones for each plane."""
    octets = np.ascontiguousarray(planes).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=lanes, bitorder="little")


class Lanes:
    """``pins`` holds the planes of each input and each chosen output. Write and read them in place.

    With ``faults``, every gate and flip-flop in ``sites`` can be held at 0 or 1, lane by lane.
    """

    def __init__(
        self, gates: Gates, outputs: Sequence[str], lanes: int, faults: bool = False
    ) -> None:
        self.words = words = WORDS * -(-lanes // (64 * WORDS))
        self._stride = words + WORDS * (words // WORDS % 2 == 0)  # odd, or planes collide in cache
        wires = gates.inputs | {path: gates.wire(path) for path in outputs}
        self._inputs = [bit for bits in gates.inputs.values() for bit in bits]
        self._outputs = [bit for path in outputs for bit in wires[path]]
        flip_flops = gates.flip_flops(self._outputs)
        self._fixed = {} if faults else _never_changing(flip_flops)
        self._flip_flops = {now: then for now, then in flip_flops.items() if now not in self._fixed}
        roots = *self._outputs, *self._flip_flops, *self._flip_flops.values()
        self._nodes = cone(roots, stop=self._fixed.__contains__)
        self.sites = sites_of(self._nodes) if faults else []

        self._engine, address = compile_module(self._module(), "step", for_this_processor=True)
        self._step = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(_AREAS), ctypes.c_int64)(
            address
        )
        state, pins = len(self._flip_flops), len(self._inputs) + len(self._outputs)
        self._areas = [self._planes(count) for count in (state, state, pins)]
        # These two are read a vector at a time, so each vector's share is kept together.
        self._areas += [self._planes(2 * len(self.sites)), _aligned(WORDS * len(self._nodes))]
        self._arguments = [area.ctypes.data for area in self._areas] + [words]

        self.pins: dict[str, np.ndarray] = {}
        first = 0
        for path in *gates.inputs, *outputs:
            self.pins[path] = self._areas[2][first : (first := first + len(wires[path])), :words]
        self.outputs = self._areas[2][len(self._inputs) :]
        """The planes of all the outputs together."""
        self.reset()

    def reset(self, lanes: int | None = None) -> None:
        """Go back to power-up, with no faults. If ``lanes`` is given, only so many run."""
        self._arguments[-1] = self.words if lanes is None else -(-lanes // 64)
        self._areas[3].fill(0)
        for area, sources in (0, self._flip_flops), (1, self._flip_flops), (2, self._inputs):
            for plane, node in zip(self._areas[area], sources, strict=False):
                plane.fill(2**64 - 1 if node.detail else 0)

    def step(self) -> None:
        """One clock cycle. The outputs are left as they were during it, before its closing edge."""
        arguments = self._arguments
        self._step(*arguments)
        arguments[0], arguments[1] = arguments[1], arguments[0]

    def hold(self, site: int, value: int, lane: int) -> None:
        vector, rest = divmod(lane, 64 * WORDS)
        word = (2 * (vector * len(self.sites) + site) + value) * WORDS + rest // 64
        self._areas[3].reshape(-1)[word] |= np.uint64(1 << rest % 64)

    def _planes(self, count: int) -> np.ndarray:
        return _aligned(count * self._stride).reshape(count, self._stride)

    def _module(self) -> str:
        gates = [node for node in self._nodes if is_gate(node)]
        groups = [gates[n : n + GATES_A_FUNCTION] for n in range(0, len(gates), GATES_A_FUNCTION)]
        groups = groups or [[]]
        self._home = {node: number for number, group in enumerate(groups) for node in group}
        self._shared = {
            arg: WORDS * at
            for at, arg in enumerate(
                {
                    arg: None
                    for node in gates
                    for arg in node.args
                    if self._home.get(arg, -1) not in (-1, self._home[node])
                }
            )
        }
        self._sources = {node: ("now", at) for at, node in enumerate(self._flip_flops)}
        self._sources |= {node: ("pins", at) for at, node in enumerate(self._inputs)}
        self._site_numbers = {node: at for at, node in enumerate(self.sites)}
        stores = [(node, "next", at) for at, node in enumerate(self._flip_flops.values())]
        stores += [(node, "pins", at) for at, node in enumerate(self._outputs, len(self._inputs))]

        functions = [
            self._function(n, group, [s for s in stores if self._home.get(s[0], 0) == n])
            for n, group in enumerate(groups)
        ]
        moved = "ptr %now.at, ptr %next.at, ptr %pins.at, ptr %faults.at, ptr %spill"
        calls = "\n  ".join(f"call void @part{n}({moved})" for n in range(len(groups)))
        return f"""{"".join(functions)}
define void @step({_PARAMETERS}, i64 %words) {{
start:
  br label %vector
vector:
  %word = phi i64 [ 0, %start ], [ %word.next, %vector ]
  %now.at = getelementptr i64, ptr %now, i64 %word
  %next.at = getelementptr i64, ptr %next, i64 %word
  %pins.at = getelementptr i64, ptr %pins, i64 %word
  %faults.word = mul i64 %word, {2 * len(self.sites)}
  %faults.at = getelementptr i64, ptr %faults, i64 %faults.word
  {calls}
  %word.next = add i64 %word, {WORDS}
  %more = icmp ult i64 %word.next, %words
  br i1 %more, label %vector, label %done
done:
  ret void
}}
"""

    def _function(self, number: int, gates: list[Node], stores: list[tuple[Node, str, int]]) -> str:
        lines: list[str] = []
        values: dict[Node, str] = {}
        ones = "<" + ", ".join(["i64 -1"] * WORDS) + ">"

        def make(instruction: str) -> str:
            lines.append(f"%v{len(lines)} = {instruction}")
            return f"%v{len(lines) - 1}"

        def place(area: str, word: int) -> str:
            return "ptr " + make(f"getelementptr i64, ptr %{area}, i64 {word}") + ", align 64"

        def gate(op: str, a: str, b: str) -> str:
            return make(f"{op} {VECTOR} {a}, {b}")

        def faulty(node: Node, value: str) -> str:
            if (site := self._site_numbers.get(node)) is None:
                return value
            low, high = (
                make(f"load {VECTOR}, {place('faults', (2 * site + held) * WORDS)}")
                for held in (0, 1)
            )
            return gate("or", gate("and", value, gate("xor", low, ones)), high)

        def value_of(node: Node) -> str:
            if node.op == "const" or node in self._fixed:
                return ones if self._fixed.get(node, node.detail) else "zeroinitializer"
            if node not in values and is_gate(node):
                values[node] = make(f"load {VECTOR}, {place('spill', self._shared[node])}")
            elif node not in values:
                area, plane = self._sources[node]
                value = make(f"load {VECTOR}, {place(area, plane * self._stride)}")
                values[node] = faulty(node, value)
            return values[node]

        for node in gates:
            match node.op, list(map(value_of, node.args)):
                case "not", [a]:
                    value = gate("xor", a, ones)
                case "mux", [choice, a, b]:
                    value = gate("xor", gate("and", gate("xor", a, b), choice), b)
                case op, operands:
                    value = gate(op, *operands)
            values[node] = value = faulty(node, value)
            if node in self._shared:
                lines.append(f"store {VECTOR} {value}, {place('spill', self._shared[node])}")
        for node, area, plane in stores:
            value = value_of(node)
            lines.append(f"store {VECTOR} {value}, {place(area, plane * self._stride)}")
        body = "\n  ".join([*lines, "ret void"])
        return f"define internal void @part{number}({_PARAMETERS}) noinline {{\n  {body}\n}}\n"


def sites_of(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if is_gate(node) or node.op == "register"]


def _aligned(words: int) -> np.ndarray:
    area = np.zeros(words + WORDS, np.uint64)
    return area[-area.ctypes.data % (8 * WORDS) // 8 :][:words]


def _never_changing(flip_flops: dict[Node, Node]) -> dict[Node, int]:
    """What no input can move from its first value, such as a receiver whose line is tied idle."""
    still, nodes = set(flip_flops), cone([*flip_flops, *flip_flops.values()])
    while True:
        known: dict[Node, int] = {}
        for node in nodes:
            if (value := three_valued(node.op, [known.get(a) for a in node.args])) is not None:
                known[node] = value
            elif node in still or node.op == "const":
                known[node] = node.detail
        if not (moving := {now for now in still if known.get(flip_flops[now]) != now.detail}):
            return known
        still -= moving
