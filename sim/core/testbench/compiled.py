"""The whole design as one of the scheduler's processes.

The scheduler keeps a *slot* for each signal, and calls the slot's *wakers* when its value changes.
Wakers bring what a testbench sets, and the clocks' edges, into the machine. In the other direction,
a slot that something is waiting on is *observed*: it is updated after every change. Any other is
filled in only when it is read.

Amaranth's signals cannot be keys of a dictionary, so they go by their ``id``. A set of clock
domains is a number with a bit for each.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from amaranth.hdl import Signal

from ....netlist import design as form
from ....netlist.errors import UnsupportedError
from ....netlist.flatten import flatten_domains
from ....netlist.from_amaranth import Design, read_prepared
from ....netlist.graph import Node, mask
from ....netlist.resolve import resolve
from ....netlist.walk import driven_by
from ..backend import sign_bit
from ..jit.machine import Machine
from .clocking import root_clocks, statements_in
from .effects import Effects

MAX_SLOW_READS = 200
"""After so many wires have been worked out in Python, compiled code is made to keep them."""

Waker = Callable[[int, int], bool]
"""Is given a slot's old and new values, and says whether it is to be called again."""


@dataclass
class ClockInput:
    """An input of the design that clocks some of its domains."""

    signal: Signal
    rising_domains: int = 0
    falling_domains: int = 0
    copies: list[Any] = field(default_factory=list)
    """The slots of the other wires that carry this clock."""


