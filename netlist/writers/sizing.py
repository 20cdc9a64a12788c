"""Amaranth's expressions, which grow so as never to overflow, as terms of exact widths.

The question is always for some run of an expression's bits, and it is passed down to the operands.
With ``a`` and ``b`` of four bits, ``a + b`` has five::

    bits 0 to 3     a + b
    bits 0 to 4     {1'b0, a} + {1'b0, b}
    bit 4           x_term[4], after x_term = {1'b0, a} + {1'b0, b}

The last needs a net because neither language can slice an expression.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from .. import design as form
from ..graph import runs_of
from .folding import (
    EMPTY,
    HIGH,
    LOW,
    binary,
    cat,
    chain,
    compare,
    divided_numbers,
    invert,
    join_reductions,
    mux,
    reduction,
    shift,
)
from .tree import COMPARISONS, Term, number

MAX_REPEATED_NODES = 41
"""A larger term that is needed twice gets a net, rather than being written twice."""
MAX_CHAINED_CASES = 64
"""A longer chain of multiplexers goes on in another net, so that no term is nested too deeply."""
MAX_SHIFT_AMOUNT_WIDTH = 16
"""In bits. VHDL shifts by an integer, which could not hold an amount of any width."""
MIN_VECTOR_WIDTH = 2
"""Shifts and divisions are at least this wide, since one bit is no vector in VHDL."""

_MODULAR = "+", "-", "*"
"""The operators whose low bits depend only on their operands' low bits."""
_REDUCTIONS = {"b": "any", "r|": "any", "r&": "all", "r^": "parity"}

_BitRun = tuple[form.Expr, int, int]
"""An expression, a first bit and a width."""


