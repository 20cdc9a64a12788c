from amaranth import Cat, Module, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry, Line


class WinLogic(Component):
    """Win logic: an AND gate for each line and player, then an OR over the lines.

        W1  x_wins = x1 x2 x3 + x4 x5 x6 + x7 x8 x9 + x1 x4 x7 + … + x3 x5 x7
        W2  o_wins = the same, over O's marks
        f   full   = (x1 + o1) (x2 + o2) … (x9 + o9)
        FR  draw   = f and not W1 and not W2

    The cells off a line do not matter to it. A table of just the eight bare lines would miss
    most real wins, in which the winner has other marks too. Where a win must be exactly five,
    each AND gate also takes the two cells that flank its line, inverted.
    """

    cells_x: Signal
    cells_o: Signal
    x_wins: Signal
    o_wins: Signal
    full: Signal
    draw: Signal

    def __init__(self, geometry: Geometry | str = "3x3") -> None:
        self.geometry = Geometry.parse(geometry)
        super().__init__(
            {
                "cells_x": In(self.geometry.cells),
                "cells_o": In(self.geometry.cells),
                "x_wins": Out(1),
                "o_wins": Out(1),
                "full": Out(1),
                "draw": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lines = self.geometry.lines

        def holds(marks: Signal, line: Line) -> Value:
            """One line's AND gate."""
            flanks = (~marks[cell - 1] for cell in self.geometry.flanks(line))
            return Cat(*(marks[cell - 1] for cell in line), *flanks).all()

        lines_x = Signal(len(lines))
        lines_o = Signal(len(lines))
        m.d.comb += [
            lines_x.eq(Cat(holds(self.cells_x, line) for line in lines)),
            lines_o.eq(Cat(holds(self.cells_o, line) for line in lines)),
            self.x_wins.eq(lines_x.any()),
            self.o_wins.eq(lines_o.any()),
            self.full.eq((self.cells_x | self.cells_o).all()),
            self.draw.eq(self.full & ~self.x_wins & ~self.o_wins),
        ]
        return m
