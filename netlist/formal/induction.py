"""Proves that a wire is never high, by induction over clock cycles.

A property alone is seldom inductive: it can hold in a state that is never reached, and fail in the
next. There are two ways round that, and neither needs to be told how the design works inside.

- :func:`by_depth` assumes that the property has held for many cycles, not just one.
- :func:`by_invariant` finds facts about the flip-flops that are inductive together with the
  property. It is Bradley's IC3, also called property-directed reachability.
"""

import heapq
import time
from collections.abc import Iterable

from ..graph import cone
from .gates import evaluate
from .sat import TRUE, Clauses, Inputs, Question, Unrolled, shortest

Cube = frozenset[int]
"""A set of states, as the literals of flip-flops that hold in all of them."""


class Undecided(Exception):
    """Neither a proof nor a failure was found in the time given."""


def prove(question: Question, seconds: float, depth: int = 4) -> Inputs | None:
    """``None`` if the goal is never high, else the shortest run that raises it."""
    deadline = time.monotonic() + seconds
    if failure := shortest(question, depth if question.flip_flops else 1):
        return failure
    if not question.flip_flops or by_depth(question, depth):
        return None
    cycles = by_invariant(question, deadline)
    if cycles is None:
        return None
    failure = shortest(question, cycles)
    assert failure, "the search for an invariant reported a failure that does not exist"
    return failure


def by_depth(question: Question, depth: int) -> bool:
    """Whether ``depth`` cycles with the goal low, from any state, force it low in the next."""
    run = Unrolled(question, from_start=False)
    clauses = run.clauses
    *before, last = (run.extend() for _ in range(depth + 1))
    for goal in before:
        clauses.solver.add_clause([-goal])
    return not clauses.solver.solve([last])


def by_invariant(question: Question, deadline: float) -> int | None:
    """``None`` if there is an invariant, else a number of cycles within which the goal is raised.

    The caller has checked the first cycle.
    """
    search = _Search(question, deadline)
    while True:
        search.frames.append(set())
        search.switches.append(search.clauses.variable())
        while cube := search.bad_cube():
            if cycles := search.block(cube):
                return cycles
        if (invariant := search.propagate()) is not None:
            _check(question, invariant)
            return None


class _Step:
    """One cycle in a solver. Every instance numbers its variables alike."""

    def __init__(self, question: Question) -> None:
        self.clauses = Clauses("glucose4")
        self.solver = self.clauses.solver
        literals = self.clauses.cycle(question.nodes, {})
        self.goal = literals[question.goal]
        self.inputs = [literals[node] for node in question.inputs]

        # A landmark that depends on the state alone is treated as one more flip-flop.
        known = set(question.flip_flops)
        for node in question.nodes:
            if node.args and known.issuperset(node.args):
                known.add(node)
        state = [*(node for node in question.landmarks if node in known), *question.flip_flops]
        following = {now: literals[then] for now, then in question.flip_flops.items()}
        following, first = self.clauses.cycle(cone(state), following), evaluate(cone(state), {})
        self.state = list(dict.fromkeys(abs(literals[node]) for node in state))
        self.start = {literals[node] if first[node] else -literals[node] for node in state}
        self.after = {literals[node]: following[node] for node in state}
        self.after |= {-now: -then for now, then in self.after.items()}

    def solve_with(self, clause: list[int], assumptions: list[int]) -> bool:
        """The clause holds for this call alone. Call :meth:`forget` after reading the answer."""
        self._switch = self.clauses.variable()
        self.solver.add_clause([-self._switch, *clause])
        return self.solver.solve([self._switch, *assumptions])

    def forget(self) -> None:
        self.solver.add_clause([-self._switch])


