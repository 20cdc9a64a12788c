"""Prints a module as Verilog-2005."""

from . import tree
from .layout import columns, comment, finished, grouped, indented, listed, paragraphs
from .tree import Case, If, Instance, Module, Net, Process, Set, Statement, Term, number

_LOGICAL = {"&": "&&", "|": "||"}
_PREFIXES = {"~": "~", "neg": "-", "any": "|", "all": "&", "parity": "^"}


def module_text(module: Module) -> str:
    processes = [item for item in module.logic if isinstance(item, Process)]
    regs = tree.nets_set(statement for process in processes for statement in process.body)
    nets = [*module.ports.values(), *module.nets]

    def declared(net: Net) -> list[str]:
        kind = "reg" if net in regs or net.rows is not None else "wire"
        rows = f" [0:{len(net.rows) - 1}]" if net.rows else ""
        return [kind, "signed" * net.signed, range_of(net.width, bool(net.rows)), net.name + rows]

    ports = columns([[f"{net.way}put", *declared(net)] for net in module.ports.values()])
    constants = [
        [
            "localparam",
            range_of(each.width, True),
            tree.name_of(each) or "",
            f"= {each.width}'d{each.value};",
        ]
        for each in module.constants
    ]
    body = paragraphs(
        [
            columns(constants),
            [line + ";" for line in columns([declared(net) for net in module.nets])],
            _initial(nets),
            *map(_instance, module.instances),
            *([line for item in group for line in _item(item)] for group in grouped(module.logic)),
        ]
    )
    head = [f"module {module.name} (", *indented(listed(ports, ",")), ");"]
    return finished([*comment(module.doc, "//"), *head, "", *indented(body), "", "endmodule"])


def range_of(width: int, always: bool = False) -> str:
    return f"[{width - 1}:0]" if width > 1 or always else ""


def _initial(nets: list[Net]) -> list[str]:
    lines = []
    for net in nets:
        if net.is_register:
            lines.append(f"{net.name} = {text(number(net.init, net.width))};")
        for row, value in enumerate(net.rows or ()):
            lines.append(f"{net.name}[{row}] = {text(number(value, net.width), mask=True)};")
    return ["initial begin", *indented(lines), "end"] if lines else []


def _instance(instance: Instance) -> list[str]:
    pins = columns(
        [[f".{port.name}", f"({text(term)})"] for port, term in instance.connections.items()]
    )
    return [f"{instance.module.name} {instance.name} (", *indented(listed(pins, ",")), ");"]


def _item(item: Set | Process) -> list[str]:
    if isinstance(item, Set):
        return [f"assign {text(item.target)} = {text(item.value)};"]
    if item.clock is None:
        return ["always @* begin", *indented(_statements(item.body, "=")), "end"]
    edges = f"{'neg' if item.falling_edge else 'pos'}edge {text(item.clock)}"
    edges += f" or posedge {text(item.async_reset)}" if item.async_reset else ""
    return [f"always @({edges}) begin", *indented(_statements(item.body, "<=")), "end"]


def _statements(body: list[Statement], becomes: str) -> list[str]:
    lines: list[str] = []
    for statement in body:
        match statement:
            case Set():
                lines.append(f"{text(statement.target)} {becomes} {text(statement.value)};")
            case If():
                for place, (condition, steps) in enumerate(statement.branches):
                    test = f"if ({text(condition, logical=True)}) " if condition else ""
                    lines.append(f"{'end else ' * bool(place)}{test}begin")
                    lines += indented(_statements(steps, becomes))
                lines.append("end")
            case Case():
                lines.append(f"case ({text(statement.test)})")
                for numbers, steps in statement.cases:
                    label = ", ".join(map(text, numbers)) if numbers else "default"
                    inner = _statements(steps, becomes)
                    if len(inner) > 1:
                        lines += indented([f"{label}: begin", *indented(inner), "end"])
                    else:
                        lines += indented([f"{label}: {inner[0] if inner else ';'}"])
                lines.append("endcase")
    return lines


