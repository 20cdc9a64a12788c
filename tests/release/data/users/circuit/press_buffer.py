from amaranth import Module, Mux, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out


class PressBuffer(Component):
    """Room for one console's press to wait until the controller is free to judge it.

    A byte that arrives while another is waiting is ignored. A number too large for the bus is
    kept as 0, which no decoder selects: cutting off its top bits would turn 21 into cell 5.
    """

    data: Signal
    valid: Signal
    press: stream.Interface

    def __init__(self, width: int = 4) -> None:
        self.width = width
        super().__init__({"data": In(8), "valid": In(1), "press": Out(stream.Signature(width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.press.valid):
            with m.If(self.press.ready):
                m.d.sync += self.press.valid.eq(0)
        with m.Elif(self.valid):
            too_large = self.data[self.width :].any()
            m.d.sync += [
                self.press.valid.eq(1),
                self.press.payload.eq(Mux(too_large, 0, self.data)),
            ]
        return m
