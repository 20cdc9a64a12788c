"""Amaranth's expressions, with their signs and growing widths, as graph primitives."""

from collections.abc import Callable, Iterator, Sequence

from . import design as form
from .graph import Graph, Node

_SAME_WIDTH = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
"""The operators whose low bits depend only on the low bits of their operands."""


class Lowering:
    """Call it with an expression to get its node. ``wire_node`` gives the node of each wire."""

    def __init__(self, graph: Graph, wire_node: Callable[[form.Wire], Node]) -> None:
        self.graph = graph
        self._wire_node = wire_node
        self._done: dict[tuple[form.Expr, int], Node] = {}

    def __call__(self, expr: form.Expr, width: int | None = None) -> Node:
        """The expression's value, cut or extended to ``width``.

        Asking only for the bits that are used keeps ``count + 1`` as narrow as ``count``.
        """
        width = expr.width if width is None else width
        if width > expr.width:
            return self.graph.resize(self(expr), width, expr.signed)
        if (expr, width) not in self._done:
            self._done[expr, width] = self.graph.resize(self._at_least(expr, width), width)
        return self._done[expr, width]

    def first_match(self, test: form.Expr, cases: Sequence[form.Patterns]) -> Iterator[Node]:
        """For each case, whether it is the first to match."""
        value = self(test)
        matches = (self._matches(value, patterns) for patterns in cases)
        if _are_exclusive(cases):
            return matches
        return self.first_true(matches)

    def first_true(self, conditions: Iterator[Node]) -> Iterator[Node]:
        """For each one-bit condition, whether it holds and none before it does."""
        graph = self.graph
        none_yet = graph.const(1, 1)
        for condition in conditions:
            yield graph.binary("and", none_yet, condition)
            none_yet = graph.binary("and", none_yet, graph.invert(condition))

    def _matches(self, value: Node, patterns: form.Patterns) -> Node:
        graph = self.graph
        if patterns is None:
            return graph.const(1, 1)
        result = graph.const(0, 1)
        for pattern in patterns:
            wanted = graph.const(_bits_among(pattern, "1"), value.width)
            compared = graph.const(_bits_among(pattern, "01"), value.width)
            masked = graph.binary("and", value, compared)
            result = graph.binary("or", result, graph.equal(masked, wanted))
        return result

    def _at_least(self, expr: form.Expr, width: int) -> Node:
        """A node whose low ``width`` bits are the expression's."""
        graph = self.graph
        match expr:
            case form.Const():
                return graph.const(expr.value, width)
            case form.Wire():
                return self._wire_node(expr)
            case form.Slice():
                return graph.slice(self(expr.value), expr.start, width)
            case form.Concat():
                return graph.cat(self(part) for part in expr.parts)
            case form.IndexedSlice():
                return self._indexed_slice(expr, width)
            case form.Select():
                result = graph.const(0, width)
                test = self(expr.test)
                for patterns, value in reversed(expr.cases):
                    result = graph.mux(self._matches(test, patterns), self(value, width), result)
                return result
            case form.Operator(operands=(a,)):
                return self._unary(expr.operator, a, width)
            case form.Operator(operands=(a, b)):
                return self._binary(expr.operator, a, b, width)
        raise AssertionError(expr)

    def _indexed_slice(self, expr: form.IndexedSlice, width: int) -> Node:
        graph = self.graph
        start_width = expr.index.width + (expr.stride - 1).bit_length()
        start = self(expr.index, start_width)
        if expr.stride > 1:
            start = graph.binary("mul", start, graph.const(expr.stride, start_width))
        fill = self._past_the_end(expr.value)
        padding = graph.spread(fill, max(0, width - expr.value.width))
        return self._shift_right(graph.cat([self(expr.value), padding]), start, fill)

    def _past_the_end(self, expr: form.Expr) -> Node:
        """The bit that an indexed slice finds everywhere above a value's own."""
        return self._extension(expr)

    def _extension(self, expr: form.Expr) -> Node:
        """The bit with which a value is made wider."""
        return self.graph.sign(self(expr)) if expr.signed else self.graph.const(0, 1)

    def _unary(self, operator: str, a: form.Expr, width: int) -> Node:
        graph = self.graph
        match operator:
            case "~":
                return graph.invert(self(a, width))
            case "-":
                return self._negate(self(a, width))
            case "b" | "r|":
                return graph.nonzero(self(a))
            case "r&":
                return graph.equal(self(a), graph.const(-1, a.width))
            case "r^":
                return graph.parity(self(a))
            case "u" | "s" | "+":
                return self(a, width)
        raise AssertionError(operator)

    def _binary(self, operator: str, a: form.Expr, b: form.Expr, width: int) -> Node:
        graph = self.graph
        if operator in _SAME_WIDTH:
            return graph.binary(_SAME_WIDTH[operator], self(a, width), self(b, width))
        if operator == "<<":
            return graph.binary("shl", self(a, width), self(b))
        if operator == ">>":
            return self._shift_right(self(a), self(b), self._extension(a))

        # The rest depend on all bits of both operands, so give them a shape that holds either.
        signed = a.signed or b.signed
        common = max(_width_as(a, signed), _width_as(b, signed))
        if operator in ("//", "%"):
            common = max(common, width)
            return self._divide(operator, self(a, common), self(b, common), signed)
        return self._compare(operator, self(a, common), self(b, common), signed)

    def _compare(self, operator: str, a: Node, b: Node, signed: bool) -> Node:
        graph = self.graph
        if operator == "==":
            return graph.equal(a, b)
        if operator == "!=":
            return graph.invert(graph.equal(a, b))
        if signed:  # flipping the sign bits puts signed numbers in unsigned order
            sign_bit = graph.const(1 << (a.width - 1), a.width)
            a = graph.binary("xor", a, sign_bit)
            b = graph.binary("xor", b, sign_bit)
        match operator:
            case "<":
                return graph.less(a, b)
            case ">":
                return graph.less(b, a)
            case ">=":
                return graph.invert(graph.less(a, b))
            case "<=":
                return graph.invert(graph.less(b, a))
        raise AssertionError(operator)

    def _negate(self, a: Node) -> Node:
        return self.graph.binary("sub", self.graph.const(0, a.width), a)

    def _shift_right(self, a: Node, amount: Node, fill_bit: Node) -> Node:
        """To have ones come in, the number is inverted before and after the shift."""
        graph = self.graph
        fill = graph.spread(fill_bit, a.width)
        shifted = graph.binary("shr", graph.binary("xor", a, fill), amount)
        return graph.binary("xor", shifted, fill)

    def _divide(self, operator: str, a: Node, b: Node, signed: bool) -> Node:
        """As in Python: the quotient rounds down, and the remainder takes the divisor's sign."""
        graph = self.graph
        if not signed:
            return graph.binary("div" if operator == "//" else "rem", a, b)
        a_negative = graph.sign(a)
        b_negative = graph.sign(b)
        a_size = graph.mux(a_negative, self._negate(a), a)
        b_size = graph.mux(b_negative, self._negate(b), b)
        remainder = graph.binary("rem", a_size, b_size)
        opposite = graph.binary("xor", a_negative, b_negative)
        inexact = graph.nonzero(remainder)
        if operator == "//":
            quotient = graph.binary("div", a_size, b_size)
            # In two's complement, ~q is -q - 1.
            rounded_down = graph.mux(inexact, graph.invert(quotient), self._negate(quotient))
            return graph.mux(opposite, rounded_down, quotient)
        wraps = graph.binary("and", opposite, inexact)
        size = graph.mux(wraps, graph.binary("sub", b_size, remainder), remainder)
        return graph.mux(b_negative, self._negate(size), size)


