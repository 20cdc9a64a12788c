"""Takes a long wait on the cycle-based back end, which settles logic at once and jumps idle time.

That is true to delta cycles only while nobody could see one. So the design must have one running
clock, which no logic reads; nothing may be clocked or reset by logic; and no combinational signal
may be awaited, printed or asserted on.

A sprint is a number of whole periods. It stops short of any edge that Python has a part in, which
the kernel then takes. Its *alarm* says that the next edge is one of those.
"""

from array import array
from typing import Any

from ....netlist import design as form
from ....netlist.errors import DesignError, UnsupportedError
from ....netlist.flatten import Netlist, flatten_domains
from ....netlist.from_amaranth import Design, read_expression
from ....netlist.graph import Node
from ....netlist.lower import Lowering, SimulatorLowering
from ....netlist.resolve import resolve
from ....netlist.walk import driven_by, read_by, split_target
from ..backend import SavedState
from ..deltas.ports import Ports
from ..deltas.program import Program
from ..deltas.storage import Storage
from ..jit.build import Build
from ..jit.layout import words_for, write_value
from ..jit.machine import Machine

MIN_PERIODS = 1_000
MAX_PERIODS = 2**60


class Sprints:
    """For one simulation with one clock."""

    def __init__(self, program: Program, storage: Storage, engine: Any) -> None:
        self._program = program
        self._storage = storage
        self._engine = engine
        self._seconds_saved_up = 0.0
        self._track: _Track | None = None
        self._is_possible = True

    def run(self, seconds_waited: float, max_periods: int) -> int:
        """Take as many periods as can be, and say how many. The logic is then left to settle."""
        (clock,) = self._engine.interpreted.clocks
        clocked = [ticker for ticker in self._engine.tickers if ticker.domain.clk is clock.signal]
        waiting = [ticker for ticker in clocked if ticker.watch.countdown]
        periods = min([MAX_PERIODS, max_periods, *(each.watch.countdown - 1 for each in waiting)])
        if periods < MIN_PERIODS or not self._is_possible:
            return 0
        self._seconds_saved_up += seconds_waited
        can_compile = self._seconds_saved_up >= self._engine.pace.sprint_price
        if self._track is None and can_compile:
            try:
                self._track = _Track(self._program, clock.signal)
            except (DesignError, RecursionError):
                self._is_possible = False
        if self._track is None:
            return 0

        try:
            alarm = self._track.alarm(waiting, self._awaited_signals(clock.signal))
            if not self._track.is_compiled(alarm):
                if not can_compile:
                    return 0
                self._seconds_saved_up = 0.0
            taken = self._track.run(alarm, periods, self._engine.ports)
        except UnsupportedError:
            return 0

        for ticker in clocked:
            ticker.watch.edges += taken
        for ticker in waiting:
            ticker.watch.countdown -= taken
        if taken:
            self._storage.wake(self._program.combinational)
        return taken

    def _awaited_signals(self, clock: Any) -> list[Any]:
        signals = [each.signal for each in self._engine.signal_wakers.values() if each.wakers]
        clocks = [ticker.domain.clk for ticker in self._engine.tickers]
        return signals + [other for other in clocks if other is not clock]


