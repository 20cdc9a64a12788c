from amaranth import Module, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out


class ChipSeat(Component):
    """One button for the on-chip player: a press gives it the side to move, the next frees it.

    The button is looked at only on each ``tick``, and those are further apart than it bounces.
    """

    tick: Signal
    button: Signal
    turn_o: Signal
    auto_x: Signal
    auto_o: Signal

    def __init__(self) -> None:
        inputs = {"tick": In(1), "button": In(1), "turn_o": In(1)}
        super().__init__(inputs | {"auto_x": Out(1), "auto_o": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        down = Signal()
        was_down = Signal()
        m.submodules.synchroniser = FFSynchronizer(self.button, down)
        with m.If(self.tick):
            m.d.sync += was_down.eq(down)
            with m.If(down & ~was_down):
                free = ~self.auto_x & ~self.auto_o
                m.d.sync += [
                    self.auto_x.eq(free & ~self.turn_o),
                    self.auto_o.eq(free & self.turn_o),
                ]
        return m
