"""One LLVM function as text, and the graph's primitives as its instructions."""

from collections.abc import Callable
from typing import NamedTuple

from ....netlist.design import Memory
from ....netlist.errors import UnsupportedError
from ....netlist.graph import Node
from .layout import StateLayout, words_for

MAX_WIDTH = 8192
MAX_PRODUCT_WIDTH = 1024
"""LLVM unrolls wide arithmetic, and past these widths takes minutes over it."""


class Value(NamedTuple):
    width: int
    name: str

    def __str__(self) -> str:
        return f"i{self.width} {self.name}"


def literal(value: int, width: int = 64) -> Value:
    return Value(max(width, 1), str(value))


class Emitter:
    def __init__(self, header: str, state: StateLayout) -> None:
        self._lines = [f"define internal void {header} nounwind {{"]
        self._state = state

    def text(self) -> str:
        return "\n  ".join(self._lines) + "\n  ret void\n}\n"

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def make(self, width: int, instruction: str) -> Value:
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return Value(width, name)

    def binary(self, op: str, a: Value, b: Value) -> Value:
        return self.make(a.width, f"{op} {a}, {b.name}")

    def compare(self, condition: str, a: Value, b: Value) -> Value:
        return self.make(1, f"icmp {condition} {a}, {b.name}")

    def select(self, choice: Value, a: Value, b: Value) -> Value:
        return self.make(a.width, f"select {choice}, {a}, {b}")

    def resize(self, a: Value, width: int) -> Value:
        if a.width == width:
            return a
        return self.make(width, f"{'zext' if a.width < width else 'trunc'} {a} to i{width}")

    def pointer(self, base: str, word: int | Value) -> str:
        index = word if isinstance(word, Value) else literal(word)
        return self.make(0, f"getelementptr i64, ptr {base}, {index}").name

    def load(self, pointer: str, width: int) -> Value:
        stored = 64 * words_for(width)
        return self.resize(self.make(stored, f"load i{stored}, ptr {pointer}, align 8"), width)

    def store(self, pointer: str, value: Value) -> None:
        self.do(f"store {self.resize(value, 64 * words_for(value.width))}, ptr {pointer}, align 8")

    def replace(self, pointer: str, value: Value) -> Value:
        """Store a value, and say whether it differs from the one it replaces."""
        wide = self.resize(value, 64 * words_for(value.width))
        changed = self.compare("ne", self.load(pointer, wide.width), wide)
        self.store(pointer, wide)
        return changed

    def row(self, memory: Memory, address: Value) -> tuple[str, Value]:
        """Where a row is, and whether it exists. If not, the place is the spare row of zeros."""
        address, depth = self.resize(address, 64), literal(len(memory.init))
        exists = self.compare("ult", address, depth)
        offset = self.binary(
            "mul", self.select(exists, address, depth), literal(words_for(memory.width))
        )
        return self.pointer(self.pointer("%state", self._state.offsets[memory]), offset), exists

    def operation(self, node: Node, value_of: Callable[[Node], Value]) -> Value:
        limit = MAX_PRODUCT_WIDTH if node.op in ("mul", "div", "rem") else MAX_WIDTH
        if node.width > limit:
            where = ".".join(node.owner) or "the top block"
            raise UnsupportedError(
                f"a {node.width}-bit {node.op} (in {where}) is not supported: the limit is {limit}"
            )
        args = [value_of(arg) for arg in node.args]
        match node.op:
            case "input" | "register":
                return self.load(self.pointer("%state", self._state.offsets[node]), node.width)
            case "read":
                return self.load(self.row(node.detail, args[0])[0], node.width)
            case "not":
                return self.binary("xor", args[0], literal(-1))
            case "eq" | "lt":
                return self.compare("eq" if node.op == "eq" else "ult", *args)
            case "mux":
                return self.select(*args)
            case "slice":
                return self.resize(self.binary("lshr", args[0], literal(node.detail)), node.width)
            case "cat":
                return self._cat(args, node.width)
            case "parity":
                return self._parity(args[0])
            case "shl" | "shr":
                return self._shift("shl" if node.op == "shl" else "lshr", *args)
            case "div" | "rem":
                return self._divide(f"u{node.op}", *args)
            case _:
                return self.binary(node.op, *args)

    def _cat(self, parts: list[Value], width: int) -> Value:
        """Joins neighbours in pairs, so that most of the work is done on narrow values."""
        if len(parts) == 1:
            return parts[0]
        half = len(parts) // 2
        split = sum(part.width for part in parts[:half])
        low = self.resize(self._cat(parts[:half], split), width)
        high = self.resize(self._cat(parts[half:], width - split), width)
        return self.binary("or", low, self.binary("shl", high, literal(split)))

    def _parity(self, a: Value) -> Value:
        while a.width > 1:
            half = (a.width + 1) // 2
            high = self.resize(self.binary("lshr", a, literal(half)), half)
            a = self.binary("xor", self.resize(a, half), high)
        return a

    def _shift(self, op: str, a: Value, amount: Value) -> Value:
        # LLVM leaves a shift by the whole width or more undefined.
        amount = self.resize(amount, max(amount.width, 32))
        inside = self.compare("ult", amount, literal(a.width))
        amount = self.resize(self.select(inside, amount, literal(0, amount.width)), a.width)
        return self.select(inside, self.binary(op, a, amount), literal(0, a.width))

    def _divide(self, op: str, a: Value, b: Value) -> Value:
        # From 65 to 128 bits LLVM calls a C library's routine, which may not be there. Past
        # that, it writes the loop itself.
        width = a.width if a.width <= 64 else max(a.width, 192)
        by_zero = self.compare("eq", b, literal(0))
        divisor = self.resize(self.select(by_zero, literal(1, b.width), b), width)
        result = self.resize(self.binary(op, self.resize(a, width), divisor), a.width)
        return self.select(by_zero, literal(0, a.width), result)
