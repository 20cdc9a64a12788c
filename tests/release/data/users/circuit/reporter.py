from amaranth import Module, Mux, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry
from .messages import OUTCOME, ULTIMATE, Source, Verdict

PROTOCOL_VERSION = 1
SIGNS = {
    Verdict.DONE: "+",
    Verdict.STATE: "=",
    Verdict.MALFORMED: "!",
    Verdict.NO_SUCH_CELL: "R",
    Verdict.GAME_OVER: "E",
    Verdict.OUT_OF_TURN: "T",
    Verdict.CELL_MARKED: "B",
}


class Reporter(Component):
    """Spells out an outcome as one line of text, a character in each state.

        H+ ....X.... o*54        source, verdict, cells, state, checksum, CR LF
        tribit 1 3x3*59          the answer to I

    Ultimate shows a closed cell as a dash, and the fields' owners after the state.

    It reads the field as it goes and keeps no copy. That is safe because it takes the outcome
    only with the line's last character, and until then the controller changes nothing.
    """

    outcome: stream.Interface
    cells_x: Signal
    cells_o: Signal
    turn_o: Signal
    x_wins: Signal
    o_wins: Signal
    draw: Signal
    closed: Signal
    fields_x: Signal
    fields_o: Signal
    text: stream.Interface

    def __init__(self, geometry: Geometry | str = "3x3") -> None:
        self.geometry = Geometry.parse(geometry)
        super().__init__(
            {
                "outcome": In(stream.Signature(OUTCOME)),
                "cells_x": In(self.geometry.cells),
                "cells_o": In(self.geometry.cells),
                "turn_o": In(1),
                "x_wins": In(1),
                "o_wins": In(1),
                "draw": In(1),
                **{name: In(width) for name, width in ULTIMATE.items() if self.geometry.ultimate},
                "text": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        outcome, sent = self.outcome.payload, self.text.ready
        symbol = Signal(8, decoder=chr)
        m.d.comb += self.text.payload.eq(symbol)
        cells = self.geometry.cells
        identity = f"tribit {PROTOCOL_VERSION} {self.geometry.name}"
        index = Signal(range(max(cells, len(identity))))
        checksum = Signal(7)  # of ASCII, whose top bit is 0
        hex_digit = Signal(8, decoder=chr)

        def say(letter: str) -> None:
            m.d.comb += symbol.eq(ord(letter))

        def then(state: str) -> None:
            """Move on once the character has gone."""
            with m.If(sent):
                m.next = state

        def repeat(times: int, state: str) -> None:
            with m.If(sent):
                m.d.sync += index.eq(index + 1)
                with m.If(index == times - 1):
                    m.d.sync += index.eq(0)
                    m.next = state

        with m.FSM() as fsm:
            with m.State("IDLE"):
                with m.If(self.outcome.valid & (outcome.verdict == Verdict.IDENTITY)):
                    m.next = "IDENTITY"
                with m.Elif(self.outcome.valid):
                    m.next = "SOURCE"

            with m.State("IDENTITY"):
                with m.Switch(index):
                    for place, letter in enumerate(identity):
                        with m.Case(place):
                            say(letter)
                repeat(len(identity), "STAR")

            with m.State("SOURCE"):
                with m.If(outcome.source == Source.KEYS):
                    say("K")
                with m.Elif(outcome.source == Source.CHIP):
                    say("C")
                with m.Else():
                    say("H")
                then("VERDICT")

            with m.State("VERDICT"):
                with m.Switch(outcome.verdict):
                    for verdict, sign in SIGNS.items():
                        with m.Case(verdict):
                            say(sign)
                then("SPACE_1")

            with m.State("SPACE_1"):
                say(" ")
                then("CELLS")

            with m.State("CELLS"):
                with m.If(self.cells_x.bit_select(index, 1)):
                    say("X")
                with m.Elif(self.cells_o.bit_select(index, 1)):
                    say("O")
                if self.geometry.ultimate:
                    with m.Elif(self.closed.bit_select(index, 1) | self.x_wins | self.o_wins):
                        say("-")
                with m.Else():
                    say(".")
                repeat(cells, "SPACE_2")

            with m.State("SPACE_2"):
                say(" ")
                then("STATE")

            with m.State("STATE"):
                with m.If(self.x_wins):
                    say("X")
                with m.Elif(self.o_wins):
                    say("O")
                with m.Elif(self.draw):
                    say("D")
                with m.Elif(self.turn_o):
                    say("o")
                with m.Else():
                    say("x")
                then("SPACE_3" if self.geometry.ultimate else "STAR")

            if self.geometry.ultimate:
                with m.State("SPACE_3"):
                    say(" ")
                    then("OWNERS")

                with m.State("OWNERS"):
                    with m.If(self.fields_x.bit_select(index, 1)):
                        say("X")
                    with m.Elif(self.fields_o.bit_select(index, 1)):
                        say("O")
                    with m.Else():
                        say(".")
                    repeat(9, "STAR")

            with m.State("STAR"):
                say("*")
                then("SUM_HIGH")

            with m.State("SUM_HIGH"):
                m.d.comb += symbol.eq(hex_digit)
                then("SUM_LOW")

            with m.State("SUM_LOW"):
                m.d.comb += symbol.eq(hex_digit)
                then("CR")

            with m.State("CR"):
                say("\r")
                then("LF")

            with m.State("LF"):
                say("\n")
                m.d.comb += self.outcome.ready.eq(sent)
                then("IDLE")

        m.d.comb += self.text.valid.eq(~fsm.ongoing("IDLE"))

        after_text = fsm.ongoing("STAR") | fsm.ongoing("SUM_HIGH")
        with m.If(fsm.ongoing("IDLE")):
            m.d.sync += checksum.eq(0)
        with m.Elif(sent & ~after_text):
            m.d.sync += checksum.eq(checksum ^ symbol)

        nibble = Signal(4)
        m.d.comb += nibble.eq(Mux(fsm.ongoing("SUM_HIGH"), checksum[4:], checksum[:4]))
        with m.Switch(nibble):
            for value, digit in enumerate("0123456789ABCDEF"):
                with m.Case(value):
                    m.d.comb += hex_digit.eq(ord(digit))
        return m
