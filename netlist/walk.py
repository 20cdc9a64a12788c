"""Which wires a piece of the hierarchical form reads and drives."""

from collections.abc import Iterable, Iterator

from . import design as form


def operands(expr: form.Expr) -> tuple[form.Expr, ...]:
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
    """In order of first use."""
    pending, seen = list(exprs)[::-1], {}
    while pending:
        if (expr := pending.pop()) not in seen:
            seen[expr] = None
            pending += operands(expr)[::-1]
    return [expr for expr in seen if isinstance(expr, form.Wire)]


def arms_of(statement: form.Statement) -> list[list[form.Statement]]:
    match statement:
        case form.If(branches=arms) | form.Switch(cases=arms):
            return [body for _, body in arms]
    return []


def every_statement(statements: Iterable[form.Statement]) -> Iterator[form.Statement]:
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
            parts, indices = [target.value], [target.index]
        case form.Select():
            parts, indices = [value for _, value in target.cases], [target.test]
        case _:
            parts, indices = operands(target), []
    inner = [split_target(part) for part in parts]
    return (
        [wire for wires, _ in inner for wire in wires],
        indices + [index for _, more in inner for index in more],
    )


def driven_by(statements: Iterable[form.Statement]) -> list[form.Wire]:
    targets = (s.target for s in every_statement(statements) if isinstance(s, form.Assign))
    return list(dict.fromkeys(wire for target in targets for wire in split_target(target)[0]))


def values_in(statements: Iterable[form.Statement]) -> Iterator[form.Expr]:
    """Every whole expression that the statements read."""
    for statement in every_statement(statements):
        match statement:
            case form.Assign():
                yield statement.value
                yield from split_target(statement.target)[1]
            case form.If():
                yield from (condition for condition, _ in statement.branches if condition)
            case form.Switch():
                yield statement.test
            case form.Effect():
                yield from [statement.test] if statement.test else ()
                yield from (
                    part[0] for part in statement.message or () if not isinstance(part, str)
                )


def read_by(statements: Iterable[form.Statement]) -> list[form.Wire]:
    return wires_in(values_in(statements))


def driven_in(block: form.Block) -> list[form.Wire]:
    """By the block's own statements and memory, not its children's."""
    wires = driven_by(statement for body in block.statements.values() for statement in body)
    ports = block.memory.read_ports if block.memory else []
    return wires + [wire for port in ports for wire in split_target(port.data)[0]]


def driven_below(top: form.Block) -> set[form.Wire]:
    return {wire for block in top.walk() for wire in driven_in(block)}
