"""One unit of the design as a module: its instances, assignments and processes.

Each combinational wire is written by itself: as continuous assignments if it can be, or else as a
process. The registers of one block and clock share a process, or two if some have no reset.
"""

import inspect
from dataclasses import replace

from .. import design as form
from ..dependence import Dependence
from ..errors import UnsupportedError
from ..graph import mask, runs_of
from . import tree
from .assignments import Step, assigned_wires, restricted_to
from .boundaries import Unit
from .effects import monitors_of
from .folding import LOW, spelled_like
from .foreign import foreign_instance, pad_drivers
from .memories import memory_logic
from .names import Namespace, legal
from .nets import Nets
from .pins import instance_name
from .statements import if_chain, statements_of
from .tree import (
    Branch,
    Case,
    If,
    Instance,
    Module,
    Monitor,
    Net,
    Process,
    Set,
    Statement,
    Term,
    number,
    slice_of,
    whole,
)

MIN_EQUATIONS_TO_SPLIT = 3
"""A concatenation of this many equations is written an equation a line."""


def build_module(unit: Unit, children: list[Module], dependence: Dependence) -> Module:
    """The unit's module, as yet unnamed.

    ``children`` has a module for each of the unit's own. ``dependence`` is of the whole design.
    """
    return _Builder(unit, dependence).module(children)


