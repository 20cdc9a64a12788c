"""Verilog and VHDL for people to read, written from the hierarchical form.

``boundaries`` decides which blocks become modules. ``modules`` turns each into the ``tree`` that
both languages share, with the help of ``puts``, ``nets``, ``sizing`` and ``names``. ``verilog`` and
``vhdl`` print that tree, and ``benches`` prints a test bench for it.
"""

from collections import Counter

from ..errors import UnsupportedError
from ..flatten import flatten_domains
from ..from_amaranth import Design
from ..resolve import resolve
from . import verilog, vhdl
from .boundaries import Unit, units_of
from .modules import build_module
from .names import Namespace, snake_case
from .tree import Module

PRINTERS = {"verilog": verilog.module_text, "vhdl": vhdl.module_text}
SUFFIXES = {"verilog": ".v", "vhdl": ".vhd"}


def modules_of(design: Design, name: str) -> list[Module]:
    """Each distinct module once, after those that it uses. The last is the top one."""
    for block in design.top.walk():
        if block.effects:
            kind = block.effects[0].kind
            raise UnsupportedError(f"{kind} (in {block.title}) cannot be written as HDL")
    resolve(flatten_domains(design.top, design.domains))  # refuses loops and double drivers

    distinct: dict[tuple[object, str], Module] = {}
    stems: dict[Module, str] = {}

    def visit(unit: Unit) -> Module:
        module = build_module(unit, [visit(child) for child in unit.children])
        module = distinct.setdefault((unit.block.cls, verilog.module_text(module)), module)
        if module not in stems:
            stems[module] = snake_case(unit.block.cls.__name__ if unit.block.cls else "block")
            module.name = f"m{len(stems)}"  # tells it apart in its parent's text, for now
        return module

    top, space = visit(units_of(design)), Namespace("_block")
    top.name = space.claim(_apart(name, top))
    del stems[top]
    totals, seen = Counter(stems.values()), Counter[str]()
    for module, stem in stems.items():
        seen[stem] += 1
        module.name = space.claim(
            _apart(stem if totals[stem] == 1 else f"{stem}_{seen[stem]}", module)
        )
    return [*stems, top]


def _apart(name: str, module: Module) -> str:
    """A signal would hide its own module's name."""
    signals = {net.name.lower() for net in (*module.ports.values(), *module.nets)}
    return name + "_block" * (name.lower() in signals)


def files_of(modules: list[Module], language: str) -> dict[str, str]:
    return {each.name + SUFFIXES[language]: PRINTERS[language](each) for each in modules}