class _Track:
    """A design in cycles. Raises ``UnsupportedError`` if that could differ from its deltas."""

    def __init__(self, program: Program, clock: Any) -> None:
        design = program.design
        self._clock = clock
        self._netlist = resolve(flatten_domains(design.top, design.domains, SimulatorLowering))
        self._wires = {id(signal): wire for wire, signal in design.signals.items()}
        self._clock_wire = self._wires.get(id(clock))
        running = [domain for domain in design.domains if domain.clock is self._clock_wire]
        self._check_clocking(design, running)
        self._level = 0 if running[0].falling_edge else 1
        self._running_bits = sum(1 << design.domains.index(domain) for domain in running)
        self._registers = _whole_registers(self._netlist, design)
        self._build = Build(design, self._netlist)
        self._runs = self._runs_of_words(program)
        self._machines: dict[Node, tuple[Machine, int]] = {}  # for each alarm, with its wire

    def alarm(self, tickers: list[Any], awaited_signals: list[Any]) -> Node:
        """The graph shares equal nodes, so the same waits give the same alarm."""
        graph = self._netlist.graph
        causes = [firing.when for firing in self._netlist.effects.values()]
        for ticker in tickers:
            if ticker.watch.level != self._level:
                raise UnsupportedError("a wait for the clock's other edge")
            for ending in ticker.domain.rst, ticker.condition:
                if ending is not None:
                    causes.append(graph.nonzero(self._node_of(ending)))
        for signal in awaited_signals:
            wire = self._wires.get(id(signal))
            if wire in self._registers:
                register = self._registers[wire]
                causes.append(
                    graph.invert(graph.equal(self._netlist.registers[register], register))
                )
            elif signal is self._clock or (wire and wire not in self._netlist.inputs):
                raise UnsupportedError("a wait for logic, or for the clock as a signal")
        return graph.invert(graph.every(map(graph.invert, causes)))

    def is_compiled(self, alarm: Node) -> bool:
        return alarm in self._machines

    def run(self, alarm: Node, periods: int, ports: Ports) -> int:
        """Run from the kernel's values, and leave it the new ones. Gives the periods taken."""
        if alarm not in self._machines:
            machine = Machine(self._build)
            wire = self._build.add_wire(alarm)
            machine.watch(wire)
            self._machines[alarm] = machine, wire
        machine, wire = self._machines[alarm]

        layout = self._build.layout
        state = array("Q", layout.initial)
        edges = self._netlist.edges
        assert edges
        write_value(state, layout.offsets[edges], edges.width, self._running_bits)
        for here, there, count in self._runs:
            state[here : here + count] = ports.values[there : there + count]
        machine.restore(SavedState(self._build, 0, state.tobytes()))
        if machine.get(wire):
            return 0
        for _ in machine.run(periods, [], until=wire):
            pass

        state = array("Q", machine.save().contents)
        for here, there, count in self._runs:
            ports.values[there : there + count] = state[here : here + count]
            ports.next_values[there : there + count] = state[here : here + count]
        return machine.cycle

    def _runs_of_words(self, program: Program) -> list[tuple[int, int, int]]:
        """For all that is stored: its first word in our state and in the kernel's, and its size."""
        here = self._build.layout.offsets
        there = program.layout.offsets
        runs = []
        for wire, node in (self._netlist.inputs | self._registers).items():
            if wire.width:
                runs.append((here[node], there[wire], words_for(wire.width)))
        for memory in self._netlist.memories:
            runs.append((here[memory], there[memory], len(memory.init) * words_for(memory.width)))
        return runs

    def _node_of(self, value: Any) -> Node:
        expression, signals = read_expression(value)
        for signal in signals.values():
            if self._wires.get(id(signal)) not in self._netlist.wires or signal is self._clock:
                raise UnsupportedError("a condition on the clock, or on a signal of the testbench")
        nodes = {wire: self._netlist.wires[self._wires[id(each)]] for wire, each in signals.items()}
        return Lowering(self._netlist.graph, nodes.__getitem__)(expression)

    def _check_clocking(self, design: Design, running: list[form.Domain]) -> None:
        inputs = self._netlist.inputs
        if len({domain.falling_edge for domain in running}) != 1:
            raise UnsupportedError("a clock of which both edges are used, or neither")
        for domain in design.domains:
            if domain.clock not in inputs or (domain.async_reset and domain.reset not in inputs):
                raise UnsupportedError("a clock or an asynchronous reset that logic drives")
        for block in design.top.walk():
            if any(self._clock_wire in read_by(body) for body in block.statements.values()):
                raise UnsupportedError("logic that reads the clock")
        if any(firing.domain not in running for firing in self._netlist.effects.values()):
            raise UnsupportedError("an effect that the clock does not time")


def _whole_registers(netlist: Netlist, design: Design) -> dict[form.Wire, Node]:
    """The wire of each register, where all of it is that register's."""
    clocked: set[form.Wire] = set()
    for block in design.top.walk():
        for domain, statements in block.statements.items():
            if domain:
                clocked.update(driven_by(statements))
        if block.memory:
            for port in block.memory.read_ports:
                if port.domain:
                    clocked.update(split_target(port.data)[0])
    registers = {wire: netlist.wires[wire] for wire in clocked if wire.width}
    if any(node.op != "register" for node in registers.values()):
        raise UnsupportedError("a signal of which only a part is a register")
    return registers
