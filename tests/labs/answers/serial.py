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


class SerialRx(Component):
    def __init__(self, divisor):
        self.divisor = divisor
        super().__init__({"rx": In(1, init=1), "data": Out(8), "valid": Out(1), "error": Out(1)})

    def elaborate(self, platform):
        m, past, clocks, place = Module(), Signal(4, init=15), Signal(8), Signal(4)
        vote, now = past[1] + past[2] + past[3] > 1, past[1]
        m.d.sync += [past.eq(Cat(self.rx, past)), clocks.eq(clocks - 1)]
        with m.FSM():
            with m.State("IDLE"), m.If(~now):
                m.d.sync += [place.eq(0), clocks.eq(self.divisor // 2 - 1)]
                m.next = "BUSY"
            with m.State("BUSY"), m.If(clocks == 0):
                m.d.sync += [place.eq(place + 1), clocks.eq(self.divisor - 1)]
                m.d.sync += self.data.eq(Cat(self.data[1:], vote))
                m.d.comb += [self.valid.eq((place == 9) & vote), self.error.eq((place == 9) & ~vote)]
                with m.If(((place == 0) & vote) | self.valid):
                    m.next = "IDLE"
                with m.If(self.error):
                    m.next = "BROKEN"
            with m.State("BROKEN"), m.If(now):
                m.next = "IDLE"
        return m


# miss: Const(3) -> Const(1) => the stop bit
# miss: timer == self.divisor - 1 -> timer == self.divisor => exactly
# miss: self.data_payload, -> self.data_payload[::-1], => order of the bits
# miss: Signal(11, init=1) -> Signal(11) => idle high
# miss: self.data[1:], vote -> self.data[1:], past[2] => let them vote
# miss: ((place == 0) & vote) | ->  => spike on the idle line
# miss: m.next = "BROKEN" -> m.next = "IDLE" => broken frame
# miss: past[1] + past[2] + past[3] -> past[0] + past[1] + past[2] => two flip-flops
