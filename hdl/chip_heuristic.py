from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry
from .limits import check_chip_player

BASE = 3
"""Each further mark in a line makes the line worth this many times more."""
OWN_LINE = 10_000
"""The worth of completing a line of mine."""
THEIR_LINE = 1_000
"""The worth of blocking a line that they could complete."""


def worths(k: int, completed: int) -> list[int]:
    """What a cell is worth in a line that already holds 0, 1, … k - 1 marks of one side."""
    unfinished = [BASE ** (marks + 1) for marks in range(k - 1)]
    # Lines longer than five are worth more while unfinished, and a completed one must stay ahead.
    scale = BASE ** max(k - 5, 0)
    return [*unfinished, completed * scale]


class Pipeline:
    """The registers between the heuristic's steps, in the order in which a line reaches them."""

    def __init__(self, geometry: Geometry) -> None:
        k = geometry.k
        lines_per_cell = [len(lines) for lines in geometry.lines_through.values()]
        max_worth = worths(k, OWN_LINE)[-1] + worths(k, THEIR_LINE)[-1]
        self.last_address = sum(lines_per_cell) - 1

        self.address = Signal(range(self.last_address + 1))  # of a line in the table
        self.marks_x = Signal(k - 1)  # in the line's other cells
        self.marks_o = Signal(k - 1)
        self.worth = Signal(range(max_worth + 1))  # of the line
        self.score = Signal(len(self.worth) + max(lines_per_cell).bit_length())  # the sum so far
        self.candidate = Signal(geometry.cells.bit_length(), init=1)  # the cell being scored
        self.best = Signal.like(self.score)

        # Two shift registers, with a bit for each step that a line has been through.
        self.filled = Signal(3)  # whether the table's row, the marks and the worth hold a line yet
        self.last = Signal(3)  # whether the marks, the worth and the score have a cell's last line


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
        pipeline = Pipeline(self.geometry)
        row = self._add_line_table(m, pipeline.address)

        taken = Signal(self.geometry.cells + 1)  # by cell number, so bit 0 is not used
        m.d.comb += taken.eq((self.cells_x | self.cells_o) << 1)
        line_worth = self._weigh_line(m, pipeline)

        with m.If(~self.think):
            self._start_afresh(m, pipeline)
        with m.Elif(~self.done):
            self._move_to_next_line(m, pipeline, row)
            self._look_at_cells(m, pipeline, row)
            m.d.sync += pipeline.worth.eq(line_worth)
            self._add_up_and_keep_best(m, pipeline, taken)
        return m

    def _add_line_table(self, m: Module, address: Signal) -> "data.View":
        """Gives the table's row, one clock after its address.

        A row is one line through one cell. It holds the bit numbers of the line's other cells,
        and says whether this is the cell's last line.
        """
        width = self.geometry.cells.bit_length()
        others_layout = data.ArrayLayout(width, self.geometry.k - 1)
        layout = data.StructLayout({"others": others_layout, "last": 1})

        rows: list[Any] = []
        for cell, lines in self.geometry.lines_through.items():
            for line in lines:
                others = [other - 1 for other in line if other != cell]
                rows.append({"others": others, "last": line == lines[-1]})

        m.submodules.line_table = table = Memory(shape=layout, depth=len(rows), init=rows)
        read = table.read_port()
        m.d.comb += read.addr.eq(address)
        return data.View(layout, Value.cast(read.data))

    def _weigh_line(self, m: Module, pipeline: Pipeline) -> Value:
        """worth(my marks) + worth(their marks), for the line whose cells have been looked at."""
        k = self.geometry.k
        mine = Signal(k - 1)
        theirs = Signal(k - 1)
        m.d.comb += [
            mine.eq(Mux(self.turn_o, pipeline.marks_o, pipeline.marks_x)),
            theirs.eq(Mux(self.turn_o, pipeline.marks_x, pipeline.marks_o)),
        ]

        own_share = Signal.like(pipeline.worth)
        their_share = Signal.like(pipeline.worth)
        self._weigh_marks(m, own_share, mine, blockers=theirs, completed=OWN_LINE)
        self._weigh_marks(m, their_share, theirs, blockers=mine, completed=THEIR_LINE)
        return own_share + their_share

    def _weigh_marks(
        self, m: Module, share: Signal, marks: Signal, blockers: Signal, completed: int
    ) -> None:
        """Counts one side's marks, and looks up their worth. Any blocker leaves the share at 0."""
        count = Signal(range(self.geometry.k), name=f"{marks.name}_count")
        m.d.comb += count.eq(sum(marks, Const(0)))
        with m.If(~blockers.any()), m.Switch(count):
            for number, worth in enumerate(worths(self.geometry.k, completed)):
                with m.Case(number):
                    m.d.comb += share.eq(worth)

    def _start_afresh(self, m: Module, pipeline: Pipeline) -> None:
        m.d.sync += [
            pipeline.address.eq(0),
            pipeline.filled.eq(0),
            pipeline.last.eq(0),
            pipeline.score.eq(0),
            pipeline.best.eq(0),
            self.done.eq(0),
            pipeline.candidate.eq(1),
        ]

    def _move_to_next_line(self, m: Module, pipeline: Pipeline, row: "data.View") -> None:
        """The address counts up to the table's end, and each line's flags shift along with it."""
        with m.If(pipeline.address != pipeline.last_address):
            m.d.sync += pipeline.address.eq(pipeline.address + 1)
        m.d.sync += [
            pipeline.filled.eq(Cat(Const(1), pipeline.filled[:-1])),
            pipeline.last.eq(Cat(row.last & pipeline.filled[0], pipeline.last[:-1])),
        ]

    def _look_at_cells(self, m: Module, pipeline: Pipeline, row: "data.View") -> None:
        """A multiplexer for each of the line's other cells picks its mark out of the field."""
        m.d.sync += [
            pipeline.marks_x.eq(Cat(self.cells_x.bit_select(other, 1) for other in row.others)),
            pipeline.marks_o.eq(Cat(self.cells_o.bit_select(other, 1) for other in row.others)),
        ]

    def _add_up_and_keep_best(self, m: Module, pipeline: Pipeline, taken: Signal) -> None:
        """Of the free cells with the best score, the highest is chosen."""
        score_is_complete = pipeline.last[-1]
        worth_is_ready = pipeline.filled[-1]
        is_free = ~taken.bit_select(pipeline.candidate, 1)

        with m.If(score_is_complete):
            with m.If(is_free & (pipeline.score >= pipeline.best)):
                m.d.sync += [pipeline.best.eq(pipeline.score), self.choice.eq(pipeline.candidate)]
            m.d.sync += [
                pipeline.score.eq(pipeline.worth),  # of the next candidate's first line
                pipeline.candidate.eq(pipeline.candidate + 1),
                self.done.eq(pipeline.candidate == self.geometry.cells),
            ]
        with m.Elif(worth_is_ready):
            m.d.sync += pipeline.score.eq(pipeline.score + pipeline.worth)
