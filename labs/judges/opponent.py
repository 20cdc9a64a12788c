"""Scores a player, given as its move in every position, against four of ours."""

from collections.abc import Callable, Mapping

from ...engine import Position, make_player
from ...engine.rules import SEATS, Move
from ..verdict import Finding

OPPONENTS = "random", "novice", "pro", "perfect"
GAMES, SHARE = 400, 0.95
Mover = Callable[[Position], Move]


def positions() -> list[Position]:
    """All in which there is a move to make, those with the fewest marks first."""
    found, level = [], [Position.start()]
    while level:
        found += level
        after = (now.play(cell) for now in level for cell in now.legal_moves())
        level = [each for each in dict.fromkeys(after) if not each.over]
    return found


def _ours(name: str) -> Mover:
    player = make_player(name, seed=0)
    return lambda position: player.choose(position).move


def _play(player: Mover, name: str) -> tuple[list[int], list[Move] | None]:
    """Wins, draws and losses; and the shortest game that was lost."""
    opponent, counts, lost = _ours(name), [0, 0, 0], []
    for game in range(GAMES):
        seat, now, moves = SEATS[game % 2], Position.start(), []
        while not now.over:
            moves.append((player if now.to_move == seat else opponent)(now))
            now = now.play(moves[-1])
        counts[outcome := 0 if now.result == seat else 1 if now.result == "draw" else 2] += 1
        lost += [moves] * (outcome == 2)
    return counts, min(lost, key=len, default=None)


def judge(moves: Mapping[str, object]) -> Finding:
    table: dict[Position, int] = {}
    for now in positions():
        move = moves.get(now.cells)
        if type(move) is not int or move not in now.legal_moves():
            return Finding(
                "opponent", False, f"in {now.cells} it plays {move!r:.40}, which is not a free cell"
            )
        table[now] = move

    details, points, best, losses = ["against    wins  draws  losses"], 0, 0, []
    for name in OPPONENTS:
        (wins, draws, lost), game = _play(table.__getitem__, name)
        ideal, _ = _play(_ours("perfect"), name)
        points, best = points + 2 * wins + draws, best + 2 * ideal[0] + ideal[1]
        details.append(f"{name:<9}{wins:6}{draws:7}{lost:8}")
        losses += [game] if game else []
    if losses:
        game = min(losses, key=len)
        details.append(f"Its shortest loss, as {SEATS[len(game) % 2]}: {','.join(map(str, game))}")
    needed = round(SHARE * best)
    hint = ["Hint: Win if you can, block if you must, and then look for forks."] * (points < needed)
    return Finding(
        "opponent",
        points >= needed,
        f"{points} points; {needed} pass, and perfect scores {best}",
        details + hint,
    )
