from amaranth import Module
from amaranth.lib.wiring import Component, In, Out


class Decoder(Component):
    def __init__(self):
        super().__init__({f"x{n}": In(1) for n in "1234"} | {f"f{n}": Out(1) for n in "123"})

    def elaborate(self, platform):
        m, low = Module(), ~self.x3 & ~self.x4
        m.d.comb += self.f1.eq(low & self.x1 & ~self.x2)
        m.d.comb += self.f2.eq(low & ~self.x1 & self.x2)
        m.d.comb += self.f3.eq(low & self.x1 & self.x2)
        return m


# miss: ~self.x3 & ~self.x4 -> ~self.x3 => all four inputs
# miss: m.d.comb += self.f3.eq(low & self.x1 & self.x2) -> pass => f3 is undriven
# miss: ~self.x1 & self.x2 -> ~self.f2 & self.x2 => loop
# miss: "1234" -> "12345" => x5 is extra
# miss: self.x1 & ~self.x2 -> self.x1 | ~self.x2 => wrong f1
