"""Karnaugh maps of up to six variables. Above four, a map is several of four by four."""

from collections.abc import Iterator
from itertools import groupby
from string import ascii_lowercase

from .drawing import COLOURS, FAINT, INK, Drawing, width_of
from .functions import Bit, Functions
from .minimise import Cube, literals, minimal
from .report import Equation, Figure

MAX_VARIABLES, CELL = 6, 46
GRAY = {0: [0], 1: [0, 1], 2: [0, 1, 3, 2]}


def maps(functions: Functions) -> Iterator[Figure]:
    for result in functions.results:
        if 2 <= len(variables := functions.support([result])) <= MAX_VARIABLES:
            yield _Map(functions, result, variables).figure()


class _Map:
    def __init__(self, functions: Functions, result: Bit, variables: list[Bit]) -> None:
        self.result, self.names = result.name, [bit.name for bit in variables]
        (self.column,) = functions.tables([result], variables)
        self.groups = minimal(self.column, count := len(variables))
        self.across = min(2, (count + 1) // 2)
        self.down = min(2, count - self.across)
        self.outer = count - self.across - self.down

    def minterm(self, sheet: int, row: int, column: int) -> int:
        return (sheet << self.down | row) << self.across | column

    def figure(self) -> Figure:
        drawing, text = Drawing(), []
        names, outer, down = self.names, self.outer, self.down
        row_names, column_names = (
            " ".join(names[outer : outer + down]),
            " ".join(names[outer + down :]),
        )
        rows, columns = GRAY[down], GRAY[self.across]
        margin = max(width_of(name) for name in names[outer : outer + down]) + 44
        pitch = margin + max(len(columns) * CELL, width_of(column_names)) + 40
        drawing.text(-margin, -86, self.result, size=14, bold=True)
        for sheet in range(1 << outer):
            left, top = sheet % 2 * pitch, sheet // 2 * (len(rows) * CELL + 100)
            title = ", ".join(
                f"{n} = {sheet >> outer - 1 - k & 1}" for k, n in enumerate(names[:outer])
            )
            middle = left + len(columns) * CELL / 2
            drawing.text(middle, top - 60, title, "middle", bold=True)
            drawing.text(middle, top - 38, column_names, "middle")
            for k, name in enumerate(names[outer : outer + down]):
                drawing.text(
                    left - 40, top + len(rows) * CELL / 2 + 18 * (k - (down - 1) / 2), name, "end"
                )
            heads = [f"{column:0{self.across}b}" for column in columns]
            text += [
                f"{self.result}{': ' * bool(title)}{title}   (rows {row_names}; columns "
                f"{column_names})"
            ]
            text += ["      " + "".join(f"{head:<7}" for head in heads)]
            for x, head in enumerate(heads):
                drawing.text(left + (x + 0.5) * CELL, top - 17, head, "middle", colour=FAINT)
            for y, row in enumerate(rows):
                drawing.text(
                    left - 13, top + (y + 0.5) * CELL, f"{row:0{down}b}", "end", colour=FAINT
                )
                text.append(f"  {row:0{down}b}".ljust(6))
                for x, column in enumerate(columns):
                    value = self.column >> (minterm := self.minterm(sheet, row, column)) & 1
                    drawing.box(
                        left + x * CELL, top + y * CELL, CELL, CELL, stroke=FAINT, width=0.8
                    )
                    centre = left + (x + 0.5) * CELL, top + (y + 0.5) * CELL
                    drawing.text(
                        *centre,
                        str(value),
                        "middle",
                        size=14,
                        colour=INK if value else FAINT,
                        bold=bool(value),
                    )
                    letters = (
                        _letter(n) for n, cube in enumerate(self.groups) if _holds(cube, minterm)
                    )
                    text[-1] += f"{value}{''.join(letters)}".ljust(6) + " "
            for number, cube in enumerate(self.groups):
                self._ring(drawing, number, cube, sheet, left, top)

        low = ((1 << outer) + 1) // 2 * (len(rows) * CELL + 100) - 68
        for number, cube in enumerate(self.groups):
            term = Equation("", [literals(cube, names)]).spelled()[0]
            drawing.box(0, low + 22 * number - 7, 26, 14, 6, **_style(number))
            drawing.text(36, low + 22 * number, term)
            text.append(f"  {_letter(number)} = {term}")
        name = "map_" + "_".join(
            filter(None, self.result.replace("]", "").replace("[", " ").replace(".", " ").split())
        )
        return Figure(name, drawing, [line.rstrip() for line in text])

    def _ring(
        self, drawing: Drawing, number: int, cube: Cube, sheet: int, left: float, top: float
    ) -> None:
        rows, columns = GRAY[self.down], GRAY[self.across]
        cells = [
            (x, y)
            for y, r in enumerate(rows)
            for x, c in enumerate(columns)
            if _holds(cube, self.minterm(sheet, r, c))
        ]
        inset = 4 + 2.6 * (number % 4)
        x_runs, y_runs = _runs({x for x, _ in cells}), _runs({y for _, y in cells})
        for x0, x1 in x_runs:
            for y0, y1 in y_runs:
                # A group that wraps round is left open towards the edge that it crosses.
                wraps_x, wraps_y = len(x_runs) > 1, len(y_runs) > 1
                is_open = [
                    wraps_y and not y0,
                    wraps_x and bool(x0),
                    wraps_y and bool(y0),
                    wraps_x and not x0,
                ]
                north, east, south, west = (-7 if side else inset for side in is_open)
                edges = (
                    left + x0 * CELL + west,
                    top + y0 * CELL + north,
                    left + x1 * CELL - east,
                    top + y1 * CELL - south,
                )
                drawing.path(_outline(*edges, is_open), **_style(number))


def _style(number: int) -> dict[str, object]:
    return {"stroke": COLOURS[number % len(COLOURS)], "width": 2, "dashed": number // 2 % 2 == 1}


def _letter(number: int) -> str:
    return ascii_lowercase[number % 26] + "'" * (number // 26)


def _holds(cube: Cube, minterm: int) -> bool:
    return minterm & cube[0] == cube[1]


def _runs(places: set[int]) -> list[tuple[int, int]]:
    runs = [
        [place for _, place in run]
        for _, run in groupby(enumerate(sorted(places)), lambda p: p[1] - p[0])
    ]
    return [(run[0], run[-1] + 1) for run in runs]


def _outline(left: float, top: float, right: float, low: float, is_open: list[bool]) -> str:
    """A rounded box without the sides that are open, which are given clockwise from the top."""
    corners = [(left, top), (right, top), (right, low), (left, low)]
    ways = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    first = next((side for side in range(4) if is_open[side - 1] and not is_open[side]), 0)
    data = []
    for side in (n % 4 for n in range(first, first + 4)):
        if is_open[side]:
            break
        (x0, y0), (x1, y1), (dx, dy), (ex, ey) = (
            corners[side],
            corners[side - 3],
            ways[side],
            ways[side - 3],
        )
        before, after = (0 if is_open[n] else 10 for n in (side - 1, side - 3))
        data += [f"M {x0 + dx * before:g} {y0 + dy * before:g}"] * (not data)
        data.append(f"L {x1 - dx * after:g} {y1 - dy * after:g}")
        if after:
            data.append(
                f"C {x1 - 4 * dx:g} {y1 - 4 * dy:g} {x1 + 4 * ex:g} {y1 + 4 * ey:g} "
                f"{x1 + 10 * ex:g} {y1 + 10 * ey:g}"
            )
    return " ".join(data)
