from collections import Counter
from functools import cache

import pytest

from tribit.engine import Geometry, IllegalMoveError, InputError, Position


@pytest.mark.parametrize(
    ("game", "lines"),
    [("3x3", 8), ("15x15k5", 572), ("15x15", 572), ("19x19k6", 924), ("3x4", 14), ("2x2k1", 4)],
)
def test_line_counts(game, lines):
    assert len(Geometry.parse(game).lines) == lines


def test_lines_are_rows_then_columns_then_diagonals():
    lines = ["".join(map(str, line)) for line in Geometry.parse("3x3").lines]
    assert lines == ["123", "456", "789", "147", "258", "369", "159", "357"]


@pytest.mark.parametrize("typed", ["4X4K3", " 4 x 4 k 3 ", "4×4k3", "4х4к3", "04x4k3"])
def test_games_as_people_type_them(typed):
    assert Geometry.parse(typed).name == "4x4k3"


@pytest.mark.parametrize("game", ["", "3", "0x3", "3x3k0", "3x3k4", "65537x5", "1x500k401", "-3x3"])
def test_bad_games(game):
    with pytest.raises(InputError):
        Geometry.parse(game)


def test_the_known_counts_of_games_and_positions():
    @cache
    def games_from(position):
        if position.over:
            return Counter({(position.result, 9 - position.cells.count(".")): 1})
        return sum((games_from(position.play(cell)) for cell in position.legal_moves()), Counter())

    games = games_from(Position.start())
    by_result, by_length = Counter(), Counter()
    for (result, length), count in games.items():
        by_result[result] += count
        by_length[length] += count
    assert by_result == {"X": 131_184, "O": 77_904, "draw": 46_080}
    assert by_length == {5: 1_440, 6: 5_328, 7: 47_952, 8: 72_576, 9: 127_872}
    assert games_from.cache_info().currsize == 5_478


@pytest.mark.parametrize(
    ("moves", "reason"),
    [([0], "range"), ([10], "range"), ([5, 5], "occupied"), ([1, 4, 2, 5, 3, 1], "over")],
)
def test_illegal_moves_give_their_reason(moves, reason):
    position = Position.start()
    for cell in moves[:-1]:
        position = position.play(cell)
    with pytest.raises(IllegalMoveError) as caught:
        position.play(moves[-1])
    assert caught.value.reason == reason