class _Builder:
    def __init__(self, unit: Unit, dependence: Dependence) -> None:
        self._unit = unit
        self._dependence = dependence
        self._nets = Nets(unit)
        self._bits = self._nets.sizing.bits
        self._logic: list[Set | Process] = []

    def module(self, children: list[Module]) -> Module:
        instances = self._instances(children)
        self._add_statements()
        self._add_memories()
        monitors = []
        for block in self._unit.inlined:
            if block.instance:
                name = self._nets.namespace.claim(instance_name(block))
                instances.append(foreign_instance(block, name, self._nets))
            if block.buffer:
                self._logic += pad_drivers(block.buffer, self._nets)
            if block.effects:
                monitors += monitors_of(block, self._nets)
        self._tie_off_undriven()
        self._keep_wires_with_attributes()
        logic = self._nets.extra_logic + self._logic
        constants = _name_constants(logic, monitors, self._nets.namespace)
        top = self._unit.block
        return Module(
            name="",
            doc=inspect.cleandoc(top.doc),
            ports=self._nets.ports,
            nets=self._nets.internal(),
            constants=constants,
            instances=instances,
            logic=logic,
            taken=self._nets.namespace.taken,
            monitors=monitors,
            attributes={} if top.instance else top.attributes,
            notices=self._lost_attributes(),
        )

    def _keep_wires_with_attributes(self) -> None:
        """One that nothing drives is read as a constant, and would have no net to carry them."""
        for block in self._unit.inlined:
            for wire in block.wires.values():
                if wire.attributes and wire.width and not self._nets.has_net(wire):
                    self._tie_off(wire, self._nets.submodule_bits.get(wire, 0))

    def _lost_attributes(self) -> list[str]:
        return [
            f"{block.title} is written inside its parent, so it loses the attributes "
            + ", ".join(block.attributes)
            for block in self._unit.inlined[1:]
            if block.attributes and not block.instance
        ]

    def _instances(self, modules: list[Module]) -> list[Instance]:
        instances = []
        names = self._nets.instance_names
        for name, child, module in zip(names, self._unit.children, modules, strict=True):
            connections = {
                port: self._bits(child.ports[source_name].wire)
                for source_name, port in module.ports.items()
            }
            instances.append(Instance(name, module, connections))
        return instances

    def _add_statements(self) -> None:
        """Adds all the combinational logic, and then the registers."""
        for driver, steps in self._nets.steps.items():
            if not driver.domain:
                for wire in assigned_wires(steps):
                    self._add_combinational(wire, restricted_to(steps, {wire}))
        for driver, steps in self._nets.steps.items():
            if driver.domain:
                self._add_registers(driver.domain, steps)

    def _add_memories(self) -> None:
        for block in self._unit.inlined:
            if block.memory and block.memory.width:
                name = self._unit.name_of(block) or "memory"
                self._logic += memory_logic(block.memory, name, self._nets)

    def _tie_off_undriven(self) -> None:
        """Gives initial values to what submodules leave of a wire, and to undriven outputs."""
        nets = self._nets
        assigned = {wire for steps in nets.steps.values() for wire in assigned_wires(steps)}
        for wire, driven_bits in nets.submodule_bits.items():
            if wire not in assigned:
                self._tie_off(wire, driven_bits)

        targets = tree.nets_set(tree.statements_in(nets.extra_logic + self._logic))
        for name, port in nets.ports.items():
            wire = self._unit.ports[name].wire
            is_driven = port in targets or wire in assigned or wire in nets.submodule_bits
            if port.way == "out" and not is_driven and not port.is_pad:
                self._logic.append(Set(whole(port), number(port.init, port.width)))

    def _tie_off(self, wire: form.Wire, driven_bits: int) -> None:
        """Bits that nothing drives keep their initial values."""
        for start, width in runs_of(mask(wire.width) & ~driven_bits):
            target = slice_of(self._nets.net(wire), start, width)
            self._logic.append(Set(target, number(wire.init >> start, width)))

    def _add_combinational(self, wire: form.Wire, steps: list[Step]) -> None:
        body = statements_of(steps, self._nets)
        assignments = [statement for statement in body if isinstance(statement, Set)]
        is_unconditional = len(assignments) == len(body)
        if is_unconditional and not _overlap(assignments):
            self._add_continuous(wire, assignments)
        elif wire in self._nets.submodule_bits:
            raise UnsupportedError(
                f"{wire.name}, driven in part by a submodule, cannot be written as HDL"
            )
        else:
            self._add_process(wire, body)

    def _add_continuous(self, wire: form.Wire, assignments: list[Set]) -> None:
        driven_bits = self._nets.submodule_bits.get(wire, 0)
        for assignment in assignments:
            self._logic += _one_equation_a_line(assignment)
            driven_bits |= _target_mask(assignment)
        self._tie_off(wire, driven_bits)

    def _add_process(self, wire: form.Wire, body: list[Statement]) -> None:
        net = self._nets.net(wire)
        if not _always_sets(body, net):  # it would be a latch
            body = [_set_to_initial(net), *body]
        if not tree.nets_read(body):  # no process would ever run
            self._logic.append(Set(whole(net), number(_final_value(body), net.width)))
        elif self._dependence.feeds_itself(self._nets.whole_wire(wire)):
            # It must see its final value, not a half-made one. The copy is a process too: an
            # `assign` may act while the first still runs, and is deaf to what it reads.
            draft = self._nets.declare(replace(net, name=f"{net.name}_next", way=None))
            self._logic.append(Process(_retargeted(body, draft)))
            self._logic.append(Process([Set(whole(net), whole(draft))]))
        else:
            self._logic.append(Process(body))

    def _add_registers(self, domain: form.Domain, steps: list[Step]) -> None:
        reset = self._bits(domain.reset) if domain.reset else LOW
        with_reset = []
        without_reset = []
        for wire in assigned_wires(steps):
            if reset == LOW or wire.reset_less:
                without_reset.append(wire)
            else:
                with_reset.append(wire)
        if with_reset:
            self._add_clocked_process(domain, steps, with_reset, reset)
        if without_reset:
            self._add_clocked_process(domain, steps, without_reset, None)

    def _add_clocked_process(
        self, domain: form.Domain, steps: list[Step], wires: list[form.Wire], reset: Term | None
    ) -> None:
        body: list[Statement] = statements_of(restricted_to(steps, set(wires)), self._nets)
        registers = [self._nets.net(wire) for wire in wires]
        for register in registers:
            register.is_register = True

        async_reset = None
        if reset is None:
            # A register whose assignments can never run still needs a driver.
            targets = tree.nets_set(body)
            body += (_set_to_initial(net) for net in registers if net not in targets)
        else:
            on_reset: list[Statement] = [_set_to_initial(net) for net in registers]
            branches: list[Branch] = [(reset, on_reset), (None, body)]
            if domain.async_reset:
                async_reset = reset
                body = [If(branches)]
            else:
                body = [if_chain(branches)]
        clock = self._bits(domain.clock)
        self._logic.append(Process(body, clock, domain.falling_edge, async_reset))


