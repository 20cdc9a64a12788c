from amaranth import Cat, Module
from amaranth.lib.wiring import Component, In, Out

MASKS = 0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124


def wins(cells):
    return Cat(cells & mask == mask for mask in MASKS) != 0


class WinLogic(Component):
    def __init__(self):
        outputs = dict.fromkeys(("x_wins", "o_wins", "full", "draw"), Out(1))
        super().__init__({"cells_x": In(9), "cells_o": In(9)} | outputs)

    def elaborate(self, platform):
        m, x, o = Module(), wins(self.cells_x), wins(self.cells_o)
        m.d.comb += [self.x_wins.eq(x), self.o_wins.eq(o), self.draw.eq(self.full & ~(x | o))]
        m.d.comb += self.full.eq(self.cells_x | self.cells_o == 511)
        return m


# miss: , 0o124 ->  => A line is missed
# miss: cells & mask == -> cells == => off the line
# miss: 0o007, -> 0o007, 0o034, => hold no line
# miss: ~(x | o) -> ~x => only if nobody has won
# miss: self.cells_x | self.cells_o -> self.cells_x ^ self.cells_o => wrong full
