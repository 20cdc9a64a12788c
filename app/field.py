"""Draws the field in a terminal, in ASCII, with colour where there is any."""

from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from ..engine import Position
from ..engine.rules import EMPTY, SEATS, completed_lines

STYLES = {"X": "bold yellow", "O": "bold cyan"}
MAX_NUMBERED = 25
"""Up to this many cells, the field is ruled and its empty cells show their numbers."""


def show_field(position: Position, scores: dict[int, float] | None = None) -> None:
    """A winning line is in brackets. With ``scores``, empty cells show those."""
    geometry = position.geometry
    won = {
        cell
        for seat in SEATS
        if position.result == seat
        for line in completed_lines(geometry, position.cells, seat)
        for cell in line
    }
    ruled = geometry.cells <= MAX_NUMBERED

    def label(cell: int, mark: str) -> str:
        if mark != EMPTY:
            return mark
        if scores is not None:
            return score_text(scores[cell])
        return str(cell) if ruled and not position.over else EMPTY

    labels = [label(cell, mark) for cell, mark in enumerate(position.cells, 1)]
    width = max(map(len, labels))
    cells = [
        Text(
            (f"[{text}]" if cell in won else text).center(width + 2),
            STYLES.get(mark, "dim") + (" reverse" if cell in won else ""),
        )
        for cell, (text, mark) in enumerate(zip(labels, position.cells, strict=True), 1)
    ]

    columns, lines = geometry.columns, []
    for row in range(geometry.rows):
        marks = cells[row * columns : (row + 1) * columns]
        if ruled:
            lines += [Text("  " + "+".join(["-" * (width + 2)] * columns))] if row else []
            lines.append(Text("  ") + Text("|").join(marks))
        else:
            first = Text(f" {row * columns + 1:>4}", "dim")
            lines.append(Text.assemble(f"{geometry.rows - row:>4} ", *marks, first))
    if not ruled:
        letters = "".join(letter.center(width + 2) for letter in ascii_lowercase[:columns])
        lines.append(Text(f"     {letters.ljust(columns * (width + 2))}  first cell of the row"))
    Console(soft_wrap=True).print(Text("\n").join([Text(), *lines, Text()]))


def score_text(score: float) -> str:
    return f"{score:.0f}" if 10 <= abs(score) < 1e7 else f"{score:.2g}"


def ending(position: Position, moves: list[int]) -> str:
    listed = f"Moves: {','.join(map(str, moves))}" if moves else "No moves."
    if position.over:
        return ("A draw. " if position.result == "draw" else f"{position.result} wins. ") + listed
    return f"Unfinished, with {position.to_move} to move. {listed}"


def refusal(cell: int, reason: str | None, position: Position) -> str:
    return {
        "range": f"there is no cell {cell}",
        "over": "the game is over",
        "turn": f"it is {position.to_move}'s turn",
        "occupied": f"cell {cell} is taken",
    }.get(reason or "", "the device did not say why")
