"""Plain alpha-beta, kept as a tree so that it can be drawn. Values are X's: +1, 0 or -1.

``alpha`` is what X can already get elsewhere, and ``beta`` what O can. Once they meet, neither side
would let the game come here, and the remaining moves are cut.
"""

from dataclasses import dataclass, field

from .rules import Move, Position


@dataclass
class Branch:
    """A move, the position that it leads to, and what the search found there."""

    move: Move | None
    position: Position
    value: int | None = None
    """``None`` if it was cut off, and never looked at."""
    bound: str = ""
    """``>=`` or ``<=`` where a cut leaves the value known on one side only."""
    nodes: int = 1
    children: list["Branch"] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        """Such as ``+1``, ``<=0`` or ``cut``."""
        if self.value is None:
            return "cut"
        return self.bound + (f"{self.value:+}" if self.value else "0")


def grow(
    position: Position, depth: int, move: Move | None = None, alpha: int = -1, beta: int = 1
) -> Branch:
    """Search to the end of the game, and keep the first ``depth`` levels."""
    branch = Branch(move, position)
    if position.over:
        branch.value = {"X": 1, "O": -1}.get(position.result, 0)
        return branch
    window = alpha, beta
    values: list[int] = []
    for each in position.legal_moves():
        if alpha >= beta:
            if depth > 0:
                branch.children.append(Branch(each, position.play(each)))
            continue
        child = grow(position.play(each), depth - 1, each, alpha, beta)
        assert child.value is not None
        values.append(child.value)
        if position.to_move == "X":
            alpha = max(alpha, child.value)
        else:
            beta = min(beta, child.value)
        branch.nodes += child.nodes
        if depth > 0:
            branch.children.append(child)
    branch.value = max(values) if position.to_move == "X" else min(values)
    branch.bound = _bound(branch.value, *window)
    return branch


def _bound(value: int, alpha: int, beta: int) -> str:
    """A value outside the window is only a bound, unless nothing lies beyond it."""
    if -1 < value <= alpha:
        return "<="
    if beta <= value < 1:
        return ">="
    return ""
