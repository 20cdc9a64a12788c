"""Writes one clock cycle of a design's gates as LLVM IR on vectors, for ``lanes`` to run.

Each gate is one or a few vector instructions: ``a & b`` in 512 lanes is ``and <8 x i64> %a, %b``.
The function ``@step`` runs all the gates on one vector of lanes after another, in these areas:

==========  =====================================================================================
``now``     a plane for each flip-flop, which is read
``next``    a plane for each flip-flop, which is written
``pins``    a plane for each input, and then one for each output
``faults``  for each vector of lanes and each site: the lanes held at 0, and then those held at 1
``spill``   a vector for each gate whose value passes from one function to another
==========  =====================================================================================
"""

from dataclasses import dataclass
from typing import NamedTuple

from ....netlist.formal.gates import is_gate
from ....netlist.graph import Node

VECTOR_WORDS = 8
"""How many 64-bit words are worked on at once."""
MAX_GATES = 400
"""In one function. LLVM's time for a function grows faster than its size."""

AREAS = ("now", "next", "pins", "faults", "spill")
"""The arrays that ``@step`` takes, in order. After them it takes the number of words to run."""

_PARAMETERS = ", ".join(f"ptr noalias %{area}" for area in AREAS)
_VECTOR = f"<{VECTOR_WORDS} x i64>"
_ONES = "<" + ", ".join(["i64 -1"] * VECTOR_WORDS) + ">"
_ZEROS = "zeroinitializer"


@dataclass(frozen=True)
class LaneCircuit:
    """The one-bit nodes that are to be run. Their order here is their order in the areas."""

    inputs: list[Node]
    outputs: list[Node]
    flip_flops: dict[Node, Node]
    """Each flip-flop, and the value that it takes at the next clock edge."""
    constants: dict[Node, int]
    """Nodes that never change, and are therefore not computed."""
    nodes: list[Node]
    """All else that the outputs and flip-flops depend on, operands first."""
    sites: list[Node]
    """The nodes that can be held at 0 or 1."""


class _Plane(NamedTuple):
    area: str
    number: int


def lanes_module(circuit: LaneCircuit, stride: int) -> str:
    """The IR of ``@step``, for areas in which each plane starts ``stride`` words after the last."""
    plan = _Plan(circuit, stride)
    numbers = range(len(plan.groups))
    functions = "".join(_Function(plan, number).text() for number in numbers)
    arguments = "ptr %now.at, ptr %next.at, ptr %pins.at, ptr %faults.at, ptr %spill"
    calls = "\n  ".join(f"call void @part{number}({arguments})" for number in numbers)
    return f"""{functions}
define void @step({_PARAMETERS}, i64 %words) {{
start:
  br label %vector
vector:
  %word = phi i64 [ 0, %start ], [ %word.next, %vector ]
  %now.at = getelementptr i64, ptr %now, i64 %word
  %next.at = getelementptr i64, ptr %next, i64 %word
  %pins.at = getelementptr i64, ptr %pins, i64 %word
  %faults.word = mul i64 %word, {2 * len(circuit.sites)}
  %faults.at = getelementptr i64, ptr %faults, i64 %faults.word
  {calls}
  %word.next = add i64 %word, {VECTOR_WORDS}
  %more = icmp ult i64 %word.next, %words
  br i1 %more, label %vector, label %done
done:
  ret void
}}
"""