class CompiledDesign:
    """Stands in for all the processes that Amaranth would make of a design.

    ``critical``, ``runnable``, ``reset`` and ``run`` are what the scheduler asks of a process.
    """

    critical = False

    def __init__(self, fragment: Any, state: Any) -> None:
        self._state = state
        self.design = read_prepared(fragment)
        self.netlist = resolve(flatten_domains(self.design.top, self.design.domains))
        self.machine = Machine(self.netlist)
        self._wires = {id(signal): wire for wire, signal in self.design.signals.items()}
        self._combinational = _combinational_wires(self.design)
        self._domain_bits = {domain: 1 << bit for bit, domain in enumerate(self.design.domains)}

        self.clock_inputs: dict[int, ClockInput] = {}  # by the id of the signal
        self._clock_of_node: dict[Node, ClockInput] = {}
        self._find_clock_inputs()
        self.effects = Effects(self.netlist, self.machine, self._domain_bits)

        self._mirrors: dict[Any, tuple[Node, int]] = {}  # a driven wire's slot: its node and sign
        self.observed: dict[Node, list[Any]] = defaultdict(list)
        """The slots that are kept up to date, by their node."""
        self._to_watch = dict.fromkeys(self.effects.conditions)  # a set that keeps its order
        self._must_rewatch = True
        self._slow_reads = 0
        self.reset()

    def connect(self) -> None:
        """Make the slots that the design itself depends on."""
        for clock in self.clock_inputs.values():
            self._state.get_signal(clock.signal)
        for domain, bit in self._domain_bits.items():
            if domain.async_reset and domain.reset:
                reset = self.design.signals[domain.reset]
                self._state.add_signal_waker(reset, self._async_reset_waker(bit))

    def reset(self) -> None:
        """Go back to power-up."""
        self.machine.reset()
        self.runnable = True
        self.enabled_domains: int | None = 0
        """What the machine's input ``netlist.edges`` holds, or ``None`` if that is not known."""
        self._due_domains = 0  # those that have had an edge, or an asynchronous reset, in this step
        self._has_clock_edge = False
        self._last_set = ""  # the name of what was set from outside in this step

    def adopt(self, slot: Any) -> None:
        """Tie a new slot to the design, if its signal is part of it."""
        wire = self._wires.get(id(slot.signal))
        node = self.node_of(slot.signal)
        if wire is None or node is None or wire.width == 0:
            return
        slot.is_comb = wire in self._combinational
        if clock := self.clock_inputs.get(id(slot.signal)):
            slot.add_waker(self._clock_waker(clock))
        elif clock := self._clock_of_node.get(node):
            clock.copies.append(slot)
            original = self._state.slot_of(clock.signal)
            slot.curr = slot.next = original.curr
        else:
            if not slot.is_comb:
                slot.add_waker(self._set_waker(wire, node))
            if wire not in self.netlist.inputs:
                self._mirrors[slot] = (node, sign_bit(wire.width, wire.signed))

    def refresh(self, slot: Any) -> None:
        """Fill in a slot that is about to be read, unless a process has just set it."""
        mirror = self._mirrors.get(slot)
        if mirror is None or slot in self._state.pending:
            return
        node, sign = mirror
        if node.args:  # it is computed, and not simply stored
            self._to_watch[node] = None
            if node not in self.machine.watched:
                self._slow_reads += 1
        if slot not in self.observed.get(node, ()):
            slot.curr = slot.next = (self.machine.get(node) ^ sign) - sign

    def observe(self, slot: Any) -> None:
        """From here on, update this slot after every change, so that its wakers are called."""
        mirror = self._mirrors.get(slot)
        if mirror is None:
            return
        node, _ = mirror
        if slot not in self.observed[node]:
            self.observed[node].append(slot)
            self._to_watch[node] = None
            self._must_rewatch = True

    def node_of(self, signal: Signal) -> Node | None:
        """The node that gives a signal's value, or ``None`` if it is no part of the design."""
        wire = self._wires.get(id(signal))
        return None if wire is None else self.netlist.wires.get(wire)

    def is_clock(self, signal: Signal) -> bool:
        """Whether a signal is one of the design's clock inputs, or a copy of one."""
        return self.node_of(signal) in self._clock_of_node

    def may_glitch(self, signal: Signal, alone: bool) -> bool:
        """Whether a wait on this signal, ``alone`` or among others, could see unsettled logic.

        A mere copy of a register or input has no glitches, but it lags behind other signals.
        """
        wire = self._wires[id(signal)]
        node = self.netlist.wires[wire]
        is_copy = node.op in ("input", "register") and node.detail == wire.init
        return wire in self._combinational and not (is_copy and alone)

    def note_set(self, name: str) -> None:
        """Run again, because a process has set something. ``name`` is for a message on a race."""
        self._last_set = name
        self.runnable = True

    def resume(self) -> None:
        """Take the machine back after something else has run it."""
        self._must_rewatch = True
        self.runnable = True

    def enable(self, domains: int) -> None:
        """Have the machine's next edges move these domains and no others."""
        if domains != self.enabled_domains and self.netlist.edges:
            self.machine.set(self.netlist.edges, domains)
            self.enabled_domains = domains

    def run(self) -> None:
        """Take any edge that is due, and pass what changed on to the observed slots."""
        if self._has_clock_edge and self._last_set:
            raise UnsupportedError(
                f"changing {self._last_set} in the same step as a clock edge is a race, "
                "and is not supported"
            )
        if self._must_rewatch or self._slow_reads > MAX_SLOW_READS:
            self.machine.watch(tuple(node for node in self._to_watch if node.op != "const"))
            self._must_rewatch = False
            self._slow_reads = 0
        if self._due_domains:
            self.effects.fire_clocked(self._due_domains)
            self.enable(self._due_domains)
            self.machine.run(1)
        self._due_domains = 0
        self._has_clock_edge = False
        self._last_set = ""
        if self.effects.any_combinational:
            self.effects.fire_combinational()
        if self.observed:
            self._update_observed()

    def _update_observed(self) -> None:
        machine = self.machine
        machine.settle()
        for watch in machine.changed:
            node = machine.watched[watch]
            for slot in self.observed.get(node, ()):
                if slot not in self._state.pending:  # else a process has just set it
                    _, sign = self._mirrors[slot]
                    slot.update((machine.get(node) ^ sign) - sign)
        machine.changed.clear()

    def _find_clock_inputs(self) -> None:
        for domain, wire in root_clocks(self.design, self.netlist).items():
            signal = self.design.signals[wire]
            clock = self.clock_inputs.setdefault(id(signal), ClockInput(signal))
            self._clock_of_node[self.netlist.inputs[wire]] = clock
            if domain.falling_edge:
                clock.falling_domains |= self._domain_bits[domain]
            else:
                clock.rising_domains |= self._domain_bits[domain]

    def _clock_waker(self, clock: ClockInput) -> Waker:
        def waker(before: int, level: int) -> bool:
            domains = clock.rising_domains if level else clock.falling_domains
            if domains:
                self._due_domains |= domains
                self._has_clock_edge = True
                self.runnable = True
            for slot in clock.copies:
                self._state.late_updates.append((slot, level))
            return True

        return waker

    def _async_reset_waker(self, domain_bit: int) -> Waker:
        def waker(before: int, level: int) -> bool:
            if level:
                self._due_domains |= domain_bit
                self.runnable = True
            return True

        return waker

    def _set_waker(self, wire: form.Wire, node: Node) -> Waker:
        def waker(before: int, value: int) -> bool:
            if node.op != "input":
                if value & mask(wire.width) == self.machine.get(node):
                    return True  # the slot has only caught up with the machine
                if node.op != "register":
                    raise UnsupportedError(
                        f"setting {wire.name}, only part of which is a register, is not supported"
                    )
            self.machine.set(node, value)
            self.note_set(wire.name)
            return True

        return waker


class MemoryRows:
    """A memory's rows in the machine, in place of the scheduler's list."""

    def __init__(self, compiled: CompiledDesign, memory: form.Memory, signed: bool) -> None:
        self._compiled = compiled
        self._memory = memory
        self._sign = sign_bit(memory.width, signed)

    def __getitem__(self, number: int) -> int:
        bits = self._compiled.machine.row(self._memory, number)
        return (bits ^ self._sign) - self._sign

    def __setitem__(self, number: int, value: int) -> None:
        self._compiled.machine.set_row(self._memory, number, value)
        self._compiled.note_set("a memory")


def _combinational_wires(design: Design) -> set[form.Expr]:
    """The wires that logic drives, or a memory's read port that has no clock."""
    wires: set[form.Expr] = set(driven_by(statements_in(design, None)))
    for memory in design.memories.values():
        wires.update(port.data for port in memory.read_ports if port.domain is None)
    return wires
