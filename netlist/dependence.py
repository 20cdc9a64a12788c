"""Which wires can affect which, judged wire by wire and not bit by bit."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from . import design as form
from .walk import arms_of, driven_by, every_statement, read_by, split_target, wires_in


class Origin(NamedTuple):
    """The wire that a one-bit wire is a copy of, or the inverse of."""

    wire: form.Wire
    is_inverted: bool


class Dependence:
    """Of a design's wires on each other. An instance's outputs depend on nothing."""

    def __init__(self, top: form.Block) -> None:
        self._at_once: dict[form.Wire, set[form.Wire]] = defaultdict(set)
        self._at_an_edge: dict[form.Wire, set[form.Wire]] = defaultdict(set)
        self._values: dict[form.Expr, form.Expr] = {}  # of unconditional combinational assignments
        self._assignments = Counter[form.Wire]()
        for block in top.walk():
            for domain, statements in block.statements.items():
                self._add_statements(statements, domain, domain.wires() if domain else [])
                for statement in every_statement(statements):
                    if isinstance(statement, form.Assign):
                        self._assignments.update(driven_by([statement]))
            for statement in block.statements.get(None, ()):
                if isinstance(statement, form.Assign):
                    self._values[statement.target] = statement.value
            if block.memory:
                self._add_memory(block.memory)
            if block.buffer and block.buffer.output and block.buffer.enable:
                read = wires_in([block.buffer.output, block.buffer.enable])
                self._add(wires_in([block.buffer.pads]), read, None)

    def cone(self, wires: Iterable[form.Wire], through_registers: bool) -> set[form.Wire]:
        """These wires, and all that can affect them."""
        found = set(wires)
        pending = list(found)
        while pending:
            wire = pending.pop()
            sources = self._at_once[wire]
            if through_registers:
                sources = sources | self._at_an_edge[wire]
            pending += sources - found
            found |= sources
        return found

    def feeds_itself(self, wire: form.Wire) -> bool:
        """Whether any of the wire's bits can affect any other with no clock edge between."""
        return wire in self.cone(self._at_once[wire], through_registers=False)

    def copied_from(self, wire: form.Wire) -> list[Origin]:
        """The wire, and then each that is found by looking back through copies and inverters."""
        chain = [Origin(wire, False)]
        while self._assignments[wire] == 1 and wire in self._values:
            source = _copied(self._values[wire])
            if source is None:
                break
            wire = source.wire
            chain.append(Origin(wire, source.is_inverted != chain[-1].is_inverted))
        return chain

    def origin(self, wire: form.Wire) -> Origin:
        """The first of the wires that it is copied from. One that is no copy is its own origin."""
        return self.copied_from(wire)[-1]

    def _add(
        self, targets: list[form.Wire], sources: list[form.Wire], domain: form.Domain | None
    ) -> None:
        table = self._at_an_edge if domain else self._at_once
        for target in targets:
            table[target].update(sources)

    def _add_statements(
        self, statements: list[form.Statement], domain: form.Domain | None, guards: list[form.Wire]
    ) -> None:
        for statement in statements:
            if isinstance(statement, form.Assign):
                targets, _ = split_target(statement.target)
                self._add(targets, guards + read_by([statement]), domain)
            elif isinstance(statement, form.If):
                tested = guards
                for condition, body in statement.branches:
                    tested = tested + wires_in([condition] if condition else [])
                    self._add_statements(body, domain, tested)
            elif isinstance(statement, form.Switch):
                for body in arms_of(statement):
                    self._add_statements(body, domain, guards + wires_in([statement.test]))

    def _add_memory(self, memory: form.Memory) -> None:
        for read in memory.read_ports:
            data = wires_in([read.data])
            clocks = [read.domain.clock] if read.domain else []
            self._add(data, clocks + wires_in([read.address, read.enable]), read.domain)
            for write in memory.write_ports:
                written = wires_in([write.address, write.data, write.enable])
                self._add(data, [write.domain.clock, *written], write.domain)


def _copied(value: form.Expr) -> Origin | None:
    if value.width != 1:
        return None
    match value:
        case form.Wire():
            return Origin(value, False)
        case form.Slice(value=inner) | form.Concat(parts=(inner,)):
            return _copied(inner)
        case form.Operator(operator="u" | "s", operands=(inner,)):
            return _copied(inner)
        case form.Operator(operator="~", operands=(inner,)):
            return _inverse(_copied(inner))
        case form.Operator(operator="^", operands=(inner, form.Const(value=1))):
            return _inverse(_copied(inner))
    return None


def _inverse(origin: Origin | None) -> Origin | None:
    return Origin(origin.wire, not origin.is_inverted) if origin else None
