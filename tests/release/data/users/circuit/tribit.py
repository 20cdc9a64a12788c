from amaranth import Module, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out, connect

from ..engine.geometry import Geometry
from .console import Console
from .controller import Controller
from .debounce import Debounce
from .host_link import HostLink
from .limits import MAX_KEYS, check_chip_player, check_size
from .messages import ULTIMATE
from .timing import Timing


class Tribit(Component):
    """The whole device.

        keys_x --> console --serial--> +------------+
        keys_o --> console --serial--> |            | --> cells_x, cells_o
        key_new -> debounce ---------> | controller | --> turn_o
        host_rx -> host_link --------> |            | --> x_wins, o_wins, draw
        host_tx <- host_link <-------- +------------+

    Every pin is active high, and bit 0 is cell 1. The serial lines idle high. There is one clock,
    with a synchronous reset, and no register changes while nothing is happening.

    ``chip_player`` adds the on-chip player, which takes a seat while ``auto_x`` or ``auto_o`` is
    high.
    """

    keys_x: Signal
    keys_o: Signal
    key_new: Signal
    auto_x: Signal
    auto_o: Signal
    host_rx: Signal
    host_tx: Signal
    cells_x: Signal
    cells_o: Signal
    turn_o: Signal
    x_wins: Signal
    o_wins: Signal
    draw: Signal
    fields_x: Signal
    fields_o: Signal

    def __init__(
        self,
        geometry: Geometry | str = "3x3",
        timing: Timing | str = "board",
        chip_player: bool = False,
    ) -> None:
        self.geometry, self.timing = Geometry.parse(geometry), Timing.named(timing)
        self.chip_player = chip_player
        check_size(self.geometry)
        if chip_player:
            check_chip_player(self.geometry)
        cells = self.geometry.cells
        keys = {"keys_x": In(cells), "keys_o": In(cells)}
        super().__init__(
            {
                **(keys if cells <= MAX_KEYS else {}),
                "key_new": In(1),
                **({"auto_x": In(1), "auto_o": In(1)} if chip_player else {}),
                "host_rx": In(1, init=1),
                "host_tx": Out(1, init=1),
                "cells_x": Out(cells),
                "cells_o": Out(cells),
                "turn_o": Out(1),
                "x_wins": Out(1),
                "o_wins": Out(1),
                "draw": Out(1),
                **({"fields_x": Out(9), "fields_o": Out(9)} if self.geometry.ultimate else {}),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cells, divisor = self.geometry.cells, self.timing.divisor
        debounce_cycles = self.timing.debounce_cycles

        m.submodules.controller = controller = Controller(self.geometry, divisor, self.chip_player)
        if cells <= MAX_KEYS:
            m.submodules.console_x = console_x = Console(cells, divisor, debounce_cycles)
            m.submodules.console_o = console_o = Console(cells, divisor, debounce_cycles)
            m.d.comb += [
                console_x.keys.eq(self.keys_x),
                console_o.keys.eq(self.keys_o),
                controller.line_x.eq(console_x.tx),
                controller.line_o.eq(console_o.tx),
            ]

        m.submodules.debounce_new = debounce = Debounce(1, debounce_cycles)
        m.d.comb += [debounce.raw.eq(self.key_new), controller.key_new.eq(debounce.steady)]
        if self.chip_player:
            m.submodules.synchroniser_x = FFSynchronizer(self.auto_x, controller.auto_x)
            m.submodules.synchroniser_o = FFSynchronizer(self.auto_o, controller.auto_o)

        m.submodules.host_link = host_link = HostLink(self.geometry, divisor, self.chip_player)
        connect(m, host_link.command, controller.command)
        connect(m, controller.outcome, host_link.outcome)
        m.d.comb += [host_link.rx.eq(self.host_rx), self.host_tx.eq(host_link.tx)]

        # The state of the game goes both to the pins and into the reports.
        for name in "cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw":
            state = getattr(controller, name)
            m.d.comb += [getattr(self, name).eq(state), getattr(host_link, name).eq(state)]
        if self.geometry.ultimate:
            m.d.comb += [
                getattr(host_link, name).eq(getattr(controller, name)) for name in ULTIMATE
            ]
            m.d.comb += [
                self.fields_x.eq(controller.fields_x),
                self.fields_o.eq(controller.fields_o),
            ]
        return m
