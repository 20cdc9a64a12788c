"""State machines: which state leads to which, and when."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..netlist.writers import tree, verilog
from ..netlist.writers.sizing import chain, compare, invert
from ..netlist.writers.tree import Module, Net, Statement, Term
from .functions import Functions
from .minimise import MAX_VARIABLES, TooLarge, everything, literals, minimal, variable

MAX_FLIP_FLOPS, MAX_INPUTS = 3, 8


@dataclass(frozen=True)
class Machine:
    name: str
    states: list[str]
    """The first is the one after reset."""
    transitions: list[tuple[str, str, list[str]]]
    """From, to, and the conditions of which any will do. Staying is left out."""


def machines(functions: Functions | None, module: Module, timing: set[str]) -> list[Machine]:
    """The block's own FSMs. Failing those, its flip-flops as one machine, if they are few."""
    resets = {net for name, net in module.ports.items() if name in timing}
    found = [
        _of_statements(net, item.body, resets)
        for item in module.logic
        if isinstance(item, tree.Process) and item.clock
        for net in module.nets
        if net.states and net.name.endswith("state") and net in tree.nets_set(item.body)
    ]
    small = (
        functions
        and 0 < len(functions.state) <= MAX_FLIP_FLOPS
        and len(functions.inputs) <= MAX_INPUTS
    )
    return found or ([_of_gates(functions)] if functions and small else [])


def _conditions(where: int, names: list[tuple[str, str]]) -> list[str]:
    """``names`` spells each variable true and false."""
    spelled = {str(n): pair for n, pair in enumerate(names)}
    return [
        " and ".join(spelled[n][not true] for n, true in literals(cube, list(spelled))) or "always"
        for cube in minimal(where, len(names))
    ]


def _of_gates(functions: Functions) -> Machine:
    state, inputs = functions.state, functions.inputs
    columns = functions.tables(functions.next_state, [*state, *inputs])
    names = [(bit.name, f"not {bit.name}") for bit in inputs]

    def label(value: int) -> str:
        return ", ".join(
            f"{bit.name} = {value >> len(state) - 1 - n & 1}" for n, bit in enumerate(state)
        )

    reached, transitions = [int("".join(str(bit.node.detail) for bit in state), 2)], []
    for now in reached:  # which grows as it is read
        for then in range(1 << len(state)):
            where = everything(len(inputs))
            for n, column in enumerate(columns):
                part = column >> (now << len(inputs))
                where &= part if then >> len(state) - 1 - n & 1 else ~part
            if where and then != now:
                reached += [then] * (then not in reached)
                transitions.append((label(now), label(then), _conditions(where, names)))
    return Machine("state", list(map(label, reached)), transitions)


def _of_statements(net: Net, body: list[Statement], resets: set[Net]) -> Machine:
    """Each test in the source is one variable, so that conditions are in the source's words."""
    reached, transitions = [net.init], []

    def label(value: int) -> str:
        return net.source.states.get(value, str(value)) if net.source else str(value)

    for now in reached:
        paths = list(_paths(body, net, now, []))
        atoms = list(
            dict.fromkeys(
                a for tests, _ in paths for t in tests for a in _atoms(t) if a.net not in resets
            )
        )
        if (count := len(atoms)) > MAX_VARIABLES:
            raise TooLarge
        values = {atom: variable(count - 1 - n, count) for n, atom in enumerate(atoms)}
        goes: dict[int, int] = defaultdict(int)
        for tests, then in paths:  # a later assignment wins
            where = everything(count)
            for test in tests:
                where &= _value(test, values)
            goes = defaultdict(int, {state: cases & ~where for state, cases in goes.items()})
            goes[then] |= where
        names = [(_words(atom), _words(invert(atom))) for atom in atoms]
        for then, where in goes.items():
            if where and then != now:
                reached += [then] * (then not in reached)
                with suppress(TooLarge):
                    transitions.append((label(now), label(then), _conditions(where, names)))
                    continue
                transitions.append((label(now), label(then), ["see the source"]))
    return Machine(net.name, _in_sequence(label(net.init), transitions), transitions)


def _in_sequence(first: str, transitions: list[tuple[str, str, list[str]]]) -> list[str]:
    """Depth first, along the rarest ways, so that most arrows go straight to the next state."""
    arrivals = [then for _, then, _ in transitions]
    order: list[str] = []

    def visit(state: str) -> None:
        if state not in order:
            order.append(state)
            for then in sorted((b for a, b, _ in transitions if a == state), key=arrivals.count):
                visit(then)

    visit(first)
    return order


def _paths(
    body: list[Statement], net: Net, now: int, tests: list[Term]
) -> Iterator[tuple[list[Term], int]]:
    """Each assignment to the state that can run in state ``now``, with the tests on its way."""
    for statement in body:
        if isinstance(statement, tree.Set):
            if statement.target == tree.whole(net) and statement.value.op == "number":
                yield tests, statement.value.value
            continue
        arms: list[tuple[Term | None, list[Statement]]]
        if isinstance(statement, tree.If):
            arms = statement.branches
        elif statement.test == tree.whole(net):
            arms = [
                next(
                    (None, s)
                    for keys, s in statement.cases
                    if not keys or now in [k.value for k in keys]
                )
            ]
        else:
            arms = [
                (chain("|", (compare("==", statement.test, k) for k in keys)) if keys else None, s)
                for keys, s in statement.cases
            ]
        passed = list(tests)
        for test, steps in arms:
            yield from _paths(steps, net, now, [*passed, test] if test else list(passed))
            passed += [Term("~", 1, (test,))] if test else []


def _is_logic(term: Term) -> bool:
    return term.op in ("&", "|", "~", "!=") and term.width == 1


def _atoms(term: Term) -> list[Term]:
    if term.op == "!=":
        return [invert(term)]
    return [atom for arg in term.args for atom in _atoms(arg)] if _is_logic(term) else [term]


def _value(term: Term, values: dict[Term, int]) -> int:
    if not _is_logic(term):
        return values.get(term, 0)  # a reset is low
    if term.op in ("~", "!="):
        return ~_value(term.args[0] if term.op == "~" else invert(term), values)
    result = -(term.op == "&")
    for value in (_value(arg, values) for arg in term.args):
        result = result & value if term.op == "&" else result | value
    return result


def _words(term: Term) -> str:
    text = re.sub(r"\d+'d", "", verilog.text(term, logical=True)).replace("==", "=")
    return re.sub(r"^!", "not ", text)
