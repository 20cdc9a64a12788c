from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from .row_permit import RowPermit
from .tri_bi_trigger import TriBiTrigger


class ActiveRow(Component):
    """Active row (АС): a row that accepts only legal moves.

        select_x, select_o --> row_permit --> tri_bi_trigger --+--> cells_x, cells_o
                                   ^---------------------------+

    ``accepted`` is high during the one clock at whose end a mark is stored.
    """

    select_x: Signal
    select_o: Signal
    turn_o: Signal
    over: Signal
    clear: Signal
    cells_x: Signal
    cells_o: Signal
    accepted: Signal

    def __init__(self, columns: int = 3) -> None:
        self.columns = columns
        super().__init__(
            {
                "select_x": In(columns),
                "select_o": In(columns),
                "turn_o": In(1),
                "over": In(1),
                "clear": In(1),
                "cells_x": Out(columns),
                "cells_o": Out(columns),
                "accepted": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.row_permit = permit = RowPermit(self.columns)
        m.submodules.tri_bi_trigger = triggers = TriBiTrigger(self.columns)
        m.d.comb += [
            permit.select_x.eq(self.select_x),
            permit.select_o.eq(self.select_o),
            permit.cells_x.eq(triggers.cells_x),
            permit.cells_o.eq(triggers.cells_o),
            permit.turn_o.eq(self.turn_o),
            permit.over.eq(self.over),
            triggers.set_x.eq(permit.set_x),
            triggers.set_o.eq(permit.set_o),
            triggers.clear.eq(self.clear),
            self.cells_x.eq(triggers.cells_x),
            self.cells_o.eq(triggers.cells_o),
            self.accepted.eq((permit.set_x | permit.set_o).any()),
        ]
        return m
