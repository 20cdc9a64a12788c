"""A game as cells and lines: the one description shared by the circuit, rules and players."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Literal

MAX_DENSE, MAX_IN_HARDWARE = 10_000, 400
MAX_CHIP_LINE = 20
"""The on-chip player looks at all cells of a line at once."""
DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)
FIELDS = tuple(
    tuple(27 * down + 3 * across + 9 * row + column + 1 for row in range(3) for column in range(3))
    for down, across in product(range(3), repeat=2)
)
"""The cells of each of Ultimate's nine fields."""

Line = tuple[int, ...]
Place = tuple[int, int]
Rule = Literal["line", "renju", "ultimate", "ultimate-closed", "anyline", "wild", "crazy", "count"]


@dataclass(frozen=True)
class Geometry:
    """A game. Make one with :meth:`parse`.

    Cells are numbered from 1, row by row, from the top left. Two spellings of one game, such as
    ``3x3`` and ``3x3k3``, compare equal.
    """

    rows: int
    columns: int
    k: int
    """The length of a line; of the longest, where they differ."""
    name: str = field(compare=False)
    rule: Rule = "line"
    glued: tuple[bool, bool] = False, False
    """Whether the top edge meets the bottom, and the left the right."""
    diagonals: bool = True
    exact: bool = False
    """Whether a line counts only if the cells that flank it do not hold its mark."""
    marks: tuple[int, int] = 1, 1
    """How many marks make the first turn, and each later one."""
    sets: tuple[Line, ...] = field(default=(), hash=False, repr=False)
    """The winning sets, where they are not the straight lines of a flat field."""
    layout: tuple[Place, ...] = field(default=(), compare=False, repr=False)
    source: str = field(default="", compare=False, repr=False)
    """The text of a user's own game."""

    @staticmethod
    def parse(game: "str | Geometry") -> "Geometry":
        """Read a name such as ``3x3``, ``15x15k5+torus`` or ``renju``, or that of a TOML file."""
        from .games.names import parse_game

        return game if isinstance(game, Geometry) else parse_game(game)

    @property
    def cells(self) -> int:
        """How many cells there are."""
        return self.rows * self.columns

    @property
    def sparse(self) -> bool:
        """Whether it is too large for its cells or its lines ever to be listed."""
        return self.cells > MAX_DENSE

    @property
    def flat(self) -> bool:
        """Whether the lines are just the rows, columns and diagonals of a plain field."""
        return self.diagonals and not self.sets and not any(self.glued)

    @property
    def inner_fields(self) -> tuple[Line, ...]:
        """The cells of each field within the field, where such fields are won one by one."""
        return FIELDS if self.ultimate else ()

    @property
    def closes_won_fields(self) -> bool:
        """Whether an inner field takes no more marks once it has been won."""
        return self.rule == "ultimate-closed"

    @property
    def ultimate(self) -> bool:
        return self.rule in ("ultimate", "ultimate-closed")

    @property
    def in_hardware(self) -> bool:
        """Whether the circuit can referee it."""
        return self.cells <= MAX_IN_HARDWARE and (self.rule == "line" or self.ultimate)

    @property
    def suits_chip(self) -> bool:
        """The on-chip player's table has rows of one width, and at least one for each cell."""
        return (
            self.in_hardware
            and not self.ultimate
            and self.k <= MAX_CHIP_LINE
            and {len(line) for line in self.lines} == {self.k}
            and all(self.lines_through.values())
        )

    def turn_after(self, count: int) -> tuple[bool, int]:
        """With so many marks made: whether O is to move, and how many marks its turn has left."""
        first, later = self.marks
        if count < first:
            return False, first - count
        turns, made = divmod(count - first, later)
        return turns % 2 == 0, later - made

    def place(self, cell: int) -> Place:
        """The row and column in which a cell is drawn, from 0."""
        return self.layout[cell - 1] if self.layout else divmod(cell - 1, self.columns)

    def with_lines(self, lines: tuple[Line, ...]) -> "Geometry":
        return replace(self, sets=lines, k=max(map(len, lines)))

    def cell_at(self, row: int, column: int) -> int | None:
        """Counting rows and columns from 0, and past any glued edge."""
        row = row % self.rows if self.glued[0] else row
        column = column % self.columns if self.glued[1] else column
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        return row * self.columns + column + 1 if inside else None

    def straight(self, row: int, column: int, down: int, across: int) -> Line | None:
        """The line that starts there, if there is room for it."""
        if not self.cell_at(row + down * (self.k - 1), column + across * (self.k - 1)):
            return None
        cells = [self.cell_at(row + down * n, column + across * n) or 0 for n in range(self.k)]
        return tuple(cells) if all(cells) and len(set(cells)) == self.k else None

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Every winning set of cells: rows, then columns, then the two kinds of diagonal."""
        if self.sets:
            return self.sets
        found: dict[frozenset[int], Line] = {}
        for way in DIRECTIONS[: 4 if self.diagonals else 2]:
            for row, column in product(range(self.rows), range(self.columns)):
                if line := self.straight(row, column, *way):
                    found.setdefault(frozenset(line), line)
        return tuple(found.values())

    @cached_property
    def lines_through(self) -> dict[int, list[Line]]:
        """For each cell, the lines that hold it."""
        through: dict[int, list[Line]] = {cell: [] for cell in range(1, self.cells + 1)}
        for line in self.lines:
            for cell in line:
                through[cell].append(line)
        return through

    def flanks(self, line: Line) -> list[int]:
        """The cells just beyond its ends, where they matter."""
        if not self.exact:
            return []
        (row, column), (row_2, column_2) = self.place(line[0]), self.place(line[1])
        ends = (
            self.cell_at(row + n * (row_2 - row), column + n * (column_2 - column))
            for n in (-1, self.k)
        )
        return [cell for cell in ends if cell]
