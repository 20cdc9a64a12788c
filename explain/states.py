"""State machines: which state leads to which, and when.

From the state after reset, the search follows every transition that can be taken. What it takes is
a Boolean function, which is minimised and put into words. For an FSM, each test in the source is
one variable of that function, so conditions are in the source's own words::

    with m.State("DATA"), m.If(decided), m.If(bit_index == 7):
        m.next = "STOP"

gives "from DATA to STOP when decided and bit_index = 7". For bare flip-flops, the variables are the
block's inputs.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..netlist.writers import tree, verilog
from ..netlist.writers.folding import chain, compare, invert
from ..netlist.writers.tree import Module, Net, Statement, Term
from .functions import Functions
from .minimise import MAX_VARIABLES, TooLarge, binary, everything, minimal, variables_of

MAX_FLIP_FLOPS = 3
MAX_INPUTS = 8
"""These two limit a machine that is found from gates."""


class Transition(NamedTuple):
    source: str
    target: str
    conditions: list[str]
    """Any one of them will do."""


@dataclass(frozen=True)
class Machine:
    name: str
    states: list[str]
    """The first is the one after reset."""
    transitions: list[Transition]
    """Staying in a state is left out."""


class _Wording(NamedTuple):
    """How to say that a variable is 1, and that it is 0."""

    high: str
    low: str


class _Assignment(NamedTuple):
    """An assignment to the state, which runs if all of its tests hold."""

    tests: list[Term]
    target: int


_Exits = dict[int, list[str]]
"""The other states that one state leads to, each with its conditions."""


def machines(
    functions: Functions | None, module: Module, clocks_and_resets: set[str]
) -> list[Machine]:
    """The block's own FSMs. Failing those, its flip-flops as one machine, if they are few."""
    resets = {net for name, net in module.ports.items() if name in clocks_and_resets}
    found = []
    for item in module.logic:
        if isinstance(item, tree.Process) and item.clock:
            for net in module.nets:
                is_fsm_state = net.states and net.name.endswith("state")
                if is_fsm_state and net in tree.nets_set(item.body):
                    found.append(_from_statements(net, item.body, resets))
    if not found and functions and _is_small_machine(functions):
        found.append(_from_gates(functions))
    return found


def _is_small_machine(functions: Functions) -> bool:
    return 0 < len(functions.state) <= MAX_FLIP_FLOPS and len(functions.inputs) <= MAX_INPUTS


def _explore(
    first: int, exits_of: Callable[[int], _Exits], label: Callable[[int], str]
) -> tuple[list[str], list[Transition]]:
    """Every state that can be reached, breadth first, and the transitions between them."""
    reached = [first]
    transitions = []
    for source in reached:  # which grows as it is read
        for target, conditions in exits_of(source).items():
            transitions.append(Transition(label(source), label(target), conditions))
            if target not in reached:
                reached.append(target)
    return [label(state) for state in reached], transitions


def _conditions(function: int, wordings: list[_Wording]) -> list[str]:
    """The terms of the function's minimal sum of products, in words."""
    count = len(wordings)
    conditions = []
    for cube in minimal(function, count):
        words = [
            wording.high if level == "1" else wording.low
            for wording, level in zip(wordings, cube.pattern(count), strict=True)
            if level != "-"
        ]
        conditions.append(" and ".join(words) or "always")
    return conditions


def _from_gates(functions: Functions) -> Machine:
    """A state's number is the values of the flip-flops, the first of them most significant."""
    flip_flops = functions.state
    inputs = functions.inputs
    next_values = functions.tables(functions.next_state, flip_flops + inputs)
    wordings = [_Wording(bit.name, f"not {bit.name}") for bit in inputs]

    def label(state: int) -> str:
        levels = zip(flip_flops, binary(state, len(flip_flops)), strict=True)
        return ", ".join(f"{bit.name} = {level}" for bit, level in levels)

    def exits_of(source: int) -> _Exits:
        # The rows of the truth tables for this state are functions of the inputs alone.
        from_here = [table >> (source << len(inputs)) for table in next_values]
        exits = {}
        for target in range(1 << len(flip_flops)):
            where = everything(len(inputs))
            for is_set, level in zip(from_here, binary(target, len(flip_flops)), strict=True):
                where &= is_set if level == "1" else ~is_set
            if where and target != source:
                exits[target] = _conditions(where, wordings)
        return exits

    after_reset = int("".join(str(bit.node.detail) for bit in flip_flops), 2)
    states, transitions = _explore(after_reset, exits_of, label)
    return Machine("state", states, transitions)


