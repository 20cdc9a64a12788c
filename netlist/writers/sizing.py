"""Amaranth's expressions, which grow so as never to overflow, as terms of exact widths."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from .. import design as form
from ..graph import runs_of
from .tree import COMPARISONS, Term, number

LONG = 40
"""A term of this many parts that is needed twice gets a net, rather than being written twice."""
LOW, HIGH = number(0, 1), number(1, 1)
_PYTHON = {
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def cat(parts: Iterable[Term]) -> Term:
    joined: list[Term] = []
    for part in (
        p for each in parts if each.width for p in (each.args if each.op == "cat" else [each])
    ):
        last = joined[-1] if joined else None
        if last and last.op == part.op == "number":
            joined[-1] = number(part.value << last.width | last.value, last.width + part.width)
        elif (
            last
            and last.op == "net"
            and part == replace(last, value=last.value + last.width, width=part.width)
        ):
            joined[-1] = replace(last, width=last.width + part.width)
        elif last and part.width == 1 and part == (last.args[0] if last.op == "repeat" else last):
            joined[-1] = Term("repeat", last.width + 1, (part,))
        else:
            joined.append(part)
    if len(joined) > 1:
        return Term("cat", sum(part.width for part in joined), tuple(joined))
    return joined[0] if joined else number(0, 0)


def invert(a: Term) -> Term:
    if a.op == "number":
        return number(~a.value, a.width)
    if a.op in ("==", "!="):
        return replace(a, op="!=" if a.op == "==" else "==")
    return a.args[0] if a.op == "~" else Term("~", a.width, (a,))


def binary(op: str, a: Term, b: Term) -> Term:
    op = {"+": "^", "-": "^", "*": "&"}.get(op, op) if a.width == 1 else op
    if a.op == b.op == "number":
        return number(_PYTHON[op](a.value, b.value), a.width)
    if a.op == "number" and op != "-":
        a, b = b, a
    if b == number(0, b.width):
        return b if op in "&*" else a
    if b == number(-1, b.width) and op in "&|^":
        return a if op == "&" else b if op == "|" else invert(a)
    return Term(op, a.width, (a, b))


def chain(op: str, bits: Iterable[Term]) -> Term:
    """One-bit terms joined by one operator, with no nesting."""
    deciding = {"&": LOW, "|": HIGH}[op]
    parts = [
        p for bit in bits for p in (bit.args if bit.op == op else [bit]) if p != invert(deciding)
    ]
    if deciding in parts or not parts:
        return deciding if parts else invert(deciding)
    return parts[0] if len(parts) == 1 else Term(op, 1, tuple(parts))


def like(term: Term, other: Term) -> Term:
    """Numbers in ``term`` are spelled as values of ``other`` are."""
    if term.op == "?":
        return replace(term, args=(term.args[0], *(like(arm, other) for arm in term.args[1:])))
    nets = [each.net for each in (other, *other.args) if each.is_whole_net]
    return (
        replace(term, net=nets[0])
        if term.op == "number" and nets and other.op in ("net", "&")
        else term
    )


def compare(op: str, a: Term, b: Term, signed: bool = False) -> Term:
    sign = 1 << a.width - 1 if signed and a.width else 0
    ends = [
        [(t.value ^ sign) - sign] if t.op == "number" else [-sign, (1 << a.width) - 1 - sign]
        for t in (a, b)
    ]
    answers = {_PYTHON[op](x, y) for x in ends[0] for y in ends[1]}
    if len(answers) == 1 and (op not in ("==", "!=") or a.op == b.op == "number"):
        return number(answers.pop(), 1)
    if op in ("==", "!="):
        a, b = (b, a) if a.op == "number" else (a, b)
        if a.width == 1 and b.op == "number":
            return a if b.value == (op == "==") else invert(a)
        return Term(op, 1, (a, like(b, a)))
    if a.width == 1:
        a, b = (cat([each, each if signed else LOW]) for each in (a, b))
    return Term(op, 1, (a, b), signed=signed)


def choose(condition: Term, a: Term, b: Term) -> Term:
    if condition.op == "number" or a == b:
        return a if condition.value or a == b else b
    if condition.op == "~":
        return choose(condition.args[0], b, a)
    return Term("?", a.width, (condition, a, b))


def reduced(op: str, a: Term) -> Term:
    if a.op == "number":
        answers = {
            "any": a.value != 0,
            "all": a == number(-1, a.width),
            "parity": a.value.bit_count(),
        }
        return number(answers[op], 1)
    if a.op == "repeat" and op != "parity":
        return a.args[0]
    if a.op == "cat" or (a.op == "net" and a.width <= 3 and not a.is_whole_net):
        parts = a.args or [replace(a, value=a.value + n, width=1) for n in range(a.width)]
        bits = [
            reduced(op, part) if part.width > 1 or part.op == "number" else part for part in parts
        ]
        if op == "parity":
            return reduce(lambda x, y: binary("^", x, y), bits)
        return chain("|" if op == "any" else "&", bits)
    return a if a.width == 1 else Term(op, 1, (a,))


class Sizing:
    """``wire_bits`` gives a run of a wire's bits, and ``hold`` puts a term on a net of its own."""

    def __init__(
        self, wire_bits: Callable[[form.Wire, int, int], Term], hold: Callable[[Term], Term]
    ) -> None:
        self._wire_bits, self.hold = wire_bits, hold
        self._done: dict[tuple[form.Expr, int, int], Term] = {}
        self._uses = Counter[tuple[form.Expr, int, int]]()

    def bits(self, expr: form.Expr, start: int = 0, width: int | None = None) -> Term:
        """Past its own width, an expression goes on with its sign."""
        key = expr, start, (width := expr.width if width is None else width)
        if key not in self._done:
            self._done[key] = self._extended(expr, start, width)
        elif not self._uses[key]:
            self._uses[key] = 1
            if any(count > LONG for count, _ in enumerate(self._done[key].walk())):
                self._done[key] = self.hold(self._done[key])
        return self._done[key]

    def matches(self, test: form.Expr, patterns: form.Patterns) -> Term:
        def one(pattern: str) -> Term:
            cared = int("0" + pattern.replace("0", "1").replace("-", "0"), 2)
            wanted = int("0" + pattern.replace("-", "0"), 2)
            runs = reversed(list(runs_of(cared)))
            return chain(
                "&", (compare("==", self.bits(test, s, n), number(wanted >> s, n)) for s, n in runs)
            )

        return HIGH if patterns is None else chain("|", map(one, patterns))

    def part_of(self, term: Term, start: int, width: int) -> Term:
        if width == term.width:
            return term
        if term.op == "number":
            return number(term.value >> start, width)
        term = term if term.op == "net" else self.hold(term)
        return replace(term, value=term.value + start, width=width)

    def _extended(self, expr: form.Expr, start: int, width: int) -> Term:
        if isinstance(expr, form.Const):
            return number(expr.value >> start, width)
        inside = max(0, min(width, expr.width - start))
        exact = isinstance(expr, form.Operator) and expr.operator in ("+", "-", "*") and not start
        if width and (inside == width or exact):
            return self._inside(expr, start, width)
        fill = self.bits(expr, expr.width - 1, 1) if expr.signed and width else LOW
        return cat(
            [
                self._inside(expr, start, inside) if inside else number(0, 0),
                *[fill] * (width - inside),
            ]
        )

    def _inside(self, expr: form.Expr, start: int, width: int) -> Term:
        bits = self.bits
        match expr:
            case form.Wire():
                return self._wire_bits(expr, start, width)
            case form.Slice():
                return bits(expr.value, expr.start + start, width)
            case form.Concat():
                parts = []
                for part in expr.parts:
                    low, high = max(start, 0), min(start + width, part.width)
                    parts += [bits(part, low, high - low)] if low < high else []
                    start -= part.width
                return cat(parts)
            case form.Select():
                result = number(0, width)
                for patterns, value in reversed(expr.cases):
                    if patterns == ("0" * expr.test.width,):  # as Mux makes it
                        result = choose(
                            reduced("any", bits(expr.test)), result, bits(value, start, width)
                        )
                    else:
                        result = choose(
                            self.matches(expr.test, patterns), bits(value, start, width), result
                        )
                return result
            case form.IndexedSlice():
                return self._part(expr, start, width)
            case form.Operator(operands=(a,)):
                return self._unary(expr.operator, a, start, width)
            case form.Operator(operands=(a, b)):
                return self._binary(expr.operator, a, b, start, width)
        raise AssertionError(expr)

    def _unary(self, op: str, a: form.Expr, start: int, width: int) -> Term:
        if op == "-":
            value = self.bits(a, 0, start + width)
            if value.op == "number" or value.width == 1:
                return self.part_of(binary("-", number(0, value.width), value), start, width)
            return self.part_of(Term("neg", value.width, (value,)), start, width)
        if kind := {"b": "any", "r|": "any", "r&": "all", "r^": "parity"}.get(op):
            if isinstance(a, form.Concat) and kind != "parity":  # keeps the bits as they are listed
                parts = (reduced(kind, self.bits(part)) for part in a.parts)
                return chain("|" if kind == "any" else "&", parts)
            return reduced(kind, self.bits(a))
        return invert(self.bits(a, start, width)) if op == "~" else self.bits(a, start, width)

    def _binary(self, op: str, a: form.Expr, b: form.Expr, start: int, width: int) -> Term:
        bits, top = self.bits, start + width
        if op in ("&", "|", "^"):
            x, y = bits(a, start, width), bits(b, start, width)
            return chain(op, [x, y]) if width == 1 and op != "^" else binary(op, x, y)
        if op in ("+", "-", "*"):
            return self.part_of(binary(op, bits(a, 0, top), bits(b, 0, top)), start, width)
        if op == "<<":
            return self.part_of(self._shift("<<", bits(a, 0, max(top, 2)), bits(b)), start, width)
        if op == ">>":
            return self._shifted_down(a, bits(b), start, width)
        signed = a.signed or b.signed
        common = max(each.width + (signed and not each.signed) for each in (a, b))
        if op in COMPARISONS:
            return compare(op, bits(a, 0, common), bits(b, 0, common), signed)
        common = max(common + signed, top, 2)
        return self.part_of(
            self._divide(op, bits(a, 0, common), bits(b, 0, common), signed), start, width
        )

    def _part(self, expr: form.IndexedSlice, start: int, width: int) -> Term:
        value, index = expr.value, self.bits(expr.index)
        if (
            expr.width == expr.stride == 1 < value.width
            and not value.signed
            and index.op != "number"
        ):
            source, needed = self.bits(value), (value.width - 1).bit_length()
            source = source if source.is_whole_net else self.hold(source)
            guards = ()
            if 1 << index.width > value.width:
                guards = (compare("<", index, number(value.width, index.width)),)
            return Term("bit", 1, (self.bits(expr.index, 0, needed), *guards), source.net)
        wide = index.width + (expr.stride - 1).bit_length()
        if expr.stride > 1 and index.width:
            index = binary("*", self.bits(expr.index, 0, wide), number(expr.stride, wide))
        return self._shifted_down(value, index, start, width)

    def _shifted_down(self, a: form.Expr, amount: Term, start: int, width: int) -> Term:
        if amount.op == "number":
            return self.bits(a, start + min(amount.value, a.width), width)
        value = self.bits(a, 0, max(a.width, start + width, 2))
        return self.part_of(self._shift(">>", value, amount, a.signed), start, width)

    def _shift(self, op: str, a: Term, amount: Term, signed: bool = False) -> Term:
        if amount.op == "number" and not amount.value:
            return a
        if amount.width > 16:  # VHDL's integers could not hold it
            short = a.width.bit_length()
            too_far = compare(">", amount, number(a.width, amount.width))
            amount = choose(too_far, number(a.width, short), self.part_of(amount, 0, short))
        return Term(op, a.width, (a, amount), signed=signed)

    def _divide(self, op: str, a: Term, b: Term, signed: bool) -> Term:
        """As in Python: the quotient rounds down. Dividing by 0 gives 0."""
        zero, size = number(0, a.width), a.width
        by_zero = compare("==", b, zero)
        b = choose(by_zero, number(1, size), b)
        result = Term("/" if op == "//" else "%", size, (a, b), signed=signed)
        if signed:
            rest = self.hold(Term("%", size, (a, b), signed=True))
            opposite = compare("!=", self.part_of(rest, size - 1, 1), compare("<", b, zero, True))
            rounded_up = chain("&", [compare("!=", rest, zero), opposite])
            if op == "//":
                result = binary("-", result, cat([rounded_up, number(0, size - 1)]))
            else:
                result = binary("+", rest, choose(rounded_up, b, zero))
        return choose(by_zero, zero, result)
