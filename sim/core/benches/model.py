"""A design as Amaranth's simulator must be given it, if it is to act as the exported HDL does.

That simulator differs from hardware in ways that a random bench soon finds. It resets a memory's
read port; it takes an asynchronous reset for a clock edge, even in registers that have no reset;
and a clock that is copied from another comes late. ``as_hardware`` takes those out. Here the
asynchronous resets are put back, and the pads, which it leaves unconnected, are added.
"""

from typing import Any

from amaranth.hdl import Cat, ClockDomain, Module, Signal

from ....netlist import design as form
from ....netlist.dependence import Dependence
from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import Design, Hardware, as_hardware
from ....netlist.walk import registers_in, wires_in
from ....netlist.writers import tree
from ....netlist.writers.assignments import every_assignment, steps_of
from ....netlist.writers.benches.record import Record, listed
from ....netlist.writers.pins import with_pins
from ....netlist.writers.tree import Net


def register_paths(design: Design) -> dict[form.Wire, str]:
    """Each of the design's registers, with the first of its paths."""
    paths = {wire: path for path, wire in reversed(design.top.paths().items())}
    return {wire: paths.get(wire, wire.name or "(unnamed)") for wire in registers_in(design.top)}


def wire_of(port: Net) -> form.Wire:
    """What a port of a module stands for."""
    assert port.source
    return port.source


class Model:
    """The design, and what each port of its top ``module`` is to a bench."""

    def __init__(self, design: Design, module: tree.Module) -> None:
        self.design = design
        self._top = with_pins(design.top)
        self._dependence = Dependence(self._top)
        self._ports = list(module.ports.values())
        self._pulls = {pad: Signal(pad.width) for pad in design.pads.values()}
        self._levels = {pad: Signal(pad.width) for pad in design.pads.values()}

        origins = {self._dependence.origin(domain.clock).wire for domain in design.domains}
        self.clocks = [port for port in self._ports if port.way == "in" and port.source in origins]
        self.inputs = [
            port
            for port in self._ports
            if port not in self.clocks and (port.way == "in" or port.is_pad)
        ]
        self.resets = self._resets()
        """The inputs that are resets, each with the level at which it is active."""
        self.timed = self._timed_inputs()
        """The inputs that reach a clock or an asynchronous reset, and so must change alone."""

        hardware = as_hardware(design, self._clock_for)
        self.violations = hardware.violations
        self.toplevel = self._toplevel(hardware)

    def driven(self, port: Net) -> Signal:
        """What a bench sets to drive one of ``clocks`` or ``inputs``."""
        return (self._pulls if port.is_pad else self.design.signals)[wire_of(port)]

    def observed(self, wire: form.Wire) -> Signal:
        """What has the wire's value, or the pad's level."""
        return self._levels[wire] if wire in self._levels else self.design.signals[wire]

    def new_record(self) -> Record:
        """One with no steps yet. It leaves out the outputs that an ``Instance`` can affect."""
        outputs = [port for port in self._ports if port.way != "in"]
        unknown = self._instance_outputs()
        unchecked = [
            port
            for port in outputs
            if unknown and unknown & self._dependence.cone([wire_of(port)], through_registers=True)
        ]
        if unchecked and unchecked == outputs:
            raise UnsupportedError(
                "a bench would check nothing: every output depends on an Instance, "
                "which Amaranth cannot simulate"
            )
        checked = [port for port in outputs if port not in unchecked]
        record = Record(self.clocks, self.inputs, checked, register_paths(self.design))
        record.start_unknown = [clock for clock in self.clocks if self._starts_with_edge(clock)]
        if unchecked:
            names = listed([port.name for port in unchecked])
            record.notices.append(f"Not checked, as they depend on an Instance: {names}.")
        return record

    def _instance_outputs(self) -> set[form.Wire]:
        values = []
        for block in self._top.walk():
            for connection in block.instance.connections.values() if block.instance else ():
                if connection.direction != "in":
                    values.append(connection.value)
        return set(wires_in(values))

    def _resets(self) -> dict[Net, int]:
        origins = [self._dependence.origin(d.reset) for d in self.design.domains if d.reset]
        levels = {origin.wire: 0 if origin.is_inverted else 1 for origin in origins}
        return {port: levels[wire_of(port)] for port in self.inputs if port.source in levels}

    def _timed_inputs(self) -> list[Net]:
        wires = [domain.clock for domain in self.design.domains]
        wires += (each.reset for each in self.design.domains if each.reset and each.async_reset)
        cone = self._dependence.cone(wires, through_registers=False)
        return [port for port in self.inputs if port.source in cone]

    def _starts_with_edge(self, clock: Net) -> bool:
        for domain in self.design.domains:
            origin = self._dependence.origin(domain.clock)
            active_level = 1 if domain.falling_edge == origin.is_inverted else 0
            if origin.wire is clock.source and clock.init == active_level:
                return True
        return False

    def _clock_for(self, clock: form.Wire) -> tuple[Signal, bool]:
        """An instance's pin is not simulated, so a clock from one is its first copy, at rest."""
        chain = self._dependence.copied_from(clock)
        origin = next(
            each
            for each in reversed(chain)
            if each.wire in self._levels or each.wire in self.design.signals
        )
        return self.observed(origin.wire), origin.is_inverted

    def _toplevel(self, hardware: Hardware) -> Module:
        m = Module()
        m.submodules.design = hardware.fragment
        m.d.comb += [level.eq(self._pulls[pad]) for pad, level in self._levels.items()]
        for buffer in hardware.buffers:
            levels = Cat(self._levels[pad][bit] for pad, bit in buffer.bits)
            if buffer.output is not None:
                with m.If(buffer.enable):
                    m.d.comb += levels.eq(buffer.output)
            if buffer.input is not None:
                m.d.comb += buffer.input.eq(levels)
        for block in self.design.top.walk():
            for domain, statements in block.statements.items():
                if domain and domain.reset and domain.async_reset:
                    m.submodules += self._asynchronous_reset(domain.reset, statements)
        return m

    def _asynchronous_reset(self, reset: form.Wire, statements: list[form.Statement]) -> Module:
        """A second driver for the registers, which gives their first values as the reset rises."""
        m = Module()
        on_reset: Any = ClockDomain(reset_less=True, local=True)
        on_reset.clk = self.observed(reset)  # itself, as a copy would come late
        m.domains.on_reset = on_reset
        for run in every_assignment(steps_of(statements)):
            if not run.wire.reset_less:
                bits = self.observed(run.wire)[run.start : run.start + run.width]
                m.d.on_reset += bits.eq(run.wire.init >> run.start)
        return m
