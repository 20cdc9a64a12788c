"""Gates as clauses for a SAT solver, over as many clock cycles as are wanted.

A variable is a positive number. A literal is a variable, or its negative for "not". A clause is a
list of literals of which at least one must hold. Each gate gets a variable, and clauses that tie it
to its operands (Tseitin's encoding): ``out = a and b`` is ``[-a, -b, out]``, ``[a, -out]`` and
``[b, -out]``.
"""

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
_MAX_BITS_TO_SIMPLIFY = 2000
"""In a run with more input bits than this, over all its cycles, they are not tried one by one."""


@dataclass(frozen=True)
class Question:
    """Can ``goal`` ever be high? Flip-flops start at their first values, and inputs are free."""

    goal: Node
    flip_flops: Mapping[Node, Node]
    """Each flip-flop, and the value that it takes at the next clock edge."""
    landmarks: Sequence[Node] = ()
    """Gates that mean something, such as "game over", in whose terms an invariant may be short."""

    @cached_property
    def nodes(self) -> list[Node]:
        """All that the goal and the flip-flops are computed from, operands first."""
        return cone([self.goal, *self.flip_flops, *self.flip_flops.values()])

    @cached_property
    def inputs(self) -> list[Node]:
        return [node for node in self.nodes if node.op == "input"]


class Clauses:
    """A SAT solver, and the means to put gates into it."""

    def __init__(self, solver: str = "cadical153") -> None:
        self.solver: Any = Solver(name=solver, bootstrap_with=[[TRUE]])
        self._count = TRUE

    def variable(self) -> int:
        """A new variable, which no clause mentions yet."""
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
                return _first_value(node)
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
        """The literal that equals ``a`` if ``choice`` holds, and ``b`` if not."""
        if choice == TRUE or a == b:
            return a
        if choice == -TRUE:
            return b
        if (a, b) == (TRUE, -TRUE):
            return choice
        if (a, b) == (-TRUE, TRUE):
            return -choice
        out = self.variable()
        for clause in (
            [-choice, -a, out],
            [-choice, a, -out],
            [choice, -b, out],
            [choice, b, -out],
            # These two follow from the others, but let the solver conclude without the choice.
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
        self._question = question
        self.clauses = Clauses()
        self.cycles: list[dict[Node, int]] = []
        """For each cycle, the literal of every node."""
        if from_start:
            self._state = {node: _first_value(node) for node in question.flip_flops}
        else:
            self._state = {node: self.clauses.variable() for node in question.flip_flops}

    def extend(self) -> int:
        """Add a cycle, and give the literal of the goal in it."""
        literals = self.clauses.cycle(self._question.nodes, self._state)
        if self.cycles:
            self._require_change_since(self.cycles[-1])
        self.cycles.append(literals)
        self._state = {node: literals[after] for node, after in self._question.flip_flops.items()}
        return literals[self._question.goal]

    def _require_change_since(self, before: dict[Node, int]) -> None:
        differs = [self.clauses.mux(before[node], -now, now) for node, now in self._state.items()]
        self.clauses.solver.add_clause(differs)

    def inputs(self) -> Inputs:
        """The inputs in each cycle of the solver's last solution."""
        holding = set(self.clauses.solver.get_model())
        return [
            {node: int(cycle[node] in holding) for node in self._question.inputs}
            for cycle in self.cycles
        ]


def shortest(question: Question, max_cycles: int) -> Inputs | None:
    """The shortest run, of at most ``max_cycles``, in whose last cycle the goal is high.

    As far as they can be, its inputs are left at their first values.
    """
    run = Unrolled(question)
    solver = run.clauses.solver
    for _ in range(max_cycles):
        goal = run.extend()
        if solver.solve([goal]):
            _simplify_counterexample(run, question, goal)
            return run.inputs()
        solver.add_clause([-goal])
    return None


def _simplify_counterexample(run: Unrolled, question: Question, goal: int) -> None:
    """Leave the solver with a solution in which no input does anything that is not needed.

    Each input is held at rest for the whole run if it can be, and then in single cycles.
    """
    solver = run.clauses.solver
    assumed = [goal]
    for node in reversed(question.inputs):
        always_at_rest = [_at_rest(node, cycle) for cycle in run.cycles]
        if solver.solve(assumed + always_at_rest):
            assumed += always_at_rest
    if len(run.cycles) * len(question.inputs) <= _MAX_BITS_TO_SIMPLIFY:
        for cycle in run.cycles:
            for node in question.inputs:
                at_rest = _at_rest(node, cycle)
                if at_rest not in assumed and solver.solve([*assumed, at_rest]):
                    assumed.append(at_rest)
    solver.solve(assumed)


def _first_value(node: Node) -> int:
    """The value of a constant, or of a flip-flop at power-up, as a literal."""
    return TRUE if node.detail else -TRUE


def _at_rest(node: Node, cycle: dict[Node, int]) -> int:
    """The literal which says that an input has its first value in this cycle."""
    return cycle[node] if node.detail else -cycle[node]
