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

NODES, BALANCE = 150_000, 80


def openings(count: int, seed: int) -> None:
    """Three to six marks at random in a square of seven, kept if a search favours neither side."""
    game, rng = Geometry.parse("15x15k5"), random.Random(seed)
    judge = FivePlayer(game, 0)
    while count:
        top, left = rng.randrange(9), rng.randrange(9)
        moves = [
            15 * (top + n // 7) + left + n % 7 + 1 for n in rng.sample(range(49), rng.randint(3, 6))
        ]
        side = judge.load(replay([*moves], game))
        for nodes, limit in (NODES // 30, 2 * BALANCE), (NODES, BALANCE):
            judge.board["nodes"], judge.board["stop"], judge.board["most_nodes"] = 0, 0, nodes
            if abs(judge.deepen(side)) > limit:
                break
        else:
            print(*moves, flush=True)
            count -= 1


class OpenSpiel(Player):
    """Its free choice is two actions, a field and then a place. Each is given the whole time."""

    def __init__(self, seed: int) -> None:
        import pyspiel

        super().__init__(seed)
        self._game = pyspiel.load_game("ultimate_tic_tac_toe")
        self._state, self._spiel = self._game.new_initial_state(), pyspiel
        self.spent: list[float] = []

    def tell(self, cell: int) -> None:
        field = next(n for n, cells in enumerate(FIELDS) if cell in cells)
        if self._is_free():
            self._state.apply_action(field)
        self._state.apply_action(FIELDS[field].index(cell))

    def _is_free(self) -> bool:
        return "Choose" in self._state.action_to_string(self._state.legal_actions()[0])

    def think(self, position: Position, seconds: float | None) -> Choice:
        state, actions, spiel = self._state.clone(), [], self._spiel
        for _ in range(1 + self._is_free()):
            evaluator = spiel.RandomRolloutEvaluator(1, self.rng.getrandbits(30))
            bot = spiel.MCTSBot(
                self._game,
                evaluator,
                1.4,
                10**9,
                1000,
                True,
                self.rng.getrandbits(30),
                False,
                max_wall_clock_time=seconds,
            )
            start = time.monotonic()
            state.apply_action(action := bot.step(state))
            self.spent.append(time.monotonic() - start)
            actions.append(action)
        return Choice(FIELDS[actions[0] if len(actions) > 1 else position.targets[0]][actions[-1]])


def ultimate(games: int, seconds: float) -> None:
    game, rng, played, spent = Geometry.parse("ultimate-closed"), random.Random(1), [], []
    starts = [tournament.random_opening(game, 2, rng) for _ in range(games // 2)]
    for pairing in tournament.pairings(2, games, starts, 1):
        master, rival = make_player("master", game, pairing.seed), OpenSpiel(rng.getrandbits(30))
        position, opening = Position.start(game), [*pairing.opening]
        while not position.over:
            player = master if (position.to_move == "X") == (pairing.x == 0) else rival
            move = opening.pop(0) if opening else player.choose(position, seconds).move
            rival.tell(int(move))
            position = position.play(move)
        played.append(tournament.Played(pairing, position.result, []))
        spent += rival.spent
        print(f"{len(played)} of {games}", file=sys.stderr)
    points = [each.points(0) for each in played]
    share, low, high = tournament.standings(played, 2)["share"][0]
    print(
        f"won {points.count(2)}, drew {points.count(1)}, lost {points.count(0)}: "
        f"{share:.1%} ({low:.0%} to {high:.0%})"
    )
    print(f"OpenSpiel's searches took {sum(spent) / len(spent):.3f} s each")


def wins(file: str) -> None:
    with open(file, encoding="utf-8") as lines:  # noqa: PTH123
        cases = [*map(json.loads, lines)]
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
