"""Statements in which every assignment goes to a fixed run of bits of one wire.

Amaranth can assign to a concatenation, or to a place that a signal chooses. Both are taken apart
here. With ``a`` and ``b`` of two bits each, and ``i`` of one::

    Cat(a, b).eq(x)            a = x[0:2];  b = x[2:4]
    a.bit_select(i, 1).eq(x)   case i:  0: a[0] = x[0];  1: a[1] = x[0]
"""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .. import design as form
from ..errors import UnsupportedError
from ..graph import mask

MAX_PLACES = 1024
"""Of a ``bit_select`` or ``word_select`` that is assigned to. Each becomes an arm of a case."""


class Driver(NamedTuple):
    """A block's statements in one clock domain, or with ``None`` its combinational ones."""

    block: form.Block
    domain: form.Domain | None


@dataclass(eq=False)
class Assignment:
    """``width`` bits of ``wire``, from ``start``, take those of ``value`` from ``offset``."""

    wire: form.Wire
    start: int
    width: int
    value: form.Expr
    offset: int

    @property
    def mask(self) -> int:
        """Has a 1 for each bit of the wire that is assigned."""
        return mask(self.width) << self.start


class Arm(NamedTuple):
    """One way through a conditional. A guard of ``None`` is an ``else`` or a ``default``."""

    guard: form.Expr | form.Patterns
    steps: list["Step"]


@dataclass(eq=False)
class Conditional:
    """A switch on ``test``, guarded by patterns, or with no test an ``if``, by conditions."""

    test: form.Expr | None
    arms: list[Arm]


Step = Assignment | Conditional


def steps_of(statements: list[form.Statement]) -> list[Step]:
    """The statements with their targets taken apart. Prints and assertions are left out."""
    steps: list[Step] = []
    for statement in statements:
        match statement:
            case form.Assign(target=target):
                steps += _assign(target, 0, target.width, statement.value, 0)
            case form.If():
                arms = [Arm(condition, steps_of(body)) for condition, body in statement.branches]
                steps.append(Conditional(None, arms))
            case form.Switch():
                arms = [Arm(patterns, steps_of(body)) for patterns, body in statement.cases]
                steps.append(Conditional(statement.test, arms))
    return steps


def _assign(target: form.Expr, start: int, width: int, value: form.Expr, offset: int) -> list[Step]:
    """As an ``Assignment``, but to any target. Bits that fall outside the target are dropped."""
    if start < 0:
        dropped = -start
        start = 0
        width -= dropped
        offset += dropped
    width = min(width, target.width - start)
    if width <= 0:
        return []
    match target:
        case form.Wire():
            return [Assignment(target, start, width, value, offset)]
        case form.Slice():
            return _assign(target.value, target.start + start, width, value, offset)
        case form.Operator():  # as_signed or as_unsigned
            return _assign(target.operands[0], start, width, value, offset)
        case form.Concat():
            steps: list[Step] = []
            for part in target.parts:
                steps += _assign(part, start, width, value, offset)
                start -= part.width
            return steps
        case form.Select():
            arms = [
                Arm(patterns, _assign(chosen, start, width, value, offset))
                for patterns, chosen in target.cases
            ]
            return [Conditional(target.test, arms)]
        case form.IndexedSlice():
            arms = [
                Arm((pattern,), _assign(target.value, place + start, width, value, offset))
                for pattern, place in _places(target).items()
            ]
            return [Conditional(target.index, arms)]
    raise AssertionError(target)


def _places(target: form.IndexedSlice) -> dict[str, int]:
    """The bit at which the slice starts, by the pattern of each index that is within range."""
    index_width = target.index.width
    index_values = 1 << min(index_width, 32)  # no wire has more places than that
    places = range(0, target.value.width, target.stride)[:index_values]
    if len(places) > MAX_PLACES:
        raise UnsupportedError(
            f"assigning to a bit_select or word_select with more than {MAX_PLACES} places "
            "cannot be written as HDL"
        )
    # The cut is for an index of no bits, whose pattern is empty.
    return {f"{index:0{index_width}b}"[:index_width]: place for index, place in enumerate(places)}


def every_assignment(steps: Iterable[Step]) -> Iterator[Assignment]:
    """The assignments in order, including those inside conditionals."""
    for step in steps:
        if isinstance(step, Assignment):
            yield step
        else:
            for arm in step.arms:
                yield from every_assignment(arm.steps)


def assigned_wires(steps: Iterable[Step]) -> list[form.Wire]:
    """Each wire that the steps assign to, once, in order of first assignment."""
    return list(dict.fromkeys(assignment.wire for assignment in every_assignment(steps)))


def rewritten(steps: list[Step], change: Callable[[Assignment], list[Assignment]]) -> list[Step]:
    """Replaces each assignment by any number, and drops the conditionals that this leaves empty."""
    result: list[Step] = []
    for step in steps:
        if isinstance(step, Assignment):
            result += change(step)
            continue
        arms = [Arm(arm.guard, rewritten(arm.steps, change)) for arm in step.arms]
        if any(arm.steps for arm in arms):
            result.append(Conditional(step.test, arms))
    return result


def restricted_to(steps: list[Step], wires: Container[form.Wire]) -> list[Step]:
    """Keeps only the assignments to these wires, and the conditionals around them."""
    return rewritten(steps, lambda assignment: [assignment] if assignment.wire in wires else [])


def without(steps: list[Step], dropped: Container[Assignment]) -> list[Step]:
    """Drops these assignments, and the conditionals that this leaves empty."""
    return rewritten(steps, lambda assignment: [] if assignment in dropped else [assignment])
