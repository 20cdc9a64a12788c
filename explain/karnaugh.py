"""Karnaugh maps of up to six variables. Above four, a map is several grids of four by four.

The first variables choose the grid, the next the row, and the last the column. Rows and columns go
in Gray code, so each cube of a minimal cover is a rectangle, which may wrap round the edges. The
figure draws a ring round each of these groups, and the text marks its cells with a letter::

    y   (rows p; columns q r)
          00     01     11     10
      0   0      0      1b     0
      1   1a     1a     1ab    1a
      a = p
      b = q r
"""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any, NamedTuple

from .drawing import COLOURS, FAINT, INK, Drawing, Rectangle, curve_to, line_to, move_to, width_of
from .functions import Bit, Functions
from .minimise import Cube, binary, minimal
from .report import Equation, Figure, literals

MIN_VARIABLES = 2
MAX_VARIABLES = 6
GRAY_CODE = {0: [0], 1: [0, 1], 2: [0, 1, 3, 2]}
"""By the number of bits."""

# In pixels.
CELL = 46
GAP_BELOW_GRID = 100
RING_RADIUS = 10
OVERHANG = 7
"""How far the open side of a ring reaches past the edge of the grid."""


def maps(functions: Functions) -> Iterator[Figure]:
    """A map for each result that depends on neither too few nor too many variables."""
    for result in functions.results:
        variables = functions.support(result)
        if MIN_VARIABLES <= len(variables) <= MAX_VARIABLES:
            yield _Map(functions, result, variables).figure()


class _OpenSides(NamedTuple):
    """Which sides of a ring are left out, clockwise."""

    top: bool
    right: bool
    bottom: bool
    left: bool


