from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib.wiring import Component, In, Out


class SerialTx(Component):
    def __init__(self, divisor):
        self.divisor = divisor
        inputs = {"data_payload": In(8), "data_valid": In(1)}
        super().__init__(inputs | {"data_ready": Out(1), "tx": Out(1)})

    def elaborate(self, platform):
        m, frame, timer = Module(), Signal(11, init=1), Signal(7)
        m.d.comb += [self.data_ready.eq(frame[1:] == 0), self.tx.eq(frame[0])]
        ended = timer == self.divisor - 1
        m.d.sync += timer.eq(Mux(self.data_ready | ended, 0, timer + 1))
        with m.If(self.data_ready & self.data_valid):
            m.d.sync += frame.eq(Cat(Const(0), self.data_payload, Const(3)))
        with m.Elif(~self.data_ready & ended):
            m.d.sync += frame.eq(frame >> 1)
        return m


# miss: Const(3) -> Const(1) => the stop bit
# miss: timer == self.divisor - 1 -> timer == self.divisor => exactly
# miss: self.data_payload, -> self.data_payload[::-1], => order of the bits
# miss: Signal(11, init=1) -> Signal(11) => idle high
# miss: Signal(7) -> Signal(32) => FAIL area
