"""Which wires a piece of the hierarchical form reads and drives."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from . import design as form


def operands(expr: form.Expr) -> tuple[form.Expr, ...]:
    """The expressions that this one is directly made of."""
    match expr:
        case form.Operator():
            return expr.operands
        case form.Concat():
            return expr.parts
        case form.Slice():
            return (expr.value,)
        case form.IndexedSlice():
            return expr.value, expr.index
        case form.Select():
            return (expr.test, *(value for _, value in expr.cases))
    return ()


def wires_in(exprs: Iterable[form.Expr]) -> list[form.Wire]:
    """The wires that the expressions read, in order of first use."""
    return [expr for expr in every_expression(exprs) if isinstance(expr, form.Wire)]


def every_expression(exprs: Iterable[form.Expr]) -> list[form.Expr]:
    """The expressions and all that they are made of, each once, in order of first use."""
    pending = list(exprs)[::-1]
    seen: dict[form.Expr, None] = {}  # a set that keeps its order
    while pending:
        expr = pending.pop()
        if expr not in seen:
            seen[expr] = None
            pending += reversed(operands(expr))
    return list(seen)


def arms_of(statement: form.Statement) -> list[list[form.Statement]]:
    """The body of each branch or case. Other statements have none."""
    match statement:
        case form.If(branches=arms) | form.Switch(cases=arms):
            return [body for _, body in arms]
    return []


def every_statement(statements: Iterable[form.Statement]) -> Iterator[form.Statement]:
    """The statements and all that are nested in them, in the order of the source."""
    for statement in statements:
        yield statement
        for body in arms_of(statement):
            yield from every_statement(body)


def split_target(target: form.Expr) -> tuple[list[form.Wire], list[form.Expr]]:
    """The wires that an assignment's target drives, and the indices that it reads."""
    match target:
        case form.Wire():
            return [target], []
        case form.IndexedSlice():
            parts = [target.value]
            indices = [target.index]
        case form.Select():
            parts = [value for _, value in target.cases]
            indices = [target.test]
        case _:
            parts = operands(target)
            indices = []
    wires: list[form.Wire] = []
    for part in parts:
        inner_wires, inner_indices = split_target(part)
        wires += inner_wires
        indices += inner_indices
    return wires, indices


def driven_by(statements: Iterable[form.Statement]) -> list[form.Wire]:
    """The wires that the statements assign to, each once, in order of first assignment."""
    driven: list[form.Wire] = []
    for statement in every_statement(statements):
        if isinstance(statement, form.Assign):
            wires, _ = split_target(statement.target)
            driven += wires
    return list(dict.fromkeys(driven))


def values_in(statements: Iterable[form.Statement]) -> Iterator[form.Expr]:
    """Every whole expression that the statements read."""
    for statement in every_statement(statements):
        match statement:
            case form.Assign():
                yield statement.value
                _, indices = split_target(statement.target)
                yield from indices
            case form.If():
                yield from (condition for condition, _ in statement.branches if condition)
            case form.Switch():
                yield statement.test
            case form.Effect():
                if statement.test:
                    yield statement.test
                yield from statement.message_values()


def read_by(statements: Iterable[form.Statement]) -> list[form.Wire]:
    """The wires that the statements read, in order of first use."""
    return wires_in(values_in(statements))


def driven_in(block: form.Block) -> list[form.Wire]:
    """The wires that the block itself drives, but not its children's, nor any pads."""
    driven = driven_by(statement for body in block.statements.values() for statement in body)
    targets: list[form.Expr] = []
    if block.memory:
        targets += (port.data for port in block.memory.read_ports)
    if block.instance:
        for connection in block.instance.connections.values():
            if connection.direction == "out" and not connection.is_pad:
                targets.append(connection.value)
    if block.buffer and block.buffer.input:
        targets.append(block.buffer.input)
    for target in targets:
        wires, _ = split_target(target)
        driven += wires
    return driven


def driven_below(top: form.Block) -> set[form.Wire]:
    """The wires that are driven in this block or in any below it."""
    return {wire for block in top.walk() for wire in driven_in(block)}


def registers_in(top: form.Block) -> list[form.Wire]:
    """The wires that change at a clock's edge, in this block or in any below it."""
    registers: list[form.Wire] = []
    for block in top.walk():
        for domain, statements in block.statements.items():
            if domain:
                registers += driven_by(statements)
        if block.memory:
            registers += wires_in(port.data for port in block.memory.read_ports if port.domain)
    return [wire for wire in dict.fromkeys(registers) if wire.width]


def domains_in(block: form.Block) -> list[form.Domain]:
    """Those of the block's own statements and memory."""
    domains = list(block.statements)
    if block.memory:
        domains += (port.domain for port in (*block.memory.read_ports, *block.memory.write_ports))
    return [domain for domain in domains if domain]


def with_domains(block: form.Block, new: Mapping[form.Domain, form.Domain]) -> form.Block:
    """A copy of the block and those below it, with each domain replaced."""
    statements = {domain and new[domain]: body for domain, body in block.statements.items()}
    memory = block.memory
    if memory:
        writes = {port: replace(port, domain=new[port.domain]) for port in memory.write_ports}
        reads = [
            replace(
                port,
                domain=port.domain and new[port.domain],
                transparent_for=tuple(writes[write] for write in port.transparent_for),
            )
            for port in memory.read_ports
        ]
        memory = replace(memory, write_ports=list(writes.values()), read_ports=reads)
    children = [with_domains(child, new) for child in block.children]
    return replace(block, statements=statements, memory=memory, children=children)


def pads_in(block: form.Block) -> list[tuple[form.Expr, form.Direction]]:
    """The pads that the block's own instance or buffer is connected to, and which way."""
    if block.instance:
        connections = block.instance.connections.values()
        return [(each.value, each.direction) for each in connections if each.is_pad]
    if not block.buffer:
        return []
    if not block.buffer.output:
        return [(block.buffer.pads, "in")]
    return [(block.buffer.pads, "inout" if block.buffer.input else "out")]


def unused_name(wanted: str, taken: Container[str]) -> str:
    """The first of ``x``, ``x_2``, ``x_3`` and so on that is not taken."""
    name = wanted
    copies = 1
    while name in taken:
        copies += 1
        name = f"{wanted}_{copies}"
    return name
