"""One block of a running design: its schematic and truth tables, and what they show just now."""

import inspect
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from ..netlist.design import Block
from ..netlist.errors import DesignError
from ..netlist.formal.gates import evaluate
from ..netlist.from_amaranth import Design
from ..netlist.graph import Node, cone, mask
from ..netlist.writers import PRINTERS
from ..netlist.writers.names import legal, snake_case
from ..netlist.writers.tree import Net, Term, whole
from .minimise import TooLarge
from .report import Table
from .sections import Explanation
from .tables import truth_tables

MAX_SOURCE_LENGTH = 100_000
"""In characters."""
MAX_BINARY_WIDTH = 16
_DOC = re.compile(r'(?s:    """.*?"""\n\n?)|\A(?:(?://|--).*\n)+\n?')
"""Each language starts with the same description, which is shown apart."""

Getter = Callable[[str], int]
"""Gives the value of the wire at a path in the whole design."""


class Probe(NamedTuple):
    """Where in the whole design to read a wire of the schematic."""

    path: str
    lowest_bit: int
    width: int

    def read(self, get: Getter) -> int:
        return get(self.path) >> self.lowest_bit & mask(self.width)


class LiveBlock:
    """The block at ``path``, as the web page shows it. Raises ``DesignError`` if there is none.

    A block that is too large for a schematic, or for tables, goes without.
    """

    def __init__(self, design: Design, path: str) -> None:
        self.path = path
        self.block = _find_block(design, path)
        self._prefix = f"{path}." if path else ""
        self._paths = {wire: wire_path for wire_path, wire in design.top.paths().items()}
        self._own_wires = {
            self._prefix + name: wire
            for name, wire in self.block.wires.items()
            if wire.width and name != "clk"
        }
        class_name = self.block.cls.__name__ if self.block.cls else "block"
        self.name = legal(snake_case(class_name))
        self._explanation = Explanation(_alone(design, self.block), self.name)

        self._svg = ""
        self._drawn_wires: list[Hashable] = []
        with suppress(TooLarge, DesignError):
            sheet = self._explanation.sheet()
            self._svg = sheet.drawing().svg()
            self._drawn_wires = sheet.wires
        self._probes = [self._probe(wire) for wire in self._drawn_wires]

        self._tables: list[Table] = []
        with suppress(TooLarge, DesignError):
            self._tables = truth_tables(self._explanation.functions)

    def _probe(self, wire: Hashable) -> Probe | None:
        """There is none for what the design has no wire for, such as an unnamed gate."""
        if isinstance(wire, Node):
            bit = self._explanation.functions.named.get(wire)
            if bit is None or bit.path in self._explanation.clocks_and_resets:
                return None
            return Probe(self._prefix + bit.path, bit.place, 1)
        term = whole(wire) if isinstance(wire, Net) else wire
        if isinstance(term, Term) and term.net and term.net.source in self._paths:
            return Probe(self._paths[term.net.source], term.value, term.width)
        return None

    def describe(self) -> dict[str, Any]:
        """What does not change with time, ready to send as JSON."""
        doc = self._explanation.doc
        first_paragraph, _, _ = doc.partition("\n\n")
        return {
            "path": self.path,
            "name": self.name,
            "about": first_paragraph,
            "doc": doc,
            "children": [child.path[-1] for child in self.block.children if child.ports],
            "svg": self._svg,
            "probes": self._probes,
            "wires": [(path, wire.width) for path, wire in self._own_wires.items()],
            "tables": [
                {"headings": table.headings, "rows": table.rows, "inputs": table.inputs}
                for table in self._tables
            ],
            "sources": self.sources,
        }

    @cached_property
    def sources(self) -> dict[str, str]:
        """The block in each language, or an empty string where it cannot be had."""
        sources = dict.fromkeys(("amaranth", *PRINTERS), "")
        with suppress(OSError, TypeError):
            sources["amaranth"] = inspect.getsource(self.block.cls or object)
        with suppress(DesignError):
            module = self._explanation.module
            sources |= {language: write(module) for language, write in PRINTERS.items()}
        return {
            language: _DOC.sub("", text, count=1)[:MAX_SOURCE_LENGTH]
            for language, text in sources.items()
        }

    def now(self, get: Getter) -> dict[str, Any]:
        """What changes with time, in the order that ``describe`` gave.

        ``lit`` has a value for each wire of the schematic, ``rows`` the number of the row that
        applies in each table, and ``values`` a value for each of the block's own wires.
        """
        levels = self._levels(get)

        def lit(wire: Hashable, probe: Probe | None) -> str | None:
            if isinstance(wire, Node):
                return str(levels[wire])
            return f"{probe.read(get):X}" if probe else None

        return {
            "lit": list(map(lit, self._drawn_wires, self._probes)),
            "rows": [self._row_that_applies(table, levels) for table in self._tables],
            "values": [
                spelled(get(path), wire.width, wire.states)
                for path, wire in self._own_wires.items()
            ],
        }

    def _levels(self, get: Getter) -> dict[Node, int]:
        """Named gates are read from the design, and the others drawn are worked out from them."""
        gates = [wire for wire in self._drawn_wires if isinstance(wire, Node)]
        if not gates and not self._tables:
            return {}
        levels = {}
        for node, bit in self._explanation.functions.named.items():
            if node.op != "const" and bit.path not in self._explanation.clocks_and_resets:
                levels[node] = get(self._prefix + bit.path) >> bit.place & 1
        return evaluate(cone(gates), levels)

    def _row_that_applies(self, table: Table, levels: dict[Node, int]) -> int:
        nodes = {bit.name: bit.node for bit in self._explanation.functions.variables}
        inputs = [str(levels.get(nodes[name], 0)) for name in table.headings[: table.inputs]]

        def applies(row: list[str]) -> bool:
            cells = zip(row[: table.inputs], inputs, strict=True)
            return all(cell == level for cell, level in cells if cell in ("0", "1"))

        return next(number for number, row in enumerate(table.rows) if applies(row))


def _find_block(design: Design, path: str) -> Block:
    blocks = {".".join(block.path): block for block in design.top.walk() if block.ports}
    if path not in blocks:
        raise DesignError(f"there is no block {path!r}")
    return blocks[path]


def _alone(design: Design, block: Block) -> Design:
    """The block as if it were a design's top one. It keeps the very same wires."""

    def moved_up(inner: Block) -> Block:
        children = [moved_up(child) for child in inner.children]
        return replace(inner, path=inner.path[len(block.path) :], children=children)

    # The keys of a block's statements are clock domains; combinational ones have none.
    is_clocked = any(inner.memory or any(inner.statements) for inner in block.walk())
    domains = list(design.domains) if is_clocked else []
    top = moved_up(block)
    top.wires = block.wires | {each.reset.name: each.reset for each in domains if each.reset}
    inside = set(top.paths().values())
    signals = {wire: signal for wire, signal in design.signals.items() if wire in inside}
    return replace(design, top=top, domains=domains, signals=signals)


def spelled(value: int, width: int, states: dict[int, str]) -> str:
    """A state by its name, a short bus in binary, and a byte or a long bus in hexadecimal."""
    value &= mask(width)
    if name := states.get(value):
        return name
    if width == 8 or width > MAX_BINARY_WIDTH:
        return f"0x{value:02X}"
    return f"{value:0{width}b}"
