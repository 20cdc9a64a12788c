"""One block's statements in one domain, as logic.

Statements become multiplexers. Each assignment has a guard, which is the AND of the conditions
around it, and chooses between its own value and whatever was assigned before::

    y = a
    if c:           becomes     y = mux(c, b, a)
        y = b

Before any assignment, a register has its present value and any other wire has its initial value.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from . import design as form
from .graph import Node, mask
from .lower import Lowering
from .walk import arms_of


@dataclass(eq=False)
class Write:
    """A memory's write port: the bits set in ``bits`` take their values from ``data``."""

    address: Node
    data: Node
    bits: Node


@dataclass(eq=False)
class Firing:
    """When an effect happens, and the values in its message."""

    domain: form.Domain | None
    when: Node
    values: list[Node]


def write_of(lower: Lowering, memory: form.Memory, port: form.WritePort, at_edge: Node) -> Write:
    """What a port writes while the one-bit ``at_edge`` holds."""
    graph = lower.graph
    enable = lower(port.enable)
    enable = graph.mux(at_edge, enable, graph.const(0, enable.width))
    address = lower(port.address)
    data = lower(port.data)
    bits_per_enable = memory.width // max(enable.width, 1)
    bits = graph.cat(
        graph.spread(graph.slice(enable, place, 1), bits_per_enable)
        for place in range(enable.width)
    )
    return Write(address, data, bits)


class Process:
    """Runs statements, or a memory's read port, on symbols: a later assignment wins."""

    def __init__(self, lower: Lowering, domain: form.Domain | None) -> None:
        self._graph = lower.graph
        self._lower = lower
        self.domain = domain
        self.values: dict[form.Wire, Node] = {}
        """The value of each assigned wire, after the statements so far."""
        self.driven: dict[form.Wire, int] = defaultdict(int)
        """A mask of the bits of each wire that are assigned."""
        self.registers: dict[form.Wire, Node] = {}
        self.effects: dict[form.Effect, Firing] = {}

    def run(self, statements: list[form.Statement]) -> None:
        """Add statements, and then the domain's reset, which wins over them."""
        graph = self._graph
        self._run(statements, graph.const(1, 1))
        for wire in self.registers:
            if not wire.reset_less:
                init = graph.const(wire.init, wire.width)
                self.values[wire] = graph.mux(self._in_reset(), init, self.values[wire])

    def read_row(
        self, memory: form.Memory, port: form.ReadPort, writes: dict[form.WritePort, Write]
    ) -> None:
        """Add a read port. As in Amaranth's simulator, a read wins over the reset."""
        graph = self._graph
        address = self._lower(port.address)
        row = graph.read(memory, memory.width, address)
        for write_port in port.transparent_for:
            write = writes[write_port]
            flips = graph.binary("and", graph.binary("xor", row, write.data), write.bits)
            same_row = graph.equal(address, write.address)
            row = graph.mux(same_row, graph.binary("xor", row, flips), row)
        if port.domain and isinstance(port.data, form.Wire) and not port.data.reset_less:
            init = graph.const(port.data.init, port.data.width)
            self._assign(port.data, 0, init, self._in_reset())
        self._assign(port.data, 0, row, self._lower(port.enable))

    def _in_reset(self) -> Node:
        if self.domain and self.domain.reset:
            return self._lower(self.domain.reset)
        return self._graph.const(0, 1)

    def _run(self, statements: list[form.Statement], guard: Node) -> None:
        """Add statements that take effect while the one-bit ``guard`` holds."""
        for statement in statements:
            match statement:
                case form.Assign():
                    value = self._lower(statement.value, statement.target.width)
                    self._assign(statement.target, 0, value, guard)
                case form.Effect():
                    self._add_effect(statement, guard)
                case _:
                    arms = zip(self._arms_taken(statement), arms_of(statement), strict=True)
                    for taken, body in arms:
                        self._run(body, self._graph.binary("and", guard, taken))

    def _arms_taken(self, choice: form.If | form.Switch) -> Iterator[Node]:
        """For each branch or case, whether it is the one that runs."""
        if isinstance(choice, form.Switch):
            return self._lower.first_match(choice.test, [patterns for patterns, _ in choice.cases])
        return self._lower.first_true(
            self._lower(condition) if condition else self._graph.const(1, 1)
            for condition, _ in choice.branches
        )

    def _add_effect(self, effect: form.Effect, guard: Node) -> None:
        graph = self._graph
        if effect.kind == "Cover" and effect.message is None:
            return  # a simulator shows nothing for it
        if effect.test:
            holds = graph.nonzero(self._lower(effect.test))
            fires = holds if effect.kind == "Cover" else graph.invert(holds)
            guard = graph.every([guard, fires])
        values = [self._lower(value) for value in effect.message_values()]
        self.effects[effect] = Firing(self.domain, guard, values)

    def _assign(self, target: form.Expr, start: int, value: Node, guard: Node) -> None:
        """While ``guard`` holds, ``value`` goes to the target's bits from ``start`` upwards.

        Bits that fall outside the target are dropped, at either end: ``start`` may be negative.
        """
        graph = self._graph
        if start < 0:
            skipped = min(-start, value.width)
            value = graph.slice(value, skipped, value.width - skipped)
            start = 0
        room = max(0, target.width - start)
        value = graph.slice(value, 0, min(value.width, room))
        if not value.width:
            return
        match target:
            case form.Wire():
                self._store(target, start, value, guard)
            case form.Slice():
                self._assign(target.value, target.start + start, value, guard)
            case form.Operator():  # as_signed() or as_unsigned()
                self._assign(target.operands[0], start, value, guard)
            case form.Concat():
                for part in target.parts:
                    self._assign(part, start, value, guard)
                    start -= part.width
            case form.IndexedSlice():
                index = self._lower(target.index)
                offsets = range(0, target.value.width, target.stride)
                reachable = offsets[: 1 << index.width]
                for number, offset in enumerate(reachable):
                    chosen = graph.equal(index, graph.const(number, index.width))
                    self._assign(target.value, offset + start, value, graph.every([guard, chosen]))
            case form.Select():
                taken = self._lower.first_match(target.test, [keys for keys, _ in target.cases])
                for chosen, (_, element) in zip(taken, target.cases, strict=True):
                    self._assign(element, start, value, graph.every([guard, chosen]))
            case _:
                raise AssertionError(target)

    def _store(self, wire: form.Wire, start: int, value: Node, guard: Node) -> None:
        graph = self._graph
        if wire not in self.values:
            self.values[wire] = self._unassigned(wire)
        old = self.values[wire]
        stop = start + value.width
        middle = graph.mux(guard, value, graph.slice(old, start, value.width))
        below = graph.slice(old, 0, start)
        above = graph.slice(old, stop, wire.width - stop)
        self.values[wire] = graph.cat([below, middle, above])
        self.driven[wire] |= mask(value.width) << start

    def _unassigned(self, wire: form.Wire) -> Node:
        """What a wire has when no assignment to it runs. In a clock domain, makes its register."""
        if self.domain is None:
            return self._graph.const(wire.init, wire.width)
        self.registers[wire] = self._graph.fresh("register", wire.width, detail=wire.init)
        return self.registers[wire]
