from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class RSTrigger(Component):
    """RS trigger: one bit of memory, set and reset on the clock edge.

        s  r | next q
        -----+-------
        0  0 |   q
        1  0 |   1          next q = (q or s) and not r
        -  1 |   0

    Reset wins, so unlike a pair of cross-coupled gates it has no forbidden input.
    """

    s: Signal
    r: Signal
    q: Signal

    def __init__(self) -> None:
        super().__init__({"s": In(1), "r": In(1), "q": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += self.q.eq((self.q | self.s) & ~self.r)
        return m
