"""Drives a model's ports, and keeps a record of all that happens at them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from amaranth.hdl import Cat, Signal
from amaranth.sim import Simulator

from ....netlist.design import Wire
from ....netlist.graph import mask
from ....netlist.writers.benches.record import Record, Step
from ....netlist.writers.tree import Net
from .model import Model, wire_of


class Recorder:
    """What is ``set`` takes effect at once, and goes into the record with the next ``step``."""

    def __init__(self, model: Model, record: Record, context: Any) -> None:
        self.record = record
        self.inputs = {port: port.init for port in model.inputs}
        """Their present values."""
        self._model = model
        self._context = context
        self._clocks = Cat(map(model.driven, model.clocks))
        self._levels: int = context.get(self._clocks)
        self._outputs = [
            (model.observed(wire_of(port)), mask(port.width)) for port in record.outputs
        ]

    def set(self, values: Mapping[Net, int]) -> None:
        """Change some inputs, all at once."""
        changed = {port: value for port, value in values.items() if value != self.inputs[port]}
        if not changed:
            return
        self.inputs |= changed
        joined = 0
        for port, value in reversed(changed.items()):
            joined = joined << port.width | value
        self._context.set(Cat(map(self._model.driven, changed)), joined)

    def outputs(self) -> tuple[int, ...]:
        """The present values of those that the record has."""
        return tuple(self._context.get(signal) & bits for signal, bits in self._outputs)

    def violations(self) -> list[str]:
        """The places of the assertions that do not hold, or would not at a clock edge now."""
        return [place for place, flag in self._model.violations if self._context.get(flag)]

    def step(self, clocks: Collection[Net] = ()) -> None:
        """Note the inputs and the outputs, and then invert these clocks."""
        bits = sum(1 << place for place, clock in enumerate(self._model.clocks) if clock in clocks)
        self.record.add(Step(1, bits, tuple(self.inputs.values()), self.outputs()))
        if bits:
            self._levels ^= bits
            self._context.set(self._clocks, self._levels)


def record_of(model: Model, drive: Callable[[Recorder], None]) -> Record:
    """Run the model, with ``drive`` at its ports."""
    record = model.new_record()
    simulator = Simulator(model.toplevel)

    async def testbench(context: Any) -> None:
        recorder = Recorder(model, record, context)
        drive(recorder)
        recorder.step()

    for register in record.registers:
        simulator.add_process(_watcher(register, model.observed(register), record))
    simulator.add_testbench(testbench)
    simulator.run()
    return record


def _watcher(register: Wire, signal: Signal, record: Record) -> Callable[[Any], Any]:
    async def watch(context: Any) -> None:
        async for (value,) in context.changed(signal):
            if value != signal.init:
                record.changed.add(register)
                return

    return watch
