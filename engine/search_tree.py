"""Plain alpha-beta, kept as a tree so that it can be drawn. Values are X's: +1, 0 or -1."""

from dataclasses import dataclass, field

from .rules import Move, Position


@dataclass
class Branch:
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
        return "cut" if self.value is None else f"{self.bound}{self.value:+}".replace("+0", "0")


def grow(
    position: Position, depth: int, move: Move | None = None, alpha: int = -1, beta: int = 1
) -> Branch:
    """It searches to the end of the game, and keeps the first ``depth`` levels."""
    branch = Branch(move, position)
    if position.over:
        branch.value = {"X": 1, "O": -1}.get(position.result, 0)
        return branch
    low, high, values = alpha, beta, []
    for each in position.legal_moves():
        if alpha >= beta:
            branch.children += [Branch(each, position.play(each))] if depth > 0 else []
            continue
        child = grow(position.play(each), depth - 1, each, alpha, beta)
        values.append(value := child.value or 0)
        alpha, beta = (
            (max(alpha, value), beta) if position.to_move == "X" else (alpha, min(beta, value))
        )
        branch.nodes += child.nodes
        branch.children += [child] * (depth > 0)
    branch.value = value = max(values) if position.to_move == "X" else min(values)
    branch.bound = "<=" if -1 < value <= low else ">=" if high <= value < 1 else ""
    return branch
