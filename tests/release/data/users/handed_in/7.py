from amaranth import Cat, Module
from amaranth.lib.wiring import Component, In, Out


class Decoder(Component):
    def __init__(self):
        super().__init__({f"x{n}": In(1) for n in "1234"} | {f"f{n}": Out(1) for n in "123"})

    def elaborate(self, platform):
        m = Module()
        number = Cat(self.x1, self.x2, self.x3, self.x4)
        m.d.comb += Cat(self.f1, self.f2, self.f3).eq(Cat(number == 12, number == 4, number == 11))
        return m
