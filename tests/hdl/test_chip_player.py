import random
from functools import cache

import pytest

from support.commands import as_json, assert_refused, tribit
from support.terminal import listen, type_in
from tribit.engine import Client, DeviceError, Geometry, Position, make_player
from tribit.sim import Noise, SimulatedDevice, play_game
from tribit.sim.device.chip import SimulatedChip


@pytest.fixture(scope="module")
def choose():
    chip = SimulatedChip(Geometry.parse("3x3"))
    return cache(lambda position: chip.choose(position).move)


@pytest.fixture
def device():
    return SimulatedDevice(timing="lab", chip_player=True)


@pytest.mark.parametrize(("seat", "opponent"), ["XO", "OX"])
def test_it_never_loses_whatever_the_opponent_does(choose, seat, opponent):
    def results(position):
        if position.over:
            return {position.result}
        moves = [choose(position)] if position.to_move == seat else position.legal_moves()
        return set().union(*(results(position.play(cell)) for cell in moves))

    assert results(Position.start()) == {seat, "draw"}


def test_in_every_position_its_move_is_legal_and_takes_any_win(choose):
    positions = {Position.start()}
    seen = 0
    while positions:
        for position in positions:
            after = [position.play(cell) for cell in position.legal_moves()]
            can_win = any(each.result == position.to_move for each in after)
            assert (position.play(choose(position)).result == position.to_move) == can_win
        seen += len(positions)
        following = {each.play(cell) for each in positions for cell in each.legal_moves()}
        positions = {position for position in following if not position.over}
    assert seen == 5478 - 958  # all positions, less those that end a game


@pytest.mark.parametrize("game", ["1x1", "2x2", "4x4", "3x5k3", "7x7k6", "15x15k5"])
def test_on_other_fields_it_plays_a_best_move_of_pro(game):
    geometry = Geometry.parse(game)
    rng = random.Random(game)
    chip = SimulatedChip(geometry)
    pro = make_player("pro", geometry)
    position = Position.start(geometry)
    for _ in range(80):
        move = chip.choose(position).move
        scores = pro.choose(position).scores
        assert scores[move] == max(scores.values())
        position = position.play(rng.choice([move, rng.choice(position.legal_moves())]))
        if position.over:
            position = Position.start(geometry)


def test_the_host_gives_and_takes_seats(device):
    assert type_in(device, "ao\nX1\n") == ["H+ ......... x", "H+ X........ o", "C+ X...O.... x"]
    assert type_in(device, "N\nX5\n")[-1] == "C+ O...X.... x"
    assert type_in(device, "A X\n") == ["H+ O...X.... x", "C+ O.X.X.... o"]
    assert type_in(device, "$A-*48\nO7\n") == ["H+ O.X.X.... o", "H+ O.X.X.O.. x"]
    assert [line[1] for line in type_in(device, "A\nAN\nAX5\nAXO\nA-X\nA\r")] == ["!"] * 6


def test_the_pins_add_to_the_hosts_choice_and_two_chips_draw(device):
    device.simulation.set("auto_o", 1)
    lines = type_in(device, "AX\n")
    assert [line[:2] for line in lines] == ["H+"] + ["C+"] * 9
    assert lines[-1].endswith(" D")
    changes = []
    device.simulation.watch(device.simulation.paths(), lambda *change: changes.append(change))
    device.simulation.tick(1000)
    assert changes == []


@pytest.mark.parametrize("game", ["3x3", pytest.param("20x20k7", marks=pytest.mark.slow)])
def test_it_answers_within_a_millisecond(game):
    simulation = SimulatedDevice(game, chip_player=True).simulation
    simulation.set("auto_x", 1)
    simulation.run(1e6, until="turn_o")
    assert simulation.get("cells_x").bit_count() == 1


@pytest.mark.slow
def test_a_choice_made_for_an_earlier_field_is_not_played():
    device = SimulatedDevice("9x9k5", "lab", chip_player=True)
    type_in(device, "X1\nO2\n")
    device.line.write(b"AX\nN\n")  # the new game starts while it is thinking
    lines = listen(device) + type_in(device, "?\n")
    assert lines[-1][3:].index("X") == 40


def test_a_game_on_a_noisy_line_is_the_same_game():
    noise = Noise(bit_errors=0.001, seed=3)
    clean, noisy = (
        play_game(SimulatedDevice(timing="lab", chip_player=True, noise=each), "novice", "chip")
        for each in (Noise(), noise)
    )
    assert noisy.moves == clean.moves == [turn.cell for turn in noisy.turns]
    assert {turn.report.source for turn in clean.turns if turn.seat == "O"} == {"C"}


def test_a_device_without_one_says_so():
    with pytest.raises(DeviceError, match="no on-chip player"):
        Client(SimulatedDevice(timing="lab").line).let_chip_move()


def test_from_the_command_line():
    assert as_json("sim", "--x", "chip", "--o", "Chip", "--timing", "lab")["result"] == "draw"
    assert as_json("move", "--player", "chip", "--moves", "1,5,9")["move"] == 2
    assert "O plays 5" in tribit("play", "--o", "chip", "--timing", "lab", typed="1\n").out
    assert_refused(tribit("sim", "--o", "chip", "--game", "1x30k21"), "lines of up to 20")
