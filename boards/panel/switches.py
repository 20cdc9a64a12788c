from amaranth import Module, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out


class Switches(Component):
    """Makes slide switches act as keys: a flip either way is a press, until the next ``tick``.

    The ticks are further apart than a switch bounces. Wherever the switches stand at power-up
    counts as no flip.
    """

    tick: Signal
    switches: Signal
    keys: Signal

    def __init__(self, count: int) -> None:
        super().__init__({"tick": In(1), "switches": In(count), "keys": Out(count)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        now = Signal.like(self.switches)
        before = Signal.like(self.switches)
        known = Signal()  # whether `before` has been read from the switches yet
        m.submodules.synchroniser = FFSynchronizer(self.switches, now)
        with m.If(self.tick):
            m.d.sync += [before.eq(now), known.eq(1)]
            with m.If(known):
                m.d.sync += self.keys.eq(now ^ before)
        return m