def _set_to_initial(net: Net) -> Set:
    target = whole(net)
    return Set(target, spelled_like(number(net.init, net.width), target))


def _target_mask(assignment: Set) -> int:
    return mask(assignment.target.width) << assignment.target.value


def _overlap(assignments: list[Set]) -> bool:
    """Whether any bit is assigned twice."""
    seen = 0
    for assignment in assignments:
        if seen & _target_mask(assignment):
            return True
        seen |= _target_mask(assignment)
    return False


def _final_value(body: list[Statement]) -> int:
    """What a run of assignments of numbers leaves in their net."""
    value = 0
    for assignment in body:
        assert isinstance(assignment, Set) and assignment.value.op == "number"
        value &= ~_target_mask(assignment)
        value |= assignment.value.value << assignment.target.value
    return value


def _always_sets(body: list[Statement], net: Net) -> bool:
    """Whether every way through the body has an assignment to the whole net."""
    for statement in body:
        if isinstance(statement, Set):
            if statement.target == whole(net):
                return True
            continue
        arms = statement.branches if isinstance(statement, If) else statement.cases
        has_else = any(guard is None for guard, _ in arms)
        if has_else and all(_always_sets(inner, net) for _, inner in arms):
            return True
    return False


def _retargeted(body: list[Statement], net: Net) -> list[Statement]:
    """The body with every assignment going to the same bits of another net."""
    result: list[Statement] = []
    for statement in body:
        match statement:
            case Set(target, value):
                result.append(Set(replace(target, net=net), value))
            case If(branches):
                result.append(If([(guard, _retargeted(inner, net)) for guard, inner in branches]))
            case Case(test, cases):
                arms = [(numbers, _retargeted(inner, net)) for numbers, inner in cases]
                result.append(Case(test, arms))
    return result


def _one_equation_a_line(assignment: Set) -> list[Set]:
    """Splits a vector of equations, and leaves any other assignment as it is."""
    value = assignment.value
    equations = [part for part in value.args if part.args]
    if value.op != "cat" or len(equations) < MIN_EQUATIONS_TO_SPLIT:
        return [assignment]
    lines = []
    start = assignment.target.value
    for part in value.args:
        lines.append(Set(replace(assignment.target, value=start, width=part.width), part))
        start += part.width
    return lines


def _name_constants(
    logic: list[Set | Process], monitors: list[Monitor], namespace: Namespace
) -> list[Term]:
    """Claims a name for each state that the logic mentions, and gives a number for each."""
    uses_by_enumeration: dict[tuple[object, ...], list[Term]] = {}
    roots = [root for root, _ in tree.terms_of(tree.statements_in(logic))]
    for monitor in monitors:
        roots += monitor.terms()
    for root in roots:
        for term in root.walk():
            if term.net and tree.name_of(term):
                enumeration = (term.width, *term.net.states.items())
                uses_by_enumeration.setdefault(enumeration, []).append(term)
    constants = []
    for uses in uses_by_enumeration.values():
        constants += _name_states(uses, namespace)
    return constants


def _name_states(uses: list[Term], namespace: Namespace) -> list[Term]:
    """The states of one enumeration keep their names, unless one is taken: then all get a prefix.

    The nets of ``uses`` are given the names as claimed.
    """
    nets = [term.net for term in uses if term.net]
    by_value = {term.value: term for term in sorted(uses, key=lambda term: term.value)}
    wanted = {value: legal(tree.name_of(term) or "") for value, term in by_value.items()}
    all_free = all(namespace.is_free(name) for name in wanted.values())
    prefix = "" if all_free else _state_prefix(nets[0])
    names = {value: namespace.claim(prefix + name) for value, name in wanted.items()}
    for net in nets:
        net.states = names
    return list(by_value.values())


def _state_prefix(net: Net) -> str:
    last_word = net.name.split("_")[-1].upper()
    return "ST_" if last_word == "STATE" else f"{last_word}_"
