"""The condition of an ``until`` as steps that the kernel works out at each clock edge.

Steps need no compiling, so a testbench can wait for any number of different conditions.
"""

import ctypes
from typing import Any

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import read_expression
from ....netlist.graph import Graph, Node, cone, mask
from ....netlist.lower import Lowering
from ..jit.layout import WORD_BITS
from . import records
from .records import Step
from .storage import Storage

_OPERATIONS = {
    "and": records.AND,
    "or": records.OR,
    "xor": records.XOR,
    "add": records.ADD,
    "sub": records.SUB,
    "mul": records.MUL,
    "shl": records.SHL,
    "shr": records.SHR,
    "eq": records.EQ,
    "lt": records.LT,
    "mux": records.MUX,
}


class Condition:
    """``address`` is that of its first step, or 0 if it is more than steps can work out."""

    def __init__(self, value: Any, storage: Storage) -> None:
        self.value = value
        self._storage = storage
        self._graph = Graph()
        self._steps: list[Step] = []
        try:
            expression, self._signals = read_expression(value)
            goal = Lowering(self._graph, self._load)(expression)
            addresses: dict[Node, int] = {}
            for node in cone([goal]):
                addresses[node] = self._steps_for(node, [addresses[arg] for arg in node.args])
            self.address = ctypes.addressof(self._steps[0])
        except UnsupportedError:
            self.address = 0

    def _load(self, wire: form.Wire) -> Node:
        word = self._storage.slot_of(self._signals[wire]).word
        return self._graph.fresh("input", wire.width, detail=word)

    def _steps_for(self, node: Node, operands: list[int]) -> int:
        if node.width > WORD_BITS:
            raise UnsupportedError("a value wider than a word")
        match node.op:
            case "input":
                return self._add(Step(operation=records.LOAD, word=node.detail))
            case "const":
                return self._constant(node.detail)
            case "not":
                return self._operate(records.XOR, node, operands[0], self._constant(-1))
            case "slice":
                return self._operate(records.SHR, node, operands[0], self._constant(node.detail))
            case "cat":
                return self._cat(node, operands)
            case op if op in _OPERATIONS:
                return self._operate(_OPERATIONS[op], node, *operands)
        raise UnsupportedError(f"the operation {node.op}")

    def _cat(self, node: Node, operands: list[int]) -> int:
        result = self._constant(0)
        for part, operand in zip(reversed(node.args), reversed(operands), strict=True):
            higher = self._operate(records.SHL, node, result, self._constant(part.width))
            result = self._operate(records.OR, node, higher, operand)
        return result

    def _constant(self, value: int) -> int:
        return self._add(Step(operation=records.CONSTANT, result=value))

    def _operate(self, operation: int, node: Node, first: int, second: int, third: int = 0) -> int:
        bits = mask(node.width)
        step = Step(operation=operation, first=first, second=second, third=third, mask=bits)
        return self._add(step)

    def _add(self, step: Step) -> int:
        address = ctypes.addressof(step)
        if self._steps:
            self._steps[-1].following = address
        self._steps.append(step)
        return address
