from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out, connect, flipped

from ..engine.geometry import Geometry
from .active_row import ActiveRow
from .arbiter import Arbiter
from .chip_player import ChipPlayer
from .decoder import Decoder
from .limits import MAX_KEYS
from .messages import OUTCOME, ULTIMATE, command_layout
from .press_buffer import PressBuffer
from .serial_rx import SerialRx
from .turn import Turn
from .turn_length import TurnLength
from .ultimate_logic import UltimateLogic
from .win_logic import WinLogic


class Controller(Component):
    """The referee: takes requests one at a time, keeps the field and declares the result.

        line_x -> serial_rx -> press_buffer -+          +-> bus_x -> decoders -+
        line_o -> serial_rx -> press_buffer -+- arbiter +-> bus_o -> decoders -+-> active rows
        key_new, command, chip_player -------+     |                                    |
                                                outcome                    turn, win_logic

    Each player has a bus, and on it one decoder for each row. Host moves travel on the same buses
    as key presses. Every request ends in one ``outcome``, and the field stands still until that
    has been taken. In Ultimate, ``ultimate_logic`` takes the place of ``win_logic``.
    """

    line_x: Signal
    line_o: Signal
    key_new: Signal
    auto_x: Signal
    auto_o: Signal
    command: stream.Interface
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

    def __init__(
        self, geometry: Geometry | str = "3x3", divisor: int = 8, chip_player: bool = False
    ) -> None:
        self.geometry, self.divisor = Geometry.parse(geometry), divisor
        self.chip_player = chip_player
        cells = self.geometry.cells
        consoles = {"line_x": In(1, init=1), "line_o": In(1, init=1)}
        super().__init__(
            {
                **(consoles if cells <= MAX_KEYS else {}),
                "key_new": In(1),
                **({"auto_x": In(1), "auto_o": In(1)} if chip_player else {}),
                "command": In(stream.Signature(command_layout(cells))),
                "outcome": Out(stream.Signature(OUTCOME)),
                "cells_x": Out(cells),
                "cells_o": Out(cells),
                "turn_o": Out(1),
                "x_wins": Out(1),
                "o_wins": Out(1),
                "draw": Out(1),
                **{name: Out(width) for name, width in ULTIMATE.items() if self.geometry.ultimate},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cells, columns = self.geometry.cells, self.geometry.columns
        width = cells.bit_length()

        # Requests go in, and one at a time comes out on a bus.
        m.submodules.arbiter = arbiter = Arbiter(cells, self.chip_player)
        connect(m, flipped(self.command), arbiter.command)
        connect(m, arbiter.outcome, flipped(self.outcome))
        m.d.comb += arbiter.key_new.eq(self.key_new)
        if cells <= MAX_KEYS:
            for seat, line, press in (
                ("x", self.line_x, arbiter.press_x),
                ("o", self.line_o, arbiter.press_o),
            ):
                m.submodules[f"serial_rx_{seat}"] = serial_rx = SerialRx(self.divisor)
                m.submodules[f"press_buffer_{seat}"] = buffer = PressBuffer(width)
                m.d.comb += [
                    serial_rx.rx.eq(line),
                    buffer.data.eq(serial_rx.data),
                    buffer.valid.eq(serial_rx.valid),
                ]
                connect(m, buffer.press, press)

        # The buses reach every row through its two decoders.
        over = Signal()
        rows: list[ActiveRow] = []
        for number in range(1, self.geometry.rows + 1):
            m.submodules[f"decoder_x_{number}"] = decoder_x = Decoder(number, columns, width)
            m.submodules[f"decoder_o_{number}"] = decoder_o = Decoder(number, columns, width)
            m.submodules[f"active_row_{number}"] = row = ActiveRow(columns)
            select_x, select_o = decoder_x.f, decoder_o.f
            if self.geometry.ultimate:
                allowed = ~self.closed.word_select(number - 1, columns)
                select_x, select_o = select_x & allowed, select_o & allowed
            m.d.comb += [
                decoder_x.x.eq(arbiter.bus_x),
                decoder_o.x.eq(arbiter.bus_o),
                row.select_x.eq(select_x),
                row.select_o.eq(select_o),
                row.turn_o.eq(self.turn_o),
                row.over.eq(over),
                row.clear.eq(arbiter.clear),
            ]
            rows.append(row)

        # The rows together make the field, the turn and the result.
        m.submodules.turn = turn = Turn()
        accepted = Signal()
        if self.geometry.marks == (1, 1):
            m.d.comb += turn.accepted.eq(accepted)
        else:
            m.submodules.turn_length = length = TurnLength(*self.geometry.marks)
            m.d.comb += [
                length.accepted.eq(accepted),
                length.clear.eq(arbiter.clear),
                turn.accepted.eq(length.ends),
            ]
        if self.geometry.ultimate:
            win_logic = UltimateLogic(closing=self.geometry.rule == "ultimate-closed")
            m.submodules.ultimate_logic = win_logic
            m.d.comb += [
                win_logic.selected.eq(Cat(row.select_x | row.select_o for row in rows)),
                win_logic.accepted.eq(accepted),
                win_logic.clear.eq(arbiter.clear),
                *(getattr(self, name).eq(getattr(win_logic, name)) for name in ULTIMATE),
            ]
        else:
            m.submodules.win_logic = win_logic = WinLogic(self.geometry)
        m.d.comb += [
            self.cells_x.eq(Cat(row.cells_x for row in rows)),
            self.cells_o.eq(Cat(row.cells_o for row in rows)),
            accepted.eq(Cat(row.accepted for row in rows).any()),
            turn.clear.eq(arbiter.clear),
            self.turn_o.eq(turn.turn_o),
            win_logic.cells_x.eq(self.cells_x),
            win_logic.cells_o.eq(self.cells_o),
            self.x_wins.eq(win_logic.x_wins),
            self.o_wins.eq(win_logic.o_wins),
            self.draw.eq(win_logic.draw),
            over.eq(self.x_wins | self.o_wins | self.draw),
            arbiter.accepted.eq(accepted),
            arbiter.over.eq(over),
            arbiter.turn_o.eq(self.turn_o),
        ]

        # The on-chip player thinks when the turn is its own, and afresh if the field changes.
        if self.chip_player:
            m.submodules.chip_player = chip = ChipPlayer(self.geometry)
            its_turn = Mux(
                self.turn_o, self.auto_o | arbiter.given_o, self.auto_x | arbiter.given_x
            )
            m.d.comb += [
                chip.cells_x.eq(self.cells_x),
                chip.cells_o.eq(self.cells_o),
                chip.turn_o.eq(self.turn_o),
                chip.think.eq(its_turn & ~over & ~accepted & ~arbiter.clear),
                arbiter.chip_cell.eq(chip.choice),
                arbiter.chip_done.eq(chip.done),
            ]
        return m
