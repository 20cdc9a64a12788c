from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from .rs_trigger import RSTrigger


class BiTrigger(Component):
    """Bi-trigger (ВТ): one cell of the field, as two RS triggers with a shared reset.

        x  o | the cell
        -----+---------
        0  0 | empty
        1  0 | X
        0  1 | O

    Nothing here stops both marks from being set. That is the row permit's job.
    """

    set_x: Signal
    set_o: Signal
    clear: Signal
    x: Signal
    o: Signal

    def __init__(self) -> None:
        super().__init__({"set_x": In(1), "set_o": In(1), "clear": In(1), "x": Out(1), "o": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.rs_trigger_x = trigger_x = RSTrigger()
        m.submodules.rs_trigger_o = trigger_o = RSTrigger()
        m.d.comb += [
            trigger_x.s.eq(self.set_x),
            trigger_x.r.eq(self.clear),
            self.x.eq(trigger_x.q),
            trigger_o.s.eq(self.set_o),
            trigger_o.r.eq(self.clear),
            self.o.eq(trigger_o.q),
        ]
        return m
