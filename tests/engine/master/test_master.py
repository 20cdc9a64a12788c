"""These limit the search by nodes or depth where they can, so that they do not depend on speed."""

import json
import random

import pytest

from tribit.engine import Geometry, Position, make_player, parse_moves, parse_position
from tribit.engine.games.renju import foul
from tribit.engine.notation import replay

slow = pytest.mark.slow


@pytest.fixture
def five(module):
    return module("tribit.engine.master.five")


@slow
@pytest.mark.parametrize("game", ["15x15k5", "gomoku", "renju"])
def test_the_compiled_board_follows_the_rules(game, five):
    from dataclasses import replace

    geometry, rng, seen = Geometry.parse(game), random.Random(2), 0
    player = make_player("master", game, 0)._search
    for _ in range(40):
        cells = ["."] * 225
        for spot in rng.sample(range(81), rng.randint(15, 40)):
            cells[15 * (spot // 9) + spot % 9] = rng.choice(rng.choice(["XXXXO", "XXO"]))
        position = replace(Position.start(game), cells="".join(cells))
        player.load(position)  # by lifting and placing, from the one before
        for cell in (n for n, mark in enumerate(cells, 1) if mark == "."):
            point = player.points[cell - 1]
            is_foul = game == "renju" and bool(foul(geometry, position.cells, cell))
            assert bool(five.is_foul(player.board, point)) == is_foul
            for side, seat in enumerate("XO"):
                wins = (
                    not (is_foul and seat == "X")
                    and replace(position, to_move=seat).play(cell).result == seat
                )
                assert (player.board["kinds"][side, point] == five.FIVE) == wins
                seen += wins
    assert seen > 20


def forced_wins(outside_data, kind):
    """The positions whose names start so: vcf wins by fours, and vct by threes too."""
    positions = {}
    for line in outside_data("renju/quintet_vcf_vct.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["name"].startswith(kind):
            cells = "".join(case["rows"]).replace("B", "X").replace("W", "O")
            attacker = "X" if case["attacker"] == "Black" else "O"
            positions[case["name"]] = parse_position(cells, "renju", attacker)
    return positions


@slow
@pytest.mark.parametrize(("kind", "count"), [("vcf", 5), ("vct", 6)])
def test_forced_wins_are_found_and_carried_out(kind, count, outside_data, five):
    positions = forced_wins(outside_data, kind)
    assert len(positions) == count
    for name, position in positions.items():
        seat = position.to_move
        attacker, defender = (make_player("master", "renju", seed) for seed in (0, 1))
        assert attacker.choose(position, 20).note == "a forced win", name
        while not position.over:
            if position.to_move == seat:
                choice = attacker.choose(position, 20)
            else:
                choice = defender.choose(position, 0.05)
            position = position.play(choice.move)
        assert position.result == seat, name


@slow
@pytest.mark.parametrize("game", ["3x3", "3x4", "corner-l", "3x3+torus"])
def test_small_games_are_played_perfectly(game, five):
    rng, master, perfect = (
        random.Random(0),
        make_player("master", game, 0),
        make_player("perfect", game),
    )
    for _ in range(30):
        position = Position.start(game)
        while not position.over:
            scores = perfect.choose(position).scores
            best, chosen = max(scores.values()), scores[master.choose(position, 5).move]
            assert (best > 0, best < 0) == (chosen > 0, chosen < 0), position
            position = position.play(rng.choice(position.legal_moves()))


@slow
@pytest.mark.parametrize("game", ["ultimate", "ultimate-closed"])
def test_ultimates_endings_against_a_plain_search(game, five):
    def value(now):
        return (
            -(now.result != "draw")
            if now.over
            else max(-value(now.play(c)) for c in now.legal_moves())
        )

    rng, master, decided = random.Random(3), make_player("master", game, 0), 0
    for _ in range(25):
        history = [Position.start(game)]
        while not history[-1].over:
            history.append(history[-1].play(rng.choice(history[-1].legal_moves())))
        position = history[-4]
        if position.cells.count(".") < (12 if game == "ultimate" else 24) and value(position) == 1:
            decided += 1
            choice = master.choose(position, 5)
            assert (choice.note, value(position.play(choice.move))) == ("a forced win", -1)
    assert decided >= 2


@slow
def test_the_best_block_so_far_is_searched_first(module):
    """Otherwise time can run out when only a losing block has been tried."""
    lines, game = module("tribit.engine.master.lines"), Geometry.parse("connect6")
    position = replay(parse_moves("a1,h8,i8,s1,a19,j8,k8,f8", game), game)
    player = lines.LinesPlayer(game, 0)
    side = player.load(position)
    for depth in 1, 2:
        lines.search(player.board, side, position.left, depth, -lines.WIN, lines.WIN, 0)
    (l8,) = parse_moves("l8", game)
    assert player.board["moves"][0, 0] == player.board["best"] == l8 - 1


@slow
def test_connect6_blocks_with_both_marks(five):
    position = replay(parse_moves("a1,h8,i8,s1,a19,j8,k8", "connect6"), Geometry.parse("connect6"))
    master = make_player("master", "connect6", 0)
    for _ in range(2):
        position = position.play(master.choose(position, 0.2).move)
    assert not any(
        position.play(a).play(b).over
        for a in range(214, 223)
        for b in range(214, 223)
        if a != b and position.at(a) == position.at(b) == "."
    )
