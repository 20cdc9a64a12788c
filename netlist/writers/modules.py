"""One unit of the design as a module: its instances, assignments and processes."""

import inspect
from dataclasses import replace

from .. import design as form
from ..errors import UnsupportedError
from ..graph import runs_of
from . import tree
from .boundaries import Unit
from .names import legal
from .nets import Nets
from .puts import Choice, Put, Step, every_put, rewritten
from .sizing import HIGH, LOW, chain, compare, invert, like
from .tree import Case, If, Instance, Module, Net, Process, Set, Statement, Term, number, whole


def build_module(unit: Unit, children: list[Module]) -> Module:
    return _Builder(unit).module(children)


class _Builder:
    def __init__(self, unit: Unit) -> None:
        self._unit, self._nets = unit, Nets(unit)
        self._bits = self._nets.sizing.bits
        self._logic: list[Set | Process] = []

    def module(self, children: list[Module]) -> Module:
        unit, nets = self._unit, self._nets
        instances = [
            Instance(
                name,
                module,
                {port: self._bits(child.ports[key][0]) for key, port in module.ports.items()},
            )
            for name, child, module in zip(
                nets.instance_names, unit.children, children, strict=True
            )
        ]
        driven = set(nets.wired_bits)
        for (_, domain), steps in sorted(nets.steps.items(), key=lambda item: bool(item[0][1])):
            wires = list(dict.fromkeys(put.wire for put in every_put(steps)))
            driven.update(wires)
            if domain:
                self._clocked(domain, steps, wires)
            for wire in () if domain else wires:
                self._combinational(
                    wire, rewritten(steps, lambda put, w=wire: [put] * (put.wire is w))
                )
        for block in unit.inlined:
            if block.memory and block.memory.width:
                self._memory(block.memory, nets.prefix(block) or "memory")
        for wire, bits in nets.wired_bits.items():
            if not any(
                put.wire is wire for steps in nets.steps.values() for put in every_put(steps)
            ):
                self._fill(wire, bits)
        logic = nets.extra + self._logic
        assigned = tree.nets_set(statement for item in logic for statement in tree.body_of(item))
        for name, port in nets.ports.items():
            if port.way == "out" and port not in assigned and unit.ports[name][0] not in driven:
                logic.append(Set(whole(port), number(port.init, port.width)))

        doc = inspect.cleandoc(unit.block.doc)
        constants = self._name_constants(logic)
        return Module(
            "", doc, nets.ports, nets.in_order(), constants, instances, logic, nets.space.taken
        )

    def _fill(self, wire: form.Wire, driven: int) -> None:
        """Bits that nothing drives keep their first values."""
        for start, width in runs_of((1 << wire.width) - 1 & ~driven):
            self._logic.append(
                Set(self._target(wire, start, width), number(wire.init >> start, width))
            )

    def _target(self, wire: form.Wire, start: int, width: int) -> Term:
        return Term("net", width, net=self._nets.net(wire), value=start)

    def _combinational(self, wire: form.Wire, steps: list[Step]) -> None:
        net, body = self._nets.net(wire), self._statements(steps)
        sets = [each for each in body if isinstance(each, Set)]
        masks = [(1 << each.target.width) - 1 << each.target.value for each in sets]
        if len(sets) == len(body) and sum(masks).bit_count() == sum(m.bit_count() for m in masks):
            self._logic += (part for each in sets for part in _by_parts(each))
            self._fill(wire, sum(masks) | self._nets.wired_bits.get(wire, 0))
            return
        if wire in self._nets.wired_bits:
            raise UnsupportedError(
                f"{wire.name}, driven in part by a submodule, cannot be written as HDL"
            )
        if not _always_sets(body, net):
            body.insert(0, Set(whole(net), like(number(net.init, net.width), whole(net))))
        if not tree.nets_read(body):  # no process would ever run
            value = 0
            for each in body:
                assert isinstance(each, Set)
                value &= ~((1 << each.target.width) - 1 << each.target.value)
                value |= each.value.value << each.target.value
            self._logic.append(Set(whole(net), number(value, net.width)))
        elif net in tree.nets_read(body):  # it must see its own final value, not a half-made one
            draft = replace(net, name=self._nets.space.claim(f"{net.name}_next"), way=None)
            self._nets.internal.append(draft)
            self._logic += Process(_retargeted(body, draft)), Set(whole(net), whole(draft))
        else:
            self._logic.append(Process(body))

    def _clocked(self, domain: form.Domain, steps: list[Step], wires: list[form.Wire]) -> None:
        reset = self._bits(domain.reset) if domain.reset else LOW
        for resets in True, False:
            group = [wire for wire in wires if (reset != LOW and not wire.reset_less) == resets]
            body: list[Statement] = self._statements(
                rewritten(steps, lambda put, g=set(group): [put] * (put.wire in g))
            )
            firsts: list[Statement] = []
            for net in map(self._nets.net, group):
                net.is_register = True
                firsts.append(Set(whole(net), like(number(net.init, net.width), whole(net))))
            if resets:
                body = [_if([(reset, firsts), (None, body)], domain.async_reset)]
            elif unset := {s.target.net for s in firsts if isinstance(s, Set)} - tree.nets_set(
                body
            ):
                body += (s for s in firsts if isinstance(s, Set) and s.target.net in unset)
            if group:
                at_once = reset if resets and domain.async_reset else None
                self._logic.append(
                    Process(body, self._bits(domain.clock), domain.falling_edge, at_once)
                )

    def _statements(self, steps: list[Step]) -> list[Statement]:
        body: list[Statement] = []
        for step in steps:
            if isinstance(step, Put):
                target = self._target(step.wire, step.start, step.width)
                self._nets.subject = self._nets.net(step.wire).name
                body.append(
                    Set(target, like(self._bits(step.value, step.offset, step.width), target))
                )
            else:
                self._nets.subject = self._nets.net(next(every_put([step])).wire).name
                body += self._choice(step)
        return body

    def _choice(self, choice: Choice) -> list[Statement]:
        sizing, test = self._nets.sizing, choice.test
        keys = [key for keys, _ in choice.arms if isinstance(keys, tuple) for key in keys]
        exact = len(set(keys)) == len(keys) and not any("-" in key for key in keys)
        if test and exact and (value := self._bits(test)).op != "number":
            value = value if value.op == "net" else self._nets.hold(value)
            cases: list[tuple[list[Term] | None, list[Statement]]] = []
            rest: list[Statement] = []
            for patterns, steps in choice.arms:
                if not isinstance(patterns, tuple):
                    rest = self._statements(steps)
                    break
                numbers = [like(number(int(key, 2), value.width), value) for key in patterns]
                cases += [(numbers, self._statements(steps))] * bool(numbers)
            cases = [case for case in cases if case[1] or rest]
            return [Case(value, [*cases, (None, rest)])] if cases else rest

        branches: list[tuple[Term | None, list[Statement]]] = []
        for key, steps in choice.arms:
            if isinstance(key, form.Expr):
                condition = self._bits(key)
            else:
                condition = sizing.matches(test, key) if test else HIGH
            if condition != LOW:
                branches.append((None if condition == HIGH else condition, self._statements(steps)))
            if condition == HIGH:
                break
        while branches and not branches[-1][1]:
            branches.pop()
        if not branches or branches[0][0] is None:
            return branches[0][1] if branches else []
        *before, (last, body) = branches
        if before and not any(steps for _, steps in before):  # they only stood in its way
            conditions = [invert(condition) for condition, _ in before if condition]
            return _when(chain("&", [*conditions, last or HIGH]), body)
        return [_if(branches)]

    def _memory(self, memory: form.Memory, name: str) -> None:
        nets, bits, depth = self._nets, self._bits, len(memory.init)
        domains = {port.domain for port in memory.write_ports}
        if len(domains) > 1 or not depth:
            raise UnsupportedError(
                f"a memory that is empty or written from two clocks ({name}) cannot be "
                "written as HDL"
            )
        array = Net(nets.space.claim(name), memory.width, rows=memory.init, is_constant=not domains)
        nets.internal.append(array)
        nets.subject = array.name

        def row(address: form.Expr, start: int = 0, width: int = memory.width) -> tuple[Term, Term]:
            """The row, and whether there is one."""
            index = bits(address, 0, max(address.width, 1))
            exists = compare("<=", index, number(depth - 1, index.width))
            return Term("row", width, (index,), array, start), exists

        def shares(port: form.WritePort) -> list[tuple[Term, int, int]]:
            width = memory.width // port.enable.width
            return [(bits(port.enable, n, 1), n * width, width) for n in range(port.enable.width)]

        clocked: dict[form.Domain, list[Statement]] = {}
        for port in memory.write_ports:
            for enable, start, width in shares(port):
                target, exists = row(port.address, start, width)
                write = Set(target, bits(port.data, start, width))
                clocked.setdefault(port.domain, []).extend(
                    _when(chain("&", [enable, exists]), [write])
                )
        for port in memory.read_ports:
            data, (value, exists) = bits(port.data), row(port.address)
            body: list[Statement] = [Set(data, value)]
            if exists != HIGH:
                body = [Set(data, number(0, data.width)), *_when(exists, body)]
            for other in port.transparent_for:
                same = compare("==", bits(port.address), bits(other.address))
                for enable, start, width in shares(other):
                    fresh = Set(
                        replace(data, value=start, width=width), bits(other.data, start, width)
                    )
                    body += _when(chain("&", [enable, same]), [fresh])
            if port.domain and data.net:
                data.net.is_register = True
                clocked.setdefault(port.domain, []).extend(_when(bits(port.enable), body))
            else:
                self._logic.append(
                    body[0] if len(body) == 1 and isinstance(body[0], Set) else Process(body)
                )
        self._logic += (Process(body, bits(d.clock), d.falling_edge) for d, body in clocked.items())

    def _name_constants(self, logic: list[Set | Process]) -> list[Term]:
        """A set of states keeps its names, unless one is taken: then all get a prefix."""
        statements = [statement for item in logic for statement in tree.body_of(item)]
        used = [t for part, _ in tree.parts_of(statements) for t in part.walk() if tree.name_of(t)]
        sets: dict[tuple[object, ...], list[Term]] = {}
        for term in used:
            assert term.net
            sets.setdefault((term.width, *term.net.states.items()), []).append(term)
        constants, space = [], self._nets.space
        for terms in sets.values():
            first = {term.value: term for term in sorted(terms, key=lambda term: term.value)}
            wanted = {value: legal(tree.name_of(term) or "") for value, term in first.items()}
            owner = (terms[0].net.name if terms[0].net else "").rpartition("_")[2].upper()
            prefix = "ST_" if owner == "STATE" else f"{owner}_"
            prefix = "" if all(map(space.is_free, wanted.values())) else prefix
            names = {value: space.claim(prefix + name) for value, name in wanted.items()}
            for net in {term.net for term in terms if term.net}:
                net.states = names
            constants += first.values()
        return constants


