from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class RowPermit(Component):
    """Row permit (РС): the rules of a move, for one row. For each cell,

        empty = not (cells_x or cells_o)
        set_x = select_x and empty and not turn_o and not over
        set_o = select_o and empty and turn_o and not over

    A mark that gets through fills its cell, which closes the permit again: however long a cell
    stays selected, ``set_x`` or ``set_o`` lasts one clock.
    """

    select_x: Signal
    select_o: Signal
    cells_x: Signal
    cells_o: Signal
    turn_o: Signal
    over: Signal
    set_x: Signal
    set_o: Signal

    def __init__(self, columns: int = 3) -> None:
        self.columns = columns
        super().__init__(
            {
                "select_x": In(columns),
                "select_o": In(columns),
                "cells_x": In(columns),
                "cells_o": In(columns),
                "turn_o": In(1),
                "over": In(1),
                "set_x": Out(columns),
                "set_o": Out(columns),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        empty = Signal(self.columns)
        x_may_move = Signal()
        o_may_move = Signal()
        m.d.comb += [
            empty.eq(~(self.cells_x | self.cells_o)),
            x_may_move.eq(~self.turn_o & ~self.over),
            o_may_move.eq(self.turn_o & ~self.over),
            self.set_x.eq(self.select_x & empty & x_may_move.replicate(self.columns)),
            self.set_o.eq(self.select_o & empty & o_may_move.replicate(self.columns)),
        ]
        return m
