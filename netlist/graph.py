"""A graph of primitive operations on unsigned bit vectors.

The builder shares equal nodes and folds what is constant. Unless a wire closes a loop, a node's
``index`` is greater than its operands', so sorting by it gives an order of evaluation.

=========================  ======================================================================
``const``                  ``detail`` is the value
``input``, ``register``    sources: the design's state, and what is driven from outside
``wire``                   a named wire, passing its one operand on
``read``                   a row of the memory in ``detail``, or 0 past its end
``not and or xor``         bit by bit, on operands as wide as the result
``add sub mul div rem``    modulo the width; dividing by 0 gives 0
``shl shr``                by an amount of any width
``eq lt``, ``parity``      one bit
``mux``                    operands: a one-bit choice, the value for 1, the value for 0
``cat``                    least significant operand first
``slice``                  ``detail`` is the lowest bit
=========================  ======================================================================
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """One operation from the module's table, on the operands in ``args``."""

    op: str
    width: int
    args: tuple["Node", ...]
    detail: Any
    index: int
    owner: tuple[str, ...]
    """The path of the block whose logic this is."""

    def is_const(self, value: int) -> bool:
        """Whether this is that constant, modulo the width: -1 stands for all ones."""
        return self.op == "const" and self.detail == value & mask(self.width)


def mask(width: int) -> int:
    """The number whose low ``width`` bits are ones."""
    return (1 << width) - 1


def runs_of(bits: int) -> Iterator[tuple[int, int]]:
    """The start and length of each run of ones, lowest first: 0b1101 has (0, 1) and (2, 2)."""
    while bits:
        start = _trailing_zeros(bits)
        length = _trailing_zeros(~(bits >> start))
        yield start, length
        bits &= ~(mask(length) << start)


def _trailing_zeros(bits: int) -> int:
    lowest_one = bits & -bits
    return lowest_one.bit_length() - 1


_COMMUTATIVE = {"and", "or", "xor", "add", "mul"}
_ZERO_GIVES_ZERO = {"and", "mul", "div", "rem"}
"""With 0 as the second operand these give 0, and the other binary operations give the first."""
_ARITHMETIC: dict[str, Callable[..., int]] = {
    "wire": lambda a: a,
    "not": lambda a: ~a,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a // b if b else 0,
    "rem": lambda a, b: a % b if b else 0,
    "eq": lambda a, b: a == b,
    "lt": lambda a, b: a < b,
    "parity": lambda a: a.bit_count(),
    "mux": lambda choice, a, b: a if choice else b,
}


def compute(op: str, width: int, args: Sequence[Node], detail: Any, values: Sequence[int]) -> int:
    """The result of one operation, given the values of its operands."""
    match op:
        case "const":
            result = detail
        case "slice":
            result = values[0] >> detail
        case "shl":
            result = values[0] << min(values[1], width)
        case "shr":
            result = values[0] >> min(values[1], width)
        case "cat":
            result = 0
            for part, value in zip(reversed(args), reversed(values), strict=True):
                result = (result << part.width) | value
        case _:
            result = _ARITHMETIC[op](*values)
    return result & mask(width)


def cone(roots: Iterable[Node], stop: Callable[[Node], bool] = lambda _: False) -> list[Node]:
    """The roots and all that they are computed from, operands first, short of ``stop`` nodes."""
    found = {root for root in roots if not stop(root)}
    pending = list(found)
    while pending:
        for arg in pending.pop().args:
            if arg not in found and not stop(arg):
                found.add(arg)
                pending.append(arg)
    return sorted(found, key=lambda node: node.index)


