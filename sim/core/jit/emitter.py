"""One LLVM function as text, and the graph's primitives as its instructions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ....netlist.design import Memory
from ....netlist.errors import UnsupportedError
from ....netlist.graph import Node
from .layout import WORD_BITS, Layout, words_for

# LLVM unrolls wide arithmetic, and past these widths takes minutes over it.
MAX_WIDTH = 8192
MAX_PRODUCT_WIDTH = 1024

MIN_AMOUNT_WIDTH = 32
"""A shift's amount is widened to this, so that it can be compared with any value's width."""
MIN_LONG_DIVISION_WIDTH = 192
"""To divide 65 to 128 bits LLVM calls a C library's routine, which may not be there. At this
width it writes the loop itself."""


class Value(NamedTuple):
    """An LLVM integer. As text it is a typed operand, such as ``i8 %v3``."""

    width: int
    name: str

    def __str__(self) -> str:
        return f"i{self.width} {self.name}"


class WritePort(NamedTuple):
    address: Value
    data: Value
    bits: Value


def literal(value: int, width: int = WORD_BITS) -> Value:
    """A constant operand. LLVM has no integers of no bits, so it has at least one."""
    return Value(max(width, 1), str(value))


class Emitter:
    """Gathers a function. Methods add instructions, and give their result.

    An operation on two values is as wide as the first, so the second may be any literal.
    """

    def __init__(self, header: str, state: Layout) -> None:
        self._lines = [f"define internal void {header} nounwind {{"]
        self._state = state
        self.block = ""
        """The label that was placed last."""

    def text(self) -> str:
        """The whole function."""
        return "\n  ".join(self._lines) + "\n  ret void\n}\n"

    def do(self, instruction: str) -> None:
        """Add an instruction that has no result."""
        self._lines.append(instruction)

    def make(self, width: int, instruction: str) -> Value:
        """Add an instruction, and name its result."""
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return Value(width, name)

    def new_label(self, name: str) -> str:
        """A label that is unlike any other of that name, if an instruction came in between."""
        return f"{name}{len(self._lines)}"

    def place(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self.block = label

    @contextmanager
    def only_if(self, condition: Value) -> Iterator[None]:
        """What is added inside runs only if a bit is 1. Its results cannot be used after it."""
        then = self.new_label("then")
        after = self.new_label("after")
        self.do(f"br {condition}, label %{then}, label %{after}")
        self.place(then)
        yield
        self.do(f"br label %{after}")
        self.place(after)

    def binary(self, op: str, left: Value, right: Value) -> Value:
        return self.make(left.width, f"{op} {left}, {right.name}")

    def compare(self, condition: str, left: Value, right: Value) -> Value:
        return self.make(1, f"icmp {condition} {left}, {right.name}")

    def is_nonzero(self, value: Value) -> Value:
        return self.compare("ne", value, literal(0))

    def any_of(self, values: Sequence[Value]) -> Value:
        """The bitwise OR of one or more values."""
        result, *others = values
        for value in others:
            result = self.binary("or", result, value)
        return result

    def select(self, choice: Value, if_one: Value, if_zero: Value) -> Value:
        return self.make(if_one.width, f"select {choice}, {if_one}, {if_zero}")

    def resize(self, value: Value, width: int) -> Value:
        """Pad a value with zeros, or drop its top bits."""
        if value.width == width:
            return value
        conversion = "zext" if value.width < width else "trunc"
        return self.make(width, f"{conversion} {value} to i{width}")

    def slice(self, value: Value, lowest_bit: int, width: int) -> Value:
        return self.resize(self.binary("lshr", value, literal(lowest_bit)), width)

    def pointer(self, base: str, word: int | Value) -> str:
        """The name of a pointer to so many words past ``base``."""
        index = word if isinstance(word, Value) else literal(word)
        return self.make(0, f"getelementptr i64, ptr {base}, {index}").name

    def load(self, pointer: str, width: int) -> Value:
        """Load a value from the whole words that hold it."""
        stored_width = _in_whole_words(width)
        stored = self.make(stored_width, f"load i{stored_width}, ptr {pointer}, align 8")
        return self.resize(stored, width)

    def load_state(self, source: Node) -> Value:
        """Load the present value of an input or a register."""
        return self.load(self.pointer("%state", self._state.offsets[source]), source.width)

    def store(self, pointer: str, value: Value) -> None:
        """Store a value, padded with zeros to whole words."""
        padded = self.resize(value, _in_whole_words(value.width))
        self.do(f"store {padded}, ptr {pointer}, align 8")

    def replace(self, pointer: str, value: Value) -> Value:
        """Store a value, and say whether it differs from the one it replaces."""
        padded = self.resize(value, _in_whole_words(value.width))
        changed = self.compare("ne", self.load(pointer, padded.width), padded)
        self.store(pointer, padded)
        return changed

    def row(self, memory: Memory, address: Value) -> tuple[Value, Value]:
        """A row's first word, and whether it exists. If not, that is the spare row of zeros."""
        address = self.resize(address, WORD_BITS)
        depth = literal(len(memory.init))
        exists = self.compare("ult", address, depth)
        row = self.select(exists, address, depth)
        offset = self.binary("mul", row, literal(words_for(memory.width)))
        return self.binary("add", offset, literal(self._state.offsets[memory])), exists

    def write_row(self, base: str, memory: Memory, port: WritePort) -> tuple[Value, Value]:
        """Carry out a write. Gives the row's first word, and whether the row changed."""
        word, exists = self.row(memory, port.address)
        row = self.pointer(base, word)
        old = self.load(row, port.data.width)
        bits = self.select(exists, port.bits, literal(0, port.bits.width))
        flips = self.binary("and", self.binary("xor", old, port.data), bits)
        return word, self.replace(row, self.binary("xor", old, flips))

    def operation(self, node: Node, value_of: Callable[[Node], Value]) -> Value:
        """Compute one node of the graph. ``value_of`` gives its operands."""
        _check_width(node)
        args = [value_of(arg) for arg in node.args]
        match node.op:
            case "input" | "register":
                return self.load_state(node)
            case "read":
                word, _ = self.row(node.detail, args[0])
                return self.load(self.pointer("%state", word), node.width)
            case "not":
                return self.binary("xor", args[0], literal(-1))
            case "eq":
                return self.compare("eq", *args)
            case "lt":
                return self.compare("ult", *args)
            case "mux":
                return self.select(*args)
            case "slice":
                return self.slice(args[0], node.detail, node.width)
            case "cat":
                return self._cat(args, node.width)
            case "parity":
                return self._parity(args[0])
            case "shl":
                return self._shift("shl", *args)
            case "shr":
                return self._shift("lshr", *args)
            case "div":
                return self._divide("udiv", *args)
            case "rem":
                return self._divide("urem", *args)
            case _:  # the rest have the same names in LLVM
                return self.binary(node.op, *args)

    def _cat(self, values: list[Value], width: int) -> Value:
        """Join neighbours in pairs, so that most of the work is done on narrow values."""
        if len(values) == 1:
            return values[0]
        half = len(values) // 2
        low_width = sum(value.width for value in values[:half])
        low = self.resize(self._cat(values[:half], low_width), width)
        high = self.resize(self._cat(values[half:], width - low_width), width)
        return self.binary("or", low, self.binary("shl", high, literal(low_width)))

    def _parity(self, value: Value) -> Value:
        """Fold the top half onto the bottom half until one bit is left."""
        while value.width > 1:
            half = (value.width + 1) // 2
            high = self.slice(value, half, half)
            value = self.binary("xor", self.resize(value, half), high)
        return value

    def _shift(self, op: str, value: Value, amount: Value) -> Value:
        """A shift by the whole width or more gives 0. LLVM leaves it undefined."""
        amount = self.resize(amount, max(amount.width, MIN_AMOUNT_WIDTH))
        is_in_range = self.compare("ult", amount, literal(value.width))
        safe_amount = self.select(is_in_range, amount, literal(0, amount.width))
        shifted = self.binary(op, value, self.resize(safe_amount, value.width))
        return self.select(is_in_range, shifted, literal(0, value.width))

    def _divide(self, op: str, dividend: Value, divisor: Value) -> Value:
        """Dividing by 0 gives 0. LLVM leaves it undefined."""
        is_by_zero = self.compare("eq", divisor, literal(0))
        safe_divisor = self.select(is_by_zero, literal(1, divisor.width), divisor)
        if dividend.width > WORD_BITS:
            width = max(dividend.width, MIN_LONG_DIVISION_WIDTH)
            safe_divisor = self._hide(self.resize(safe_divisor, width))
        result = self.binary(op, self.resize(dividend, safe_divisor.width), safe_divisor)
        result = self.resize(result, dividend.width)
        return self.select(is_by_zero, literal(0, dividend.width), result)

    def _hide(self, value: Value) -> Value:
        """The same value by way of memory, so that LLVM cannot find that fewer bits would do."""
        slot = f"%{self.new_label('hidden')}"
        self._lines.insert(1, f"{slot} = alloca i{value.width}")
        self.do(f"store volatile {value}, ptr {slot}")
        return self.make(value.width, f"load volatile i{value.width}, ptr {slot}")


def _in_whole_words(width: int) -> int:
    return WORD_BITS * words_for(width)


def _check_width(node: Node) -> None:
    limit = MAX_PRODUCT_WIDTH if node.op in ("mul", "div", "rem") else MAX_WIDTH
    if node.width > limit:
        where = ".".join(node.owner) or "the top block"
        raise UnsupportedError(
            f"a {node.width}-bit {node.op} (in {where}) is not supported: the limit is {limit}"
        )
