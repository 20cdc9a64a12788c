"""A game's rules, in words."""

from ..geometry import Geometry
from .own import EXAMPLES, about

SHOWCASE = (
    *("3x3", "4x4", "7x7k4", "15x15k5", "gomoku", "renju", "connect6", "3x3x3", "4x4x4"),
    *("ultimate", "ultimate-closed", "infinite", "4x4+torus", "4x4+cylinder", "3x3+nodiag"),
    *(
        "3x3+anyline",
        "3x3+wild",
        "3x3+crazy",
        "5x5k3+count",
        *(f"{name}.toml" for name in EXAMPLES),
    ),
)
"""At least one game of every kind."""

_ULTIMATE = (
    "Nine 3×3 fields, and X moves first. The place of your cell within its field names the field "
    "in which your opponent must play. The first line made in a field takes it, and three taken "
    "fields in a line win. "
)
_ENDINGS = {
    "line": "",
    "renju": " X needs exactly five, and may not make a double three, a double four or an "
    "overline; O wins with five or more. A player may pass, and two passes running are a draw.",
    "anyline": " X wins if either side makes a line, and O if the field fills without one.",
    "wild": " Either player may place either mark. X wins if any line is made, and O if the field "
    "fills without one.",
    "crazy": " Either player may place either mark, and whoever completes a line wins.",
    "count": " Play goes on until the field is full, and the side with more lines wins.",
}


def rules_of(geometry: Geometry) -> str:
    if geometry.rule == "ultimate":
        return (
            _ULTIMATE + "A taken field stays in play; being sent to a full one gives a free choice."
        )
    if geometry.rule == "ultimate-closed":
        return (
            _ULTIMATE + "A taken or full field is closed, and being sent there gives a free choice."
        )
    if geometry.source:
        text = about(geometry) or f"Fill one of the {len(geometry.lines)} winning sets."
    elif geometry.sets:
        text = f"{geometry.k} in a straight line win, within a layer or through the layers."
    else:
        length = f"{'Exactly ' * (geometry.exact and geometry.rule == 'line')}{geometry.k}"
        ways = "a row, a column or a diagonal" if geometry.diagonals else "a row or a column"
        text = (
            f"{length} in {ways} {'win' if geometry.rule in ('line', 'renju') else 'make a line'}."
        )
    if any(geometry.glued):
        text += (
            " The left edge meets the right" + ", and the top the bottom" * geometry.glued[0] + "."
        )
    if geometry.marks != (1, 1):
        text += " The first turn has {} and each later one {} marks.".format(*geometry.marks)
    return f"{text}{_ENDINGS[geometry.rule]} X moves first."
