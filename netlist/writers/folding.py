"""Builds terms, and simplifies them on the way, so that the text has no needless operators.

Constants are folded, and what changes nothing is dropped::

    binary("&", x, 4'b1111)           x
    invert(a == b)                    a != b
    cat([x[1:0], x[3:2]])             x[3:0]
    compare("<=", two_bits, 2'd3)     1'b1
"""

import operator
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from ..graph import mask
from .tree import Term, number

LOW = number(0, 1)
HIGH = number(1, 1)
EMPTY = number(0, 0)
MAX_SPELLED_BITS = 3
"""A reduction of a slice this narrow is written bit by bit, as ``x[1] | x[2]``."""

_PYTHON_OPERATORS = {
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_ONE_BIT_ARITHMETIC = {"+": "^", "-": "^", "*": "&"}
_OPPOSITES = {"==": "!=", "!=": "=="}


def cat(parts: Iterable[Term]) -> Term:
    """Concatenates, least significant first, and merges the neighbours that can be one term."""
    joined: list[Term] = []
    for part in _flattened("cat", (part for part in parts if part.width)):
        merged = _merged(joined[-1], part) if joined else None
        if merged:
            joined[-1] = merged
        else:
            joined.append(part)
    if not joined:
        return EMPTY
    if len(joined) == 1:
        return joined[0]
    return Term("cat", sum(part.width for part in joined), tuple(joined))


def _flattened(op: str, terms: Iterable[Term]) -> list[Term]:
    """The terms, with those that are themselves an ``op`` replaced by their operands."""
    flat: list[Term] = []
    for term in terms:
        if term.op == op:
            flat += term.args
        else:
            flat.append(term)
    return flat


def _merged(low: Term, high: Term) -> Term | None:
    """One term for two numbers, two adjoining slices or a bit that repeats. Otherwise ``None``."""
    width = low.width + high.width
    if low.op == high.op == "number":
        return number((high.value << low.width) | low.value, width)
    if low.op == "net" and high == replace(low, value=low.value + low.width, width=high.width):
        return replace(low, width=width)
    repeated = low.args[0] if low.op == "repeat" else low
    if high.width == 1 and high == repeated:
        return Term("repeat", width, (high,))
    return None


def invert(term: Term) -> Term:
    """The term with every bit flipped."""
    if term.op == "number":
        return number(~term.value, term.width)
    if term.op in _OPPOSITES:
        return replace(term, op=_OPPOSITES[term.op])
    if term.op == "~":
        return term.args[0]
    return Term("~", term.width, (term,))


def binary(op: str, a: Term, b: Term) -> Term:
    """One of ``& | ^ + - *`` on terms of equal width, modulo that width."""
    if a.width == 1:
        op = _ONE_BIT_ARITHMETIC.get(op, op)
    if a.op == b.op == "number":
        return number(_PYTHON_OPERATORS[op](a.value, b.value), a.width)
    if a.op == "number" and op != "-":
        a, b = b, a
    if b == number(0, b.width):
        return b if op in ("&", "*") else a
    if b == number(-1, b.width):
        match op:
            case "&":
                return a
            case "|":
                return b
            case "^":
                return invert(a)
    return Term(op, a.width, (a, b))


def shift(op: str, value: Term, amount: Term, signed: bool = False) -> Term:
    """``<<`` or ``>>``, within the value's width. A signed ``>>`` brings in copies of the sign."""
    if amount.op == "number" and amount.value == 0:
        return value
    if value.op == amount.op == "number":
        places = min(amount.value, value.width)
        integer = _integer(value, signed)
        return number(integer << places if op == "<<" else integer >> places, value.width)
    return Term(op, value.width, (value, amount), signed=signed)


def divided_numbers(op: str, dividend: Term, divisor: Term, signed: bool) -> Term:
    """Python's ``//`` or ``%`` of two numbers of equal width. Dividing by 0 gives 0."""
    if divisor.value == 0:
        return divisor
    quotient, remainder = divmod(_integer(dividend, signed), _integer(divisor, signed))
    return number(quotient if op == "//" else remainder, dividend.width)


def _integer(term: Term, signed: bool) -> int:
    """What a number's bits stand for."""
    is_negative = signed and term.width > 0 and term.value >> (term.width - 1)
    return term.value - (1 << term.width) if is_negative else term.value


def chain(op: str, bits: Iterable[Term]) -> Term:
    """One-bit terms joined by ``&`` or by ``|``, with no nesting."""
    controlling = {"&": LOW, "|": HIGH}[op]
    neutral = invert(controlling)
    parts = [bit for bit in _flattened(op, bits) if bit != neutral]
    if controlling in parts:
        return controlling
    if not parts:
        return neutral
    if len(parts) == 1:
        return parts[0]
    return Term(op, 1, tuple(parts))


def spelled_like(term: Term, other: Term) -> Term:
    """Lets numbers in ``term`` be printed as the states or characters of the net in ``other``."""
    if term.op == "?":
        condition, if_high, if_low = term.args
        arms = spelled_like(if_high, other), spelled_like(if_low, other)
        return replace(term, args=(condition, *arms))
    if term.op == "number" and other.op in ("net", "&"):
        for candidate in (other, *other.args):
            if candidate.is_whole_net:
                return replace(term, net=candidate.net)
    return term


def compare(op: str, a: Term, b: Term, signed: bool = False) -> Term:
    """Compares terms of equal width. Gives a number if their ranges alone decide the answer."""
    is_equality = op in ("==", "!=")
    if not is_equality or a.op == b.op == "number":
        holds = _PYTHON_OPERATORS[op]
        answers = {holds(x, y) for x in _extremes(a, signed) for y in _extremes(b, signed)}
        if len(answers) == 1:
            return HIGH if answers.pop() else LOW
    if is_equality:
        return _equality(op, a, b)
    if a.width == 1:  # VHDL orders only vectors as numbers
        a = cat([a, a if signed else LOW])
        b = cat([b, b if signed else LOW])
    return Term(op, 1, (a, b), signed=signed)


def _extremes(term: Term, signed: bool) -> list[int]:
    """The least and greatest values that the term can have, or a number's only one."""
    if term.op == "number":
        return [_integer(term, signed)]
    sign_bit = 1 << (term.width - 1) if signed and term.width else 0
    return [-sign_bit, mask(term.width) - sign_bit]


def _equality(op: str, a: Term, b: Term) -> Term:
    if a.op == "number":
        a, b = b, a
    if a.width == 1 and b.op == "number":
        equals = a if b.value else invert(a)
        differs = invert(a) if b.value else a
        return equals if op == "==" else differs
    return Term(op, 1, (a, spelled_like(b, a)))


def mux(condition: Term, if_high: Term, if_low: Term) -> Term:
    """Chooses between terms of equal width by a one-bit condition."""
    if if_high == if_low:
        return if_high
    if condition.op == "number":
        return if_high if condition.value else if_low
    if condition.op == "~":
        return mux(condition.args[0], if_low, if_high)
    return Term("?", if_high.width, (condition, if_high, if_low))


def reduction(op: str, term: Term) -> Term:
    """One bit from all of the term's. ``op`` is ``any``, ``all`` or ``parity``."""
    if term.op == "number":
        return _reduced_number(op, term)
    if term.width == 1:
        return term
    if term.op == "repeat" and op != "parity":
        return term.args[0]
    if term.op == "cat":
        return join_reductions(op, [reduction(op, part) for part in term.args])
    is_slice = term.op == "net" and not term.is_whole_net
    if is_slice and term.width <= MAX_SPELLED_BITS:
        bits = [replace(term, value=term.value + bit, width=1) for bit in range(term.width)]
        return join_reductions(op, bits)
    return Term(op, 1, (term,))


def join_reductions(op: str, bits: list[Term]) -> Term:
    """The reduction of a whole, from the same reduction of each of its parts."""
    if op == "parity":
        return reduce(lambda a, b: binary("^", a, b), bits)
    return chain("|" if op == "any" else "&", bits)


def _reduced_number(op: str, term: Term) -> Term:
    answers = {
        "any": term.value != 0,
        "all": term == number(-1, term.width),
        "parity": term.value.bit_count() % 2 == 1,
    }
    return HIGH if answers[op] else LOW