def text(term: Term, logical: bool = False, mask: bool = False) -> str:
    """``logical`` is for conditions, and ``mask`` for numbers that are patterns of bits."""
    op, args = term.op, term.args
    logical = logical and term.width == 1
    match op:
        case "number":
            return _number(term, mask)
        case "net" | "row" | "bit":
            return _selection(term)
        case "cat":
            return "{" + ", ".join(text(part, mask=True) for part in reversed(args)) + "}"
        case "repeat":
            return f"{{{term.width}{{{text(args[0])}}}}}"
        case "any" if logical:
            return f"{_operand(args[0])} != {args[0].width}'d0"
        case "~" if args[0].op == "any":
            return f"{_operand(args[0].args[0])} == {args[0].args[0].width}'d0"
        case "~" if logical:
            return "!" + _operand(args[0], logical)
        case "?":
            otherwise = text(args[2]) if args[2].op == "?" else _operand(args[2])
            return f"{_operand(args[0], True)} ? {_operand(args[1])} : {otherwise}"
        case "<<" | ">>":
            amount = str(args[1].value) if args[1].op == "number" else _operand(args[1])
            if term.signed:
                return f"$unsigned({_cast(args[0], True)} >>> {amount})"
            return f"{_operand(args[0])} {op} {amount}"
        case "<" | "<=" | ">" | ">=" | "/" | "%":
            result = f"{_cast(args[0], term.signed)} {op} {_cast(args[1], term.signed)}"
            return f"$unsigned({result})" if term.signed and op in "/%" else result
        case _ if op in _PREFIXES:
            inner = _operand(args[0])
            return _PREFIXES[op] + (f"({inner})" if inner[0] in "~-|&^" else inner)
    if logical and op in _LOGICAL:
        parts = (text(a, True) if _is_comparison(a) else _operand(a, True) for a in args)
        return f" {_LOGICAL[op]} ".join(parts)
    same = args[0].op == op and op in "&|^+"
    first = text(args[0]) if same else _operand(args[0])
    return f" {op} ".join([first, *(_operand(arg, mask=op in "&|^") for arg in args[1:])])


def _is_comparison(term: Term) -> bool:
    return term.op in (*tree.COMPARISONS, "any") or (term.op == "~" and term.args[0].op == "any")


def _operand(term: Term, logical: bool = False, mask: bool = False) -> str:
    guarded = term.op == "bit" and len(term.args) > 1
    plain = term.op in ("number", "net", "row", "bit", "cat", "repeat", "~") and not guarded
    inner = text(term, logical, mask)
    return inner if plain and not _is_comparison(term) else f"({inner})"


def _cast(term: Term, signed: bool) -> str:
    """Verilog works out an operator's sign from its operands', so say where they might differ."""
    declared = [each.is_whole_net and each.net and each.net.signed for each in term.walk()]
    if signed and term.op == "number":
        return f"{term.width}'sh{term.value:X}"
    if declared[0] if signed else not any(declared):
        return _operand(term)
    return f"${'signed' if signed else 'unsigned'}({text(term)})"


def _selection(term: Term) -> str:
    assert term.net
    name, low = term.net.name, term.value
    if term.op != "net":
        name += f"[{text(term.args[0])}]"
    if term.op == "bit":
        return f"{text(term.args[1])} && {name}" if len(term.args) > 1 else name
    if term.width == term.net.width:
        return name
    return f"{name}[{low + term.width - 1}:{low}]" if term.width > 1 else f"{name}[{low}]"


def _number(term: Term, mask: bool) -> str:
    if name := tree.name_of(term):
        return name
    if (character := tree.character_of(term)) and character not in '"\\':
        return f'"{character}"'
    if term.width == 1 or (mask and not term.value):
        return f"{term.width}'b{term.value}"
    if mask and term.width <= 12:
        return f"{term.width}'b{term.value:0{term.width}b}"
    is_text = term.net and term.net.is_text
    return (
        f"{term.width}'h{term.value:X}"
        if mask or is_text or term.value >> 32
        else f"{term.width}'d{term.value}"
    )
