from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry
from .messages import OUTCOME, Source, Verdict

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
"""The character that stands for each verdict in a report."""


class Speaker:
    """What each state of the reporter does: offer a character, and move on once it has gone."""

    def __init__(self, m: Module, text: stream.Interface, max_repeats: int) -> None:
        self.m = m
        self.sent = text.ready
        self.symbol = Signal(8, decoder=chr)  # the character on offer
        self.index = Signal(range(max_repeats))  # how many this state has sent
        m.d.comb += text.payload.eq(self.symbol)

    def say(self, letter: str) -> None:
        """Offer this character."""
        self.m.d.comb += self.symbol.eq(ord(letter))

    def then(self, state: str) -> None:
        """Move on once the character has gone."""
        with self.m.If(self.sent):
            self.m.next = state

    def repeat(self, times: int, then: str) -> None:
        """Move on once so many characters have gone, counting them in ``index``."""
        m = self.m
        with m.If(self.sent):
            m.d.sync += self.index.eq(self.index + 1)
            with m.If(self.index == times - 1):
                m.d.sync += self.index.eq(0)
                m.next = then


class Reporter(Component):
    """Spells out an outcome as one line of text, a character in each state.

        H+ ....X.... o*54        source, verdict, cells, state, checksum, CR LF
        tribit 1 3x3*59          the answer to I

    A game with inner fields shows a closed cell as a dash, and the fields' owners after the state.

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
        cells = self.geometry.cells
        fields = len(self.geometry.inner_fields)

        ports = {
            "outcome": In(stream.Signature(OUTCOME)),
            "cells_x": In(cells),
            "cells_o": In(cells),
            "turn_o": In(1),
            "x_wins": In(1),
            "o_wins": In(1),
            "draw": In(1),
        }
        if self.geometry.inner_fields:
            ports |= {"closed": In(cells), "fields_x": In(fields), "fields_o": In(fields)}
        ports |= {"text": Out(stream.Signature(8))}
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        identity = f"tribit {PROTOCOL_VERSION} {self.geometry.name}"
        speaker = Speaker(m, self.text, max_repeats=max(self.geometry.cells, len(identity)))
        hex_digit = Signal(8, decoder=chr)

        with m.FSM() as fsm:
            self._wait_for_outcome(m)
            self._say_identity(m, speaker, identity)
            self._say_outcome(m, speaker)
            self._say_cells(m, speaker)
            if self.geometry.inner_fields:
                self._say_state(m, speaker, then="SPACE_3")
                self._say_owners(m, speaker)
            else:
                self._say_state(m, speaker, then="STAR")
            self._end_line(m, speaker, hex_digit)
        m.d.comb += self.text.valid.eq(~fsm.ongoing("IDLE"))

        checksum = Signal(7)  # the XOR of the text, which is ASCII and so has a top bit of 0
        after_text = fsm.ongoing("STAR") | fsm.ongoing("SUM_HIGH")
        with m.If(fsm.ongoing("IDLE")):
            m.d.sync += checksum.eq(0)
        with m.Elif(speaker.sent & ~after_text):
            m.d.sync += checksum.eq(checksum ^ speaker.symbol)
        self._spell_in_hex(m, hex_digit, checksum, high_half=fsm.ongoing("SUM_HIGH"))
        return m

    def _wait_for_outcome(self, m: Module) -> None:
        with m.State("IDLE"):
            with m.If(self.outcome.valid & (self.outcome.payload.verdict == Verdict.IDENTITY)):
                m.next = "IDENTITY"
            with m.Elif(self.outcome.valid):
                m.next = "SOURCE"

    def _say_identity(self, m: Module, speaker: Speaker, identity: str) -> None:
        with m.State("IDENTITY"):
            with m.Switch(speaker.index):
                for place, letter in enumerate(identity):
                    with m.Case(place):
                        speaker.say(letter)
            speaker.repeat(len(identity), then="STAR")

    def _say_outcome(self, m: Module, speaker: Speaker) -> None:
        outcome = self.outcome.payload
        with m.State("SOURCE"):
            with m.If(outcome.source == Source.KEYS):
                speaker.say("K")
            with m.Elif(outcome.source == Source.CHIP):
                speaker.say("C")
            with m.Else():
                speaker.say("H")
            speaker.then("VERDICT")

        with m.State("VERDICT"):
            with m.Switch(outcome.verdict):
                for verdict, sign in SIGNS.items():
                    with m.Case(verdict):
                        speaker.say(sign)
            speaker.then("SPACE_1")

    def _say_cells(self, m: Module, speaker: Speaker) -> None:
        with m.State("SPACE_1"):
            speaker.say(" ")
            speaker.then("CELLS")

        with m.State("CELLS"):
            with m.If(self.cells_x.bit_select(speaker.index, 1)):
                speaker.say("X")
            with m.Elif(self.cells_o.bit_select(speaker.index, 1)):
                speaker.say("O")
            if self.geometry.inner_fields:  # a win closes every cell
                with m.Elif(self.closed.bit_select(speaker.index, 1) | self.x_wins | self.o_wins):
                    speaker.say("-")
            with m.Else():
                speaker.say(".")
            speaker.repeat(self.geometry.cells, then="SPACE_2")

    def _say_state(self, m: Module, speaker: Speaker, then: str) -> None:
        """A capital letter is the result, and a small one says whose turn it is."""
        with m.State("SPACE_2"):
            speaker.say(" ")
            speaker.then("STATE")

        with m.State("STATE"):
            with m.If(self.x_wins):
                speaker.say("X")
            with m.Elif(self.o_wins):
                speaker.say("O")
            with m.Elif(self.draw):
                speaker.say("D")
            with m.Elif(self.turn_o):
                speaker.say("o")
            with m.Else():
                speaker.say("x")
            speaker.then(then)

    def _say_owners(self, m: Module, speaker: Speaker) -> None:
        with m.State("SPACE_3"):
            speaker.say(" ")
            speaker.then("OWNERS")

        with m.State("OWNERS"):
            with m.If(self.fields_x.bit_select(speaker.index, 1)):
                speaker.say("X")
            with m.Elif(self.fields_o.bit_select(speaker.index, 1)):
                speaker.say("O")
            with m.Else():
                speaker.say(".")
            speaker.repeat(len(self.geometry.inner_fields), then="STAR")

    def _end_line(self, m: Module, speaker: Speaker, hex_digit: Signal) -> None:
        """The checksum and CR LF. The outcome is taken as the last of them goes."""
        with m.State("STAR"):
            speaker.say("*")
            speaker.then("SUM_HIGH")

        with m.State("SUM_HIGH"):
            m.d.comb += speaker.symbol.eq(hex_digit)
            speaker.then("SUM_LOW")

        with m.State("SUM_LOW"):
            m.d.comb += speaker.symbol.eq(hex_digit)
            speaker.then("CR")

        with m.State("CR"):
            speaker.say("\r")
            speaker.then("LF")

        with m.State("LF"):
            speaker.say("\n")
            m.d.comb += self.outcome.ready.eq(speaker.sent)
            speaker.then("IDLE")

    def _spell_in_hex(
        self, m: Module, hex_digit: Signal, checksum: Signal, high_half: Value
    ) -> None:
        """A multiplexer picks half of the checksum, and a table turns it into a character."""
        nibble = Signal(4)
        m.d.comb += nibble.eq(Mux(high_half, checksum[4:], checksum[:4]))
        with m.Switch(nibble):
            for value, digit in enumerate("0123456789ABCDEF"):
                with m.Case(value):
                    m.d.comb += hex_digit.eq(ord(digit))
