from amaranth import Module, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out, connect, flipped

from ..engine.geometry import Geometry
from .command_parser import CommandParser
from .command_queue import CommandQueue
from .messages import OUTCOME, command_layout
from .reporter import Reporter
from .serial_rx import SerialRx
from .serial_tx import SerialTx


class HostLink(Component):
    """The text protocol: commands in from a computer or terminal, and a report out for each.

        rx --> serial_rx --> command_parser --> command_queue --> command
        tx <-- serial_tx <-- reporter <-------------------------- outcome, the field

    Key presses are reported on the same line, in the order in which they were judged.
    """

    rx: Signal
    tx: Signal
    command: stream.Interface
    outcome: stream.Interface
    cells_x: Signal
    cells_o: Signal
    turn_o: Signal
    x_wins: Signal
    o_wins: Signal
    draw: Signal
    closed: Signal
    fields_x: Signal
    fields_o: Signal

    def __init__(
        self, geometry: Geometry | str = "3x3", divisor: int = 8, chip_player: bool = False
    ) -> None:
        self.geometry = Geometry.parse(geometry)
        self.divisor = divisor
        self.chip_player = chip_player
        cells = self.geometry.cells
        fields = len(self.geometry.inner_fields)

        ports = {
            "rx": In(1, init=1),
            "tx": Out(1, init=1),
            "command": Out(stream.Signature(command_layout(cells))),
            "outcome": In(stream.Signature(OUTCOME)),
            "cells_x": In(cells),
            "cells_o": In(cells),
            "turn_o": In(1),
            "x_wins": In(1),
            "o_wins": In(1),
            "draw": In(1),
        }
        if self.geometry.inner_fields:
            ports |= {"closed": In(cells), "fields_x": In(fields), "fields_o": In(fields)}
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._receive_commands(m)
        reporter = self._send_reports(m)
        if self.geometry.inner_fields:
            m.d.comb += [
                reporter.closed.eq(self.closed),
                reporter.fields_x.eq(self.fields_x),
                reporter.fields_o.eq(self.fields_o),
            ]
        return m

    def _receive_commands(self, m: Module) -> None:
        m.submodules.serial_rx = serial_rx = SerialRx(self.divisor)
        m.submodules.command_parser = parser = CommandParser(self.geometry.cells, self.chip_player)
        m.submodules.command_queue = queue = CommandQueue(self.geometry.cells)
        m.d.comb += [
            serial_rx.rx.eq(self.rx),
            parser.data.eq(serial_rx.data),
            parser.valid.eq(serial_rx.valid),
            parser.error.eq(serial_rx.error),
            queue.parsed.eq(parser.command),
            queue.push.eq(parser.done),
        ]
        connect(m, queue.command, flipped(self.command))

    def _send_reports(self, m: Module) -> Reporter:
        m.submodules.reporter = reporter = Reporter(self.geometry)
        m.submodules.serial_tx = serial_tx = SerialTx(self.divisor)
        connect(m, flipped(self.outcome), reporter.outcome)
        connect(m, reporter.text, serial_tx.data)
        m.d.comb += [
            reporter.cells_x.eq(self.cells_x),
            reporter.cells_o.eq(self.cells_o),
            reporter.turn_o.eq(self.turn_o),
            reporter.x_wins.eq(self.x_wins),
            reporter.o_wins.eq(self.o_wins),
            reporter.draw.eq(self.draw),
            self.tx.eq(serial_tx.tx),
        ]
        return reporter
