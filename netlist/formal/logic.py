"""Makes one-bit gates, and adders, comparators and the like out of them."""

from collections.abc import Iterable, Sequence
from functools import reduce

from ..errors import UnsupportedError
from ..graph import Graph, Node

MAX_GATES = 1_000_000
Bits = list[Node]
"""Least significant first."""
SMALL_WORD = 5
_Cases = dict[tuple[Node, ...], tuple[int, int]]
"""For a small word: with which of its values a gate may be 0, and 1."""
_EITHER = -1, -1


class Logic:
    """Makes gates, sharing equal ones and leaving out those that do nothing.

    The arms of a ``case`` arrive as a chain of multiplexers, though at most one is ever taken.
    Following each value of each small word through the gates shows which of them can go.
    """

    def __init__(self) -> None:
        self.graph = Graph()
        self.low, self.high = self.graph.const(0, 1), self.graph.const(1, 1)
        self._cases: dict[Node, _Cases] = {self.low: {}, self.high: {}}

    def sources(self, op: str, width: int, init: int = 0) -> Bits:
        """The bits of an ``input`` or a ``register``."""
        bits = [self.graph.fresh(op, 1, detail=init >> place & 1) for place in range(width)]
        for place, bit in enumerate(bits if 1 < width <= SMALL_WORD else ()):
            ones = sum((value >> place & 1) << value for value in range(1 << width))
            self._cases[bit] = {tuple(bits): (ones ^ (1 << (1 << width)) - 1, ones)}
        return bits

    def invert(self, a: Node) -> Node:
        inverse = self.graph.invert(a)
        if inverse not in self._cases:
            self._cases[inverse] = {
                word: (may[1], may[0]) for word, may in self._cases.get(a, {}).items()
            }
        return inverse

    def gate(self, op: str, a: Node, b: Node) -> Node:
        if a is b and op == "xor":
            return self.low
        if a.args == (b,) or b.args == (a,):  # one is the other inverted
            return self.low if op == "and" else self.high
        if max(a.index, b.index) > MAX_GATES:
            raise UnsupportedError(f"a design of more than {MAX_GATES:,} gates is not supported")
        a, b = (a, b) if a.index < b.index else (b, a)
        if a.op == "const":
            return self.invert(b) if (op, a) == ("xor", self.high) else self.graph.binary(op, a, b)

        if op == "and" and all(each.op == "not" and each.args[0].args for each in (a, b)):
            return self.invert(self.gate("or", a.args[0], b.args[0]))  # as `any` was written

        cases: _Cases = {}
        of_a, of_b = self._cases.get(a, {}), self._cases.get(b, {})
        for word in of_a | of_b:
            (a0, a1), (b0, b1) = of_a.get(word, _EITHER), of_b.get(word, _EITHER)
            if op == "xor":
                cases[word] = a0 & b0 | a1 & b1, a0 & b1 | a1 & b0
            elif not (a1 & b0 if op == "and" else a0 & b1):
                return a
            elif not (b1 & a0 if op == "and" else b0 & a1):
                return b
            else:
                cases[word] = (a0 | b0, a1 & b1) if op == "and" else (a0 & b0, a1 | b1)
            if 0 in cases[word]:
                return self.high if cases[word][1] else self.low
        result = self.graph.binary(op, a, b)
        self._cases.setdefault(result, {w: may for w, may in cases.items() if may[0] != may[1]})
        return result

    def mux(self, choice: Node, a: Node, b: Node) -> Node:
        if a is b or choice.op == "const":
            return self.graph.mux(choice, a, b)
        if a is self.high or a is choice:
            return self.gate("or", choice, b)
        if b is self.low or b is choice:
            return self.gate("and", choice, a)
        if a is self.low:
            return self.gate("and", self.invert(choice), b)
        if b is self.high:
            return self.gate("or", self.invert(choice), a)
        result, cases = self.graph.mux(choice, a, b), {}
        known = [self._cases.get(node, {}) for node in (choice, a, b)]
        for word in known[0] | known[1] | known[2]:
            (c0, c1), (a0, a1), (b0, b1) = (each.get(word, _EITHER) for each in known)
            cases[word] = c1 & a0 | c0 & b0, c1 & a1 | c0 & b1
        self._cases.setdefault(result, {w: may for w, may in cases.items() if may[0] != may[1]})
        return result

    def every(self, bits: Iterable[Node]) -> Node:
        return reduce(lambda a, b: self.gate("and", a, b), bits, self.high)

    def some(self, bits: Iterable[Node]) -> Node:
        return reduce(lambda a, b: self.gate("or", a, b), bits, self.low)

    def constant(self, value: int, width: int) -> Bits:
        return [self.high if value >> bit & 1 else self.low for bit in range(width)]

    def bitwise(self, op: str, a: Bits, b: Bits) -> Bits:
        return [self.gate(op, x, y) for x, y in zip(a, b, strict=True)]

    def choose(self, choice: Node, a: Bits, b: Bits) -> Bits:
        return [self.mux(choice, x, y) for x, y in zip(a, b, strict=True)]

    def equal(self, a: Bits, b: Bits) -> Node:
        if all(bit is self.low for bit in b):
            same = self.invert(self.some(a))
        else:
            same = self.every(map(self.invert, self.bitwise("xor", a, b)))
        if 1 < len(a) <= SMALL_WORD and same.args and all(bit.op == "const" for bit in b):
            only = 1 << sum(bit.detail << place for place, bit in enumerate(b))
            others = only ^ (1 << (1 << len(a))) - 1
            self._cases.setdefault(same, {})[tuple(a)] = others, only
            self._cases[self.invert(same)][tuple(a)] = only, others
        return same

    def add(self, a: Bits, b: Bits, subtract: bool = False) -> tuple[Bits, Node]:
        """The result, and its carry or borrow."""
        carry, result = self.low, []
        for x, y in zip(a, b, strict=True):
            differ = self.gate("xor", x, y)
            result.append(self.gate("xor", differ, carry))
            if y is self.low:
                carry = self.gate("and", self.invert(x) if subtract else x, carry)
            else:
                carry = self.mux(differ, y, carry) if subtract else self.mux(differ, carry, y)
        return result, carry

    def multiply(self, a: Bits, b: Bits) -> Bits:
        product = self.constant(0, len(a))
        for place, bit in enumerate(b):
            row = [self.gate("and", x, bit) for x in a[: len(a) - place]]
            product[place:] = self.add(product[place:], row)[0]
        return product

    def divide(self, a: Bits, b: Bits) -> tuple[Bits, Bits]:
        """Quotient and remainder, both 0 if ``b`` is."""
        zero = self.constant(0, len(a))
        quotient, remainder = [], zero
        for bit in reversed(a):
            difference, borrow = self.add([bit, *remainder], [*b, self.low], subtract=True)
            remainder = self.choose(borrow, [bit, *remainder[:-1]], difference[:-1])
            quotient.insert(0, self.invert(borrow))
        return self.choose(self.some(b), quotient, zero), self.choose(self.some(b), remainder, zero)

    def shift_down(self, a: Bits, amount: Bits) -> Bits:
        for place, bit in enumerate(amount):
            moved = a[min(1 << place, len(a)) :]
            a = self.choose(bit, moved + self.constant(0, len(a) - len(moved)), a)
        return a

    def select(self, rows: Sequence[Bits], address: Bits, width: int) -> Bits:
        """Past the last row, 0."""
        zero, rows = self.constant(0, width), list(rows) or [self.constant(0, width)]
        for bit in address:
            rows += [zero] * (len(rows) % 2)
            rows = [self.choose(bit, *pair) for pair in zip(rows[1::2], rows[::2], strict=True)]
        return rows[0]
