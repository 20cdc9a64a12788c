"""A user's own testbench, as a record.

Their simulation runs as it always does, whatever its testbenches, processes and clocks, and a
listener notes each change of the design's inputs. Those changes are then played to the ``model``,
one at a time. Wherever the user's run had settled, the outputs of the two must agree, so the record
holds what the user's testbench saw and accepted.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any
from unittest.mock import patch

from amaranth.hdl import Signal
from amaranth.sim import Simulator

from ....netlist.design import Wire
from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import Design
from ....netlist.graph import mask
from ....netlist.ports import add_ports, read_with_ports
from ....netlist.walk import driven_below
from ....netlist.writers.benches.record import Record
from ....netlist.writers.names import legal
from ....netlist.writers.tree import Module
from .model import Model, wire_of
from .recorder import Recorder, record_of

_Values = dict[Wire, int]


class Recording:
    """What happened at the ports of a design in one simulation."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.changes: list[_Values] = []
        """Of the inputs, in order. Those in one entry came at once."""
        self.settled: dict[int, _Values] = {}
        """The outputs, by how many of the changes there had been."""
        driven = driven_below(design.top)
        ports = [design.top.wires[name] for name in design.top.ports]
        self._outputs = [wire for wire in ports if wire in driven]
        self._inputs = [wire for wire in design.signals if wire not in driven]
        self._stirred = Signal(32)  # counts the changes of the inputs

    def listen_to(self, simulator: Simulator) -> None:
        """Adds a process and a background testbench, which change nothing in the design."""
        simulator.add_process(self._note_inputs)
        simulator.add_testbench(self._note_outputs, background=True)

    def add_inputs_as_ports(self) -> list[str]:
        """Makes a port of each other wire that was set and has no driver. Gives their names."""
        top = self.design.top
        known = {top.wires[name] for name in top.ports}
        known.update(wire for domain in self.design.domains for wire in domain.wires())
        changed = {wire for change in self.changes for wire in change} - known
        paths = {wire: path for path, wire in top.paths().items()}
        before = set(top.ports)
        wires = [wire for wire in self._inputs if wire in changed]
        names = [legal(paths.get(wire, "")) for wire in wires]
        add_ports(self.design, zip(names, wires, strict=True))
        return [name for name in top.ports if name not in before]

    async def _note_inputs(self, context: Any) -> None:
        self.changes.clear()  # of a run before the simulator's reset()
        self.settled.clear()
        last = {wire: wire.init for wire in self._inputs}
        signals = [self.design.signals[wire] for wire in self._inputs]
        count = 0
        async for values in context.changed(*signals):
            inputs = zip(self._inputs, values, strict=True)
            now = {wire: value & mask(wire.width) for wire, value in inputs}
            changed = {wire: value for wire, value in now.items() if value != last[wire]}
            if changed:
                self.changes.append(changed)
            last = now
            count += 1
            context.set(self._stirred, count)

    async def _note_outputs(self, context: Any) -> None:
        signals = {wire: self.design.signals[wire] for wire in self._outputs}
        while True:
            self.settled[len(self.changes)] = {
                wire: context.get(signal) & mask(wire.width) for wire, signal in signals.items()
            }
            await context.changed(self._stirred)


@contextmanager
def recording_simulations() -> Iterator[list[Recording]]:
    """Gives a list, to which each ``Simulator`` that is made meanwhile adds its recording."""
    recordings: list[Recording] = []
    being_made: list[Simulator] = []

    def listening(initialise: Any) -> Any:
        @wraps(initialise)
        def initialise_and_listen(self: Simulator, toplevel: Any, **options: Any) -> None:
            if self in being_made:  # a subclass is calling its base
                initialise(self, toplevel, **options)
                return
            being_made.append(self)
            recording = Recording(read_with_ports(toplevel))
            initialise(self, recording.design.fragment(), **options)
            recording.listen_to(self)
            recordings.append(recording)

        return initialise_and_listen

    with ExitStack() as patches:
        for cls in Simulator, *Simulator.__subclasses__():
            patches.enter_context(patch.object(cls, "__init__", listening(cls.__init__)))
        yield recordings


def replayed_record(recording: Recording, module: Module) -> Record:
    """The record of a recording, for the design's top module."""
    model = Model(recording.design, module)
    ports = {wire_of(port): port for port in model.clocks + model.inputs}

    def drive(recorder: Recorder) -> None:
        for done, change in enumerate(recording.changes):
            _compare(recorder, recording.settled.get(done))
            values = {ports[wire]: value for wire, value in change.items() if wire in ports}
            clocks = [port for port in values if port in model.clocks]
            inputs = {port: value for port, value in values.items() if port not in clocks}
            if inputs:
                recorder.step()
                recorder.set(inputs)
            if clocks:
                recorder.step(clocks)
        _compare(recorder, recording.settled.get(len(recording.changes)))

    record = record_of(model, drive)
    record.notices.append("Its inputs were recorded from an Amaranth testbench.")
    return record


def _compare(recorder: Recorder, seen: _Values | None) -> None:
    if seen is None:
        return
    for port, value in zip(recorder.record.outputs, recorder.outputs(), strict=True):
        if seen.get(wire_of(port), value) != value:
            raise UnsupportedError(
                f"the testbench saw {port.name} = {seen[wire_of(port)]}, where its inputs alone "
                f"give {value}: it sets a register or a memory directly, or relies on something "
                "in which Amaranth's simulator differs from hardware"
            )
