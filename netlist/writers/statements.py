"""Steps as the assignments, ``if``s and ``case``s of the tree, without the arms that do nothing.

A switch becomes a ``case`` if its patterns are distinct and have no don't-cares, as VHDL-93 wants.
Any other becomes an ``if``: the pattern ``1-0`` is the condition ``x[2] && !x[0]``.
"""

from .. import design as form
from .assignments import Arm, Assignment, Conditional, Step, every_assignment
from .folding import HIGH, LOW, chain, invert, spelled_like
from .nets import Nets
from .tree import Branch, Case, CaseArm, If, Set, Statement, Term, number, slice_of


def statements_of(steps: list[Step], nets: Nets) -> list[Statement]:
    """Translates the steps, and declares in ``nets`` what they assign and read."""
    body: list[Statement] = []
    for step in steps:
        first_net = nets.net(next(every_assignment([step])).wire)
        nets.subject = first_net.name
        if isinstance(step, Assignment):
            body.append(_assignment(step, nets))
        else:
            body += _conditional(step, nets)
    return body


def when(condition: Term, body: list[Statement]) -> list[Statement]:
    """The body under a condition, with no ``if`` where the condition is constant."""
    if condition == HIGH:
        return body
    if condition == LOW:
        return []
    return [If([(condition, body)])]


def if_chain(branches: list[Branch]) -> If:
    """An ``if`` in which an ``else`` that holds only another ``if`` becomes ``else if``."""
    match branches[-1]:
        case None, [If() as inner]:
            return If(branches[:-1] + inner.branches)
    return If(branches)


def _assignment(assignment: Assignment, nets: Nets) -> Set:
    target = slice_of(nets.net(assignment.wire), assignment.start, assignment.width)
    value = nets.sizing.bits(assignment.value, assignment.offset, assignment.width)
    return Set(target, spelled_like(value, target))


def _conditional(conditional: Conditional, nets: Nets) -> list[Statement]:
    if conditional.test and _has_distinct_numbers(conditional.arms):
        test = nets.sizing.bits(conditional.test)
        if test.op != "number":
            return _case(test, conditional.arms, nets)
    return _simplest_if(_reachable_branches(conditional, nets))


def _has_distinct_numbers(arms: list[Arm]) -> bool:
    patterns: list[str] = []
    for arm in arms:
        if isinstance(arm.guard, tuple):
            patterns += arm.guard
    has_dont_cares = any("-" in pattern for pattern in patterns)
    return len(set(patterns)) == len(patterns) and not has_dont_cares


def _case(test: Term, arms: list[Arm], nets: Nets) -> list[Statement]:
    if test.op != "net":
        test = nets.to_net(test)
    cases: list[CaseArm] = []
    default: list[Statement] = []
    for arm in arms:
        body = statements_of(arm.steps, nets)
        if not isinstance(arm.guard, tuple):
            default = body
            break
        numbers = [spelled_like(number(int(bits, 2), test.width), test) for bits in arm.guard]
        if numbers:
            cases.append((numbers, body))
    if not default:  # an empty arm only serves to keep its numbers from the default
        cases = [(numbers, body) for numbers, body in cases if body]
    if not cases:
        return default
    return [Case(test, [*cases, (None, default)])]


def _reachable_branches(conditional: Conditional, nets: Nets) -> list[Branch]:
    """Leaves out arms that are never taken. One that always is becomes the final ``else``."""
    branches: list[Branch] = []
    for arm in conditional.arms:
        if isinstance(arm.guard, form.Expr):
            condition = nets.sizing.bits(arm.guard)
        elif conditional.test:
            condition = nets.sizing.matches(conditional.test, arm.guard)
        else:
            condition = HIGH
        if condition == HIGH:
            branches.append((None, statements_of(arm.steps, nets)))
            break
        if condition != LOW:
            branches.append((condition, statements_of(arm.steps, nets)))
    return branches


def _simplest_if(branches: list[Branch]) -> list[Statement]:
    branches = _without_empty_tail(branches)
    if not branches:
        return []
    *earlier, (last_condition, last_body) = branches
    if not earlier and last_condition is None:
        return last_body
    if earlier and not any(body for _, body in earlier):  # they only stand in the last one's way
        not_taken = [invert(condition) for condition, _ in earlier if condition]
        return when(chain("&", [*not_taken, last_condition or HIGH]), last_body)
    return [if_chain(branches)]


def _without_empty_tail(branches: list[Branch]) -> list[Branch]:
    length = 0
    for count, (_, body) in enumerate(branches, 1):
        if body:
            length = count
    return branches[:length]
