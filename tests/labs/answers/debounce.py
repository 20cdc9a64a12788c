from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class Debounce(Component):
    def __init__(self, cycles):
        self.cycles = cycles
        super().__init__({"raw": In(9), "steady": Out(9)})

    def elaborate(self, platform):
        m, first, second, third, age = Module(), Signal(9), Signal(9), Signal(9), Signal(8)
        m.d.sync += [first.eq(self.raw), second.eq(first), third.eq(second)]
        with m.If(second != third):
            m.d.sync += age.eq(0)
        with m.Elif(age < self.cycles + 1):
            m.d.sync += age.eq(age + 1)
        with m.Else():
            m.d.sync += self.steady.eq(third)
        return m


# miss: self.cycles + 1 -> self.cycles - 3 => had not stood
# miss: Signal(8) -> Signal(4) => wide enough
# miss: second != third -> second[1:] != third[1:] => had not stood
# miss: second.eq(first) -> second.eq(self.raw) => two flip-flops
# miss: "steady": Out(9) -> "steady": Out(9, init=1) => expected 000000000
