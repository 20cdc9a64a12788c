from amaranth import Cat, Module, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out


class SerialRx(Component):
    """Serial receiver: 8N1, least significant bit first, ``divisor`` clocks a bit.

    The falling edge of the start bit sets a timer, and each bit is then sampled three times
    around its middle, about 1/16 of a bit apart. Two samples outvote a glitch in the third:

        line  ‾‾‾|_________________|      bit 0      |      bit 1      | …
        samples         ^^^               ^^^               ^^^

        vote = first second + first third + second third

    A start bit that votes high was noise, and is forgotten. Just past the middle of the stop
    bit, ``valid`` is high for one clock with the byte in ``data``. If the stop bit votes low,
    ``error`` is high instead, and the receiver waits for the line to rise before it listens again.
    """

    rx: Signal
    data: Signal
    valid: Signal
    error: Signal

    def __init__(self, divisor: int = 8) -> None:
        self.divisor = divisor
        super().__init__({"rx": In(1, init=1), "data": Out(8), "valid": Out(1), "error": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line = Signal(init=1)
        m.submodules.synchroniser = FFSynchronizer(self.rx, line, init=1)

        gap = max(1, round(self.divisor / 16))  # clocks between samples
        middle = (self.divisor - 1) // 2  # clocks from the edge to the second sample
        timer = Signal(range(self.divisor))  # clocks left until the third
        with m.If(timer != 0):
            m.d.sync += timer.eq(timer - 1)

        vote = self._vote(m, line, timer, gap)
        self._follow_frame(m, line, timer, vote, start_delay=middle + gap - 1)
        return m

    def _vote(self, m: Module, line: Signal, timer: Signal, gap: int) -> Signal:
        """Gives the majority of two stored samples and the line, which counts when timer = 0."""
        first = Signal()
        second = Signal()
        vote = Signal()
        with m.If(timer == 2 * gap):
            m.d.sync += first.eq(line)
        with m.If(timer == gap):
            m.d.sync += second.eq(line)
        m.d.comb += vote.eq((first & second) | (first & line) | (second & line))
        return vote

    def _follow_frame(
        self, m: Module, line: Signal, timer: Signal, vote: Signal, start_delay: int
    ) -> None:
        """The start bit's edge sets the timer to ``start_delay``, and each vote to a whole bit."""
        decided = Signal()
        m.d.comb += decided.eq(timer == 0)

        bit_index = Signal(range(8))
        m.d.sync += [self.valid.eq(0), self.error.eq(0)]
        with m.FSM():
            with m.State("IDLE"):
                with m.If(~line):
                    m.d.sync += timer.eq(start_delay)
                    m.next = "START"

            with m.State("START"):
                with m.If(decided & vote):
                    m.next = "IDLE"
                with m.Elif(decided):
                    m.d.sync += timer.eq(self.divisor - 1)
                    m.next = "DATA"

            with m.State("DATA"):
                with m.If(decided):
                    m.d.sync += [
                        self.data.eq(Cat(self.data[1:], vote)),
                        bit_index.eq(bit_index + 1),
                        timer.eq(self.divisor - 1),
                    ]
                    with m.If(bit_index == 7):
                        m.next = "STOP"

            with m.State("STOP"):
                with m.If(decided & vote):
                    m.d.sync += self.valid.eq(1)
                    m.next = "IDLE"
                with m.Elif(decided):
                    m.d.sync += self.error.eq(1)
                    m.next = "BREAK"

            with m.State("BREAK"):
                with m.If(line):
                    m.next = "IDLE"
