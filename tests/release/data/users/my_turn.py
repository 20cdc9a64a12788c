# my_turn.py
from amaranth import Module
from amaranth.lib.wiring import Component, In, Out


class Turn(Component):
    accepted: In(1)
    clear: In(1)
    turn_o: Out(1)

    def elaborate(self, platform):
        m = Module()
        with m.If(self.clear):
            m.d.sync += self.turn_o.eq(0)
        with m.Elif(self.accepted):
            m.d.sync += self.turn_o.eq(~self.turn_o)
        return m
