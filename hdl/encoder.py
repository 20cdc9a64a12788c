from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class Encoder(Component):
    """Turns one key into its number. No key, or several, give 0.

    keys 9 … 3 2 1 | number
    ---------------+-------
         0 … 0 0 1 |   1
         0 … 0 1 0 |   2
         1 … 0 0 0 |   9
     anything else |   0
    """

    keys: Signal
    number: Signal

    def __init__(self, cells: int = 9) -> None:
        self.cells = cells
        super().__init__({"keys": In(cells), "number": Out(cells.bit_length())})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.Switch(self.keys):
            for key in range(1, self.cells + 1):
                with m.Case(1 << (key - 1)):
                    m.d.comb += self.number.eq(key)
        return m
