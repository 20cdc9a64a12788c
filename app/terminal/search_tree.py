"""The alpha-beta search of ``solve --tree``, as text and as a figure."""

from collections.abc import Iterator
from pathlib import Path

from ...engine import InputError, Position
from ...engine.rules import cell_of
from ...engine.search_tree import Branch, grow
from ...explain.drawing import COLOURS, FAINT, INK, TINT, Drawing

MAX_LINES, MAX_LEAVES, CELL = 2000, 120, 14
KEY = (
    "Values are X's: +1 a win, 0 a draw, -1 a loss. A cut move cannot matter, and is not searched."
)


def show_tree(position: Position, depth: int, file: Path | None) -> list[str]:
    root = grow(position, depth)
    lines = [*_lines(root, "", "", "")]
    if len(lines) > MAX_LINES or (file and _leaves(root) > MAX_LEAVES):
        raise InputError(f"{len(lines):,} branches are too many to draw: try a smaller --depth")
    if file:
        _draw(drawing := Drawing(), root, 0, 0)
        drawing.text(0, -28, KEY, size=11, colour=FAINT)
        file.write_bytes(drawing.png() if file.suffix.lower() == ".png" else drawing.svg().encode())
    return [
        "",
        KEY,
        *([] if file else lines),
        f"{root.nodes:,} positions were searched.",
        *[str(file)] * bool(file),
    ]


def _lines(branch: Branch, mover: str, first: str, rest: str) -> Iterator[str]:
    ended = " (the end)" * (branch.position.over and branch.value is not None)
    yield (
        f"{first}{'now' if branch.move is None else f'{mover}{branch.move}'}  "
        f"{branch.verdict}{ended}"
    )
    for child in branch.children:
        last = child is branch.children[-1]
        yield from _lines(
            child,
            branch.position.to_move,
            rest + ("`- " if last else "|- "),
            rest + ("   " if last else "|  "),
        )


def _leaves(branch: Branch) -> int:
    return sum(map(_leaves, branch.children)) or 1


def _draw(drawing: Drawing, branch: Branch, left: float, top: float) -> float:
    """Gives the middle of its field."""
    position, geometry = branch.position, branch.position.geometry
    places = [geometry.place(cell) for cell in range(1, geometry.cells + 1)]
    height, width = (CELL * (1 + max(place[n] for place in places)) for n in (0, 1))
    pitch, cut = width + 14, branch.value is None
    middle = left + pitch * _leaves(branch) / 2
    for cell, (row, column) in enumerate(places, 1):
        x, y, mark = middle - width / 2 + column * CELL, top + row * CELL, position.at(cell)
        new = branch.move is not None and cell == cell_of(branch.move)
        drawing.box(
            x,
            y,
            CELL,
            CELL,
            stroke=FAINT,
            width=0.6,
            fill="#ffe9a8" if new and not cut else TINT if new else None,
        )
        colour = FAINT if cut else COLOURS[mark == "X"]
        drawing.text(
            x + CELL / 2, y + CELL / 2, mark.strip("."), "middle", size=10, colour=colour, bold=new
        )
    verdict = branch.verdict.replace("<=", "≤ ").replace(">=", "≥ ")
    drawing.text(
        middle, top + height + 11, verdict, "middle", colour=FAINT if cut else INK, bold=not cut
    )
    for child in branch.children:
        below = _draw(drawing, child, left, top + height + 70)
        style = {"stroke": FAINT, "dashed": True} if child.value is None else {}
        drawing.line((middle, top + height + 22), (below, top + height + 66), width=1, **style)
        left += pitch * _leaves(child)
    return middle
