from amaranth import Module, Signal
from amaranth.lib import data, stream
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import Component, In, Out

from .messages import Action, command_layout

DEPTH = 12


class CommandQueue(Component):
    """Holds twelve parsed commands, since a report takes longer to send than a command.

    A serial line cannot be told to wait. A command that finds the queue full is dropped whole,
    and as soon as there is room one ``MALFORMED`` takes the place of all that were dropped.
    """

    parsed: "data.View"
    push: Signal
    command: stream.Interface

    def __init__(self, cells: int = 9) -> None:
        self.cells = cells
        layout = command_layout(cells)
        super().__init__(
            {"parsed": In(layout), "push": In(1), "command": Out(stream.Signature(layout))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        entry = Signal(command_layout(self.cells))
        m.submodules.fifo = fifo = SyncFIFO(width=len(entry.as_value()), depth=DEPTH)

        overrun = Signal()
        m.d.comb += entry.eq(self.parsed)
        with m.If(overrun):
            m.d.comb += entry.action.eq(Action.MALFORMED)
        m.d.sync += overrun.eq(fifo.w_en & ~fifo.w_rdy)

        m.d.comb += [
            fifo.w_data.eq(entry),
            fifo.w_en.eq(self.push | overrun),
            self.command.payload.eq(fifo.r_data),
            self.command.valid.eq(fifo.r_rdy),
            fifo.r_en.eq(self.command.ready),
        ]
        return m
