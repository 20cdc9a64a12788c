"""Draws the field in a terminal, in ASCII, with colour where there is any."""

from collections.abc import Mapping
from itertools import product
from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from ...engine import Position
from ...engine.games.ultimate import UltimatePosition
from ...engine.geometry import Place
from ...engine.notation import spell_move, spell_moves
from ...engine.rules import EMPTY, Move, cell_of

STYLES = {"X": "bold yellow", "O": "bold cyan"}
MAX_RULED, WINDOW = 25, 15
"""Up to this many cells, the field is ruled. Of a sparse one, a square this wide is shown."""
FIELD_NAMES = [
    f"{row} {column}".replace("middle centre", "centre")
    for row in ("top", "middle", "bottom")
    for column in ("left", "centre", "right")
]


def _visible(position: Position) -> dict[Place, int]:
    geometry = position.geometry
    if not geometry.sparse:
        return {geometry.place(cell): cell for cell in range(1, geometry.cells + 1)}
    middle = (
        geometry.place(position.last)
        if position.last
        else (geometry.rows // 2, geometry.columns // 2)
    )
    rows, columns = (range(at - WINDOW // 2, at + WINDOW // 2 + 1) for at in middle)
    return {place: cell for place in product(rows, columns) if (cell := geometry.cell_at(*place))}


def show_field(position: Position, scores: Mapping[Move, float] | None = None) -> None:
    """A winning line is in brackets. A cell that may be played shows its score, or where numbers
    cannot be told from the edges, its number."""
    geometry, visible, legal = position.geometry, _visible(position), set(position.legal_cells())
    won = (
        {cell for line in position.winning_lines() for cell in line}
        if not geometry.ultimate
        else set()
    )
    ruled = geometry.cells <= MAX_RULED and not geometry.layout
    best = {
        cell_of(move): score
        for move, score in sorted((scores or {}).items(), key=lambda each: each[1])
    }

    def label(cell: int) -> str:
        if cell in best:
            return score_text(best[cell])
        if cell in legal and (ruled or geometry.layout):
            return str(cell)
        forbidden = geometry.rule == "renju" and not position.over and cell not in legal
        return "#" if forbidden and position.at(cell) == EMPTY else position.at(cell)

    labels = {cell: label(cell) for cell in visible.values()}
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*visible, strict=True))
    width = 2 + max(map(len, labels.values())) + (len(str(columns[-1] + 1)) - 2) * geometry.sparse

    def drawn(place: Place) -> Text:
        if not (cell := visible.get(place)):
            return Text(" " * width)
        style = (
            STYLES.get(position.at(cell), "dim")
            + " reverse" * (cell in won)
            + " underline" * (cell == position.last)
        )
        return Text((f"[{labels[cell]}]" if cell in won else labels[cell]).center(width), style)

    lines = []
    for row in rows:
        marks = [drawn((row, column)) for column in columns]
        if ruled:
            lines += [Text("  " + "+".join(["-" * width] * len(columns)))] if row else []
            lines.append(Text("  ") + Text("|").join(marks))
        elif geometry.layout or geometry.sparse:
            lines.append(Text.assemble(f"{row + 1:>6} " if geometry.sparse else "  ", *marks))
        else:
            first = Text(f" {row * len(columns) + 1:>4}", "dim")
            lines.append(Text.assemble(f"{geometry.rows - row:>4} ", *marks, first))
    if geometry.sparse:
        lines.append(Text(" " * 7 + "".join(str(column + 1).center(width) for column in columns)))
    elif not (ruled or geometry.layout):
        letters = "".join(letter.center(width) for letter in ascii_lowercase[: len(columns)])
        lines.append(Text(f"     {letters.ljust(len(columns) * width)}  first cell of the row"))
    if isinstance(position, UltimatePosition):
        lines += [Text(), *map(Text, _fields(position))]
    Console(soft_wrap=True).print(Text("\n").join([Text(), *lines, Text()]))


def _fields(position: UltimatePosition) -> list[str]:
    owners = [" ".join(position.owners[n : n + 3]) for n in (0, 3, 6)]
    target = (
        f"the {FIELD_NAMES[position.targets[0]]} field"
        if len(position.targets) == 1
        else "any open field"
    )
    return [
        f"  Owners:  {owners[0]}",
        f"{owners[1]:>16}" + f"    Target: {target}" * (not position.over),
        f"{owners[2]:>16}",
    ]


def score_text(score: float) -> str:
    return f"{score:.0f}" if 10 <= abs(score) < 1e7 else f"{score:.2g}"


def ending(position: Position, moves: list[Move]) -> str:
    listed = f"Moves: {spell_moves(moves, position.geometry)}" if moves else "No moves."
    if position.over:
        return ("A draw. " if position.result == "draw" else f"{position.result} wins. ") + listed
    return f"Unfinished, with {position.to_move} to move. {listed}"


def refusal(move: Move, reason: str | None, position: Position) -> str:
    cell = spell_move(cell_of(move), position.geometry)
    return {
        "range": f"there is no cell {cell}",
        "over": "the game is over",
        "turn": f"it is {position.to_move}'s turn",
        "occupied": f"cell {cell} is taken",
        "closed": f"cell {cell} is not in a field that may be played",
        "forbidden": f"cell {cell} is a foul for X",
    }.get(reason or "", "the device did not say why")
