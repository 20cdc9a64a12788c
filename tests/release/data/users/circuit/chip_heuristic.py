from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry
from .limits import check_chip_player

BASE, OWN_LINE, THEIR_LINE = 3, 10_000, 1_000


class ChipHeuristic(Component):
    """How the chip plays larger fields: by the scores of the host's ``pro``.

        score(cell) = sum over its lines of  worth(my marks) + worth(their marks)

    A line that holds n marks of one side alone is worth 3^(n+1) to that side. One mark short of
    complete, it is worth 10000 to me and 1000 to them.

    Scoring every cell at once would fill the chip. Instead a table lists the lines through each
    cell in turn, and a pipeline takes one line a clock:

        read the table --> look at its cells --> weigh them --> add up --> keep the best

    It runs while ``think`` is high, and starts afresh after ``think`` has been low.
    """

    cells_x: Signal
    cells_o: Signal
    turn_o: Signal
    think: Signal
    choice: Signal
    done: Signal

    def __init__(self, geometry: Geometry | str = "4x4") -> None:
        self.geometry = Geometry.parse(geometry)
        check_chip_player(self.geometry)
        cells = self.geometry.cells
        super().__init__(
            {
                "cells_x": In(cells),
                "cells_o": In(cells),
                "turn_o": In(1),
                "think": In(1),
                "choice": Out(cells.bit_length()),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        geometry, k = self.geometry, self.geometry.k
        width = geometry.cells.bit_length()

        # A row gives one line's other cells, and says whether it is the last line of its cell.
        layout = data.StructLayout({"others": data.ArrayLayout(width, k - 1), "last": 1})
        rows: list[Any] = [
            {"others": [other - 1 for other in line if other != cell], "last": line == lines[-1]}
            for cell, lines in geometry.lines_through.items()
            for line in lines
        ]
        m.submodules.line_table = table = Memory(shape=layout, depth=len(rows), init=rows)
        read = table.read_port()
        row = data.View(layout, Value.cast(read.data))

        own_worth, their_worth = worths(k, OWN_LINE), worths(k, THEIR_LINE)
        most_lines = max(map(len, geometry.lines_through.values()))
        address = Signal(range(len(rows)))
        marks_x = Signal(k - 1)
        marks_o = Signal(k - 1)
        worth = Signal(range(own_worth[-1] + their_worth[-1] + 1))
        score = Signal(len(worth) + most_lines.bit_length())
        best = Signal.like(score)
        candidate = Signal(width, init=1)
        filled = Signal(3)  # which steps of the pipeline hold a line yet
        last = Signal(3)  # the table's flag, travelling beside its line
        taken = Signal(geometry.cells + 1)  # by cell number
        m.d.comb += [read.addr.eq(address), taken.eq((self.cells_x | self.cells_o) << 1)]

        mine = Signal(k - 1)
        theirs = Signal(k - 1)
        own_share = Signal.like(worth)
        their_share = Signal.like(worth)
        m.d.comb += [
            mine.eq(Mux(self.turn_o, marks_o, marks_x)),
            theirs.eq(Mux(self.turn_o, marks_x, marks_o)),
        ]
        for share, marks, blockers, values in (
            (own_share, mine, theirs, own_worth),
            (their_share, theirs, mine, their_worth),
        ):
            total = Signal(range(k), name=f"{marks.name}_count")
            m.d.comb += total.eq(sum(marks, Const(0)))
            with m.If(~blockers.any()), m.Switch(total):
                for count, value in enumerate(values):
                    with m.Case(count):
                        m.d.comb += share.eq(value)

        with m.If(~self.think):
            m.d.sync += [r.eq(0) for r in (address, filled, last, score, best, self.done)]
            m.d.sync += candidate.eq(1)
        with m.Elif(~self.done):
            with m.If(address != len(rows) - 1):
                m.d.sync += address.eq(address + 1)
            m.d.sync += [
                filled.eq(Cat(Const(1), filled[:2])),
                last.eq(Cat(row.last & filled[0], last[:2])),
                marks_x.eq(Cat(self.cells_x.bit_select(other, 1) for other in row.others)),
                marks_o.eq(Cat(self.cells_o.bit_select(other, 1) for other in row.others)),
                worth.eq(own_share + their_share),
            ]
            with m.If(last[2]):  # the candidate's score is complete
                with m.If(~taken.bit_select(candidate, 1) & (score >= best)):
                    m.d.sync += [best.eq(score), self.choice.eq(candidate)]
                m.d.sync += [
                    score.eq(worth),
                    candidate.eq(candidate + 1),
                    self.done.eq(candidate == geometry.cells),
                ]
            with m.Elif(filled[2]):
                m.d.sync += score.eq(score + worth)
        return m


def worths(k: int, completed: int) -> list[int]:
    """What a cell is worth in a line that already holds 0, 1, … k - 1 marks of one side."""
    return [*(BASE**marks for marks in range(1, k)), completed * BASE ** max(k - 5, 0)]
