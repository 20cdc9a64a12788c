"""Seeded random Amaranth designs, and random stimuli for them."""

import operator
import random

from amaranth import (
    Array,
    Cat,
    Const,
    EnableInserter,
    Module,
    Mux,
    ResetInserter,
    ResetSignal,
    Signal,
)
from amaranth.hdl import Elaboratable, Shape, Value
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

WIDTHS = [0, 1, 1, 1, 2, 3, 4, 5, 8, 13, 32, 63, 64, 65, 100, 130, 225]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = [operator.add, operator.sub, operator.and_, operator.or_, operator.xor]


class RandomDesign(Elaboratable):
    """Logic reads only inputs, registers and earlier logic, so there are no loops.

    A `quiet` design is mostly counters and state that seldom moves, to make the simulator jump.
    """

    def __init__(self, seed, quiet=False, widths=WIDTHS, portable=False):
        """A `portable` one avoids what Amaranth's simulator and its Verilog do differently."""
        self.portable = portable
        self.rng = random.Random(seed)
        self.quiet, self.widths = quiet, widths
        self.count, self.has_memory = 0, False
        self.inputs = [self.signal("in") for _ in range(4)] + [Signal(name="go")]
        self.readable = list(self.inputs)

    def elaborate(self, platform):
        m = self.module(depth=2)
        m.d.comb += Signal(name="uses_all").eq(Cat(self.inputs).xor())
        return m

    def shape(self, widths=None):
        width = self.rng.choice(widths or self.widths)
        return Shape(width, width > 0 and self.rng.random() < 0.4)

    def wide(self, *widths):
        return [width for width in widths if width <= self.widths[-1]]

    def signal(self, prefix, shape=None):
        self.count += 1
        shape = self.shape() if shape is None else Shape.cast(shape)
        init = Const(self.number(shape.width), shape).value
        reset_less = self.rng.random() < 0.2
        return Signal(shape, name=f"{prefix}{self.count}", init=init, reset_less=reset_less)

    def number(self, width):
        edges = [0, 1, -1, 1 << max(width - 1, 0), self.rng.randrange(8)]
        return self.rng.choice([*edges, *[self.rng.getrandbits(width)] * 4]) & (1 << width) - 1

    def narrow(self, width):
        return self.rng.choice(self.readable).as_unsigned()[: self.rng.randint(1, width)]

    def expr(self, depth=3):
        rng = self.rng
        if depth == 0 or rng.random() < 0.1:
            if rng.random() < 0.8:
                return rng.choice(self.readable)
            shape = self.shape()
            return Const(self.number(shape.width), shape)
        a, b = self.expr(depth - 1), self.expr(depth - 1)
        if len(a) + len(b) > 500:
            return a[:70]
        start = rng.randint(0, len(a))
        makers = [
            lambda: rng.choice(ARITHMETIC)(a, b),
            lambda: rng.choice(ARITHMETIC)(a, b),
            lambda: rng.choice(COMPARISONS)(a, b),
            lambda: a * b,
            lambda: rng.choice([operator.floordiv, operator.mod])(a, b),
            lambda: rng.choice([operator.neg, operator.invert, abs])(a),
            lambda: rng.choice([a.any, a.all, a.xor, a.bool, a.as_unsigned])(),
            lambda: a.as_signed() if len(a) else a,
            lambda: a << self.narrow(6 if self.wide(64) else 2),
            lambda: a >> self.narrow(rng.choice([3, 8, 70])),
            lambda: rng.choice([a.shift_left, a.shift_right, a.rotate_left])(rng.randint(-9, 9)),
            lambda: a[start : rng.randint(start, len(a))],
            lambda: Cat(a, b),
            lambda: a[:5].replicate(rng.randint(0, 3)),
            lambda: Mux(self.expr(depth - 1), a, b),
            lambda: Value.cast(Array([a, b, self.expr(0)])[self.narrow(3)]),
            lambda: a[:4].matches(self.pattern(len(a[:4])), self.pattern(len(a[:4]))),
            # On a signal, because past the end of `~x` Amaranth's simulator and its own Verilog
            # disagree; test_jit.py has that case.
            lambda: self.part(self.unless_yosys(rng.choice(self.readable))),
        ]
        made = rng.choice(makers)()
        return a if self.portable == "yosys" and not len(made) else made  # Yosys mishandles those

    def unless_yosys(self, signal):
        """Past the end of a signed value, Amaranth simulates its sign and synthesises zeros."""
        return signal.as_unsigned() if self.portable == "yosys" else signal

    def part(self, signal):
        select = self.rng.choice([signal.bit_select, signal.word_select])
        return select(self.narrow(5), self.rng.choice([1, 2, 3, 9, min(70, self.widths[-1])]))

    def pattern(self, width):
        return "".join(self.rng.choice("01-") for _ in range(width))

    def condition(self):
        return self.rng.choice([self.narrow(2), self.expr(2).bool(), self.expr(1).xor()])

    def target(self, signals):
        rng = self.rng
        a, b = rng.sample(signals, 2)
        start = rng.randint(0, len(a))
        makers = [
            *[lambda: a] * 4,
            lambda: a[start : rng.randint(start, len(a))],
            lambda: Cat(a[start:], b),
            lambda: Cat(a, b)[1:-1] if len(a) + len(b) > 2 else a,
            lambda: self.part(a),
            lambda: a.as_unsigned(),
            lambda: Array([a, b[1:]])[self.narrow(2)],
        ]
        return rng.choice(makers)()

    def statements(self, m, domain, signals, depth=2):
        rng = self.rng
        for _ in range(rng.randint(1, 2)):
            choice = rng.random() if depth else 0
            if choice < 0.5:
                m.d[domain] += self.target(signals).eq(self.expr())
            elif choice < 0.8:
                with m.If(self.condition()):
                    self.statements(m, domain, signals, depth - 1)
                if rng.random() < 0.5:
                    with m.Elif(self.condition()):
                        self.statements(m, domain, signals, depth - 1)
                if rng.random() < 0.5:
                    with m.Else():
                        self.statements(m, domain, signals, depth - 1)
            else:
                test = self.narrow(3)
                with m.Switch(test):
                    for _ in range(rng.randint(1, 3)):
                        keys = [self.pattern(len(test)), self.number(len(test))]
                        with m.Case(*rng.sample(keys, rng.randint(0, 2))):
                            self.statements(m, domain, signals, depth - 1)
                    if rng.random() < 0.5:
                        with m.Default():
                            self.statements(m, domain, signals, depth - 1)

    def module(self, depth):
        rng, m = self.rng, Module()
        registers = [self.signal("r") for _ in range(3)]
        self.readable += registers
        for number in range(rng.randint(1, 2) if depth else 0):
            child = self.module(depth - 1) if rng.random() < 0.6 else self.module(0)
            if rng.random() < 0.3 and not (self.portable and self.has_memory):
                child = rng.choice([EnableInserter, ResetInserter])(self.expr(1).xor())(child)
            m.submodules[f"m{number}"] = child

        events = [self.counter(m) for _ in range(rng.randint(1, 2) if self.quiet else 1)]
        wires = [self.signal("w") for _ in range(2)]
        self.statements(m, "comb", wires)
        self.readable += wires
        for feature in self.memory, self.fsm, self.carry_chain, self.half_clocked:
            if rng.random() < 0.3:
                feature(m, rng.choice(events))
        with m.If(rng.choice(events) if self.quiet else 1):
            self.statements(m, "sync", registers)
        return m

    def counter(self, m):
        """A counter that is mostly seen through comparisons. Returns one of them."""
        rng = self.rng
        count = self.signal("count", rng.choice([1, 2, 4, 5, 6, 7, 7, *self.wide(62, 64)]))

        def constant():
            return rng.randrange(min(1 << len(count), 100))

        def test():
            pair = rng.sample([count, Const(constant(), len(count))], 2)
            return rng.choice(COMPARISONS)(*pair)

        m.d.sync += count.eq(count + rng.choice([1, 1, 1, 2]) if rng.random() < 0.5 else count - 1)
        for _ in range(rng.randint(0, 3)):
            reasons = [test(), count == constant(), count == constant(), self.inputs[-1]]
            values = [constant(), constant(), count, count + 1, count - 1, self.expr(0)]
            with m.If(rng.choice(reasons)):
                m.d.sync += count.eq(rng.choice(values))
        flag = self.signal("flag", 1)
        m.d.comb += flag.eq(test())
        self.readable += [flag, count] if rng.random() < 0.15 else [flag]
        return count == constant()

    def memory(self, m, event):
        rng = self.rng
        shape, depth = (
            self.shape(self.widths[1:]),
            rng.choice([2, 4, 2, 8] if self.portable == "yosys" else [1, 2, 5, 8]),
        )
        init = [Const(self.number(shape.width), shape).value for _ in range(depth)]
        m.submodules.memory = memory = Memory(shape=shape, depth=depth, init=init)
        writes, self.has_memory = [], True
        for _ in range(rng.randint(0, 1 if self.portable == "yosys" else 2)):  # or they collide
            halves = not shape.signed and shape.width % 2 == 0 and rng.random() < 0.5
            port = memory.write_port(granularity=shape.width // 2 if halves else None)
            m.d.comb += [port.addr.eq(self.narrow(3)), port.data.eq(self.expr(2))]
            with m.If(event if self.quiet and rng.random() < 0.7 else 1):
                m.d.comb += port.en.eq(self.narrow(2))
            writes.append(port)
        for _ in range(rng.randint(1, 2)):
            if rng.random() < 0.4:
                port = memory.read_port(domain="comb")
            else:
                port = memory.read_port(transparent_for=[w for w in writes if rng.random() < 0.5])
                m.d.comb += port.en.eq(
                    self.condition() | ResetSignal() if self.portable else self.condition()
                )
            m.d.comb += port.addr.eq(self.narrow(3))
            self.readable.append(port.data)

    def fsm(self, m, event):
        rng = self.rng
        names = [f"S{number}" for number in range(rng.randint(1, 5))]
        outputs = [self.signal("out") for _ in range(2)]
        with m.FSM(init=rng.choice(names)) as fsm:
            for name in names:
                with m.State(name):
                    self.statements(m, "comb", outputs, 0)
                    with m.If(event if self.quiet else self.condition()):
                        m.next = rng.choice(names)
        self.readable += [*outputs, fsm.ongoing(names[0])]

    def carry_chain(self, m, event):
        """A vector that feeds its own other bits."""
        chain, source = self.signal("chain", 9), self.expr(1)
        if self.rng.random() < 0.5:
            m.d.comb += chain.eq(Cat(chain[1:], 0) ^ source)
        else:
            m.d.comb += chain[0].eq(event)
            for bit in range(1, 9):
                m.d.comb += chain[bit].eq(Mux(source[:bit].xor(), chain[bit - 1], ~chain[0]))
        self.readable.append(chain)

    def half_clocked(self, m, event):
        """One signal with a register in some bits, logic in others, and no driver in the rest."""
        mixed = self.signal("mixed", self.shape([13, *self.wide(65, 130)]))
        m.d.comb += mixed[2:6].eq(self.expr(1))
        with m.If(event):
            m.d.sync += mixed[8:].eq(mixed + self.expr(1))
        self.readable.append(mixed)


def random_stimuli(design, seed, cycles, changes):
    """For each input's name, pairs of cycle and value."""
    rng = random.Random(seed)
    stimuli = {
        signal.name: [(rng.randrange(cycles), design.number(len(signal))) for _ in range(changes)]
        for signal in design.inputs
    }
    reset = rng.randrange(cycles)
    return stimuli | {"rst": [(reset, 1), (reset + rng.randint(1, 3), 0)]}


def as_component(source):
    """With its inputs as ports, and every signal that it can read as an output."""
    logic = source.elaborate(None)
    inputs = [signal for signal in source.inputs if len(signal)]
    shown = [value for value in source.readable[len(source.inputs) :] if len(value)]

    class Wrapper(Component):
        def elaborate(self, platform):
            m = Module()
            m.submodules.random = logic
            m.d.comb += [signal.eq(getattr(self, signal.name)) for signal in inputs]
            m.d.comb += [getattr(self, f"out{n}").eq(value) for n, value in enumerate(shown)]
            return m

    outputs = {f"out{n}": Out(value.shape()) for n, value in enumerate(shown)}
    return Wrapper({signal.name: In(signal.shape()) for signal in inputs} | outputs)