class Graph:
    """Makes nodes. A method may return an existing node, or a simpler one of the same value."""

    def __init__(self) -> None:
        self.owner: tuple[str, ...] = ()
        """Given to the nodes made from now on."""
        self.size = 0
        """How many nodes have been made."""
        self._shared: dict[tuple[Any, ...], Node] = {}
        self._offsets: dict[Node, list[int]] = {}

    def fresh(self, op: str, width: int, args: tuple[Node, ...] = (), detail: Any = None) -> Node:
        """A node that is never merged with another: a source or a wire."""
        self.size += 1
        return Node(op, width, args, detail, self.size, self.owner)

    def const(self, value: int, width: int) -> Node:
        return self._node("const", width, (), value & mask(width))

    def invert(self, a: Node) -> Node:
        return a.args[0] if a.op == "not" else self._node("not", a.width, (a,))

    def binary(self, op: str, a: Node, b: Node) -> Node:
        """An operation whose result is as wide as ``a``."""
        if op in _COMMUTATIVE and a.op == "const":
            a, b = b, a
        if b.is_const(0):
            return self.const(0, a.width) if op in _ZERO_GIVES_ZERO else a
        if b.is_const(-1):
            match op:
                case "and":
                    return a
                case "or":
                    return b
                case "xor":
                    return self.invert(a)
        if a is b and op in ("and", "or"):
            return a
        return self._node(op, a.width, (a, b))

    def equal(self, a: Node, b: Node) -> Node:
        if a.op == "const":
            a, b = b, a
        if a is b:
            return self.const(1, 1)
        if b.op == "const" and a.width == 1:
            return a if b.detail else self.invert(a)
        if b.op == "const" and a.op == "cat":
            # Test the parts where they are, rather than gather them into one wide word.
            offsets = self._offsets_in(a)
            return self.every(
                self.equal(part, self.const(b.detail >> offset, part.width))
                for part, offset in zip(a.args, offsets, strict=False)
            )
        return self._node("eq", 1, (a, b))

    def less(self, a: Node, b: Node) -> Node:
        """Whether ``a`` is less than ``b``, both taken as unsigned."""
        return self.const(0, 1) if b.is_const(0) else self._node("lt", 1, (a, b))

    def nonzero(self, a: Node) -> Node:
        return self.invert(self.equal(a, self.const(0, a.width)))

    def every(self, bits: Iterable[Node]) -> Node:
        """The AND of one-bit nodes, which is 1 if there are none."""
        result = self.const(1, 1)
        for bit in bits:
            result = self.binary("and", result, bit)
        return result

    def parity(self, a: Node) -> Node:
        """The XOR of all the bits."""
        return a if a.width == 1 else self._node("parity", 1, (a,))

    def mux(self, choice: Node, a: Node, b: Node) -> Node:
        """``a`` while the one-bit ``choice`` is 1, and ``b`` while it is 0."""
        if choice.op == "const":
            return a if choice.detail else b
        if choice.op == "not":
            return self.mux(choice.args[0], b, a)
        if a is b:
            return a
        if a.width == 1 and a.is_const(1) and b.is_const(0):
            return choice
        return self._node("mux", a.width, (choice, a, b))

    def read(self, memory: Any, width: int, address: Node) -> Node:
        """The row of a memory at ``address``, or 0 past its end."""
        return self._node("read", width, (address,), memory)

    def cat(self, parts: Iterable[Node]) -> Node:
        """The parts side by side, the first in the lowest bits."""
        joined: list[Node] = []
        for whole in parts:
            pieces = whole.args if whole.op == "cat" else (whole,)
            for piece in pieces:
                if not piece.width:
                    continue
                merged = self._merged(joined[-1], piece) if joined else None
                if merged:
                    joined[-1] = merged
                else:
                    joined.append(piece)
        if len(joined) == 1:
            return joined[0]
        return self._node("cat", sum(part.width for part in joined), tuple(joined))

    def slice(self, a: Node, start: int, width: int) -> Node:
        """The ``width`` bits from bit ``start`` upwards, which must all lie within ``a``."""
        if width == a.width:
            return a
        if a.op == "slice":
            return self.slice(a.args[0], a.detail + start, width)
        if a.op == "cat" and width:
            return self._slice_of_cat(a, start, start + width)
        return self._node("slice", width, (a,), start)

    def resize(self, a: Node, width: int, signed: bool = False) -> Node:
        """``a`` cut to ``width``, or extended to it with zeros or, if signed, its sign bit."""
        if width <= a.width:
            return self.slice(a, 0, width)
        sign = self.sign(a) if signed else self.const(0, 1)
        return self.cat([a, self.spread(sign, width - a.width)])

    def sign(self, a: Node) -> Node:
        """The highest bit, or 0 if there are no bits."""
        return self.slice(a, a.width - 1, 1) if a.width else self.const(0, 1)

    def spread(self, bit: Node, width: int) -> Node:
        """One bit, repeated ``width`` times."""
        return self.mux(bit, self.const(-1, width), self.const(0, width))

    def remake(self, node: Node, args: Sequence[Node]) -> Node:
        """The operation of a node from any graph, on these operands."""
        self.owner = node.owner
        match node.op:
            case "const":
                return self.const(node.detail, node.width)
            case "wire":
                return args[0]
            case "not":
                return self.invert(*args)
            case "eq":
                return self.equal(*args)
            case "lt":
                return self.less(*args)
            case "parity":
                return self.parity(*args)
            case "mux":
                return self.mux(*args)
            case "cat":
                return self.cat(args)
            case "slice":
                return self.slice(args[0], node.detail, node.width)
            case "read":
                return self.read(node.detail, node.width, args[0])
            case _:
                return self.binary(node.op, *args)

    def _node(self, op: str, width: int, args: tuple[Node, ...], detail: Any = None) -> Node:
        """The one node for this operation, or its value if all the operands are constant."""
        if op != "const":
            if not width:
                return self.const(0, 0)
            if op != "read" and all(arg.op == "const" for arg in args):
                values = [arg.detail for arg in args]
                return self.const(compute(op, width, args, detail, values), width)
        key = op, width, args, detail
        if key not in self._shared:
            self._shared[key] = self.fresh(op, width, args, detail)
        return self._shared[key]

    def _slice_of_cat(self, cat: Node, start: int, stop: int) -> Node:
        """Slice each of the parts that the bits lie in, so that the rest are not read at all."""
        offsets = self._offsets_in(cat)
        first = bisect_right(offsets, start) - 1
        last = bisect_right(offsets, stop - 1) - 1
        slices = []
        for number in range(first, last + 1):
            low = max(start, offsets[number])
            high = min(stop, offsets[number + 1])
            slices.append(self.slice(cat.args[number], low - offsets[number], high - low))
        return self.cat(slices)

    def _merged(self, low: Node, high: Node) -> Node | None:
        """Two neighbours in a ``cat`` as one node, where there is one."""
        width = low.width + high.width
        if low.op == high.op == "const":
            return self.const((high.detail << low.width) | low.detail, width)
        same_source = low.op == high.op == "slice" and low.args == high.args
        if same_source and low.detail + low.width == high.detail:
            return self.slice(low.args[0], low.detail, width)
        return None

    def _offsets_in(self, cat: Node) -> list[int]:
        """The bit at which each part starts, and lastly the whole width."""
        if cat not in self._offsets:
            self._offsets[cat] = [0, *accumulate(part.width for part in cat.args)]
        return self._offsets[cat]
