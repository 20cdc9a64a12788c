from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class TurnLength(Component):
    """Counts the marks of a turn, in games such as Connect6 where a turn has several.

        ends = accepted and left = 1

    The first turn has ``first`` marks, and every other ``later``. ``ends`` goes to the turn's
    toggle in place of ``accepted``.
    """

    accepted: Signal
    clear: Signal
    ends: Signal

    def __init__(self, first: int = 1, later: int = 2) -> None:
        self.first = first
        self.later = later
        super().__init__({"accepted": In(1), "clear": In(1), "ends": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        left = Signal(range(max(self.first, self.later) + 1), init=self.first)  # marks this turn
        m.d.comb += self.ends.eq(self.accepted & (left == 1))
        with m.If(self.clear):
            m.d.sync += left.eq(self.first)
        with m.Elif(self.ends):
            m.d.sync += left.eq(self.later)
        with m.Elif(self.accepted):
            m.d.sync += left.eq(left - 1)
        return m
