import json
import os
import re
from pathlib import Path

import pytest

from tribit.engine import Geometry, InputError, saved

RELEASED = "Piskvorky 7x7, 11:11, 0\r\n1,1,0\r\n1,2,0\r\nhuman\r\nnovice\r\n-1\r\n"


@pytest.mark.parametrize("game", ["7x7k4", "gomoku", "renju", "5x6k4+torus"])
@pytest.mark.parametrize("names", [[], ["1,2", "a\n3,4"]])
def test_a_psq_holds_the_whole_game_after_all_that_piskvork_reads(game, names, tmp_path):
    kept = saved.Saved(Geometry.parse(game), [1, 2], ["human", "minimax:3"], names, [2, 0, 1])
    saved.save(kept, tmp_path / "a.psq")
    assert saved.load(tmp_path / "a.psq") == kept
    _heading, *moves, x, o, end, _ours = (tmp_path / "a.psq").read_text().splitlines()
    assert (moves, end) == (["1,1,0", "2,1,0"], "-1")
    assert not re.match(r"\d", x) and not re.match(r"\d", o)
    with pytest.raises(InputError, match="it is a game of"):
        saved.load(tmp_path / "a.psq", Geometry.parse("3x3"))


def test_a_psq_without_our_line_has_its_rules_guessed_and_its_seats_read(tmp_path):
    (file := tmp_path / "a.psq").write_bytes(RELEASED.encode())
    game = saved.load(file)
    assert game == saved.Saved(Geometry.parse("7x7k5"), [1, 8], ["human", "novice"])
    assert game.rules_are_guessed
    assert not saved.load(file, Geometry.parse("7x7k4")).rules_are_guessed


@pytest.mark.parametrize("key", ["version", "game", "definition", "moves", "score"])
@pytest.mark.parametrize("odd", [float("inf"), float("nan"), 10**400, -1])
def test_odd_numbers_in_a_saved_game_are_refused(key, odd, tmp_path):
    saved.save(saved.Saved(Geometry.parse("3x3"), [1]), file := tmp_path / "a.json")
    table = json.loads(file.read_text())
    table[key] = [odd] * 3 if isinstance(table[key], list) else odd
    file.write_text(json.dumps(table))
    with pytest.raises(InputError):
        saved.load(file)


@pytest.mark.parametrize("key", ["moves", "players", "names", "score"])
def test_text_is_not_read_as_a_list_of_its_letters(key, tmp_path):
    saved.save(saved.Saved(Geometry.parse("4x4"), [1]), file := tmp_path / "a.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {key: "12"}))
    with pytest.raises(InputError, match=f"its {key} must be a list"):
        saved.load(file)


@pytest.mark.parametrize(
    "move", ["7,", "7,x,0", "x,7,0", "-7,3,0", "7,7,0.5", "7 7 0", "a\nb\n7,7"]
)
@pytest.mark.parametrize("ending", ["", "\nAnn\nBob\n-1\n"])
def test_no_move_of_a_psq_is_dropped_in_silence(move, ending, tmp_path):
    (file := tmp_path / "a.psq").write_text(f"Piskvorky 9x9, 11:11, 0\n1,1,0\n{move}{ending}")
    with pytest.raises(InputError, match="cannot read the move"):
        saved.load(file)


@pytest.mark.parametrize("layout", [{"indent": 2}, {"separators": (",", ":"), "sort_keys": True}])
def test_our_line_of_a_psq_may_be_laid_out_anew(layout, tmp_path):
    kept = saved.Saved(Geometry.parse("7x7k4"), [1, 2], ["human", "pro"], ["A", "B"], [2, 0, 1])
    saved.save(kept, file := tmp_path / "a.psq")
    *lines, ours = file.read_text().splitlines()
    file.write_text("\n".join([*lines, json.dumps(json.loads(ours), **layout)]))
    assert saved.load(file) == kept


@pytest.mark.skipif(os.name != "posix", reason="only POSIX has /dev/zero")
def test_a_file_without_end_is_refused():
    with pytest.raises(InputError, match="larger than the limit"):
        saved.load(Path("/dev/zero"))
