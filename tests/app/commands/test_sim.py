import os
import time

import pytest

from support.commands import as_json, assert_refused, start, tribit
from support.stand_ins import stand_in
from tribit.engine import Position

LAB = "--timing", "lab"


def test_the_json_of_the_manual():
    game = as_json("sim", "--o", "human", "--moves", "5,5,1,9")
    assert game.pop("cycles") > 4 * 120_000
    assert game == {
        "game": "3x3",
        "moves": [5, 1, 9],
        "refused": [{"seat": "O", "cell": 5, "reason": "occupied"}],
        "board": "O...X...X",
        "result": "unfinished",
    }


@pytest.mark.parametrize(
    "options",
    [[], ["--seed", 7], ["--x", "perfect", "--o", "novice"], ["--x", "Amateur", "--o", "HUMAN"]],
)
def test_a_whole_game_agrees_with_the_rules_and_repeats(options):
    game = as_json("sim", *options)
    position = Position.start()
    for cell in game["moves"]:
        position = position.play(cell)
    assert position.over
    assert (game["board"], game["result"]) == (position.cells, position.result)
    assert as_json("sim", *options) == game


def test_the_program_answers_the_last_press():
    assert as_json("sim", *LAB, "--moves", "a3")["moves"] == [1, 5]


def test_a_number_with_no_key_goes_over_the_host_link():
    game = as_json("sim", *LAB, "--game", "5x7k4", "--o", "human", "--moves", "0 35 36 35")
    refused = [(each["seat"], each["cell"], each["reason"]) for each in game["refused"]]
    assert refused == [("X", 0, "range"), ("O", 36, "range"), ("O", 35, "occupied")]


def test_the_story_told_on_screen():
    outcome = tribit("sim", *LAB, "--o", "human", "--moves", "1,4,4,2,5,3,9")
    assert "key on console O       K+ X..O..... x*" in outcome.out
    assert "refused: cell 4 is taken" in outcome.out
    assert "[X]|[X]|[X]" in outcome.out
    assert "X wins. Moves: 1,4,2,5,3" in outcome.out
    assert "before these presses: 9" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("sim --game chess", "unknown game 'chess'"),
        ("emulate --game 21x20", "up to 400 cells"),
        ("sim --game 999999x999999", "limit"),
        ("sim --o grandmaster", "unknown player"),
        ("sim --game 5x5 --o perfect", "these do: pro"),
        ("sim --moves 5,five", "'five'"),
        ("sim --moves 1000", "999"),
        ("sim --x pro --moves 5", "neither seat is human"),
        ("sim --timing fast", "'board', 'lab'"),
        ("sim --seed x", "--seed"),
        ("sim --clock", "--vcd"),
        ("sim --vcd no/such/folder.vcd", "no/such/folder.vcd"),
        ("sim --vcd game.gtkw", ".vcd"),
        ("sim --use win_logic", "BLOCK=FILE"),
        ("sim --use adder=a.py", "no block 'adder'"),
        ("sim --use decoder:4=a.py", "kinds 1 to 3"),
        ("sim --use turn=absent.py", "absent.py"),
        ("sim --speed", "--speed"),
        ("play --port no-such-port", "cannot open the port"),
        ("play --port socket://127.0.0.1:none", "cannot open the port"),
        ("play --port loop:// --baud 0", "--baud"),
        ("emulate --listen 70000", "--listen"),
        ("dance", "dance"),
    ],
)
def test_bad_input_gets_one_line(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = tribit(*arguments.split())
    assert_refused(outcome, words.replace("/", os.sep))
    assert outcome.out == ""
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_output_survives_a_console_that_is_not_utf8():
    helping, failing = (start("sim", *a, PYTHONIOENCODING="ascii") for a in (["-h"], ["--o", "ёж"]))
    assert b"--moves" in helping.communicate()[0]
    assert b"unknown player" in failing.communicate()[1]
    assert (helping.returncode, failing.returncode) == (0, 2)


@pytest.mark.parametrize(("viewer", "files"), [("gtkwave", 2), ("surfer", 1), ("neither", 0)])
def test_open_starts_the_viewer_that_is_installed(tmp_path, monkeypatch, viewer, files):
    log = tmp_path / "arguments.log"
    script = f"import sys; open({str(log)!r}, 'wb').write('\\n'.join(sys.argv[1:]).encode())"
    stand_in(tmp_path / viewer, script)
    monkeypatch.setenv("PATH", str(tmp_path))
    vcd = tmp_path / "a; b.vcd"
    outcome = tribit("sim", *LAB, "--vcd", vcd, "--open")
    assert outcome.status == 0
    assert ("install GTKWave or Surfer" in outcome.err) == (not files)
    if files:
        deadline = time.monotonic() + 30
        while not (log.exists() and log.read_bytes()) and time.monotonic() < deadline:
            time.sleep(0.01)
        opened = log.read_text("utf-8").splitlines()
        assert opened == [str(vcd), str(vcd.with_suffix(".gtkw"))][:files]
