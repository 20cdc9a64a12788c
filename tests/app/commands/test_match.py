import csv

import numpy as np
import pytest

from support.commands import as_json, assert_refused, tribit
from tribit.engine import PlayerError, Position, make_player
from tribit.engine.tournament import Pairing, Played, standings

ENGINE = r"""
import sys, time
for line in sys.stdin:
    if line.startswith("START"):
        print("MESSAGE hello\rOK", flush=True)
    elif line.startswith(("BEGIN", "TURN", "DONE")):
        {}
"""


def test_a_round_robin(tmp_path):
    (file := tmp_path / "=first.py").write_text(
        "choose = lambda position: position.legal_moves()[0]"
    )
    arguments = "match", "perfect", "rules", file, "--games", 6, "--csv", tmp_path / "games.csv"
    perfect, rules, first = as_json(*arguments)["players"]
    games = list(csv.DictReader((tmp_path / "games.csv").open()))
    assert [game["x"] for game in games].count("perfect") == 6 == len(games) / 3
    assert (perfect["against"][1], perfect["losses"], first["wins"]) == (6, 0, 0)
    assert perfect["points"] + rules["points"] + first["points"] == 36
    assert first["rating_interval"][0] < first["rating"] < 0 < perfect["rating"]


def test_ratings_and_their_interval():
    """75% of the points is 191 Elo, and the interval is that of 500 coins of this bias."""
    results = ["X", "O"] * 375 + ["O", "X"] * 125
    played = [
        Played(Pairing(n % 2, 1 - n % 2, [], ""), result, []) for n, result in enumerate(results)
    ]
    found = standings(played, 2)
    assert found["rating"][0, 0] - found["rating"][1, 0] == pytest.approx(191, abs=1)
    spread = 1.96 * np.sqrt(0.75 * 0.25 / 500)
    assert found["share"][0] == pytest.approx([0.75, 0.75 - spread, 0.75 + spread], abs=0.006)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("does", "words"),
    [
        ("time.sleep(99)", "no answer"),
        ("sys.exit(3)", "crashed"),
        ("print('40,1', flush=True)", "illegal"),
    ],
)
def test_an_engine_that_misbehaves(does, words, tmp_path):
    (file := tmp_path / "Engine.py").write_text(ENGINE.format(does))
    with pytest.raises(PlayerError, match=words):
        make_player(f"pbrain:{file}", "15x15k5").choose(Position.start("15x15k5"), 0.01)


def test_an_engine_that_never_clears_its_board_can_be_taken_back(tmp_path):
    (file := tmp_path / "engine.py").write_text(
        "import sys\nboards = 0\nfor line in sys.stdin:\n"
        "    boards += line.startswith('BOARD')\n"
        "    if line.startswith('START'): print('OK', flush=True)\n"
        "    if line.startswith('DONE'): print('ERROR' if boards > 1 else '7,7', flush=True)\n"
        "    if line.startswith('END'): break\n"
    )
    engine, start = make_player(f"pbrain:{file}", "15x15k5"), Position.start("15x15k5")
    assert [engine.choose(start.play(cell)).move for cell in (1, 2)] == [113, 113]
    engine.close()


@pytest.mark.slow
def test_a_forfeit_costs_one_game(tmp_path):
    (file := tmp_path / "engine.py").write_text(ENGINE.format("print('7,7', flush=True)"))
    found = as_json("match", f"pbrain:{file}", "pro", "random", "--game", "15x15k5", "--games", 2)
    assert (found["games"], [each["forfeits"] for each in found["players"]]) == (6, [4, 0, 0])


def test_bad_usage():
    assert_refused(tribit("match", "pro"), "from 2")
    assert_refused(tribit("match", "pro", "book", "--game", "4x4"), "book does not play 4x4")
    assert_refused(tribit("match", "pro", "pbrain:nowhere", "--game", "gomoku"), "no program")
