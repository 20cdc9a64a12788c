from math import log2

import pytest

from support.commands import as_json, assert_refused, tribit

slow = pytest.mark.slow


def test_the_known_figures():
    found = as_json("solve")
    assert (found["value"], found["games"], found["nodes"]) == ("draw", 255_168, 549_946)
    assert found["results"] == {"X": 131_184, "O": 77_904, "draw": 46_080}
    assert list(found["lengths"].values()) == [1440, 5328, 47_952, 72_576, 127_872]
    assert (found["positions"], found["moves"], found["final_positions"]) == (5478, 16_167, 958)
    assert list(found["final_results"].values()) == [626, 316, 16]
    alike = found["up_to_symmetry"]
    assert (alike["positions"], alike["games"], *alike["final_results"].values()) == (
        765,
        26_830,
        91,
        44,
        3,
    )
    assert found["bits"] == {"move": log2(9), "position": log2(5478), "game": log2(255_168)}


@pytest.mark.parametrize(("move", "safe"), [(5, [1, 3, 7, 9]), (1, [5]), (2, [1, 3, 5, 8])])
def test_safe_answers(move, safe):
    assert as_json("solve", "--moves", move)["best"] == safe


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ("3x3+nodiag", "draw"),
        pytest.param("4x4", "draw", marks=slow),
        ("3x4", "X"),
        ("4x4k3", "X"),
        ("3x3+torus", "X"),
    ],
)
def test_solved_games(game, value):
    assert as_json("solve", "--game", game)["value"] == value


def test_anyline_is_won_from_every_first_move():
    assert as_json("solve", "--game", "3x3+anyline")["values"] == dict.fromkeys("123456789", "X")


CHANCES = {
    "random": [(58.49, 28.81, 12.70), (6.09, 69.97, 23.93), (2.77, 75.69, 21.54)],
    "reactive": [(89.55, 1.31, 9.14), (31.14, 17.38, 51.48), (14.87, 11.14, 73.99)],
    "opening": [(91.67, 0.69, 7.64), (34.53, 10.57, 54.90), (11.24, 1.90, 86.86)],
}


@slow
@pytest.mark.parametrize("x", CHANCES)
def test_exact_chances(x):
    for o, expected in zip(CHANCES, CHANCES[x], strict=True):
        found = as_json("solve", "--x", x, "--o", o)["chances"]
        assert tuple(round(100 * chance, 2) for chance in found.values()) == expected


@slow
@pytest.mark.parametrize("player", ["rules", "book", "perfect"])
def test_those_that_never_lose(player):
    assert as_json("solve", "--x", player, "--o", "random")["chances"]["O"] == 0
    assert as_json("solve", "--x", "random", "--o", player)["chances"]["X"] == 0


def test_the_tree(tmp_path):
    shown = tribit("solve", "--position", "XOX/.O./.X.", "--tree", "--depth", 1).out
    assert [line.split()[1:] for line in shown.splitlines() if line[1:2] == "-"] == [
        ["O4", "0"], ["O6", ">=0"], ["O7", ">=0"], ["O9", ">=0"],
    ]  # fmt: skip
    tribit("solve", "--position", "XOX/.O./.X.", "--tree", "-o", tmp_path / "tree.svg")
    assert ">cut<" in (tmp_path / "tree.svg").read_text("utf-8")


def test_what_is_out_of_reach():
    assert_refused(tribit("solve", "--game", "gomoku"), "out of reach")
    assert_refused(tribit("solve", "--game", "4x4", "--count"), "out of reach")
    assert_refused(tribit("solve", "--x", "novice", "--o", "pro"), "measure them with match")
