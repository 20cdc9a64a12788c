from amaranth import Module, Mux, Signal
from amaranth.lib import data
from amaranth.lib.wiring import Component, In, Out

from .messages import Action, command_layout

CR, LF = 0x0D, 0x0A


class CommandParser(Component):
    """Reads the host's text a byte at a time, and gives one command for each whole line.

        line = ["$"] ("X" digits | "O" digits | "N" | "?" | "I" | "AX" | "AO" | "A-") ["*" hex hex]

    Letters may be in either case and spaces are skipped. The checksum is the XOR of every byte
    before the ``*``, and a line that starts with ``$`` must have one. ``A`` is a command only
    where there is an on-chip player.

    Nothing comes out before the line ends, so no part of a line is ever carried out. Then
    ``done`` is high for one clock with ``command``, whose action is ``MALFORMED`` if anything was
    wrong, a framing error included. An empty line gives nothing.
    """

    data: Signal
    valid: Signal
    error: Signal
    command: "data.View"
    done: Signal

    def __init__(self, cells: int = 9, chip_player: bool = False) -> None:
        self.cells, self.chip_player = cells, chip_player
        super().__init__(
            {
                "data": In(8),
                "valid": In(1),
                "error": In(1),
                "command": Out(command_layout(cells)),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = self.cells.bit_length()

        # What kind of character this is. In ASCII, upper and lower case differ in bit 5 alone.
        received = Signal(8, decoder=chr)
        upper = Signal(8, decoder=chr)
        low = received[:4]
        is_end = Signal()
        is_digit = Signal()
        is_hex = Signal()
        nibble = Signal(4)
        m.d.comb += [
            received.eq(self.data),
            upper.eq(received & 0b1101_1111),
            is_end.eq(received.matches(CR, LF)),
            is_digit.eq(received.matches("0011 0---", "0011 100-")),
            is_hex.eq(is_digit | (received.matches("01-0 0---") & ~low.matches(0, 7))),
            nibble.eq(Mux(is_digit, low, low + 9)),
        ]

        action = Signal(Action)
        number = Signal(width)
        too_large = Signal()
        digits = Signal(range(4))
        checksum = Signal(8)
        needs_checksum = Signal()
        complete = Signal()  # the line would be right if it ended here
        is_move = Signal()
        has_all_it_needs = Signal()
        total = Signal(width + 4)
        m.d.comb += [
            is_move.eq((action == Action.MOVE_X) | (action == Action.MOVE_O)),
            has_all_it_needs.eq(~is_move | (digits != 0)),
            total.eq((number << 3) + (number << 1) + low),  # ten times, with no multiplier
        ]

        symbol = Signal()  # a byte that is neither a space nor a line end
        m.d.comb += symbol.eq(self.valid & ~is_end & (received != ord(" ")))

        def finish_character() -> None:
            """What every state does last: a framing error spoils the line, and its end ends it."""
            with m.If(self.error):
                m.next = "BAD"
            with m.If(self.valid & is_end):
                m.next = "EMPTY"

        def read_letter() -> None:
            m.next = "ARGUMENT"
            with m.If(upper == ord("X")):
                m.d.sync += action.eq(Action.MOVE_X)
            with m.Elif(upper == ord("O")):
                m.d.sync += action.eq(Action.MOVE_O)
            with m.Elif(upper == ord("N")):
                m.d.sync += action.eq(Action.NEW_GAME)
            with m.Elif(upper == ord("I")):
                m.d.sync += action.eq(Action.IDENTIFY)
            with m.Elif(received == ord("?")):
                m.d.sync += action.eq(Action.REPORT)
            if self.chip_player:
                with m.Elif(upper == ord("A")):
                    m.next = "SEAT"
            with m.Else():
                m.next = "BAD"

        with m.FSM() as fsm:
            with m.State("EMPTY"):
                with m.If(symbol & (received == ord("$"))):
                    m.d.sync += needs_checksum.eq(1)
                    m.next = "LETTER"
                with m.Elif(symbol):
                    read_letter()
                finish_character()

            with m.State("LETTER"):
                with m.If(symbol):
                    read_letter()
                finish_character()

            if self.chip_player:
                with m.State("SEAT"):
                    with m.If(symbol):
                        m.next = "ARGUMENT"
                        with m.If(upper == ord("X")):
                            m.d.sync += action.eq(Action.AUTO_X)
                        with m.Elif(upper == ord("O")):
                            m.d.sync += action.eq(Action.AUTO_O)
                        with m.Elif(received == ord("-")):
                            m.d.sync += action.eq(Action.AUTO_NONE)
                        with m.Else():
                            m.next = "BAD"
                    finish_character()

            with m.State("ARGUMENT"):
                m.d.comb += complete.eq(has_all_it_needs & ~needs_checksum)
                with m.If(symbol & is_digit & is_move & (digits != 3)):
                    m.d.sync += [
                        number.eq(total),
                        too_large.eq(too_large | total[width:].any()),
                        digits.eq(digits + 1),
                    ]
                with m.Elif(symbol & (received == ord("*")) & has_all_it_needs):
                    m.next = "SUM_HIGH"
                with m.Elif(symbol):
                    m.next = "BAD"
                finish_character()

            for state, half, following in (
                ("SUM_HIGH", checksum[4:], "SUM_LOW"),
                ("SUM_LOW", checksum[:4], "CHECKED"),
            ):
                with m.State(state):
                    with m.If(symbol & is_hex & (nibble == half)):
                        m.next = following
                    with m.Elif(symbol):
                        m.next = "BAD"
                    finish_character()

            with m.State("CHECKED"):
                m.d.comb += complete.eq(1)
                with m.If(symbol):
                    m.next = "BAD"
                finish_character()

            with m.State("BAD"):
                finish_character()

        after_star = fsm.ongoing("SUM_HIGH") | fsm.ongoing("SUM_LOW")
        with m.If(self.valid & is_end):
            m.d.comb += self.done.eq(~fsm.ongoing("EMPTY"))
            m.d.sync += [r.eq(0) for r in (number, too_large, digits, checksum, needs_checksum)]
        with m.Elif(self.valid & ~after_star & (received != ord("*"))):
            m.d.sync += checksum.eq(checksum ^ received)

        m.d.comb += [
            self.command.action.eq(Mux(complete, action, Action.MALFORMED)),
            self.command.cell.eq(Mux(too_large, 0, number)),
        ]
        return m
