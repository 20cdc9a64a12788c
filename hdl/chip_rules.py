from amaranth import Cat, Module, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import Geometry

FIELD = Geometry.parse("3x3")
"""The one game that these rules play."""
CELLS = range(1, 10)
CORNER_CELLS = 1, 3, 7, 9

# Sets of cells, with bit 0 for cell 1.
CENTRE = 0b000_010_000
SIDES = 0b010_101_010
CORNERS = 0b101_000_101


class ChipRules(Component):
    """How the chip plays 3×3. It takes the lowest cell that the first rule to apply offers.

        1  win      a free cell whose line holds two of mine
        2  block    a free cell whose line holds two of theirs
        3  centre
        4  side     if they hold opposite corners: a corner would force them into a fork
        5  corner   one whose row and column both hold a mark of theirs, where they would fork
        6  corner
        7  side

    From an empty field it never loses, whichever seat it has. There is no register here.
    """

    mine: Signal
    theirs: Signal
    choice: Signal

    def __init__(self) -> None:
        super().__init__({"mine": In(9), "theirs": In(9), "choice": Out(4)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        mine = self.mine
        theirs = self.theirs

        free = Signal(9)
        wins = Signal(9)
        blocks = Signal(9)
        forks = Signal(9)
        opposite_corners = Signal()
        m.d.comb += [
            free.eq(~(mine | theirs)),
            wins.eq(Cat(free[cell - 1] & completes(mine, cell) for cell in CELLS)),
            blocks.eq(Cat(free[cell - 1] & completes(theirs, cell) for cell in CELLS)),
        ]
        for cell in CORNER_CELLS:
            m.d.comb += forks[cell - 1].eq(free[cell - 1] & at_crossing(theirs, cell))
        m.d.comb += opposite_corners.eq((theirs[0] & theirs[8]) | (theirs[2] & theirs[6]))

        offered = Signal(9)  # by the first of the seven rules that applies
        with m.If(wins.any()):
            m.d.comb += offered.eq(wins)
        with m.Elif(blocks.any()):
            m.d.comb += offered.eq(blocks)
        with m.Elif(free[4]):
            m.d.comb += offered.eq(CENTRE)
        with m.Elif(opposite_corners & (free & SIDES).any()):
            m.d.comb += offered.eq(free & SIDES)
        with m.Elif(forks.any()):
            m.d.comb += offered.eq(forks)
        with m.Elif((free & CORNERS).any()):
            m.d.comb += offered.eq(free & CORNERS)
        with m.Else():
            m.d.comb += offered.eq(free & SIDES)

        self._choose_lowest(m, offered)
        return m

    def _choose_lowest(self, m: Module, offered: Signal) -> None:
        """A priority encoder. With no cell on offer, the choice is 0."""
        with m.If(offered[0]):
            m.d.comb += self.choice.eq(1)
        for cell in CELLS[1:]:
            with m.Elif(offered[cell - 1]):
                m.d.comb += self.choice.eq(cell)


def completes(marks: Value, cell: int) -> Value:
    """Whether the other two cells of some line through this one are both marked."""
    pairs: list[Value] = []
    for line in FIELD.lines_through[cell]:
        first, second = (marks[other - 1] for other in line if other != cell)
        pairs.append(first & second)
    return Cat(pairs).any()


def at_crossing(marks: Value, cell: int) -> Value:
    """Whether this cell's row and its column each hold a mark elsewhere."""
    row, column, *_diagonals = FIELD.lines_through[cell]
    in_row = Cat(marks[other - 1] for other in row if other != cell).any()
    in_column = Cat(marks[other - 1] for other in column if other != cell).any()
    return in_row & in_column
