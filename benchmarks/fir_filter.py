"""A busy design: a low-pass FIR filter that is fed a new sample of noise on every clock.

    filtered[n + 1] = TAPS[0] * sample[n] + TAPS[1] * sample[n - 1] + ...

The filter is in transposed form, as it would be on an FPGA: each sample is multiplied by every tap
at once, and the products join a chain of partial sums, with a register after each adder.
"""

from typing import Any

from amaranth import Module, Signal, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

SAMPLE = signed(16)
SUM = signed(32)
SEED = 2463534242

_FIRST_HALF = [-4, -13, -19, -12, 18, 65, 93, 55, -77, -256, -351, -205, 294, 1078, 1906, 2444]
TAPS = [*_FIRST_HALF, *reversed(_FIRST_HALF)]
"""They have the shape of a windowed sinc, and are small enough that no sum overflows."""


class NoiseGenerator(wiring.Component):
    """Gives the low bits of a 32-bit xorshift generator, which steps on every clock."""

    sample: Out(SAMPLE)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        state = Signal(32, init=SEED)
        first = Signal(32)
        second = Signal(32)
        m.d.comb += first.eq(state ^ (state << 13))
        m.d.comb += second.eq(first ^ (first >> 17))
        m.d.sync += state.eq(second ^ (second << 5))
        m.d.comb += self.sample.eq(state)
        return m


class Fir(wiring.Component):
    """Filters one sample on every clock, with no rounding."""

    sample: In(SAMPLE)
    filtered: Out(SUM)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        later_taps = 0
        for number in reversed(range(len(TAPS))):
            partial_sum = Signal(SUM, name=f"sum_{number}")
            m.d.sync += partial_sum.eq(later_taps + self.sample * TAPS[number])
            later_taps = partial_sum
        m.d.comb += self.filtered.eq(later_taps)
        return m


class FilteredNoise(wiring.Component):
    """The generator and the filter together.

    ``checksum`` takes in every filtered sample. It is multiplied by an odd number each time, so
    that one wrong sample changes it for good.
    """

    filtered: Out(SUM)
    checksum: Out(32)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.noise = noise = NoiseGenerator()
        m.submodules.fir = fir = Fir()
        m.d.comb += fir.sample.eq(noise.sample)
        m.d.comb += self.filtered.eq(fir.filtered)
        m.d.sync += self.checksum.eq(self.checksum * 33 + fir.filtered)
        return m
