from amaranth import Module, Mux, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from .messages import OUTCOME, Action, Source, Verdict, command_layout


class Arbiter(Component):
    """Picks one waiting request, puts it to the field, and says what became of it.

    The new-game key comes first, then console X, console O, the host and the on-chip player.

        IDLE    take a request, and put its number on that player's bus
        JUDGE   one clock, in which the rows accept the move or do not
        CLEAR   one clock, in place of JUDGE, for a new game
        REPORT  offer the outcome, and hold everything else back until it is taken

    The rows alone decide whether a move counts. The arbiter only names the reason for a refusal.
    The number stays on the bus during the report, where a waveform shows it.

    With an on-chip player, ``given_x`` and ``given_o`` hold the seat that the host has given it.
    """

    key_new: Signal
    press_x: stream.Interface
    press_o: stream.Interface
    command: stream.Interface
    chip_cell: Signal
    chip_done: Signal
    given_x: Signal
    given_o: Signal
    accepted: Signal
    over: Signal
    turn_o: Signal
    bus_x: Signal
    bus_o: Signal
    clear: Signal
    outcome: stream.Interface

    def __init__(self, cells: int = 9, chip_player: bool = False) -> None:
        self.cells, self.chip_player = cells, chip_player
        width = cells.bit_length()
        chip = {"chip_cell": In(width), "chip_done": In(1), "given_x": Out(1), "given_o": Out(1)}
        super().__init__(
            {
                "key_new": In(1),
                "press_x": In(stream.Signature(width)),
                "press_o": In(stream.Signature(width)),
                "command": In(stream.Signature(command_layout(cells))),
                **(chip if chip_player else {}),
                "accepted": In(1),
                "over": In(1),
                "turn_o": In(1),
                "bus_x": Out(width),
                "bus_o": Out(width),
                "clear": Out(1),
                "outcome": Out(stream.Signature(OUTCOME)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        command, outcome = self.command.payload, self.outcome.payload

        number = Signal.like(self.bus_x)
        mover_o = Signal()
        m.d.comb += [
            self.bus_x.eq(Mux(mover_o, 0, number)),
            self.bus_o.eq(Mux(mover_o, number, 0)),
        ]

        new_waiting = Signal()
        key_was_down = Signal()
        m.d.sync += key_was_down.eq(self.key_new)
        with m.If(self.key_new & ~key_was_down):
            m.d.sync += new_waiting.eq(1)

        with m.FSM():
            with m.State("IDLE"):
                with m.If(new_waiting):
                    m.d.sync += [outcome.source.eq(Source.KEYS), new_waiting.eq(0)]
                    m.next = "CLEAR"
                for press, is_o in (self.press_x, 0), (self.press_o, 1):
                    with m.Elif(press.valid):
                        m.d.comb += press.ready.eq(1)
                        m.d.sync += [
                            outcome.source.eq(Source.KEYS),
                            number.eq(press.payload),
                            mover_o.eq(is_o),
                        ]
                        m.next = "JUDGE"
                with m.Elif(self.command.valid):
                    m.d.comb += self.command.ready.eq(1)
                    m.d.sync += outcome.source.eq(Source.HOST)
                    with m.Switch(command.action):
                        with m.Case(Action.MOVE_X, Action.MOVE_O):
                            m.d.sync += [
                                number.eq(command.cell),
                                mover_o.eq(command.action == Action.MOVE_O),
                            ]
                            m.next = "JUDGE"
                        with m.Case(Action.NEW_GAME):
                            m.next = "CLEAR"
                        with m.Case(Action.REPORT):
                            m.d.sync += outcome.verdict.eq(Verdict.STATE)
                            m.next = "REPORT"
                        with m.Case(Action.IDENTIFY):
                            m.d.sync += outcome.verdict.eq(Verdict.IDENTITY)
                            m.next = "REPORT"
                        if self.chip_player:
                            with m.Case(Action.AUTO_X, Action.AUTO_O, Action.AUTO_NONE):
                                m.d.sync += [
                                    self.given_x.eq(command.action == Action.AUTO_X),
                                    self.given_o.eq(command.action == Action.AUTO_O),
                                    outcome.verdict.eq(Verdict.DONE),
                                ]
                                m.next = "REPORT"
                        with m.Default():
                            m.d.sync += outcome.verdict.eq(Verdict.MALFORMED)
                            m.next = "REPORT"
                if self.chip_player:
                    with m.Elif(self.chip_done):
                        m.d.sync += [
                            outcome.source.eq(Source.CHIP),
                            number.eq(self.chip_cell),
                            mover_o.eq(self.turn_o),
                        ]
                        m.next = "JUDGE"

            with m.State("JUDGE"):
                with m.If(self.accepted):
                    m.d.sync += outcome.verdict.eq(Verdict.DONE)
                with m.Elif((number == 0) | (number > self.cells)):
                    m.d.sync += outcome.verdict.eq(Verdict.NO_SUCH_CELL)
                with m.Elif(self.over):
                    m.d.sync += outcome.verdict.eq(Verdict.GAME_OVER)
                with m.Elif(mover_o != self.turn_o):
                    m.d.sync += outcome.verdict.eq(Verdict.OUT_OF_TURN)
                with m.Else():
                    m.d.sync += outcome.verdict.eq(Verdict.CELL_MARKED)
                m.next = "REPORT"

            with m.State("CLEAR"):
                m.d.comb += self.clear.eq(1)
                m.d.sync += outcome.verdict.eq(Verdict.DONE)
                m.next = "REPORT"

            with m.State("REPORT"):
                m.d.comb += self.outcome.valid.eq(1)
                with m.If(self.outcome.ready):
                    m.d.sync += number.eq(0)
                    m.next = "IDLE"
        return m
