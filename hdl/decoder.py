from amaranth import Cat, Module, Value
from amaranth.lib.wiring import Component, In, Out


class Decoder(Component):
    """Decoder (ДШ): picks out one row's cells from the number on a player's bus.

    The inputs ``x1``, ``x2``, … are the bus, ``x1`` least significant. Output ``f1`` is high when
    the number is the row's first cell, ``f2`` its second, and so on. For row 2 of the 3×3 field:

        x4 x3 x2 x1 | f1 f2 f3
        ------------+---------
         0  1  0  0 |  1  0  0      f1 = not x4 and x3 and not x2 and not x1
         0  1  0  1 |  0  1  0      f2 = not x4 and x3 and not x2 and x1
         0  1  1  0 |  0  0  1      f3 = not x4 and x3 and x2 and not x1
        other codes |  0  0  0

    No cell has the number 0, so an idle bus selects nothing.
    """

    def __init__(self, row: int = 1, columns: int = 3, width: int = 4) -> None:
        self.row = row
        self.columns = columns
        self.width = width
        # How many ports there are depends on the field, so they are made and found by number.
        inputs = {f"x{bit}": In(1) for bit in range(1, width + 1)}
        outputs = {f"f{column}": Out(1) for column in range(1, columns + 1)}
        super().__init__(inputs | outputs)

    @property
    def x(self) -> Value:
        """The inputs as one number."""
        return Cat(getattr(self, f"x{bit}") for bit in range(1, self.width + 1))

    @property
    def f(self) -> Value:
        """The outputs as one vector."""
        return Cat(getattr(self, f"f{column}") for column in range(1, self.columns + 1))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        number = self.x
        for column in range(1, self.columns + 1):
            cell = (self.row - 1) * self.columns + column
            m.d.comb += getattr(self, f"f{column}").eq(number == cell)
        return m
