"""Logic that is easily exported wrongly: vectors that feed themselves, long tables, odd clocks."""

import pytest
from amaranth.hdl import Array, ClockDomain, ClockSignal, Instance, Module, Signal
from amaranth.lib.wiring import Component, In, Out

from support.commands import assert_refused, tribit
from support.exports import Export, languages


def arbitrate(m, requests, seen, grants):
    """Grants a request unless a higher bit of ``seen`` is set."""
    for bit in range(3):
        with m.If(requests[bit] & ~seen[bit + 1 :].any()):
            m.d.comb += grants[bit].eq(1)


class Arbiter(Component):
    requests: In(3)
    seen: In(3)
    grants: Out(3)

    def elaborate(self, platform):
        m = Module()
        arbitrate(m, self.requests, self.seen, self.grants)
        return m


class SeesItself(Component):
    requests: In(3)
    grants: Out(3)

    def seen(self, m):
        return self.grants

    def elaborate(self, platform):
        m = Module()
        arbitrate(m, self.requests, self.seen(m), self.grants)
        return m


class SeesACopy(SeesItself):
    def seen(self, m):
        copy = Signal(3)
        m.d.comb += copy.eq(self.grants)
        return copy


class SeesAConditionalCopy(SeesItself):
    def seen(self, m):
        copy = Signal(3)
        with m.If(self.requests.any()):
            m.d.comb += copy.eq(self.grants)
        return copy


class SeesThroughItsParent(SeesItself):
    def elaborate(self, platform):
        m = Module()
        m.submodules.arbiter = arbiter = Arbiter()
        m.d.comb += arbiter.requests.eq(self.requests)
        m.d.comb += arbiter.seen.eq(arbiter.grants)
        m.d.comb += self.grants.eq(arbiter.grants)
        return m


class LongTable(Component):
    address: In(10)
    entry: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.entry.eq(Array(row * 37 % 251 for row in range(1024))[self.address])
        return m


class ClockAmongPins(Component):
    pins: In(3)
    count: Out(2)

    def elaborate(self, platform):
        m = Module()
        m.domains.sync = sync = ClockDomain()
        m.d.comb += [sync.clk.eq(self.pins[0]), sync.rst.eq(self.pins[1])]
        m.d.sync += self.count.eq(self.count + self.pins[2])
        return m


class ClockFromAnInstance(Component):
    fast: Out(2)
    steady: Out(2)

    def elaborate(self, platform):
        m = Module()
        m.domains.pixel = ClockDomain()
        m.submodules.pll = Instance("pll", i_reference=ClockSignal(), o_made=ClockSignal("pixel"))
        m.d.pixel += self.fast.eq(self.fast + 1)
        m.d.sync += self.steady.eq(self.steady + 1)
        return m


class LongSum(Component):
    bits: In(200)
    ones: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.ones.eq(sum(self.bits))
        return m


def with_bench(folder, language, design):
    options = "--from", f"{__file__}:{design.__name__}", "--testbench", "--cycles", 1024
    return Export(folder, language, *options)


@pytest.mark.slow
@languages
@pytest.mark.parametrize(
    "design",
    [SeesItself, SeesACopy, SeesAConditionalCopy, SeesThroughItsParent, LongTable, ClockAmongPins],
)
def test_its_bench_passes(design, language, tool, tmp_path):
    export = with_bench(tmp_path, language, design)
    assert "1 of 1 outputs (100%)" in export.notices
    export.assert_passes(tool)


@pytest.mark.slow
def test_what_an_instance_does_not_clock_is_still_checked(tool, tmp_path):
    export = with_bench(tmp_path, "verilog", ClockFromAnInstance)
    assert "depend on an Instance: fast." in export.notices
    model = "module pll (input reference, output made); assign made = reference; endmodule\n"
    (tmp_path / "pll.v").write_text(model)
    export.files.insert(0, "pll.v")
    export.assert_passes(tool)
    export.assert_catches(tool, r"steady \+", "steady -")


@pytest.mark.slow
def test_an_expression_that_is_too_deep_is_refused(tmp_path):
    options = "--from", f"{__file__}:LongSum", "--testbench", "-o", tmp_path
    assert_refused(tribit("export", "verilog", *options), "nested too deeply")
