from amaranth import Cat, Const, Module, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out


class SerialTx(Component):
    """Serial transmitter (ППВ): 8N1, least significant bit first, ``divisor`` clocks a bit.

        tx  ‾‾‾‾|_____|  0  |  1  |  2  |  3  |  4  |  5  |  6  |  7  |‾‾‾‾‾‾‾‾
           idle  start                  data bits                       stop

    A byte is taken on a clock where ``data.valid`` and ``data.ready`` are both high, and its
    start bit begins at once. ``ready`` returns on the stop bit's last clock, so bytes can follow
    each other with no gap.
    """

    data: stream.Interface
    tx: Signal

    def __init__(self, divisor: int = 8) -> None:
        self.divisor = divisor
        super().__init__({"data": In(stream.Signature(8)), "tx": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timer = Signal(range(self.divisor))  # clocks left in this bit
        bits_left = Signal(range(10))  # bits to come after this one
        shifter = Signal(8)

        with m.If(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(bits_left != 0):
            # Ones come in behind the data, and the first of them is the stop bit.
            m.d.sync += [
                self.tx.eq(shifter[0]),
                shifter.eq(Cat(shifter[1:], Const(1))),
                bits_left.eq(bits_left - 1),
                timer.eq(self.divisor - 1),
            ]
        with m.Else():
            m.d.comb += self.data.ready.eq(1)
            with m.If(self.data.valid):
                m.d.sync += [
                    self.tx.eq(0),
                    shifter.eq(self.data.payload),
                    bits_left.eq(9),  # eight of data, and the stop bit
                    timer.eq(self.divisor - 1),
                ]
        return m
