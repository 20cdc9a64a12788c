"""Statements in which every assignment goes to a fixed run of bits of one wire."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .. import design as form
from ..errors import UnsupportedError

MAX_PLACES = 1024


@dataclass(eq=False)
class Put:
    """``width`` bits of ``wire``, from ``start``, take those of ``value`` from ``offset``."""

    wire: form.Wire
    start: int
    width: int
    value: form.Expr
    offset: int

    @property
    def bits(self) -> int:
        return (1 << self.width) - 1 << self.start


@dataclass(eq=False)
class Choice:
    """With no ``test`` it is an ``if``, and its arms have conditions in place of patterns."""

    test: form.Expr | None
    arms: list[tuple[form.Expr | form.Patterns, list["Step"]]]


Step = Put | Choice


def steps_of(statements: list[form.Statement]) -> list[Step]:
    steps: list[Step] = []
    for statement in statements:
        match statement:
            case form.Assign(target=target):
                steps += _puts(target, 0, target.width, statement.value, 0)
            case form.If():
                steps.append(Choice(None, [(c, steps_of(body)) for c, body in statement.branches]))
            case form.Switch():
                steps.append(Choice(statement.test, [(p, steps_of(b)) for p, b in statement.cases]))
    return steps


def _puts(target: form.Expr, start: int, width: int, value: form.Expr, offset: int) -> list[Step]:
    if start < 0:
        start, width, offset = 0, width + start, offset - start
    if (width := min(width, target.width - start)) <= 0:
        return []
    match target:
        case form.Wire():
            return [Put(target, start, width, value, offset)]
        case form.Slice():
            return _puts(target.value, target.start + start, width, value, offset)
        case form.Operator():
            return _puts(target.operands[0], start, width, value, offset)
        case form.Concat():
            steps: list[Step] = []
            for part in target.parts:
                steps += _puts(part, start, width, value, offset)
                start -= part.width
            return steps
        case form.Select():
            cases = target.cases
            return [
                Choice(target.test, [(p, _puts(t, start, width, value, offset)) for p, t in cases])
            ]
        case form.IndexedSlice(index=index):
            places = range(0, target.value.width, target.stride)[: 1 << min(index.width, 32)]
            if len(places) > MAX_PLACES:
                raise UnsupportedError(
                    f"assigning to a bit_select or word_select with more than {MAX_PLACES} places "
                    "cannot be written as HDL"
                )
            arms: list[tuple[form.Expr | form.Patterns, list[Step]]] = [
                (
                    (f"{n:0{index.width}b}"[: index.width],),
                    _puts(target.value, place + start, width, value, offset),
                )
                for n, place in enumerate(places)
            ]
            return [Choice(index, arms)]
    raise AssertionError(target)


def every_put(steps: list[Step]) -> Iterator[Put]:
    for step in steps:
        if isinstance(step, Put):
            yield step
        else:
            for _, body in step.arms:
                yield from every_put(body)


def rewritten(steps: list[Step], change: Callable[[Put], list[Put]]) -> list[Step]:
    """With each put replaced by any number, and without the choices that this leaves empty."""
    result: list[Step] = []
    for step in steps:
        if isinstance(step, Put):
            result += change(step)
            continue
        arms = [(key, rewritten(body, change)) for key, body in step.arms]
        if any(body for _, body in arms):
            result.append(Choice(step.test, arms))
    return result
