from amaranth import Module, Mux, Signal
from amaranth.lib.wiring import Component, In, Out

SHARED = {"select_x": In(3), "select_o": In(3), "turn_o": In(1), "over": In(1)}


def permit(m, block, set_x, set_o):
    free = Mux(block.over, 0, ~block.cells_x & ~block.cells_o)
    with m.If(block.turn_o):
        m.d.comb += set_o.eq(block.select_o & free)
    with m.Else():
        m.d.comb += set_x.eq(block.select_x & free)


class RowPermit(Component):
    def __init__(self):
        cells = {"cells_x": In(3), "cells_o": In(3)}
        super().__init__(SHARED | cells | {"set_x": Out(3), "set_o": Out(3)})

    def elaborate(self, platform):
        permit(m := Module(), self, self.set_x, self.set_o)
        return m


class ActiveRow(Component):
    def __init__(self):
        cells = {"cells_x": Out(3), "cells_o": Out(3)}
        super().__init__(SHARED | cells | {"clear": In(1), "accepted": Out(1)})

    def elaborate(self, platform):
        permit(m := Module(), self, x := Signal(3), o := Signal(3))
        m.d.comb += self.accepted.eq(x + o != 0)
        for cells, new in (self.cells_x, x), (self.cells_o, o):
            m.d.sync += cells.eq(Mux(self.clear, 0, cells + new))
        return m


# miss: Mux(block.over, 0, -> Mux(0, 0, => game is over
# miss: ~block.cells_x & ~block.cells_o -> ~block.cells_x => neither mark
# miss: m.Else() -> m.If(1) => its own turn
# miss: m.d.comb += self.accepted -> m.d.sync += self.accepted => wrong accepted
# miss: Mux(self.clear, 0, -> Mux(self.clear, new, => FAIL active_row
