from amaranth import Module, Mux
from amaranth.lib.wiring import Component, In, Out


class Memory(Component):
    def elaborate(self, platform):
        m, ports = Module(), [getattr(self, name) for name in self.signature.members]
        half = len(ports) // 2
        for setting, stored in zip(ports[:half], ports[half + 1 :], strict=True):
            m.d.sync += stored.eq(Mux(ports[half], 0, stored | setting))
        return m


class RsTrigger(Memory):
    def __init__(self):
        super().__init__({"s": In(1), "r": In(1), "q": Out(1)})


class BiTrigger(Memory):
    def __init__(self):
        super().__init__({"set_x": In(1), "set_o": In(1), "clear": In(1), "x": Out(1), "o": Out(1)})


class TriBiTrigger(Memory):
    def __init__(self):
        inputs = {"set_x": In(3), "set_o": In(3), "clear": In(1)}
        super().__init__(inputs | {"cells_x": Out(3), "cells_o": Out(3)})


# miss: 0, stored | setting -> setting, stored | setting => win over set
# miss: stored | setting -> setting => A bit is lost
# miss: stored | setting -> stored ^ setting => A bit is lost
# miss: "q": Out(1) -> "q": Out(1, init=1) => wrong q
# miss: "x": Out(1), "o": Out(1) -> "o": Out(1), "x": Out(1) => FAIL bi_trigger
