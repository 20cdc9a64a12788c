"""The whole design as one of the scheduler's processes.

The scheduler keeps a slot for each signal. Slots that something is waiting on are *observed*: the
core updates them after every change. Any other is filled in only when it is read.
"""

from collections import defaultdict
from typing import Any

from amaranth.hdl import Signal

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.flatten import flatten_domains
from ....netlist.from_amaranth import read_prepared, simulator_internals
from ....netlist.graph import Node, mask
from ....netlist.resolve import resolve
from ....netlist.walk import driven_by
from ..jit.machine import Machine
from .clocking import root_clocks

pysim = simulator_internals()
SLOW_READS = 200
"""After so many wires have been worked out in Python, compiled code is made to keep them."""


class Rows:
    """A memory's rows in the machine, in place of the scheduler's list."""

    def __init__(self, core: "Core", memory: form.Memory, signed: bool) -> None:
        self._core, self._memory = core, memory
        self._sign = 1 << memory.width - 1 if signed else 0

    def __getitem__(self, number: int) -> int:
        return (self._core.machine.row(self._memory, number) ^ self._sign) - self._sign

    def __setitem__(self, number: int, value: int) -> None:
        self._core.machine.set_row(self._memory, number, value)
        self._core.disturbed("a memory")


class Core:
    critical = False

    def __init__(self, fragment: Any, state: Any) -> None:
        self.design = design = read_prepared(fragment)
        self.netlist = netlist = resolve(flatten_domains(design.top, design.domains))
        self.machine, self._state = Machine(netlist), state
        self._wires = {id(signal): wire for wire, signal in design.signals.items()}
        self._logic = set(
            driven_by(
                each for block in design.top.walk() for each in block.statements.get(None, ())
            )
        ) | {
            port.data
            for memory in design.memories.values()
            for port in memory.read_ports
            if port.domain is None
        }
        self._bits = {domain: 1 << number for number, domain in enumerate(design.domains)}

        self.edges: dict[int, list[int]] = {}
        """By the id of a clock's signal: the domains that its fall and its rise move, as bits."""
        for domain, root in root_clocks(design, netlist).items():
            moved = self.edges.setdefault(id(design.signals[root]), [0, 0])
            moved[not domain.falling_edge] |= self._bits[domain]
        self._clocks = {netlist.inputs[self._wires[key]]: key for key in self.edges}
        self.echoes: dict[int, list[Any]] = defaultdict(list)
        """By the id of a clock's signal: the slots of other wires that carry it."""

        self._mirrors: dict[Any, tuple[Node, int]] = {}  # a slot's node and sign bit
        self.observed: dict[Node, list[Any]] = defaultdict(list)
        self._kept = dict.fromkeys(each.when for each in netlist.effects.values())
        self._slow_reads, self._rewatch = 0, True
        self._asserts = any(each.domain is None for each in netlist.effects.values())
        self.reset()

    def connect(self) -> None:
        """Make the slots that the design itself depends on."""
        for key in self.edges:
            self._state.get_signal(self.design.signals[self._wires[key]])
        for domain in self.design.domains:
            if domain.async_reset and domain.reset:
                reset = self.design.signals[domain.reset]
                self._state.add_signal_waker(reset, self._on_async_reset(self._bits[domain]))

    def reset(self) -> None:
        self.machine.reset()
        self.runnable, self._moving, self._clocked, self._poked = True, 0, False, ""
        self.enabled = 0

    def adopt(self, slot: Any) -> None:
        """Tie a new slot to the design, if its signal is part of it."""
        wire = self._wires.get(id(slot.signal))
        node = wire and self.netlist.wires.get(wire)
        if not (wire and node and wire.width):
            return
        slot.is_comb = wire in self._logic
        if id(slot.signal) in self.edges:
            slot.add_waker(self._on_clock(id(slot.signal)))
        elif node in self._clocks:
            self.echoes[self._clocks[node]].append(slot)
            root = self._state.get_signal(self.design.signals[self._wires[self._clocks[node]]])
            slot.curr = slot.next = self._state.slots[root].curr
        else:
            if not slot.is_comb:
                slot.add_waker(self._on_set(wire, node))
            if wire not in self.netlist.inputs:
                self._mirrors[slot] = node, 1 << wire.width - 1 if wire.signed else 0

    def refresh(self, slot: Any) -> None:
        if (mirror := self._mirrors.get(slot)) and slot not in self._state.pending:
            node, sign = mirror
            if node not in self._kept and node.args:
                self._kept[node] = None
            if node.args and node not in self.machine.watched:
                self._slow_reads += 1
            if slot not in self.observed.get(node, ()):
                slot.curr = slot.next = (self.machine.get(node) ^ sign) - sign

    def observe(self, slot: Any) -> None:
        if (mirror := self._mirrors.get(slot)) and slot not in self.observed[mirror[0]]:
            self.observed[mirror[0]].append(slot)
            self._kept[mirror[0]] = None
            self._rewatch = True

    def node_of(self, signal: Signal) -> Node | None:
        wire = self._wires.get(id(signal))
        return wire and self.netlist.wires.get(wire)

    def is_clock(self, signal: Signal) -> bool:
        return self.node_of(signal) in self._clocks

    def may_glitch(self, signal: Signal, alone: bool) -> bool:
        """A mere copy of a register or input does not, but it lags behind other signals."""
        wire = self._wires[id(signal)]
        node = self.netlist.wires[wire]
        is_copy = node.op in ("input", "register") and node.detail == wire.init
        return wire in self._logic and not (is_copy and alone)

    def disturbed(self, what: str) -> None:
        self._poked, self.runnable = what, True

    def resume(self) -> None:
        """After something else has run the machine."""
        self._rewatch = self.runnable = True

    def enable(self, domains: int) -> None:
        if domains != self.enabled and self.netlist.edges:
            self.machine.set(self.netlist.edges, domains)
            self.enabled = domains

    def run(self) -> None:
        machine = self.machine
        if self._clocked and self._poked:
            raise UnsupportedError(
                f"changing {self._poked} in the same step as a clock edge is a race, "
                "and is not supported"
            )
        if self._rewatch or self._slow_reads > SLOW_READS:
            machine.watch(tuple(node for node in self._kept if node.op != "const"))
            self._slow_reads, self._rewatch = 0, False
        if moving := self._moving:
            self._fire(moving)
            self.enable(moving)
            machine.run(1)
        self._moving, self._clocked, self._poked = 0, False, ""
        if self._asserts:
            self._fire(0)
        if self.observed:
            machine.settle()
            for node in map(machine.watched.__getitem__, machine.changed):
                for slot in self.observed.get(node, ()):
                    sign = self._mirrors[slot][1]
                    if slot not in self._state.pending:  # else a process has just set it
                        slot.update((machine.get(node) ^ sign) - sign)
            machine.changed.clear()

    def _fire(self, domains: int) -> None:
        """The effects in these domains, or with none, the combinational ones."""
        for effect, firing in self.netlist.effects.items():
            due = self._bits[firing.domain] & domains if firing.domain else not domains
            if not (due and self.machine.get(firing.when)):
                continue
            values = map(self.machine.get, firing.values)
            text = "".join(
                part if isinstance(part, str) else _format(*part, next(values))
                for part in effect.message or ()
            )
            if effect.kind == "Print":
                print(text, end="")
            elif effect.kind != "Cover":
                what = "Assertion" if effect.kind == "Assert" else "Assumption"
                detail = "" if effect.message is None else f": {text}"
                pysim.pin_blame(effect.place, AssertionError(f"{what} violated{detail}"))
            elif effect.message is not None:
                print(f"Coverage hit at {effect.place[0]}:{effect.place[1]}:", text)

    def _on_clock(self, key: int) -> Any:
        def waker(before: int, level: int) -> bool:
            if moved := self.edges[key][level]:
                self._moving |= moved
                self.runnable = self._clocked = True
            self._state.late += ((echo, level) for echo in self.echoes.get(key, ()))
            return True

        return waker

    def _on_async_reset(self, bit: int) -> Any:
        def waker(before: int, level: int) -> bool:
            if level:
                self._moving |= bit
                self.runnable = True
            return True

        return waker

    def _on_set(self, wire: form.Wire, node: Node) -> Any:
        def waker(before: int, value: int) -> bool:
            if node.op == "input" or value & mask(wire.width) != self.machine.get(node):
                if node.op not in ("input", "register"):
                    raise UnsupportedError(
                        f"setting {wire.name}, only part of which is a register, is not supported"
                    )
                self.machine.set(node, value)
                self.disturbed(wire.name)
            return True

        return waker


def _format(value: form.Expr, specification: str, bits: int) -> str:
    if specification.endswith("s"):
        return format(pysim.value_to_string(bits), specification[:-1])
    sign = 1 << value.width - 1 if value.signed else 0
    return format((bits ^ sign) - sign, specification)
