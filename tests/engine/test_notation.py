import pytest

from tribit.engine import InputError, parse_moves, parse_position


@pytest.mark.parametrize(
    "typed",
    [
        "XX..O....",
        "xx_/_o_/___",
        "X X -|- 0 -|- - -",
        "хХ.\r\n.о.\r\n\r\n...\r\n",
        "x,x,.,.,О,.,.,.,.",
    ],
)
def test_positions_as_people_type_them(typed):
    position = parse_position(typed)
    assert (position.cells, position.to_move, position.result) == ("XX..O....", "O", "unfinished")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("XX.", "3 cells"),
        ("XX..Q....", "'Q'"),
        ("XX.......", "2 X and 0 O"),
        ("O........", "0 X and 1 O"),
        ("XXXOOO...", "both"),
        ("XXXOO.O..", "O has moved after X won"),
    ],
)
def test_bad_positions_name_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(typed)


def test_a_puzzle_may_have_any_counts():
    assert parse_position("XX.......", to_move="х").to_move == "X"


@pytest.mark.parametrize("typed", ["5,1,9", "5; 1; 9;", " 5 1\r\n9 ", "b2,A3,c1", "05,,1,9"])
def test_moves_as_people_type_them(typed):
    assert parse_moves(typed) == [5, 1, 9]


def test_squares_on_a_large_field():
    assert parse_moves("h8 a15 o1", "15x15") == [113, 1, 225]


@pytest.mark.parametrize("typed", ["5,x", "d1", "a4", "a0", "-1", "1.5", "²", "9" * 5000])
def test_bad_moves(typed):
    with pytest.raises(InputError):
        parse_moves(typed)
