"""Prints a module as VHDL that is both VHDL-93 and VHDL-2008."""

from . import tree
from .layout import columns, comment, file_text, grouped, indented, paragraphs, separated
from .names import Namespace
from .tree import Case, If, Instance, Module, Net, Process, Set, Statement, Term, number, whole
from .vhdl_components import component_block
from .vhdl_reports import ReportPrinter
from .vhdl_terms import TermPrinter, literal
from .vhdl_words import AttributePrinter

LIBRARIES = ["library ieee;", "use ieee.std_logic_1164.all;", "use ieee.numeric_std.all;"]

_Branch = tuple[str, list[str]]
"""A printed condition, which is empty for ``else``, and the lines under it."""


def type_of(net: Net) -> str:
    """One bit is a ``std_logic``, and more are a ``signed`` or ``unsigned`` vector."""
    kind = "signed" if net.signed else "unsigned"
    return f"{kind}({net.width - 1} downto 0)" if net.width > 1 else "std_logic"


def instantiation(name: str, entity: str, associations: list[str]) -> list[str]:
    """The lines of an instance, given one such as ``port => signal`` for each of its ports."""
    port_map = ["port map (", *indented(separated(associations, ",")), ");"]
    return [f"{name} : entity work.{entity}", *indented(port_map)]


def module_text(module: Module) -> str:
    """The text of a file that holds the module's entity and architecture."""
    printer = _ModulePrinter(module)
    sections = [comment(module.doc, "--"), LIBRARIES, printer.entity(), printer.architecture()]
    return file_text(paragraphs(sections))


class _ModulePrinter:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._namespace = Namespace(taken=module.taken)
        # VHDL-93 cannot read an output, so one that is read has a signal behind it.
        self._output_signals = {
            port: self._namespace.claim(f"{port.name}_int") for port in _outputs_read(module)
        }
        self._terms = TermPrinter(self._output_signals)
        self._reports = ReportPrinter(
            module.monitors, self._terms, started=self._namespace.claim("reports_started")
        )
        owners = [module, *module.ports.values(), *module.nets, *module.instances]
        self._attributes = AttributePrinter(owner.attributes for owner in owners)

    def entity(self) -> list[str]:
        ports = []
        for port in self._module.ports.values():
            initial = "" if port in self._output_signals else self._initial_value(port)
            ports.append([port.name, ":", port.way or "", type_of(port) + initial])
        clause = ["port (", *indented(separated(columns(ports), ";")), ");"] if ports else []
        name = self._module.name
        attributes = self._attributes.declarations()
        attributes += self._attributes.of(name, "entity", self._module.attributes)
        for port in self._module.ports.values():
            attributes += self._attributes.of(port.name, "signal", port.attributes)
        return [f"entity {name} is", *indented(paragraphs([clause, attributes])), "end entity;"]

    def architecture(self) -> list[str]:
        module = self._module
        body = paragraphs(
            [
                *(self._instance(instance) for instance in module.instances),
                *(self._logic(group) for group in _with_one_driver_a_memory(module.logic)),
                [f"{port.name} <= {signal};" for port, signal in self._output_signals.items()],
                self._reports.statements(),
            ]
        )
        declarations = paragraphs(
            [
                columns([_constant(constant) for constant in module.constants]),
                *(self._memory(net) for net in module.nets if net.rows),
                self._signals(),
                self._attributes_of_nets(),
                *self._terms.functions_used(),  # known only once the body is printed
                self._reports.declarations(),
            ]
        )
        return [
            f"architecture rtl of {module.name} is",
            *indented(declarations),
            "begin",
            *indented(body),
            "end architecture;",
        ]

    def _initial_value(self, net: Net) -> str:
        if net.is_pad and net.way != "in":  # for the bits that nothing drives
            return " := 'Z'" if net.width == 1 else " := (others => 'Z')"
        if not net.is_register:
            return ""
        return f" := {self._terms.value(whole(net), number(net.init, net.width))}"

    def _signals(self) -> list[str]:
        rows = [
            ["signal", self._terms.name(net), f": {type_of(net)}{self._initial_value(net)};"]
            for net in (*self._output_signals, *self._module.nets)
            if net.rows is None
        ]
        return columns(rows)

    def _attributes_of_nets(self) -> list[str]:
        lines = []
        for net in (*self._output_signals, *self._module.nets):
            kind = "constant" if net.is_constant else "signal"
            lines += self._attributes.of(self._terms.name(net), kind, net.attributes)
        return lines

    def _memory(self, net: Net) -> list[str]:
        rows = net.rows or ()
        array_type = self._namespace.claim(f"{net.name}_type")
        entries = [
            f"{index} => {literal(number(row, net.width))}" for index, row in enumerate(rows) if row
        ]
        if len(entries) < len(rows):
            entries.append(f"others => {self._terms.value(whole(net), number(0, net.width))}")
        kind = "constant" if net.is_constant else "signal"
        return [
            f"type {array_type} is array (0 to {len(rows) - 1}) of {type_of(net)};",
            f"{kind} {net.name} : {array_type} := (",
            *indented(separated(entries, ",")),
            ");",
        ]

    def _instance(self, instance: Instance) -> list[str]:
        if instance.module.is_foreign:
            label = self._namespace.claim(f"{instance.name}_scope")
            attributes = self._attributes.of(instance.name, "label", instance.attributes)
            return component_block(label, instance, attributes, self._terms)
        associations = []
        for port, term in instance.connections.items():
            actual = literal(term) if term.op == "number" else self._terms.selection(term)
            associations.append([port.name, "=>", actual])
        return instantiation(instance.name, instance.module.name, columns(associations))

    def _logic(self, items: list[Set | Process]) -> list[str]:
        processes = [item for item in items if isinstance(item, Process)]
        if processes:
            return self._process(processes)
        return [self._concurrent_assignment(item) for item in items if isinstance(item, Set)]

    def _concurrent_assignment(self, assignment: Set) -> str:
        choices = [
            f"{value} when {condition}" if condition else value
            for condition, value in self._terms.alternatives(assignment.target, assignment.value)
        ]
        return f"{self._terms.selection(assignment.target)} <= {' else '.join(choices)};"

    def _process(self, processes: list[Process]) -> list[str]:
        """One process that does the work of them all."""
        sensitivity: list[str] = []
        body: list[str] = []
        for process in processes:
            if process.clock is None:
                read = tree.nets_read(process.body)
                sensitivity += (self._terms.name(net) for net in read if not net.is_constant)
                body += self._statements(process.body)
                continue
            clock = self._terms.selection(process.clock)
            sensitivity.append(clock)
            if process.async_reset:
                sensitivity.append(self._terms.selection(process.async_reset))
            body += self._clocked_body(process, clock)
        listed = ", ".join(dict.fromkeys(sensitivity))
        return [f"process ({listed})", "begin", *indented(body), "end process;"]

    def _clocked_body(self, process: Process, clock: str) -> list[str]:
        edge = f"falling_edge({clock})" if process.falling_edge else f"rising_edge({clock})"
        match process.body:
            case [If([(_, on_reset), (_, on_edge)])] if process.async_reset:
                reset = self._terms.condition(process.async_reset)
                return _if([(reset, self._statements(on_reset)), (edge, self._statements(on_edge))])
        return _if([(edge, self._statements(process.body))])

    def _statements(self, body: list[Statement]) -> list[str]:
        lines: list[str] = []
        for statement in body:
            match statement:
                case Set():
                    lines += self._sequential_assignment(statement)
                case If():
                    lines += _if([self._branch(branch) for branch in statement.branches])
                case Case():
                    lines += self._case(statement)
        return lines

    def _sequential_assignment(self, assignment: Set) -> list[str]:
        """VHDL-93 has no ``when … else`` inside a process, so a multiplexer becomes an ``if``."""
        target = self._terms.selection(assignment.target)
        choices = self._terms.alternatives(assignment.target, assignment.value, in_process=True)
        if len(choices) == 1:
            return [f"{target} <= {choices[0].value};"]
        return _if([(condition, [f"{target} <= {value};"]) for condition, value in choices])

    def _branch(self, branch: tree.Branch) -> _Branch:
        condition, body = branch
        printed = self._terms.condition(condition) if condition else ""
        return printed, self._statements(body)

    def _case(self, statement: Case) -> list[str]:
        arms = []
        for numbers, body in statement.cases:
            label = _case_label(statement.test, numbers)
            lines = self._statements(body) or ["null;"]
            if len(lines) == 1:
                arms.append(f"when {label} => {lines[0]}")
            else:
                arms += [f"when {label} =>", *indented(lines)]
        return [f"case {self._terms.selection(statement.test)} is", *indented(arms), "end case;"]


