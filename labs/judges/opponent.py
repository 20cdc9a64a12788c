"""Scores a player, given as its move in every position, against four of ours."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...engine import Choice, Geometry, Player, Position, make_player
from ...engine.game_loop import GameLoop
from ...engine.referee import EngineReferee
from ...engine.rules import SEATS, Move, other
from ..verdict import Finding

OPPONENTS = "random", "novice", "pro", "perfect"
GAMES = 400
"""Against each opponent, half of them as X."""
SHARE = 0.95
"""An answer passes with this share of the points that ``perfect`` scores."""


def positions() -> list[Position]:
    """All positions in which there is a move to make, those with the fewest marks first."""
    found = []
    level = [Position.start()]
    while level:
        found += level
        after = [now.play(cell) for now in level for cell in now.legal_moves()]
        level = [each for each in dict.fromkeys(after) if not each.over]
    return found


class _Answer(Player):
    """The student's player, as its move in every position."""

    def __init__(self, moves: Mapping[Position, int]) -> None:
        super().__init__()
        self._moves = moves

    def think(self, position: Position, seconds: float | None) -> Choice:
        return Choice(self._moves[position])


@dataclass
class _Score:
    wins: int = 0
    draws: int = 0
    lost_games: list[list[Move]] = field(default_factory=list)

    @property
    def points(self) -> int:
        return 2 * self.wins + self.draws


def _play(player: Player, opponent_name: str) -> _Score:
    opponent = make_player(opponent_name, seed=0)
    score = _Score()
    for game in range(GAMES):
        seat = SEATS[game % 2]
        referee = EngineReferee(Geometry.parse("3x3"))
        GameLoop(referee, {seat: player, other(seat): opponent}).run()
        if referee.position.result == seat:
            score.wins += 1
        elif referee.position.result == "draw":
            score.draws += 1
        else:
            score.lost_games.append(referee.moves)
    return score


def judge(moves: Mapping[str, object]) -> Finding:
    """``moves`` has the answer's move for the cells of each of :func:`positions`."""
    table: dict[Position, int] = {}
    for now in positions():
        move = moves.get(now.cells)
        if type(move) is not int or move not in now.legal_moves():
            return Finding(
                "opponent", False, f"in {now.cells} it plays {move!r:.40}, which is not a free cell"
            )
        table[now] = move

    details = ["against    wins  draws  losses"]
    points = 0
    best = 0
    lost_games = []
    for name in OPPONENTS:
        score = _play(_Answer(table), name)
        points += score.points
        best += _play(make_player("perfect", seed=0), name).points
        lost_games += score.lost_games
        details.append(f"{name:<9}{score.wins:6}{score.draws:7}{len(score.lost_games):8}")
    if lost_games:
        shortest = min(lost_games, key=len)
        loser = SEATS[len(shortest) % 2]
        details.append(f"Its shortest loss, as {loser}: {','.join(map(str, shortest))}")
    needed = round(SHARE * best)
    if points < needed:
        details.append("Hint: Win if you can, block if you must, and then look for forks.")
    summary = f"{points} points; {needed} pass, and perfect scores {best}"
    return Finding("opponent", points >= needed, summary, details)
