"""A user's player, in its own process."""

from contextlib import closing

import pytest

from support.commands import assert_refused, start, tribit
from tribit.engine import Choice, PlayerError, Position, make_player

pytestmark = pytest.mark.windows
slow = pytest.mark.slow
CATCHES_ALL = (
    "while True:\n        try:\n            time.sleep(9)\n        except BaseException: 0"
)


@pytest.fixture
def write(tmp_path):
    def write(body, top=""):
        file = tmp_path / "bot.py"
        file.write_text(f"import os, sys, time\n{top}\ndef choose(position):\n    {body}\n")
        return str(file)

    return write


@slow
@pytest.mark.parametrize(
    ("body", "words"),
    [
        (CATCHES_ALL, "bot.py was stopped after 0.21 s in choose"),
        ("sum(range(10**15))", "bot.py was stopped after 0.21 s in choose"),
        ("os._exit(3)", "bot.py crashed in choose (exit status 3)"),
        ("input()", "bot.py:4: EOFError"),
        ("raise KeyboardInterrupt", "bot.py:4: KeyboardInterrupt"),
    ],
)
def test_a_move_that_never_comes(body, words, write, monkeypatch):
    monkeypatch.setattr("tribit.engine.players.own_file.GRACE_SECONDS", 0.2)
    assert_refused(tribit("move", "--player", write(body), "--time", 0.01), words, status=1)


@slow
@pytest.mark.parametrize(
    ("body", "top", "when"), [("0", "time.sleep(600)", "while loading"), (CATCHES_ALL, "", "in")]
)
def test_there_is_a_limit_without_time(body, top, when, write, monkeypatch):
    monkeypatch.setenv("TRIBIT_PLAYER_SECONDS", "0.5")
    assert_refused(tribit("move", "--player", write(body, top)), f"0.5 s {when}", status=1)


@pytest.mark.parametrize("value", ["0", "nan", "inf", "soon"])
def test_a_limit_that_is_none(value, write, monkeypatch):
    monkeypatch.setenv("TRIBIT_PLAYER_SECONDS", value)
    assert_refused(tribit("move", "--player", write("0")), "TRIBIT_PLAYER_SECONDS must be")


@slow
def test_state_lasts_through_an_error_and_starts_afresh_after_a_crash(write):
    top = "steps = iter([lambda: 1, lambda: 1 / 0, lambda: 3, lambda: os._exit(1)])"
    with closing(make_player(write("return next(steps)()", top))) as player:
        answers = []
        for _ in range(5):
            try:
                answers.append(player.choose(Position.start()).move)
            except PlayerError:
                answers.append("error")
    assert answers == [1, "error", 3, "error", 1]


@slow
def test_every_kind_of_position_arrives_whole(write):
    top = "import numpy\nfrom tribit.engine import Choice"
    body = "return Choice(position.legal_moves()[-1], {numpy.int8(1): numpy.int8(position.left)})"
    with closing(make_player(write(body, top))) as player:
        for game in "ultimate", "renju", "connect6", "infinite", "3x3+wild":
            position = Position.start(game)
            position = position.play(position.legal_moves()[0])
            expected = Choice(position.legal_moves()[-1], {1: position.left})
            assert player.choose(position) == expected


@slow
def test_what_it_prints_or_writes_is_kept_out_of_the_answer(write, tmp_path):
    top = f"log = open({str(tmp_path / 'log')!a}, 'w')"
    body = "print('hm', end=''); os.write(1, b'raw'); log.write('kept'); return 5"
    with start("sim", "--x", write(body, top), "--o", "human", "--moves", "", "--json") as process:
        out, err = process.communicate()
    assert out.startswith(b'{"game": "3x3", "moves": [5]')
    assert b"hm" in err
    assert b"raw" in err
    assert (tmp_path / "log").read_text() == "kept"
