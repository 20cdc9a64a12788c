"""Gates as clauses for a SAT solver, over as many clock cycles as are wanted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pysat.solvers import Solver

from ..graph import Node, cone

TRUE = 1
"""The literal that always holds."""
Inputs = list[dict[Node, int]]
"""For each cycle, the value of each input bit."""


@dataclass(frozen=True)
class Question:
    """Can ``goal`` ever be high? Flip-flops start at their first values, and inputs are free."""

    goal: Node
    flip_flops: Mapping[Node, Node]
    landmarks: Sequence[Node] = ()
    """Gates that mean something, such as "game over", in whose terms an invariant may be short."""

    @cached_property
    def nodes(self) -> list[Node]:
        return cone([self.goal, *self.flip_flops, *self.flip_flops.values()])

    @cached_property
    def inputs(self) -> list[Node]:
        return [node for node in self.nodes if node.op == "input"]


class Clauses:
    def __init__(self, solver: str = "cadical153") -> None:
        self.solver: Any = Solver(name=solver, bootstrap_with=[[TRUE]])
        self._count = TRUE

    def variable(self) -> int:
        self._count += 1
        return self._count

    def cycle(self, nodes: Iterable[Node], state: Mapping[Node, int]) -> dict[Node, int]:
        """The literal of every node in one cycle. Flip-flops not in ``state`` are free."""
        literals = dict(state)
        for node in nodes:
            if node not in literals:
                literals[node] = self._literal(node, [literals[arg] for arg in node.args])
        return literals

    def _literal(self, node: Node, args: list[int]) -> int:
        match node.op, args:
            case "const", _:
                return TRUE if node.detail else -TRUE
            case "not", [a]:
                return -a
            case "and", [a, b]:
                return self.mux(a, b, -TRUE)
            case "or", [a, b]:
                return self.mux(a, TRUE, b)
            case "xor", [a, b]:
                return self.mux(a, -b, b)
            case "mux", [choice, a, b]:
                return self.mux(choice, a, b)
        return self.variable()

    def mux(self, choice: int, a: int, b: int) -> int:
        if abs(choice) == TRUE or a == b:
            return a if choice == TRUE else b
        if abs(a) == abs(b) == TRUE:
            return choice * a
        out = self.variable()
        for clause in (
            [-choice, -a, out],
            [-choice, a, -out],
            [choice, -b, out],
            [choice, b, -out],
            [-a, -b, out],
            [a, b, -out],
        ):
            if TRUE not in clause:
                self.solver.add_clause([literal for literal in clause if literal != -TRUE])
        return out


class Unrolled:
    """The design over consecutive cycles: from power-up, or from any state at all.

    Runs with a cycle in which nothing changes are left out, since a shorter run does the same.
    """

    def __init__(self, question: Question, from_start: bool = True) -> None:
        self._question, self.clauses = question, Clauses()
        self.cycles: list[dict[Node, int]] = []
        self._state = {
            node: (TRUE if node.detail else -TRUE) if from_start else self.clauses.variable()
            for node in question.flip_flops
        }

    def extend(self) -> int:
        """Add a cycle, and give the literal of the goal in it."""
        self.cycles.append(literals := self.clauses.cycle(self._question.nodes, self._state))
        if len(self.cycles) > 1:
            before, mux = self.cycles[-2], self.clauses.mux
            changes = [mux(before[node], -now, now) for node, now in self._state.items()]
            self.clauses.solver.add_clause(changes)
        self._state = {node: literals[after] for node, after in self._question.flip_flops.items()}
        return literals[self._question.goal]

    def inputs(self) -> Inputs:
        """Those of the last solution."""
        high = set(self.clauses.solver.get_model())
        return [{n: int(cycle[n] in high) for n in self._question.inputs} for cycle in self.cycles]


def shortest(question: Question, most_cycles: int) -> Inputs | None:
    """The shortest run, of at most so many cycles, in whose last the goal is high.

    As far as they can be, its inputs are left at their first values.
    """
    run = Unrolled(question)
    solver = run.clauses.solver
    for _ in range(most_cycles):
        goal = run.extend()
        if solver.solve([goal]):
            _calm(run, question, goal)
            return run.inputs()
        solver.add_clause([-goal])
    return None


def _calm(run: Unrolled, question: Question, goal: int) -> None:
    """Leave a solution in which no input does anything that is not needed."""
    solver, fixed = run.clauses.solver, [goal]
    for node in reversed(question.inputs):
        resting = [cycle[node] if node.detail else -cycle[node] for cycle in run.cycles]
        if solver.solve(fixed + resting):
            fixed += resting
    if len(run.cycles) * len(question.inputs) <= 2000:
        for literal in (c[n] if n.detail else -c[n] for c in run.cycles for n in question.inputs):
            if literal not in fixed and solver.solve([*fixed, literal]):
                fixed.append(literal)
    solver.solve(fixed)
