from itertools import pairwise

from amaranth import Module, Signal
from amaranth.lib import data, stream
from amaranth.lib.wiring import Component, In, Out

from .messages import Action, command_layout

DEPTH = 12
"""How many commands can wait."""


class CommandQueue(Component):
    """Holds twelve parsed commands, since a report takes longer to send than a command.

        parsed --> place 1 --> place 2 --> … --> place 12 --> command

    As in a queue of people, a command steps forward whenever the place ahead is empty. That
    needs no addresses and no multiplexers, only a flag for each place.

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
        layout = command_layout(self.cells)
        places = [Signal(layout, name=f"place_{n + 1}", reset_less=True) for n in range(DEPTH)]
        empty = Signal(DEPTH, init=(1 << DEPTH) - 1)  # a flag for each place, all set at first

        overrun = Signal()  # a command has been dropped, and its MALFORMED is still to go in
        arriving = self.push | overrun
        m.d.sync += overrun.eq(arriving & ~empty[0])
        with m.If(arriving & empty[0]):
            m.d.sync += [places[0].eq(self.parsed), empty[0].eq(0)]
            with m.If(overrun):
                m.d.sync += places[0].action.eq(Action.MALFORMED)

        for behind, ahead in pairwise(range(DEPTH)):
            with m.If(empty[ahead]):
                m.d.sync += places[ahead].eq(places[behind])
                with m.If(~empty[behind]):
                    m.d.sync += [empty[ahead].eq(0), empty[behind].eq(1)]

        m.d.comb += [self.command.payload.eq(places[-1]), self.command.valid.eq(~empty[-1])]
        with m.If(self.command.valid & self.command.ready):
            m.d.sync += empty[-1].eq(1)
        return m