class _Search(_Step):
    """Frame *n* holds cubes known not to be reached within *n* cycles. Frame 0 is power-up."""

    def __init__(self, question: Question, deadline: float) -> None:
        super().__init__(question)
        self._deadline, self._lifter = deadline, _Step(question)
        self.frames: list[set[Cube]] = [set()]
        self.switches = [TRUE]

    def _frame(self, number: int) -> list[int]:
        if time.monotonic() > self._deadline:
            raise Undecided
        return self.switches[number:] if number else sorted(self.start)

    def bad_cube(self) -> Cube | None:
        if self.solver.solve([*self._frame(len(self.frames) - 1), self.goal]):
            return self._lift([-self.goal])
        return None

    def _lift(self, otherwise: list[int]) -> Cube:
        """The part of the solution's state that, with its inputs, rules ``otherwise`` out."""
        model = self.solver.get_model()
        inputs, state = (
            [model[v - 1] if v <= len(model) else -v for v in variables]
            for variables in (self.inputs, self.state)
        )
        self._lifter.solve_with(otherwise, inputs + state)
        needed = set(self._lifter.solver.get_core() or ())
        self._lifter.forget()
        return frozenset(needed.intersection(state) or state)

    def _unreachable(self, cube: Cube, frame: int, lift: bool = False) -> tuple[bool, Cube]:
        """Whether no step from the frame before enters the cube from outside.

        With it comes a larger cube of which that is true, or else states that do enter it.
        """
        ordered = sorted(cube, key=abs, reverse=True)
        steps_in = [self.after[literal] for literal in ordered]
        if self.solve_with([-literal for literal in ordered], self._frame(frame - 1) + steps_in):
            before = self._lift([-literal for literal in steps_in]) if lift else cube
            self.forget()
            return False, before
        core = set(self.solver.get_core() or ())
        self.forget()
        smaller = frozenset(literal for literal in cube if self.after[literal] in core)
        return True, smaller | {min(cube - self.start)} if smaller <= self.start else smaller

    def block(self, bad: Cube) -> int | None:
        top = len(self.frames) - 1
        waiting = [(top, 1, sorted(bad))]
        while waiting:
            frame, cycles, literals = waiting[0]
            if (cube := frozenset(literals)) <= self.start:
                return cycles
            if any(known <= cube for later in self.frames[frame:] for known in later):
                heapq.heappop(waiting)
                continue
            blocked, found = self._unreachable(cube, frame, lift=True)
            if not blocked:
                heapq.heappush(waiting, (frame - 1, cycles + 1, sorted(found)))
                continue
            heapq.heappop(waiting)
            found = self._generalise(found, frame)
            while frame < top and self._unreachable(found, frame + 1)[0]:
                frame += 1
            self._add(found, frame)
            if frame < top:
                heapq.heappush(waiting, (frame + 1, cycles, literals))
        return None

    def _generalise(self, cube: Cube, frame: int) -> Cube:
        for literal in sorted(cube, key=abs):
            if literal in cube and not (smaller := cube - {literal}) <= self.start:
                blocked, found = self._unreachable(smaller, frame)
                cube = found if blocked else cube
        return cube

    def _add(self, cube: Cube, frame: int) -> None:
        for earlier in self.frames[: frame + 1]:
            earlier -= {known for known in earlier if cube <= known}
        self.frames[frame].add(cube)
        self.solver.add_clause([-self.switches[frame], *(-literal for literal in cube)])

    def propagate(self) -> list[Cube] | None:
        """Move cubes on to later frames. If that empties one, the rest are an invariant."""
        for frame in range(1, len(self.frames) - 1):
            for cube in sorted(self.frames[frame], key=sorted):
                steps_in = [self.after[literal] for literal in cube]
                if cube in self.frames[frame] and not self.solver.solve(
                    self._frame(frame) + steps_in
                ):
                    self._add(cube, frame + 1)
            if not self.frames[frame]:
                return [cube for later in self.frames[frame:] for cube in later]
        return None


def _check(question: Question, excluded: Iterable[Cube]) -> None:
    """The induction itself, in a fresh solver, so that it does not rest on the search."""
    step, excluded = _Step(question), list(excluded)
    for cube in excluded:
        step.solver.add_clause([-literal for literal in cube])
    holds_at_start = not any(cube <= step.start for cube in excluded)
    kept = not any(step.solver.solve([step.after[n] for n in cube]) for cube in excluded)
    if not (holds_at_start and kept) or step.solver.solve([step.goal]):
        raise AssertionError("the invariant that was found is not one")
