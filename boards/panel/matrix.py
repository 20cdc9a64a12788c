from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class Matrix(Component):
    """Drives a 3×3 matrix of two-colour LEDs, a row at a time.

    Each row has four ticks. The columns stay dark for the first, while the row changes, or the
    last row's marks would glow faintly in the next.
    """

    tick: Signal
    cells_x: Signal
    cells_o: Signal
    rows: Signal
    columns_x: Signal
    columns_o: Signal

    def __init__(self) -> None:
        inputs = {"tick": In(1), "cells_x": In(9), "cells_o": In(9)}
        outputs = {"rows": Out(3, init=1), "columns_x": Out(3), "columns_o": Out(3)}
        super().__init__(inputs | outputs)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase = Signal(2)  # which of the row's four ticks it is
        m.d.sync += [self.columns_x.eq(0), self.columns_o.eq(0)]
        for row in range(3):
            with m.If(self.rows[row] & (phase != 0) & ~self.tick):
                m.d.sync += [
                    self.columns_x.eq(self.cells_x.word_select(row, 3)),
                    self.columns_o.eq(self.cells_o.word_select(row, 3)),
                ]
        changing = Signal()
        m.d.sync += changing.eq(self.tick & (phase == 3))
        with m.If(self.tick):
            m.d.sync += phase.eq(phase + 1)
        with m.If(changing):
            m.d.sync += self.rows.eq(self.rows.rotate_left(1))
        return m
