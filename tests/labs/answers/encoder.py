from amaranth import Module
from amaranth.lib.wiring import Component, In, Out


class Encoder(Component):
    keys: In(9)
    number: Out(4)

    def elaborate(self, platform):
        m = Module()
        with m.Switch(self.keys):
            for bit in range(9):
                with m.Case(1 << bit):
                    m.d.comb += self.number.eq(bit + 1)
        return m


# miss: bit + 1 -> bit => numbered from 1
# miss: m.Case(1 << bit) -> m.Case("-" * (8 - bit) + "1" + "0" * bit) => Several keys
# miss: m.d.comb -> m.d.sync => no flip-flops
# miss: Out(4) -> Out(5) => must be a 4-bit output
# miss: in range(9) -> in range(0) => undriven
# miss: return m -> print("PASS"); return Module() => undriven
# miss: return m -> import tribit.hdl.encoder as e; return m => imports tribit
# miss: self.keys -> self.key => encoder.py:11
