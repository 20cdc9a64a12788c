"""How strong master is.

    python benchmarks/strength.py openings COUNT SEED > FILE    balanced openings for 15x15k5
    python benchmarks/strength.py ultimate GAMES SECONDS        against OpenSpiel's C++ MCTS
    python benchmarks/strength.py wins FILE.jsonl               forced wins found in a second each

Outside five-in-a-row engines are played by `tribit match`, with those openings.
"""

import json
import random
import sys
import time
from pathlib import Path
from typing import Any

from tribit.engine import (
    Choice,
    Geometry,
    Player,
    Position,
    make_player,
    parse_position,
    tournament,
)
from tribit.engine.geometry import FIELDS
from tribit.engine.master.five_player import FivePlayer
from tribit.engine.notation import replay

SIDE = 15
"""The rows and columns of the openings' field."""
SQUARE = 7
"""The rows and columns of the part of it that one opening keeps to."""
NODES = 150_000
"""The size of the search that judges an opening."""
MAX_IMBALANCE = 80
"""The most that this search may favour either side by."""
MASTER = 0
"""Its number among the two players of a match."""


def openings(count: int, seed: int) -> None:
    """Three to six marks at random in a square of seven, kept if a search favours neither side."""
    game = Geometry.parse("15x15k5")
    rng = random.Random(seed)
    judge = FivePlayer(game, 0)
    while count:
        moves = random_marks(rng)
        if is_balanced(judge, replay(moves, game)):
            print(*moves, flush=True)
            count -= 1


def random_marks(rng: random.Random) -> list[int]:
    top = rng.randrange(SIDE - SQUARE + 1)
    left = rng.randrange(SIDE - SQUARE + 1)
    cells = []
    for spot in rng.sample(range(SQUARE * SQUARE), rng.randint(3, 6)):
        row, column = divmod(spot, SQUARE)
        cells.append(SIDE * (top + row) + left + column + 1)
    return cells


def is_balanced(judge: FivePlayer, position: Position) -> bool:
    """A short search comes first, to reject a lopsided opening cheaply."""
    side = judge.load(position)
    if abs(judge.search_nodes(side, NODES // 30)) > 2 * MAX_IMBALANCE:
        return False
    return abs(judge.search_nodes(side, NODES)) <= MAX_IMBALANCE


class OpenSpiel(Player):
    """OpenSpiel's tree search for Ultimate, which must be told of every move.

    Its free choice is two actions, a field and then a place. Each is given the whole time.
    """

    def __init__(self, seed: int) -> None:
        import pyspiel

        super().__init__(seed)
        self._spiel = pyspiel
        self._game = pyspiel.load_game("ultimate_tic_tac_toe")
        self._state = self._game.new_initial_state()
        self.search_seconds: list[float] = []

    def tell(self, cell: int) -> None:
        """Note a move that either side has made."""
        field = next(number for number, cells in enumerate(FIELDS) if cell in cells)
        if self._is_free():
            self._state.apply_action(field)
        self._state.apply_action(FIELDS[field].index(cell))

    def think(self, position: Position, seconds: float | None) -> Choice:
        state = self._state.clone()
        field = self._act(state, seconds) if self._is_free() else position.targets[0]
        place = self._act(state, seconds)
        return Choice(FIELDS[field][place])

    def _is_free(self) -> bool:
        return "Choose" in self._state.action_to_string(self._state.legal_actions()[0])

    def _act(self, state: Any, seconds: float | None) -> int:
        """Search for an action, apply it to the state, and give it."""
        evaluator = self._spiel.RandomRolloutEvaluator(n_rollouts=1, seed=self.rng.getrandbits(30))
        bot = self._spiel.MCTSBot(
            self._game,
            evaluator,
            uct_c=1.4,
            max_simulations=10**9,
            max_memory_mb=1000,
            solve=True,
            seed=self.rng.getrandbits(30),
            verbose=False,
            max_wall_clock_time=seconds,
        )
        start = time.monotonic()
        action = bot.step(state)
        state.apply_action(action)
        self.search_seconds.append(time.monotonic() - start)
        return action


def ultimate(games: int, seconds: float) -> None:
    """Play master against OpenSpiel, from each random opening once in each seat."""
    game = Geometry.parse("ultimate-closed")
    rng = random.Random(1)
    starts = [tournament.random_opening(game, 2, rng) for _ in range(games // 2)]
    played = []
    search_seconds = []
    for pairing in tournament.pairings(2, games, starts, 1):
        rival = OpenSpiel(rng.getrandbits(30))
        played.append(play_against(rival, game, pairing, seconds))
        search_seconds += rival.search_seconds
        print(f"{len(played)} of {games}", file=sys.stderr)

    points = [each.points(MASTER) for each in played]
    share, low, high = tournament.standings(played, 2)["share"][MASTER]
    print(
        f"won {points.count(2)}, drew {points.count(1)}, lost {points.count(0)}: "
        f"{share:.1%} ({low:.0%} to {high:.0%})"
    )
    print(f"OpenSpiel's searches took {sum(search_seconds) / len(search_seconds):.3f} s each")


def play_against(
    rival: OpenSpiel, game: Geometry, pairing: tournament.Pairing, seconds: float
) -> tournament.Played:
    master = make_player("master", game, pairing.seed)
    masters_seat = "X" if pairing.x == MASTER else "O"
    position = Position.start(game)
    opening = list(pairing.opening)
    while not position.over:
        player = master if position.to_move == masters_seat else rival
        move = opening.pop(0) if opening else player.choose(position, seconds).move
        rival.tell(int(move))
        position = position.play(move)
    return tournament.Played(pairing, position.result, [])


def wins(file: str) -> None:
    """Give master a second for each renju position of a file, and tell whether it finds the win."""
    with Path(file).open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    for case in cases:
        cells = "".join(case["rows"]).replace("B", "X").replace("W", "O")
        position = parse_position(cells, "renju", "X" if case["attacker"] == "Black" else "O")
        master = make_player("master", "renju", 0)
        start = time.monotonic()
        note = master.choose(position, 1).note or "not found"
        print(f"{case['name']:32} {note:14} {time.monotonic() - start:.3f} s")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["openings", count, seed]:
            openings(int(count), int(seed))
        case ["ultimate", games, seconds]:
            ultimate(int(games), float(seconds))
        case ["wins", file]:
            wins(file)
        case _:
            sys.exit(__doc__)
