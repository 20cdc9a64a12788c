"""Amaranth's expressions, with their signs and growing widths, as graph primitives."""

from collections.abc import Callable, Iterator, Sequence

from . import design as form
from .graph import Graph, Node

_SAME_WIDTH = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}


class Lowering:
    def __init__(self, graph: Graph, wire_node: Callable[[form.Wire], Node]) -> None:
        self._graph = graph
        self._wire_node = wire_node
        self._done: dict[tuple[form.Expr, int], Node] = {}

    def __call__(self, expr: form.Expr, width: int | None = None) -> Node:
        """The expression's value, cut or extended to ``width``.

        Asking only for the bits that are used keeps ``count + 1`` as narrow as ``count``.
        """
        width = expr.width if width is None else width
        if width > expr.width:
            return self._graph.resize(self(expr), width, expr.signed)
        if (expr, width) not in self._done:
            self._done[expr, width] = self._graph.resize(self._at_least(expr, width), width)
        return self._done[expr, width]

    def first_match(self, test: form.Expr, cases: Sequence[form.Patterns]) -> Iterator[Node]:
        """For each case, whether it is the first to match."""
        value = self(test)
        matches = (self._matches(value, patterns) for patterns in cases)
        keys = [key for patterns in cases for key in patterns or ()]
        exact = len(set(keys)) == len(keys) and not any("-" in key for key in keys)
        return matches if exact and None not in cases else self.first_true(matches)

    def first_true(self, conditions: Iterator[Node]) -> Iterator[Node]:
        graph = self._graph
        none_yet = graph.const(1, 1)
        for condition in conditions:
            yield graph.binary("and", none_yet, condition)
            none_yet = graph.binary("and", none_yet, graph.invert(condition))

    def _matches(self, value: Node, patterns: form.Patterns) -> Node:
        graph = self._graph
        result = graph.const(patterns is None, 1)
        for pattern in patterns or ():
            cared = int("0" + pattern.replace("0", "1").replace("-", "0"), 2)
            wanted = graph.const(int("0" + pattern.replace("-", "0"), 2), value.width)
            masked = graph.binary("and", value, graph.const(cared, value.width))
            result = graph.binary("or", result, graph.equal(masked, wanted))
        return result

    def _at_least(self, expr: form.Expr, width: int) -> Node:
        """A node whose low ``width`` bits are the expression's."""
        graph = self._graph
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
                index = self(expr.index, expr.index.width + (expr.stride - 1).bit_length())
                if expr.stride > 1:
                    index = graph.binary("mul", index, graph.const(expr.stride, index.width))
                whole = self(expr.value, max(width, expr.value.width))
                return self._shift_right(whole, index, expr.value.signed)
            case form.Select():
                result, test = graph.const(0, width), self(expr.test)
                for patterns, value in reversed(expr.cases):
                    result = graph.mux(self._matches(test, patterns), self(value, width), result)
                return result
            case form.Operator(operands=(a,)):
                return self._unary(expr.operator, a, width)
            case form.Operator(operands=(a, b)):
                return self._binary(expr.operator, a, b, width)
        raise AssertionError(expr)

    def _unary(self, operator: str, a: form.Expr, width: int) -> Node:
        graph = self._graph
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
        graph = self._graph
        if operator in _SAME_WIDTH:
            return graph.binary(_SAME_WIDTH[operator], self(a, width), self(b, width))
        if operator == "<<":
            return graph.binary("shl", self(a, width), self(b))
        if operator == ">>":
            return self._shift_right(self(a), self(b), a.signed)

        # The rest depend on all bits of both operands, so give them a shape that holds either.
        signed = a.signed or b.signed
        common = max(operand.width + (signed and not operand.signed) for operand in (a, b))
        if operator in ("//", "%"):
            common = max(common, width)
            return self._divide(operator, self(a, common), self(b, common), signed)
        x, y = self(a, common), self(b, common)
        if operator in ("==", "!="):
            return graph.equal(x, y) if operator == "==" else graph.invert(graph.equal(x, y))
        if signed:  # flipping the sign bits puts signed numbers in unsigned order
            top = graph.const(1 << common - 1, common)
            x, y = graph.binary("xor", x, top), graph.binary("xor", y, top)
        less = graph.less(x, y) if operator in ("<", ">=") else graph.less(y, x)
        return less if operator in ("<", ">") else graph.invert(less)

    def _negate(self, a: Node) -> Node:
        return self._graph.binary("sub", self._graph.const(0, a.width), a)

    def _shift_right(self, a: Node, amount: Node, signed: bool) -> Node:
        graph = self._graph
        fill = graph.spread(graph.sign(a), a.width) if signed else graph.const(0, a.width)
        return graph.binary("xor", graph.binary("shr", graph.binary("xor", a, fill), amount), fill)

    def _divide(self, operator: str, a: Node, b: Node, signed: bool) -> Node:
        """As in Python: the quotient rounds down, and the remainder takes the divisor's sign."""
        graph = self._graph
        if not signed:
            return graph.binary("div" if operator == "//" else "rem", a, b)
        a_negative, b_negative = graph.sign(a), graph.sign(b)
        a_size = graph.mux(a_negative, self._negate(a), a)
        b_size = graph.mux(b_negative, self._negate(b), b)
        remainder = graph.binary("rem", a_size, b_size)
        opposite, inexact = graph.binary("xor", a_negative, b_negative), graph.nonzero(remainder)
        if operator == "//":
            quotient = graph.binary("div", a_size, b_size)
            rounded_down = graph.mux(inexact, graph.invert(quotient), self._negate(quotient))
            return graph.mux(opposite, rounded_down, quotient)
        wraps = graph.binary("and", opposite, inexact)
        size = graph.mux(wraps, graph.binary("sub", b_size, remainder), remainder)
        return graph.mux(b_negative, self._negate(size), size)
