"""An ``Instance`` in VHDL: a component, with the ``std_logic_vector`` ports that libraries have.

Each is declared in a block of its own, since two uses of one module may differ in their generics
and in their ports' widths.
"""

from dataclasses import replace

from . import tree
from .layout import columns, indented, separated
from .tree import Instance, Net, Term
from .vhdl_terms import TermPrinter, literal
from .vhdl_words import identifier, setting


def component_block(
    label: str, instance: Instance, attributes: list[str], terms: TermPrinter
) -> list[str]:
    """The block, given the lines of the instance's attributes."""
    name = identifier(instance.module.name)
    generics = []
    generic_map = []
    for parameter, value in instance.parameters.items():
        kind, text = setting(value)
        generics.append([identifier(parameter), ":", kind])
        generic_map.append([identifier(parameter), "=>", text])
    ports = []
    port_map = []
    for port, term in instance.connections.items():
        ports.append([identifier(port.name), ":", port.way or "", _type_of(port)])
        port_map += _associations(port, term, terms)

    clauses = _clause("generic", generics, ";", ";") + _clause("port", ports, ";", ";")
    declaration = [f"component {name} is", *indented(clauses), "end component;"]
    maps = _clause("generic map", generic_map, ",") + _clause("port map", port_map, ",")
    use = [f"{instance.name} : component {name}", *indented(maps)]
    use[-1] += ";"
    return [
        f"{label} : block",
        *indented(declaration + attributes),
        "begin",
        *indented(use),
        "end block;",
    ]


def _clause(keyword: str, rows: list[list[str]], separator: str, ending: str = "") -> list[str]:
    if not rows:
        return []
    return [f"{keyword} (", *indented(separated(columns(rows), separator)), f"){ending}"]


def _type_of(port: Net) -> str:
    return f"std_logic_vector({port.width - 1} downto 0)" if port.width > 1 else "std_logic"


def _associations(port: Net, term: Term, terms: TermPrinter) -> list[list[str]]:
    """A vector is converted on its way in or out. One of several pads goes bit by bit."""
    formal = identifier(port.name)
    if term.op == "number":
        return [[formal, "=>", literal(term)]]
    if port.width == 1:
        return [[formal, "=>", terms.selection(term)]]
    if term.op == "net" and port.way == "in":
        return [[formal, "=>", f"std_logic_vector({terms.selection(term)})"]]
    if term.op == "net" and port.way == "out":
        kind = "signed" if tree.is_of_signed_net(term) else "unsigned"
        return [[f"{kind}({formal})", "=>", terms.selection(term)]]
    return [
        [f"{formal}({place})", "=>", terms.selection(bit)] for place, bit in enumerate(_bits(term))
    ]


def _bits(term: Term) -> list[Term]:
    if term.op == "net":
        return [replace(term, value=term.value + bit, width=1) for bit in range(term.width)]
    parts = term.args * term.width if term.op == "repeat" else term.args
    return [bit for part in parts for bit in _bits(part)]