class _Plan:
    """Which function computes each gate, and where each value is kept."""

    def __init__(self, circuit: LaneCircuit, stride: int) -> None:
        self.stride = stride
        self.constants = circuit.constants
        self.site_numbers = {node: number for number, node in enumerate(circuit.sites)}

        gates = [node for node in circuit.nodes if is_gate(node)]
        starts = range(0, len(gates), MAX_GATES)
        self.groups = [gates[start : start + MAX_GATES] for start in starts] or [[]]
        """The gates of each function. There is a function even if there are no gates."""
        self.function_of = {gate: index // MAX_GATES for index, gate in enumerate(gates)}
        self.spill_offsets = self._place_spills(gates)

        self.sources: dict[Node, _Plane] = {}
        self.results: list[tuple[Node, _Plane]] = []
        for number, (flip_flop, next_value) in enumerate(circuit.flip_flops.items()):
            self.sources[flip_flop] = _Plane("now", number)
            self.results.append((next_value, _Plane("next", number)))
        for number, node in enumerate(circuit.inputs):
            self.sources[node] = _Plane("pins", number)
        for number, node in enumerate(circuit.outputs, len(circuit.inputs)):
            self.results.append((node, _Plane("pins", number)))

    def _place_spills(self, gates: list[Node]) -> dict[Node, int]:
        offsets: dict[Node, int] = {}
        for gate in gates:
            for arg in gate.args:
                if arg in self.function_of and self.function_of[arg] != self.function_of[gate]:
                    offsets.setdefault(arg, VECTOR_WORDS * len(offsets))
        return offsets


class _Function:
    """One group of gates as an LLVM function. Values are the names of its vectors."""

    def __init__(self, plan: _Plan, number: int) -> None:
        self._plan = plan
        self._number = number
        self._lines: list[str] = []
        self._values: dict[Node, str] = {}

    def text(self) -> str:
        plan = self._plan
        for gate in plan.groups[self._number]:
            value = self._with_faults(gate, self._compute(gate))
            self._values[gate] = value
            if gate in plan.spill_offsets:
                self._store("spill", plan.spill_offsets[gate], value)
        for node, plane in plan.results:
            # A result that is no gate's is left to the first function.
            if plan.function_of.get(node, 0) == self._number:
                self._store(plane.area, plane.number * plan.stride, self._value_of(node))
        header = f"define internal void @part{self._number}({_PARAMETERS}) noinline"
        body = "\n  ".join([*self._lines, "ret void"])
        return f"{header} {{\n  {body}\n}}\n"

    def _compute(self, gate: Node) -> str:
        operands = [self._value_of(arg) for arg in gate.args]
        if gate.op == "not":
            return self._binary("xor", operands[0], _ONES)
        if gate.op == "mux":
            choice, if_one, if_zero = operands
            difference = self._binary("xor", if_one, if_zero)
            return self._binary("xor", self._binary("and", difference, choice), if_zero)
        return self._binary(gate.op, *operands)

    def _value_of(self, node: Node) -> str:
        plan = self._plan
        if node.op == "const" or node in plan.constants:
            return _ONES if plan.constants.get(node, node.detail) else _ZEROS
        if node not in self._values:
            if is_gate(node):
                self._values[node] = self._load("spill", plan.spill_offsets[node])
            else:
                plane = plan.sources[node]
                value = self._load(plane.area, plane.number * plan.stride)
                self._values[node] = self._with_faults(node, value)
        return self._values[node]

    def _with_faults(self, node: Node, value: str) -> str:
        site = self._plan.site_numbers.get(node)
        if site is None:
            return value
        held_at_0 = self._load("faults", 2 * site * VECTOR_WORDS)
        held_at_1 = self._load("faults", (2 * site + 1) * VECTOR_WORDS)
        not_held_at_0 = self._binary("xor", held_at_0, _ONES)
        return self._binary("or", self._binary("and", value, not_held_at_0), held_at_1)

    def _binary(self, op: str, left: str, right: str) -> str:
        return self._make(f"{op} {_VECTOR} {left}, {right}")

    def _load(self, area: str, word: int) -> str:
        pointer = self._pointer(area, word)
        return self._make(f"load {_VECTOR}, ptr {pointer}, align 64")

    def _store(self, area: str, word: int, value: str) -> None:
        pointer = self._pointer(area, word)
        self._lines.append(f"store {_VECTOR} {value}, ptr {pointer}, align 64")

    def _pointer(self, area: str, word: int) -> str:
        return self._make(f"getelementptr i64, ptr %{area}, i64 {word}")

    def _make(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return name
