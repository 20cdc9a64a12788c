"""What the panel shows, read from the device's own wires; and its serial lines, as text."""

from dataclasses import replace
from typing import Any

from ...engine import Geometry, Position
from ...engine.games.ultimate import HOMES, UltimatePosition
from ...engine.geometry import FIELDS
from ...engine.rules import SEATS
from ...sim.core.timeline import Timeline
from .listener import LONGEST, printable

Frame = tuple[int, int, int | None]


def _bits(value: int) -> list[int]:
    """The numbers, from 1, of those that are high."""
    return [n + 1 for n in range(value.bit_length()) if value >> n & 1]


def _marks(x: int, o: int) -> dict[int, str]:
    return {n: "X" * (x >> n - 1 & 1) + "O" * (o >> n - 1 & 1) for n in _bits(x | o)}


def read_panel(timeline: Timeline, geometry: Geometry) -> dict[str, Any]:
    def get(path: str) -> int:
        """A user's block need not have the wires inside ours."""
        return timeline.get(path) if path in timeline.simulation._wires else 0

    if geometry.ultimate:
        logic = "controller.ultimate_logic.whole"
        lines = [tuple(FIELDS[n - 1][4] for n in line) for line in Geometry.parse("3x3").lines]
    else:
        logic, lines = "controller.win_logic", geometry.lines
    won = get("x_wins") or get("o_wins")  # the lines of a large field are slow to read
    made = _bits(get(f"{logic}.lines_x") | get(f"{logic}.lines_o")) if won else []
    owners = _marks(get("fields_x"), get("fields_o"))
    return {
        "marks": _marks(get("cells_x"), get("cells_o")),
        "closed": _bits(get("controller.closed")),
        "lines": [lines[n - 1] for n in made[:50] if n <= len(lines)],
        "owners": "".join(owners.get(n, ".")[0] for n in range(1, 10)),
        "turn": SEATS[get("turn_o")],
        "result": "X"
        if get("x_wins")
        else "O"
        if get("o_wins")
        else "draw"
        if get("draw")
        else "unfinished",
        "keys": {seat: _bits(get(f"keys_{seat.lower()}")) for seat in SEATS},
        "sending": {seat: not get(f"controller.line_{seat.lower()}") for seat in SEATS},
        "new": get("key_new"),
    }


def position_of(panel: dict[str, Any], geometry: Geometry) -> Position:
    """For the heuristic's scores, which follow the lamps."""
    cells = "".join(panel["marks"].get(n, ".")[0] for n in range(1, geometry.cells + 1))
    position = replace(
        Position.start(geometry), cells=cells, to_move=panel["turn"], result=panel["result"]
    )
    if isinstance(position, UltimatePosition):
        targets = {field for cell, (field, _) in HOMES.items() if cell not in panel["closed"]}
        return replace(position, owners=panel["owners"], targets=tuple(targets))
    return position


def label(byte: int | None, is_text: bool) -> str:
    if byte is None:
        return "error"
    return (
        {10: "LF", 13: "CR", 32: "␣"}.get(byte, printable(bytes([byte]))) if is_text else str(byte)
    )


def text_lines(way: str, frames: list[Frame], pause: float) -> list[tuple[int, str, str]]:
    """Each with the cycle at which it ends: with its line end, or with a pause."""
    found, line = [], b""
    for (_, end, byte), following in zip(frames, [*frames[1:], None], strict=False):
        line += bytes([255 if byte is None else byte])
        if byte == 10 or not following or following[0] > end + pause:
            found.append((end, way, printable(line[:LONGEST])))
            line = b""
    return found