class Sizing:
    """Turns the expressions of one module into terms.

    ``wire_bits`` gives a run of a wire's bits, and ``to_net`` puts a term on a net of its own. Both
    may declare nets, so the order in which bits are asked for shows in the text.
    """

    def __init__(
        self, wire_bits: Callable[[form.Wire, int, int], Term], to_net: Callable[[Term], Term]
    ) -> None:
        self._wire_bits = wire_bits
        self._to_net = to_net
        self._terms: dict[_BitRun, Term] = {}
        self._reused: set[_BitRun] = set()

    def bits(self, expr: form.Expr, start: int = 0, width: int | None = None) -> Term:
        """A run of an expression's bits, by default all. Beyond its width, it is extended."""
        if width is None:
            width = expr.width
        key = expr, start, width
        if key not in self._terms:
            self._terms[key] = self._extended(expr, start, width)
        elif key not in self._reused:
            self._reused.add(key)
            if _is_too_large_to_repeat(self._terms[key]):
                self._terms[key] = self._to_net(self._terms[key])
        return self._terms[key]

    def matches(self, test: form.Expr, patterns: form.Patterns) -> Term:
        """One bit that is high when ``test`` matches any of the patterns."""
        if patterns is None:
            return HIGH
        return chain("|", [self._matches_pattern(test, pattern) for pattern in patterns])

    def _matches_pattern(self, test: form.Expr, pattern: str) -> Term:
        """Compares each run of bits between the don't-cares, most significant first."""
        cared_for = int("0" + pattern.replace("0", "1").replace("-", "0"), 2)
        wanted = int("0" + pattern.replace("-", "0"), 2)
        comparisons = [
            compare("==", self.bits(test, start, width), number(wanted >> start, width))
            for start, width in reversed(list(runs_of(cared_for)))
        ]
        return chain("&", comparisons)

    def _slice(self, term: Term, start: int, width: int) -> Term:
        if width == term.width:
            return term
        if term.op == "number":
            return number(term.value >> start, width)
        if term.op != "net":
            term = self._to_net(term)
        return replace(term, value=term.value + start, width=width)

    def _extended(self, expr: form.Expr, start: int, width: int) -> Term:
        """Any run of bits: those within the expression, then copies of its sign."""
        if isinstance(expr, form.Const):
            return number(expr.value >> start, width)
        if width == 0:
            return EMPTY
        width_within = max(0, min(width, expr.width - start))
        is_modular = isinstance(expr, form.Operator) and expr.operator in _MODULAR
        if width_within == width or (is_modular and start == 0):  # that works at any width
            return self._within(expr, start, width)
        sign = self.bits(expr, expr.width - 1, 1) if expr.signed else LOW
        within = self._within(expr, start, width_within) if width_within else EMPTY
        extension = [sign] * (width - width_within)
        return cat([within, *extension])

    def _within(self, expr: form.Expr, start: int, width: int) -> Term:
        match expr:
            case form.Wire():
                return self._wire_bits(expr, start, width)
            case form.Slice():
                return self.bits(expr.value, expr.start + start, width)
            case form.Concat():
                return self._concat(expr, start, width)
            case form.Select():
                return self._select(expr, start, width)
            case form.IndexedSlice():
                return self._indexed_slice(expr, start, width)
            case form.Operator(operands=(a,)):
                return self._unary(expr.operator, a, start, width)
            case form.Operator(operands=(a, b)):
                return self._binary(expr.operator, a, b, start, width)
        raise AssertionError(expr)

    def _concat(self, expr: form.Concat, start: int, width: int) -> Term:
        parts = []
        for part in expr.parts:
            low = max(start, 0)
            high = min(start + width, part.width)
            if low < high:
                parts.append(self.bits(part, low, high - low))
            start -= part.width
        return cat(parts)

    def _select(self, expr: form.Select, start: int, width: int) -> Term:
        """A chain of multiplexers, built from the last case back to the first."""
        result = number(0, width)
        only_zero = ("0" * expr.test.width,)  # as Mux makes it
        for done, (patterns, value) in enumerate(reversed(expr.cases)):
            if done and done % MAX_CHAINED_CASES == 0 and result.op == "?":
                result = self._to_net(result)
            if patterns == only_zero:
                is_not_zero = reduction("any", self.bits(expr.test))
                result = mux(is_not_zero, result, self.bits(value, start, width))
            else:
                is_chosen = self.matches(expr.test, patterns)
                result = mux(is_chosen, self.bits(value, start, width), result)
        return result

    def _unary(self, op: str, a: form.Expr, start: int, width: int) -> Term:
        if op == "-":
            return self._slice(_negated(self.bits(a, 0, start + width)), start, width)
        if op == "~":
            return invert(self.bits(a, start, width))
        if op in _REDUCTIONS:
            return self._reduction(_REDUCTIONS[op], a)
        return self.bits(a, start, width)  # as_signed and as_unsigned change no bit

    def _reduction(self, op: str, a: form.Expr) -> Term:
        if isinstance(a, form.Concat) and op != "parity":  # keeps the bits as they are listed
            return join_reductions(op, [reduction(op, self.bits(part)) for part in a.parts])
        return reduction(op, self.bits(a))

    def _binary(self, op: str, a: form.Expr, b: form.Expr, start: int, width: int) -> Term:
        stop = start + width
        if op in ("&", "|", "^"):
            left = self.bits(a, start, width)
            right = self.bits(b, start, width)
            if width == 1 and op != "^":
                return chain(op, [left, right])
            return binary(op, left, right)
        if op == ">>":
            return self._shifted_right(a, self.bits(b), start, width)
        if op in COMPARISONS:
            common = _common_width(a, b)
            signed = a.signed or b.signed
            return compare(op, self.bits(a, 0, common), self.bits(b, 0, common), signed)

        # The rest are worked out from bit 0, whichever bits are wanted.
        if op in _MODULAR:
            result = binary(op, self.bits(a, 0, stop), self.bits(b, 0, stop))
        elif op == "<<":
            value = self.bits(a, 0, max(stop, MIN_VECTOR_WIDTH))
            result = self._shift("<<", value, self.bits(b))
        else:
            result = self._division(op, a, b, stop)
        return self._slice(result, start, width)

    def _indexed_slice(self, expr: form.IndexedSlice, start: int, width: int) -> Term:
        """One bit of an unsigned vector is written with an index, and all else as a shift."""
        index = self.bits(expr.index)
        is_one_bit = expr.width == 1 and expr.stride == 1
        of_unsigned_vector = expr.value.width > 1 and not expr.value.signed
        if is_one_bit and of_unsigned_vector and index.op != "number":
            return self._indexed_bit(expr, index)
        amount = index
        if expr.stride > 1 and index.width:
            amount_width = index.width + (expr.stride - 1).bit_length()
            wide_index = self.bits(expr.index, 0, amount_width)
            amount = binary("*", wide_index, number(expr.stride, amount_width))
        return self._shifted_right(expr.value, amount, start, width)

    def _indexed_bit(self, expr: form.IndexedSlice, index: Term) -> Term:
        vector = self.bits(expr.value)
        if not vector.is_whole_net:
            vector = self._to_net(vector)
        length = expr.value.width
        exact_index = self.bits(expr.index, 0, (length - 1).bit_length())
        if (1 << index.width) <= length:
            return Term("bit", 1, (exact_index,), vector.net)
        is_in_range = compare("<", index, number(length, index.width))
        return Term("bit", 1, (exact_index, is_in_range), vector.net)

    def _shifted_right(self, a: form.Expr, amount: Term, start: int, width: int) -> Term:
        if amount.op == "number":
            return self.bits(a, start + min(amount.value, a.width), width)
        value = self.bits(a, 0, max(a.width, start + width, MIN_VECTOR_WIDTH))
        return self._slice(self._shift(">>", value, amount, a.signed), start, width)

    def _shift(self, op: str, value: Term, amount: Term, signed: bool = False) -> Term:
        if amount.width > MAX_SHIFT_AMOUNT_WIDTH:
            # Shifting by the value's width moves every bit out, as any larger amount would.
            narrow = value.width.bit_length()
            too_far = compare(">", amount, number(value.width, amount.width))
            amount = mux(too_far, number(value.width, narrow), self._slice(amount, 0, narrow))
        return shift(op, value, amount, signed)

    def _division(self, op: str, a: form.Expr, b: form.Expr, min_width: int) -> Term:
        """``//`` or ``%`` as in Python, where the quotient rounds down. Dividing by 0 gives 0."""
        signed = a.signed or b.signed
        width = _common_width(a, b)
        if signed:
            width += 1  # the most negative number, divided by -1, needs it
        width = max(width, min_width, MIN_VECTOR_WIDTH)
        dividend = self.bits(a, 0, width)
        divisor = self.bits(b, 0, width)
        if dividend.op == divisor.op == "number":
            return divided_numbers(op, dividend, divisor, signed)
        zero = number(0, width)
        by_zero = compare("==", divisor, zero)
        divisor = mux(by_zero, number(1, width), divisor)
        if signed:
            result = self._floored_division(op, dividend, divisor)
        else:
            result = Term("/" if op == "//" else "%", width, (dividend, divisor))
        return mux(by_zero, zero, result)

    def _floored_division(self, op: str, dividend: Term, divisor: Term) -> Term:
        """Corrects HDL's signed division, which rounds towards zero: -7 / 2 is -3 there, not -4."""
        width = dividend.width
        zero = number(0, width)
        remainder = self._to_net(Term("%", width, (dividend, divisor), signed=True))
        remainder_is_negative = self._slice(remainder, width - 1, 1)
        divisor_is_negative = compare("<", divisor, zero, signed=True)
        signs_differ = compare("!=", remainder_is_negative, divisor_is_negative)
        rounded_up = chain("&", [compare("!=", remainder, zero), signs_differ])
        if op == "%":
            return binary("+", remainder, mux(rounded_up, divisor, zero))
        quotient = Term("/", width, (dividend, divisor), signed=True)
        return binary("-", quotient, cat([rounded_up, number(0, width - 1)]))


def _is_too_large_to_repeat(term: Term) -> bool:
    nodes = islice(term.walk(), MAX_REPEATED_NODES + 1)  # the whole walk could be very long
    return len(list(nodes)) > MAX_REPEATED_NODES


def _negated(term: Term) -> Term:
    if term.op == "number" or term.width == 1:
        return binary("-", number(0, term.width), term)
    return Term("neg", term.width, (term,))


def _common_width(a: form.Expr, b: form.Expr) -> int:
    """The width that holds both. Beside a signed value, an unsigned one needs a sign bit."""
    if a.signed == b.signed:
        return max(a.width, b.width)
    signed, unsigned = (a, b) if a.signed else (b, a)
    return max(signed.width, unsigned.width + 1)
