import pytest

from support.commands import as_json, assert_refused, tribit


def test_a_move_and_its_scores():
    assert tribit("move", "--moves", "1,5,2").out == "3\n"
    assert as_json("move", "--position", "xx./oo./..x") == {
        "move": 6,
        "scores": {"3": 1018, "6": 10009, "7": 18, "8": 9},
    }
    assert list(as_json("move", "--player", "random")) == ["move"]
    assert "1015" in tribit("move", "--moves", "1,5,2", "--scores").out


def test_a_puzzle_and_a_field_too_large_for_the_circuit():
    assert as_json("move", "--position", "OO.......", "--to-move", "X")["move"] == 3
    assert as_json("move", "--game", "100x100", "--moves", "1 101 2 102 3 103 4")["move"] == 5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--moves 5,5", "cell 5 is already marked"),
        ("--moves 10", "no cell 10"),
        ("--moves 1,4,2,5,3", "won by X"),
        ("--position XXX......", "3 X and 0 O"),
        ("--position X........ --moves 1", "not both"),
        ("--position X........ --to-move y", "x or o"),
        ("--player human", "the programs are"),
        ("--time 0", "--time"),
    ],
)
def test_bad_input(arguments, words):
    assert_refused(tribit("move", *arguments.split()), words)