def _with_one_driver_a_memory(logic: list[Set | Process]) -> list[list[Set | Process]]:
    """As ``grouped``, but the processes that write one memory, each at its clock, go together."""
    groups: list[list[Set | Process]] = []
    writers: dict[Net, list[Set | Process]] = {}
    for group in grouped(logic):
        targets = tree.nets_set(tree.statements_in(group))
        memory = next((net for net in targets if net.rows), None)
        if memory in writers:
            writers[memory] += group
            continue
        groups.append(group)
        if memory:
            writers[memory] = group
    return groups


def _outputs_read(module: Module) -> list[Net]:
    """The output ports that the module's own logic, instances or clocks read."""
    terms: list[Term] = []
    for instance in module.instances:
        terms += (term for port, term in instance.connections.items() if port.way == "in")
    terms += (item.clock for item in module.logic if isinstance(item, Process) and item.clock)
    for monitor in module.monitors:
        terms += monitor.terms()
    read = set(tree.nets_in(terms))
    read.update(tree.nets_read(tree.statements_in(module.logic)))
    return [port for port in module.ports.values() if port.way == "out" and port in read]


def _constant(constant: Term) -> list[str]:
    name = tree.name_of(constant) or ""
    return ["constant", name, f": {type_of(Net(name, constant.width))} := {literal(constant)};"]


def _if(branches: list[_Branch]) -> list[str]:
    lines: list[str] = []
    for condition, body in branches:
        keyword = "elsif" if lines else "if"
        lines.append(f"{keyword} {condition} then" if condition else "else")
        lines += indented(body or ["null;"])
    return [*lines, "end if;"]


def _case_label(test: Term, numbers: list[Term] | None) -> str:
    if not numbers:
        return "others"
    if tree.is_of_signed_net(test):  # the named constants are unsigned
        return " | ".join(literal(value) for value in numbers)
    return " | ".join(tree.name_of(value) or literal(value) for value in numbers)
