"""A game as cells and lines: the one description shared by the circuit, rules and players."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from .errors import InputError

MAX_CELLS = 10_000
MAX_LINE = 400

Line = tuple[int, ...]


@dataclass(frozen=True)
class Geometry:
    """A field of ``rows`` by ``columns`` on which ``k`` marks in a row win.

    Cells are numbered from 1, row by row, from the top left. Make one with :meth:`parse`.
    Two spellings of one game, such as ``3x3`` and ``3x3k3``, compare equal.
    """

    rows: int
    columns: int
    k: int
    name: str = field(compare=False)

    @staticmethod
    def parse(game: "str | Geometry") -> "Geometry":
        """Read ``RxC`` or ``RxCkK``. ``K`` defaults to the least of ``R``, ``C`` and 5."""
        if isinstance(game, Geometry):
            return game
        text = "".join(game.lower().split())
        match = re.fullmatch(r"([0-9]{1,9})[xх×*]([0-9]{1,9})(?:[kк]([0-9]{1,9}))?", text)
        if not match:
            raise InputError(f"unknown game {game!r}: write RxC or RxCkK, as in 3x3 or 15x15k5")
        rows, columns = int(match[1]), int(match[2])
        k = int(match[3]) if match[3] else min(rows, columns, 5)
        name = f"{rows}x{columns}" + (f"k{k}" if match[3] else "")
        if min(rows, columns, k) < 1:
            raise InputError(f"game {name}: rows, columns and line length must be at least 1")
        if rows * columns > MAX_CELLS:
            raise InputError(f"game {name} has {rows * columns} cells; the limit is {MAX_CELLS}")
        if k > max(rows, columns):
            raise InputError(f"game {name}: a line of {k} does not fit on the field")
        if k > MAX_LINE:
            raise InputError(f"game {name}: a line may be at most {MAX_LINE} long")
        return Geometry(rows, columns, k, name)

    @property
    def cells(self) -> int:
        """How many cells there are."""
        return self.rows * self.columns

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Every winning set of cells: rows, then columns, then the two kinds of diagonal."""
        found: dict[Line, None] = {}
        for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
            for row in range(self.rows - down * (self.k - 1)):
                for column in range(self.columns):
                    if 0 <= column + across * (self.k - 1) < self.columns:
                        first = row * self.columns + column + 1
                        stride = down * self.columns + across
                        found[tuple(first + stride * step for step in range(self.k))] = None
        return tuple(found)

    @cached_property
    def lines_through(self) -> dict[int, list[Line]]:
        """For each cell, the lines that hold it."""
        through: dict[int, list[Line]] = {cell: [] for cell in range(1, self.cells + 1)}
        for line in self.lines:
            for cell in line:
                through[cell].append(line)
        return through