class _Map:
    def __init__(self, functions: Functions, result: Bit, variables: list[Bit]) -> None:
        count = len(variables)
        self.result = result.name
        self.names = [bit.name for bit in variables]
        (self.function,) = functions.tables([result], variables)
        self.groups = minimal(self.function, count)

        self.column_bits = min(2, (count + 1) // 2)
        self.row_bits = min(2, count - self.column_bits)
        self.grid_bits = count - self.column_bits - self.row_bits
        self.grids = range(1 << self.grid_bits)
        self.rows = GRAY_CODE[self.row_bits]
        self.columns = GRAY_CODE[self.column_bits]
        self.grid_names = self.names[: self.grid_bits]
        self.row_names = self.names[self.grid_bits : -self.column_bits]
        self.column_names = self.names[-self.column_bits :]

    def figure(self) -> Figure:
        words = self.result.replace("]", "").replace("[", " ").replace(".", " ").split()
        return Figure("map_" + "_".join(words), self._drawing(), self._text())

    def _minterm(self, grid: int, row: int, column: int) -> int:
        return (grid << self.row_bits | row) << self.column_bits | column

    def _value(self, minterm: int) -> int:
        return self.function >> minterm & 1

    def _title(self, grid: int) -> str:
        """As in ``a = 0, b = 1``. The only grid of a small map has none."""
        levels = zip(self.grid_names, binary(grid, self.grid_bits), strict=True)
        return ", ".join(f"{name} = {level}" for name, level in levels)

    def _term(self, group: Cube) -> str:
        product = literals(group.pattern(len(self.names)), self.names)
        (term,) = Equation("", [product]).spelled()
        return term

    def _text(self) -> list[str]:
        lines = []
        for grid in self.grids:
            lines += self._grid_text(grid)
        for number, group in enumerate(self.groups):
            lines.append(f"  {_letter(number)} = {self._term(group)}")
        return [line.rstrip() for line in lines]

    def _grid_text(self, grid: int) -> Iterator[str]:
        def line(heading: str, cells: list[str]) -> str:
            return f"  {heading:<4}" + " ".join(f"{cell:<6}" for cell in cells)

        title = f"{self.result}: {self._title(grid)}" if self.grid_bits else self.result
        yield f"{title}   (rows {' '.join(self.row_names)}; columns {' '.join(self.column_names)})"
        yield line("", [binary(column, self.column_bits) for column in self.columns])
        for row in self.rows:
            cells = [self._cell_text(self._minterm(grid, row, column)) for column in self.columns]
            yield line(binary(row, self.row_bits), cells)

    def _cell_text(self, minterm: int) -> str:
        letters = [
            _letter(number) for number, group in enumerate(self.groups) if group.holds(minterm)
        ]
        return str(self._value(minterm)) + "".join(letters)

    def _drawing(self) -> Drawing:
        """The grids stand two abreast, above the legend."""
        margin = max(map(width_of, self.row_names)) + 44
        grid_width = max(len(self.columns) * CELL, width_of(" ".join(self.column_names)))
        pitch_across = margin + grid_width + 40
        pitch_down = len(self.rows) * CELL + GAP_BELOW_GRID

        drawing = Drawing()
        drawing.text(-margin, -86, self.result, size=14, bold=True)
        top = 0
        for grid in self.grids:
            down, across = divmod(grid, 2)
            left = across * pitch_across
            top = down * pitch_down
            self._draw_headings(drawing, grid, left, top)
            self._draw_cells(drawing, grid, left, top)
            for number in range(len(self.groups)):
                self._draw_ring(drawing, number, grid, left, top)
        self._draw_legend(drawing, top + len(self.rows) * CELL + 32)
        return drawing

    def _draw_headings(self, drawing: Drawing, grid: int, left: float, top: float) -> None:
        middle_x = left + len(self.columns) * CELL / 2
        middle_y = top + len(self.rows) * CELL / 2
        drawing.text(middle_x, top - 60, self._title(grid), "middle", bold=True)
        drawing.text(middle_x, top - 38, " ".join(self.column_names), "middle")
        for line, name in enumerate(self.row_names):
            lines_below_middle = line - (self.row_bits - 1) / 2
            drawing.text(left - 40, middle_y + 18 * lines_below_middle, name, "end")
        for x, column in enumerate(self.columns):
            code = binary(column, self.column_bits)
            drawing.text(left + (x + 0.5) * CELL, top - 17, code, "middle", colour=FAINT)

    def _draw_cells(self, drawing: Drawing, grid: int, left: float, top: float) -> None:
        for y, row in enumerate(self.rows):
            middle_y = top + (y + 0.5) * CELL
            drawing.text(left - 13, middle_y, binary(row, self.row_bits), "end", colour=FAINT)
            for x, column in enumerate(self.columns):
                middle_x = left + (x + 0.5) * CELL
                drawing.box(left + x * CELL, top + y * CELL, CELL, CELL, stroke=FAINT, width=0.8)
                if self._value(self._minterm(grid, row, column)):
                    drawing.text(middle_x, middle_y, "1", "middle", size=14, colour=INK, bold=True)
                else:
                    drawing.text(middle_x, middle_y, "0", "middle", size=14, colour=FAINT)

    def _draw_ring(self, drawing: Drawing, number: int, grid: int, left: float, top: float) -> None:
        """A group that wraps round is drawn in pieces, each open towards the edge it crosses."""
        x_runs, y_runs = self._extent(self.groups[number], grid)
        wraps_across = len(x_runs) > 1
        wraps_down = len(y_runs) > 1

        def inset(is_open: bool) -> float:
            """Rings differ in size, so that one does not hide another."""
            return -OVERHANG if is_open else 4 + 2.6 * (number % 4)

        for xs in x_runs:
            for ys in y_runs:
                is_open = _OpenSides(
                    top=wraps_down and ys.start == 0,
                    right=wraps_across and xs.start > 0,
                    bottom=wraps_down and ys.start > 0,
                    left=wraps_across and xs.start == 0,
                )
                edges = Rectangle(
                    left=left + xs.start * CELL + inset(is_open.left),
                    top=top + ys.start * CELL + inset(is_open.top),
                    right=left + xs.stop * CELL - inset(is_open.right),
                    bottom=top + ys.stop * CELL - inset(is_open.bottom),
                )
                drawing.path(*_ring(edges, is_open), **_ring_style(number))

    def _extent(self, group: Cube, grid: int) -> tuple[list[range], list[range]]:
        """The runs of columns and the runs of rows that the group takes in this grid."""
        xs = set()
        ys = set()
        for y, row in enumerate(self.rows):
            for x, column in enumerate(self.columns):
                if group.holds(self._minterm(grid, row, column)):
                    xs.add(x)
                    ys.add(y)
        return _runs(xs), _runs(ys)

    def _draw_legend(self, drawing: Drawing, top: float) -> None:
        for number, group in enumerate(self.groups):
            y = top + 22 * number
            drawing.box(0, y - 7, 26, 14, radius=6, **_ring_style(number))
            drawing.text(36, y, self._term(group))


def _ring_style(number: int) -> dict[str, Any]:
    """The colours come round again, and two solid rings are followed by two dashed ones."""
    return {"stroke": COLOURS[number % len(COLOURS)], "width": 2, "dashed": number % 4 >= 2}


def _letter(number: int) -> str:
    """After ``z`` comes ``a2``. A prime would read as NOT."""
    rounds, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(rounds + 1) if rounds else "")


def _runs(places: set[int]) -> list[range]:
    """The places as runs of neighbours: 0, 1 and 3 make two."""
    runs: list[range] = []
    for place in sorted(places):
        if runs and runs[-1].stop == place:
            runs[-1] = range(runs[-1].start, place + 1)
        else:
            runs.append(range(place, place + 1))
    return runs


def _ring(edges: Rectangle, is_open: _OpenSides) -> list[str]:
    """The path of a rounded box without its open sides, drawn clockwise in one stroke."""
    left, top, right, bottom = edges
    starts = [(left, top), (right, top), (right, bottom), (left, bottom)]
    directions = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    pull = 4  # how far a curve's control points are from its corner

    # The stroke starts just after an open side, or else at the top.
    side = next((side for side in range(4) if is_open[side - 1] and not is_open[side]), 0)
    x, y = starts[side]
    dx, dy = directions[side]
    lead = 0 if is_open[side - 1] else RING_RADIUS
    commands = [move_to(x + lead * dx, y + lead * dy)]
    for _ in range(4):
        dx, dy = directions[side]
        side = (side + 1) % 4
        x, y = starts[side]
        if is_open[side]:
            commands.append(line_to(x, y))
            break
        next_dx, next_dy = directions[side]
        commands.append(line_to(x - RING_RADIUS * dx, y - RING_RADIUS * dy))
        commands.append(
            curve_to(
                (x - pull * dx, y - pull * dy),
                (x + pull * next_dx, y + pull * next_dy),
                (x + RING_RADIUS * next_dx, y + RING_RADIUS * next_dy),
            )
        )
    return commands
