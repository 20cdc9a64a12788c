"""Prints a module as VHDL that is both VHDL-93 and VHDL-2008."""

from . import tree
from .layout import columns, comment, finished, grouped, indented, listed, paragraphs
from .names import Namespace
from .tree import Case, If, Instance, Module, Net, Process, Set, Statement, Term, number, whole
from .vhdl_terms import FUNCTIONS, Terms

LIBRARIES = ["library ieee;", "use ieee.std_logic_1164.all;", "use ieee.numeric_std.all;"]


def type_of(net: Net) -> str:
    kind = "signed" if net.signed else "unsigned"
    return f"{kind}({net.width - 1} downto 0)" if net.width > 1 else "std_logic"


def module_text(module: Module) -> str:
    # VHDL-93 cannot read an output, so one that is read has a signal behind it.
    statements = [statement for item in module.logic for statement in tree.body_of(item)]
    pins = [t for each in module.instances for p, t in each.connections.items() if p.way == "in"]
    pins += (t for p in module.logic if isinstance(p, Process) for t in (p.clock,) if t)
    read = {*tree.nets_read(statements), *(term.net for term in pins if term.op != "number")}
    space = Namespace(taken=module.taken)
    inner = {
        port: space.claim(f"{port.name}_int")
        for port in module.ports.values()
        if port.way == "out" and port in read
    }
    terms = Terms(inner)

    def first_value(net: Net) -> str:
        return f" := {terms.value(whole(net), number(net.init, net.width))}" * net.is_register

    ports = [
        [net.name, ":", net.way or "", type_of(net) + first_value(net) * (net not in inner)]
        for net in module.ports.values()
    ]
    signals = [
        ["signal", terms.name(net), f": {type_of(net)}{first_value(net)};"]
        for net in (*inner, *module.nets)
        if net.rows is None
    ]
    constants = [
        ["constant", tree.name_of(t) or "", f": {type_of(Net('', t.width))} := {terms.literal(t)};"]
        for t in module.constants
    ]
    memories = [_memory(net, space, terms) for net in module.nets if net.rows]
    body = paragraphs(
        [
            *(_instance(instance, terms) for instance in module.instances),
            *(
                [line for item in group for line in _item(item, terms)]
                for group in grouped(module.logic)
            ),
            [f"{port.name} <= {name};" for port, name in inner.items()],
        ]
    )
    functions = [lines for name, lines in FUNCTIONS.items() if name in terms.functions]
    declarations = paragraphs([columns(constants), *memories, columns(signals), *functions])
    port_list = ["port (", *indented(listed(columns(ports), ";")), ");"] if ports else []
    return finished(
        paragraphs(
            [
                comment(module.doc, "--"),
                LIBRARIES,
                [f"entity {module.name} is", *indented(port_list), "end entity;"],
                [
                    f"architecture rtl of {module.name} is",
                    *indented(declarations),
                    "begin",
                    *indented(body),
                    "end architecture;",
                ],
            ]
        )
    )


def _memory(net: Net, space: Namespace, terms: Terms) -> list[str]:
    rows, kind = net.rows or (), space.claim(f"{net.name}_type")
    entries = [
        f"{n} => {terms.literal(number(row, net.width))}" for n, row in enumerate(rows) if row
    ]
    if len(entries) < len(rows):
        entries.append(f"others => {terms.value(whole(net), number(0, net.width))}")
    return [
        f"type {kind} is array (0 to {len(rows) - 1}) of {type_of(net)};",
        f"{'constant' if net.is_constant else 'signal'} {net.name} : {kind} := (",
        *indented(listed(entries, ",")),
        ");",
    ]


def _instance(instance: Instance, terms: Terms) -> list[str]:
    pins = [
        [port.name, "=>", terms.literal(term) if term.op == "number" else terms.selection(term)]
        for port, term in instance.connections.items()
    ]
    head = f"{instance.name} : entity work.{instance.module.name}"
    return [head, *indented(["port map (", *indented(listed(columns(pins), ",")), ");"])]


def _item(item: Set | Process, terms: Terms) -> list[str]:
    if isinstance(item, Set):
        arms = terms.alternatives(item.target, item.value)
        value = " else ".join(f"{v} when {condition}" if condition else v for condition, v in arms)
        return [f"{terms.selection(item.target)} <= {value};"]

    if item.clock is None:
        sensitive = [terms.name(net) for net in tree.nets_read(item.body) if not net.is_constant]
        body = _statements(item.body, terms)
    else:
        sensitive = [terms.selection(term) for term in (item.clock, item.async_reset) if term]
        edge = f"{'falling' if item.falling_edge else 'rising'}_edge({sensitive[0]})"
        arms = [(edge, item.body)]
        if item.async_reset and isinstance(choice := item.body[0], If):
            arms = [
                (terms.condition(item.async_reset), choice.branches[0][1]),
                (edge, choice.branches[1][1]),
            ]
        body = _if([(condition, _statements(steps, terms)) for condition, steps in arms])
    return [f"process ({', '.join(sensitive)})", "begin", *indented(body), "end process;"]


def _if(arms: list[tuple[str, list[str]]]) -> list[str]:
    lines: list[str] = []
    for condition, body in arms:
        lines.append(f"{'elsif' if lines else 'if'} {condition} then" if condition else "else")
        lines += indented(body or ["null;"])
    return [*lines, "end if;"]


def _statements(body: list[Statement], terms: Terms) -> list[str]:
    lines: list[str] = []
    for statement in body:
        match statement:
            case Set(target=target):
                name = terms.selection(target)
                arms = [
                    (c, [f"{name} <= {v};"])
                    for c, v in terms.alternatives(target, statement.value, True)
                ]
                lines += _if(arms) if len(arms) > 1 else arms[0][1]
            case If():
                lines += _if(
                    [
                        (terms.condition(c) if c else "", _statements(s, terms))
                        for c, s in statement.branches
                    ]
                )
            case Case():
                lines.append(f"case {terms.selection(statement.test)} is")
                for numbers, steps in statement.cases:
                    label = (
                        " | ".join(_label(statement.test, n, terms) for n in numbers)
                        if numbers
                        else "others"
                    )
                    inner = _statements(steps, terms) or ["null;"]
                    arm = [f"when {label} =>", *indented(inner)]
                    lines += indented([f"{arm[0]} {inner[0]}"] if len(inner) == 1 else arm)
                lines.append("end case;")
    return lines


def _label(test: Term, value: Term, terms: Terms) -> str:
    signed = test.net and test.net.signed
    return (not signed and tree.name_of(value)) or terms.literal(value)
