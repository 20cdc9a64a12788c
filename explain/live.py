"""One block of a running design: its schematic and truth tables, and what they show just now."""

import inspect
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..netlist.design import Block
from ..netlist.errors import DesignError
from ..netlist.formal.gates import evaluate
from ..netlist.from_amaranth import Design
from ..netlist.graph import Node, cone
from ..netlist.writers import PRINTERS
from ..netlist.writers.names import legal, snake_case
from ..netlist.writers.tree import Net, Term, whole
from . import tables
from .minimise import TooLarge
from .sections import Explanation

MAX_SOURCE = 100_000
_DOC = re.compile(r'(?s:    """.*?"""\n\n?)|\A(?:(?://|--).*\n)+\n?')
"""Each language starts with the same description, which is shown apart."""
Probe = tuple[str, int, int]
"""A path in the whole design, a lowest bit, and a width."""


def _alone(design: Design, block: Block) -> Design:
    """The block as if it were a design's top one. It keeps the very same wires."""

    def moved(each: Block) -> Block:
        return replace(
            each, path=each.path[len(block.path) :], children=[*map(moved, each.children)]
        )

    top = moved(block)
    clocked = any(domain for each in block.walk() for domain in each.statements) or any(
        each.memory for each in block.walk()
    )
    domains = design.domains * clocked
    top.wires = block.wires | {each.reset.name: each.reset for each in domains if each.reset}
    inside = set(top.paths().values())
    return replace(
        design,
        top=top,
        domains=domains,
        signals={w: s for w, s in design.signals.items() if w in inside},
    )


class LiveBlock:
    def __init__(self, design: Design, path: str) -> None:
        blocks = {".".join(each.path): each for each in design.top.walk() if each.ports}
        if path not in blocks:
            raise DesignError(f"there is no block {path!r}")
        self.path, self._block, self._prefix = path, blocks[path], f"{path}." * bool(path)
        name = legal(snake_case(self._block.cls.__name__ if self._block.cls else "block"))
        self._explanation = explanation = Explanation(_alone(design, self._block), name)
        self._paths = {wire: each for each, wire in design.top.paths().items()}
        self._wires: list[Hashable] = []
        self._tables: list[tables.Table] = []
        self._svg = ""
        with suppress(TooLarge, DesignError):
            sheet = explanation.sheet()[1]
            self._svg, self._wires = sheet.drawing().svg(), sheet.wires
        with suppress(TooLarge, DesignError):
            self._tables = tables.truth_tables(explanation.functions)
        self._probes = [*map(self._probe, self._wires)]
        self._own = {
            f"{self._prefix}{name}": wire
            for name, wire in self._block.wires.items()
            if wire.width and name != "clk"
        }

    def _probe(self, wire: Hashable) -> Probe | None:
        if isinstance(wire, Node):
            bit = self._explanation.functions.named.get(wire)
            return (
                (self._prefix + bit.path, bit.place, 1)
                if bit and bit.path not in self._explanation.timing
                else None
            )
        term = whole(wire) if isinstance(wire, Net) else wire
        # A signed term stands for a register's next value, which is no wire.
        if (
            isinstance(term, Term)
            and not term.signed
            and term.net
            and term.net.source in self._paths
        ):
            return self._paths[term.net.source], term.value, term.width
        return None

    def describe(self) -> dict[str, Any]:
        """What does not change with time."""
        sources = dict.fromkeys(("amaranth", *PRINTERS), "")
        with suppress(OSError, TypeError):
            sources["amaranth"] = inspect.getsource(self._block.cls or object)
        with suppress(DesignError):
            sources |= {
                language: write(self._explanation.modules[-1])
                for language, write in PRINTERS.items()
            }
        return {
            "path": self.path,
            "name": self._explanation.name,
            "about": self._explanation.doc.partition("\n\n")[0],
            "doc": self._explanation.doc,
            "children": [child.path[-1] for child in self._block.children if child.ports],
            "svg": self._svg,
            "probes": self._probes,
            "wires": [(path, wire.width) for path, wire in self._own.items()],
            "tables": [
                {"headings": t.headings, "rows": t.rows, "inputs": t.inputs} for t in self._tables
            ],
            "sources": {
                language: _DOC.sub("", text, count=1)[:MAX_SOURCE]
                for language, text in sources.items()
            },
        }

    def now(self, get: Callable[[str], int]) -> dict[str, Any]:
        """``lit`` has a value for each of the schematic's wires, and ``rows`` a row for each
        table."""
        levels: dict[Node, int] = {}
        if self._tables or any(isinstance(wire, Node) for wire in self._wires):
            functions = self._explanation.functions
            named = (
                (node, bit)
                for node, bit in functions.named.items()
                if bit.path not in self._explanation.timing
            )
            levels = {
                node: get(self._prefix + bit.path) >> bit.place & 1
                for node, bit in named
                if node.op != "const"
            }
            evaluate(cone(wire for wire in self._wires if isinstance(wire, Node)), levels)

        def lit(wire: Hashable, probe: Probe | None) -> str | None:
            if isinstance(wire, Node):
                return str(levels[wire])
            return probe and f"{get(probe[0]) >> probe[1] & (1 << probe[2]) - 1:X}"

        def row(table: tables.Table) -> int:
            nodes = {bit.name: bit.node for bit in self._explanation.functions.variables}
            given = [str(levels.get(nodes[name], 0)) for name in table.headings[: table.inputs]]
            fits = (
                all(
                    cell not in ("0", "1") or cell == level
                    for cell, level in zip(cells, given, strict=False)
                )
                for cells in table.rows
            )
            return [*fits].index(True)

        return {
            "lit": [*map(lit, self._wires, self._probes)],
            "rows": [*map(row, self._tables)],
            "values": [
                spelled(get(path), wire.width, wire.states) for path, wire in self._own.items()
            ],
        }


def spelled(value: int, width: int, states: dict[int, str]) -> str:
    """A state by its name, a short bus in binary, and a long one in hexadecimal."""
    value &= (1 << width) - 1
    return states.get(value) or (
        f"{value:0{width}b}" if width <= 16 and width != 8 else f"0x{value:02X}"
    )