class SimulatorLowering(Lowering):
    """As Amaranth's simulator works expressions out, where that differs from its Verilog.

    It computes with Python's unbounded integers, and does not cut the result of ``~`` or of a
    change of sign to its width before it takes an indexed slice.
    """

    def _past_the_end(self, expr: form.Expr) -> Node:
        match expr:
            case form.Operator(operator="~"):
                return self.graph.const(1, 1)
            case form.Operator(operator="u" | "s"):
                return self._past_the_end(expr.operands[0])
        return self._extension(expr)


def _are_exclusive(cases: Sequence[form.Patterns]) -> bool:
    """Whether the cases are all different exact values, so that no two can match at once."""
    if None in cases:
        return False
    keys = [key for patterns in cases for key in patterns or ()]
    has_wildcard = any("-" in key for key in keys)
    return not has_wildcard and len(set(keys)) == len(keys)


def _bits_among(pattern: str, symbols: str) -> int:
    """The number with a 1 wherever the pattern has one of the symbols."""
    return sum(1 << place for place, symbol in enumerate(reversed(pattern)) if symbol in symbols)


def _width_as(expr: form.Expr, signed: bool) -> int:
    """The bits needed to hold an expression: one more if an unsigned one is to have a sign."""
    if signed and not expr.signed:
        return expr.width + 1
    return expr.width
