import json

import pytest

from support.commands import as_json, tribit
from support.copies import edited
from support.vcd_files import read_vcd


@pytest.mark.slow
def test_every_game_refusal_and_move():
    outcome = tribit("verify", "games", "--json")
    known = {"games": 255_168, "x_wins": 131_184, "o_wins": 77_904, "draws": 46_080}
    assert (outcome.status, json.loads(outcome.out)) == (0, known | {"mismatches": 0})
    assert f"{5478 * 32 - 16_167:,} refused requests" in outcome.err
    assert outcome.err.count("16,167 moves between positions") == 2


@pytest.mark.parametrize(
    "game", ["2x2", *(pytest.param(g, marks=pytest.mark.slow) for g in ("4x4", "7x9k4", "15x15k5"))]
)
def test_other_fields(game):
    answer = as_json("verify", "games", "--game", game, "--count", 60)
    assert answer["mismatches"] == 0
    assert answer["x_wins"] + answer["o_wins"] + answer["draws"] == answer["games"] > 20


@pytest.mark.slow
def test_a_failure_names_the_shortest_game_and_leaves_a_waveform(tmp_path):
    use = edited(tmp_path, "win_logic", "lines_o.any()", "0")
    outcome = tribit("verify", "games", "--game", "2x3k2", *use, "-o", tmp_path, "--json")
    assert (outcome.status, len(json.loads(outcome.out)["shortest"])) == (1, 4)
    assert len(read_vcd(tmp_path / "games.vcd")["tribit.cells_o"]) == 3
    assert " O*" in outcome.err.partition("expected")[2].splitlines()[0]