def _when(condition: Term, body: list[Statement]) -> list[Statement]:
    return body if condition == HIGH else [] if condition == LOW else [If([(condition, body)])]


def _if(branches: list[tuple[Term | None, list[Statement]]], as_given: bool = False) -> If:
    """An ``else`` that holds only an ``if`` becomes ``else if``."""
    match branches[-1]:
        case None, [If() as inner] if not as_given:
            return If(branches[:-1] + inner.branches)
    return If(branches)


def _always_sets(body: list[Statement], net: Net) -> bool:
    for statement in body:
        if isinstance(statement, Set):
            if statement.target == whole(net):
                return True
            continue
        arms = statement.branches if isinstance(statement, If) else statement.cases
        if arms[-1][0] is None and all(_always_sets(steps, net) for _, steps in arms):
            return True
    return False


def _retargeted(body: list[Statement], net: Net) -> list[Statement]:
    return [
        Set(replace(each.target, net=net), each.value)
        if isinstance(each, Set)
        else If([(key, _retargeted(steps, net)) for key, steps in each.branches])
        if isinstance(each, If)
        else Case(each.test, [(key, _retargeted(steps, net)) for key, steps in each.cases])
        for each in body
    ]


def _by_parts(whole_set: Set) -> list[Set]:
    """A vector of equations reads better an equation a line."""
    value, target = whole_set.value, whole_set.target
    if value.op != "cat" or sum(bool(part.args) for part in value.args) < 3:
        return [whole_set]
    sets, start = [], target.value
    for part in value.args:
        sets.append(Set(replace(target, value=start, width=part.width), part))
        start += part.width
    return sets
