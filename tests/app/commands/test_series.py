"""What `play` offers beyond one game: undo, hints, a score, and saved games."""

import json

import pytest

from support.commands import assert_refused, tribit
from tribit.engine import saved
from tribit.engine.notation import replay

LAB = "play", "--timing", "lab"
VERSION_1 = (
    '{"format": "tribit-game", "version": 1, "game": "3x3", "definition": "", "moves": [1, '
    "4, 2, 5], "
    '"players": ["human", "human"], "names": ["A", "B"], "score": [2, 1, 0]}'
)


def test_undo_goes_through_the_device(tmp_path):
    out = tribit(
        *LAB, "--o", "rules", "--vcd", tmp_path / "a.vcd", typed="undo\n1\n2\nundo\n9\n"
    ).out
    assert "no move of yours" in out
    assert "Moves: 1,5,9," in out
    assert (tmp_path / "a.vcd").read_text().count("sX1 ") == 2


def test_a_hint_and_a_dead_game():
    out = tribit(*LAB, "--o", "human", typed="1\nhint\n2\n3\n5\n4\n7\n8\n9\n").out
    assert "Try 5." in out
    assert out.count("No line can be completed") == 1


def test_named_players_swap_sides():
    win = "1\n4\n2\n5\n3\n"
    out = tribit(*LAB, "--o", "human", "--names", "A, B", typed=f"{win}\n{win}y\n{win}no\n").out
    scores = [line for line in out.splitlines() if line.startswith("Score")]
    assert scores == [f"Score: {each}, drawn 0." for each in ("A 1, B 0", "B 1, A 1", "A 2, B 1")]


def test_a_file_of_version_1_opens(tmp_path):
    (file := tmp_path / "game.json").write_text(VERSION_1)
    assert "Score: A 3, B 1" in tribit(*LAB, "--resume", file, typed="3\nn\n").out


@pytest.mark.parametrize(
    ("game", "moves", "name"),
    [
        ("infinite", "5:5,9:9", "a.json"),
        ("3x3+wild", "5o,1x", "a.json"),
        ("renju", "pass,3", "a.json"),
        ("corner-l", "1,2", "a"),
        ("6x7k5", "7,8", "a.PSQ"),
    ],
)
def test_save_and_resume(game, moves, name, tmp_path):
    file = tmp_path / name
    tribit(*LAB, "--game", game, "--o", "human", "--save", file, typed=moves.replace(",", "\n"))
    assert list(tmp_path.iterdir()) == [file]
    assert tribit(*LAB, "--resume", file).out.endswith(f"Moves: {moves}\n")
    assert_refused(tribit(*LAB, "--save", file), "exists already")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    (file := tmp_path / "game.json").write_text(VERSION_1)

    def full(_):
        raise OSError(28, "No space left")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in tribit(*LAB, "--resume", file, typed=f"save {file}\n").out
    assert (file.read_text(), list(tmp_path.iterdir())) == (VERSION_1, [file])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "version 2"),
        ({"moves": [1, 1]}, "already marked"),
        ({"players": ["human", "a.py"]}, "starts no program"),
        ({"score": 1}, "its score must be a list"),
    ],
)
def test_bad_files(change, words, tmp_path):
    (file := tmp_path / "game.json").write_text(json.dumps(json.loads(VERSION_1) | change))
    assert_refused(tribit(*LAB, "--resume", file), words)


@pytest.mark.parametrize("name", ["2008_fastgame.psq", "2019_Fastgame_0_0_40_1.psq"])
def test_gomocup_records(name, outside_data, tmp_path):
    game = saved.load(file := outside_data(f"psq/{name}"))
    lines = [line.split(",") for line in file.read_text().splitlines() if line.count(",") == 2][1:]
    assert game.moves == [20 * (int(y) - 1) + int(x) for x, y, _ in lines]
    assert len(replay(game.moves, game.geometry).marked()) == len(lines) > 8
    saved.save(game, tmp_path / name)
    assert saved.load(tmp_path / name) == game
