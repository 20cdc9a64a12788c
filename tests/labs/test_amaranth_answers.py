"""Amaranth as students write it: each style gets its own verdict, and a wrong one its line."""

import pytest

from tribit.labs.course import LABS
from tribit.labs.feedback import feedback
from tribit.labs.marker import mark

pytestmark = pytest.mark.slow

DECODER = """\
from amaranth import *
from amaranth.lib.wiring import Component, In, Out

class Decoder(Elaboratable):
    def __init__(self):
        for name in "x1 x2 x3 x4 f1 f2 f3".split():
            setattr(self, name, Signal())

    def elaborate(self, platform):
        m = Module()
        number = Cat(self.x1, self.x2, self.x3, self.x4)
        m.d.comb += self.f1.eq(number == 1)
        m.d.comb += self.f2.eq(number == 2)
        m.d.comb += self.f3.eq(number == 3)
        return m
"""
DEBOUNCE = """\
from amaranth import *
from amaranth.lib.wiring import Component, In, Out

class Debounce(Component):
    raw: In(9)
    steady: Out(9)

    def elaborate(self, platform):
        m = Module()
        first, second, before = Signal(9), Signal(9), Signal(9)
        count = Signal(5)
        m.d.sync += [first.eq(self.raw), second.eq(first), before.eq(second)]
        with m.If(before != second):
            m.d.sync += count.eq(0)
        with m.Elif(count == 15):
            m.d.sync += self.steady.eq(second)
        with m.Else():
            m.d.sync += count.eq(count + 1)
        return m
"""
TRIGGER = """\
from amaranth import *
from amaranth.lib.wiring import Component, In, Out

class RSTrigger(Component):
    s: In(1)
    r: In(1)
    q: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.q.eq((self.q | self.s) & ~self.r)
        return m
"""
END = "        return m\n"
ASYNCHRONOUS = f"        m.domains.sync = ClockDomain(async_reset=True)\n{END}"
OWN_CLOCK = """\
        m.domains.sync = ClockDomain()
        m.d.comb += [ClockSignal().eq(self.clk), ResetSignal().eq(self.rst)]
"""
BENCH = """
from amaranth.sim import Simulator
decoder = Decoder()
async def bench(ctx):
    ctx.set(decoder.x1, 1)
    assert ctx.get(decoder.f1)
simulator = Simulator(decoder)
simulator.add_testbench(bench)
simulator.run()
print("всё верно: PASS")
"""
OWN_PORTS = TRIGGER.replace("    s: In", "    clk: In(1)\n    rst: In(1)\n    s: In")
ANSWERS = {
    "plain": ("decoder", DECODER, "pass", "proved equal"),
    "any name": ("decoder", DECODER.replace("Decoder", "Lab2"), "pass", "proved equal"),
    "any name, beside a helper": (
        "decoder",
        DECODER.replace("Decoder", "Lab2") + "class Helper(Elaboratable): pass\n",
        "review",
        "which of Lab2, Helper is the answer: call it Decoder",
    ),
    "bench at the top level": ("decoder", DECODER + BENCH, "pass", "proved equal"),
    "Print and Assert": (
        "decoder",
        DECODER.replace(END, f"        m.d.comb += [Print(number), Assert(number < 16)]\n{END}"),
        "pass",
        "proved equal",
    ),
    "asynchronous": ("debounce", DEBOUNCE.replace(END, ASYNCHRONOUS), "pass", "right in all"),
    "own clock and reset": ("triggers", OWN_PORTS.replace(END, OWN_CLOCK + END), "pass", "proved"),
    "asynchronous, against the sheet": (
        "triggers",
        TRIGGER.replace(END, ASYNCHRONOUS),
        "fail",
        "asks for a synchronous reset",
    ),
    "wrong number": ("decoder", DECODER.replace("== 2", "== 6"), "fail", "answer.py:13"),
    "sync": ("decoder", DECODER.replace("comb += self.f3", "sync += self.f3"), "fail", "py:14"),
    "misspelt": ("decoder", DECODER.replace("self.f2.", "self.f22."), "fail", "answer.py:13"),
    "= for .eq": (
        "decoder",
        DECODER.replace("m.d.comb += self.f3.eq(number == 3)", "self.f3 = number == 3"),
        "fail",
        "answer.py:9: the output f3 is undriven: write m.d.comb += self.f3.eq",
    ),
    "a parameter under another name": (
        "debounce",
        DEBOUNCE.replace("== 15", "== self.time").replace(
            "    def elaborate",
            "    def __init__(self, time=4):\n        super().__init__()\n"
            "        self.time = time\n\n    def elaborate",
        ),
        "fail",
        "answer.py:8: time keeps its default, 4: the marker passes only width=9, cycles=16",
    ),
    "no such port": ("decoder", DECODER.replace("f3", "out3"), "fail", "f3 is missing"),
    "our own block": ("decoder", "from tribit.hdl.decoder import *", "fail", "your own work"),
    "our simulator": ("decoder", "import tribit.sim\n" + DECODER, "review", "tribit.sim"),
    "a missing file": ("decoder", "import last_week\n" + DECODER, "review", "last_week"),
    "an argument of its own": (
        "decoder",
        DECODER.replace("__init__(self)", "__init__(self, first)"),
        "review",
        "give that argument a default",
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_styles(name, tmp_path, monkeypatch):
    lab, text, status, words = ANSWERS[name]
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "answer.py"
    file.write_text(text, "utf-8")
    verdict = mark(LABS[lab], "", [file])
    said = "\n".join(feedback(verdict, None))
    assert verdict.findings[0].status == status, said
    assert words in said