def _from_statements(net: Net, body: list[Statement], resets: set[Net]) -> Machine:
    names = net.source.states if net.source else {}

    def label(state: int) -> str:
        return names.get(state, str(state))

    def exits_of(source: int) -> _Exits:
        return _exits(source, list(_assignments(body, net, source, [])), resets)

    _, transitions = _explore(net.init, exits_of, label)
    return Machine(net.name, _in_sequence(label(net.init), transitions), transitions)


def _exits(source: int, assignments: list[_Assignment], resets: set[Net]) -> _Exits:
    atoms: list[Term] = []
    for assignment in assignments:
        for test in assignment.tests:
            atoms += (atom for atom in _atoms(test) if atom.net not in resets)
    atoms = list(dict.fromkeys(atoms))
    if len(atoms) > MAX_VARIABLES:
        raise TooLarge

    wordings = [_Wording(_in_words(atom), _in_words(invert(atom))) for atom in atoms]
    exits = {}
    for target, where in _targets(assignments, atoms).items():
        if where and target != source:
            try:
                exits[target] = _conditions(where, wordings)
            except TooLarge:
                exits[target] = ["see the source"]
    return exits


def _targets(assignments: list[_Assignment], atoms: list[Term]) -> dict[int, int]:
    """Each state that is assigned, with the function of the atoms that says when it is next."""
    variables = dict(zip(atoms, variables_of(len(atoms)), strict=True))
    targets: dict[int, int] = {}
    for tests, target in assignments:
        runs = everything(len(atoms))
        for test in tests:
            runs &= _function_of(test, variables)
        for earlier in targets:  # a later assignment wins
            targets[earlier] &= ~runs
        targets[target] = targets.get(target, 0) | runs
    return targets


def _in_sequence(first: str, transitions: list[Transition]) -> list[str]:
    """Depth first, along the rarest ways, so that most arrows go straight to the next state."""
    arrivals = Counter(transition.target for transition in transitions)
    order: list[str] = []

    def visit(state: str) -> None:
        if state in order:
            return
        order.append(state)
        targets = [transition.target for transition in transitions if transition.source == state]
        for target in sorted(targets, key=lambda target: arrivals[target]):
            visit(target)

    visit(first)
    return order


def _assignments(
    body: list[Statement], net: Net, state: int, tests: list[Term]
) -> Iterator[_Assignment]:
    """Each assignment to ``net`` that can run in this state. ``tests`` guard the whole body."""
    for statement in body:
        if isinstance(statement, tree.Set):
            if statement.target == tree.whole(net) and statement.value.op == "number":
                yield _Assignment(tests, statement.value.value)
            continue
        on_the_way = tests
        for test, branch in _branches(statement, net, state):
            if test is None:
                yield from _assignments(branch, net, state, on_the_way)
            else:
                yield from _assignments(branch, net, state, [*on_the_way, test])
                on_the_way = [*on_the_way, Term("~", 1, (test,))]


def _branches(
    statement: tree.If | tree.Case, net: Net, state: int
) -> list[tuple[Term | None, list[Statement]]]:
    """The statement as the branches of an ``If``. A ``Case`` on the state has just the one."""
    if isinstance(statement, tree.If):
        return statement.branches
    if statement.test == tree.whole(net):
        for numbers, branch in statement.cases:
            if not numbers or any(number.value == state for number in numbers):
                return [(None, branch)]
    branches: list[tuple[Term | None, list[Statement]]] = []
    for numbers, branch in statement.cases:
        if numbers:
            matches = [compare("==", statement.test, number) for number in numbers]
            branches.append((chain("|", matches), branch))
        else:
            branches.append((None, branch))
    return branches


def _is_logic(term: Term) -> bool:
    return term.op in ("&", "|", "~", "!=") and term.width == 1


def _atoms(term: Term) -> list[Term]:
    """What a test combines with and, or and not. The atom of ``a != b`` is ``a == b``."""
    if term.op == "!=":
        return [invert(term)]
    if not _is_logic(term):
        return [term]
    return [atom for arg in term.args for atom in _atoms(arg)]


def _function_of(term: Term, variables: dict[Term, int]) -> int:
    """The test's truth table. It may have ones above its last minterm, for the caller to mask."""
    if not _is_logic(term):
        return variables.get(term, 0)  # a reset is no variable: it is low
    if term.op == "!=":
        return ~_function_of(invert(term), variables)
    function, *others = (_function_of(arg, variables) for arg in term.args)
    if term.op == "~":
        return ~function
    for other in others:
        function = function & other if term.op == "&" else function | other
    return function


def _in_words(term: Term) -> str:
    """Verilog's ``n == 3'd7`` becomes ``n = 7``, and ``!a`` becomes ``not a``."""
    text = re.sub(r"\d+'d", "", verilog.text(term, logical=True)).replace("==", "=")
    return re.sub(r"^!", "not ", text)
