from amaranth import Cat, Module, Signal
from amaranth.lib.wiring import Component, In, Out


class Encoder(Component):
    """Turns one key into its number. No key, or several, give 0.

        keys 9 … 3 2 1 | number
        ---------------+-------
             0 … 0 0 1 |   1
             0 … 0 1 0 |   2
             1 … 0 0 0 |   9
         anything else |   0

    Each bit of the number is the OR of the keys whose numbers have that bit.
    """

    keys: Signal
    number: Signal

    def __init__(self, cells: int = 9) -> None:
        self.cells = cells
        super().__init__({"keys": In(cells), "number": Out(cells.bit_length())})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        keys = {number: self.keys[number - 1] for number in range(1, self.cells + 1)}

        several = Signal()  # some key is down together with a lower one
        clashes = Cat(key & self.keys[: number - 1].any() for number, key in keys.items())
        m.d.comb += several.eq(clashes.any())

        for bit in range(len(self.number)):
            its_keys = Cat(key for number, key in keys.items() if number >> bit & 1)
            m.d.comb += self.number[bit].eq(its_keys.any() & ~several)
        return m
