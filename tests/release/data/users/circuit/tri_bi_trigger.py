from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from .bi_trigger import BiTrigger


class TriBiTrigger(Component):
    """Tri-bi-trigger (ТВТ): the memory of one row, a bi-trigger for each cell.

    The name is from the 3×3 field, where there are three. Bit 0 is the leftmost cell.
    """

    set_x: Signal
    set_o: Signal
    clear: Signal
    cells_x: Signal
    cells_o: Signal

    def __init__(self, columns: int = 3) -> None:
        self.columns = columns
        super().__init__(
            {
                "set_x": In(columns),
                "set_o": In(columns),
                "clear": In(1),
                "cells_x": Out(columns),
                "cells_o": Out(columns),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for column in range(self.columns):
            m.submodules[f"bi_trigger_{column + 1}"] = cell = BiTrigger()
            m.d.comb += [
                cell.set_x.eq(self.set_x[column]),
                cell.set_o.eq(self.set_o[column]),
                cell.clear.eq(self.clear),
                self.cells_x[column].eq(cell.x),
                self.cells_o[column].eq(cell.o),
            ]
        return m
