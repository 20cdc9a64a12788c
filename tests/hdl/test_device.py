"""The whole device, through its pins."""

import random

import pytest

from support.terminal import Model, listen, signed, type_in
from tribit.hdl import Tribit, make_block
from tribit.hdl.messages import OUTCOME, Verdict
from tribit.netlist.from_amaranth import read
from tribit.sim import SerialSender, SimulatedDevice, Simulation
from tribit.sim.models.uart import frame_bits

PINS = "cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw"


@pytest.fixture
def device():
    return SimulatedDevice(timing="lab")


def assert_pins_show(device, position):
    marks = [sum(1 << n for n, mark in enumerate(position.cells) if mark == seat) for seat in "XO"]
    flags = [position.to_move == "O", *(position.result == each for each in ("X", "O", "draw"))]
    assert [device.simulation.get(pin) for pin in PINS] == marks + flags


def test_the_pins():
    outputs = dict.fromkeys(["host_tx", *PINS], "out")
    inputs = {"key_new": "in", "host_rx": "in"}
    assert read(Tribit("4x4")).top.ports == {"keys_x": "in", "keys_o": "in"} | inputs | outputs
    assert read(Tribit("1x17")).top.ports == inputs | outputs


def test_there_is_no_greeting_and_the_published_lines_are_exact(device):
    assert listen(device) == []
    device.line.write(b"I\r$X5*49\n")
    device.simulation.run(5e6)
    assert device.line.read(0) == b"tribit 1 3x3*59\r\nH+ ....X.... o*54\r\n"


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        ("x5\r\no 1\r\r\n\n  \nX0 09\n", "+++"),
        ("X0\nX10\nX21\nX261\nX999\n", "RRRRR"),
        ("X\nX0005\nX5X\nN5\nNN\n5\n??\nX-5\nX\t5\n*00\n", "!" * 10),
        ("AX\nAO\nA-\n", "!!!"),
        ("X5*6d\nO1*7E\nX 9*41\n", "+++"),
        ("X5*6E\nX5*6\nX5*\nX5*6D0\n$X5\n$X169\n$\n$$X5*6D\n", "!" * 8),
        ("O5\nX5\nX5\nO5\nO0\n", "T+TBR"),
        ("X1\nO4\nX2\nO5\nX3\nO6\nX3\nO10\n?\nn\n", "+++++EER=+"),
    ],
)
def test_verdicts(device, typed, verdicts):
    assert "".join(line[1] for line in type_in(device, typed)) == verdicts


def random_line(rng, model):
    """Mostly a legal move, in any spelling. One line in four is then damaged."""
    position = model.position
    if position.over and rng.random() < 0.5:
        return rng.choice("Nn")
    cells = position.geometry.cells
    free = position.legal_moves() or [1]
    line = rng.choice(
        [f"{position.to_move}{rng.choice(free)}"] * 6
        + [f"{rng.choice('XO')}{rng.randint(0, cells + 2):0{rng.randint(1, 3)}}"] * 2
        + [f"{position.to_move}{rng.randrange(1000)}", "?", "I"]
    )
    line = rng.choice([line, line.lower(), " ".join(line), signed(line), signed(f"${line}")])
    if rng.random() < 0.25:
        at = rng.randrange(len(line) + 1)
        junk = rng.choice([rng.choice("$* 0179AaFfGg@`/:XxOo"), chr(rng.randrange(14, 256)), ""])
        line = line[:at] + junk + line[at + rng.randint(0, 1) :]
    return line


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("3x3", 500),
        ("1x1", 30),
        ("3x5k3", 100),
        pytest.param("4x4", 150, marks=pytest.mark.slow),
        pytest.param("5x7k4", 100, marks=pytest.mark.slow),
        pytest.param("20x20", 400, marks=pytest.mark.slow),
    ],
)
def test_random_lines_and_keys_against_a_model(game, lines):
    device = SimulatedDevice(game, "lab")
    model = Model(game)
    rng = random.Random(game)
    for _ in range(lines):
        seat = rng.choice("XO")
        cell = rng.randint(1, device.geometry.cells)
        if device.has_key(cell) and rng.random() < 0.2:
            device.press(seat, cell)
            assert listen(device) == [model.report("K", model.move(seat, cell))]
        else:
            line = random_line(rng, model)
            answer = model.answer(line)
            ending = rng.choice(["\n", "\r", "\r\n"])
            assert type_in(device, line + ending) == ([answer] if answer else []), line
        assert_pins_show(device, model.position)


def test_a_framing_error_spoils_its_line_alone(device):
    device.line.sender.send_bits([*frame_bits(ord("X")), *frame_bits(ord(" "))[:-1], 0, 1])
    assert type_in(device, "5\nX1\n") == ["H! ......... x", "H+ X........ o"]


def test_twelve_commands_in_a_burst_are_answered_even_behind_a_key(device):
    burst = ["N", "?", "I", "X5", "?", "N", "N", "?", "I", "X1", "?", "?"]
    model = Model("3x3")
    device.press("X", 9)
    expected = [model.report("K", model.move("X", 9)), *map(model.answer, burst)]
    assert type_in(device, "\n".join(burst) + "\n") == expected


def test_past_what_it_can_hold_whole_lines_are_dropped():
    device = SimulatedDevice("5x7k4", "lab")
    cells = [*range(21, 36), *range(10, 21)]
    answers = type_in(device, "".join(f"{'XO'[n % 2]}{cell}\n" for n, cell in enumerate(cells)))
    assert 12 < len(answers) < len(cells)
    assert "H!" in {line[:2] for line in answers[12:]}
    assert "H!" not in {line[:2] for line in answers[:12]}
    assert answers[-1][3:12] == "." * 9  # as half of a two-digit number would have marked
    assert type_in(device, "?\n")[0].startswith("H=")


def test_requests_that_wait_together_are_judged_in_order(device):
    simulation = device.simulation
    device.line.write(b"?\n")  # its report holds the rest back
    device.line.write(b"X3\n")
    for pin, keys in ("keys_o", 1 << 1), ("keys_x", 1 << 0), ("key_new", 1):
        simulation.set(pin, keys)
        simulation.tick(100)
    simulation.set("keys_x", 0)
    simulation.tick(50)
    simulation.set("keys_x", 1 << 8)  # no room for a second press
    assert listen(device) == [
        "H= ......... x",
        "K+ ......... x",
        "K+ X........ o",
        "K+ XO....... x",
        "H+ XOX...... o",
    ]


def test_a_number_too_large_for_the_bus_is_refused_not_truncated():
    controller = Simulation(make_block("controller", timing="lab"), clock_hz=921_600)
    SerialSender(controller, "line_x", 115_200).send(bytes([16 + 5]))
    controller.tick(200)
    assert controller.state("arbiter.fsm_state") == "REPORT"
    assert OUTCOME.from_bits(controller.get("outcome_payload")).verdict == Verdict.NO_SUCH_CELL
    assert controller.get("cells_x") == 0


def test_the_new_game_key_acts_once(device):
    type_in(device, "X5\n")
    device.simulation.set("key_new", 1)
    assert listen(device) == ["K+ ......... x"]
    assert type_in(device, "X1\n") == ["H+ X........ o"]


def test_reset_clears_the_game_and_half_a_line(device):
    type_in(device, "X5\nO")
    device.simulation.set("rst", 1)
    device.simulation.tick()
    device.simulation.set("rst", 0)
    assert type_in(device, "?\n") == ["H= ......... x"]


def test_the_circuit_rests_when_nothing_happens(device):
    type_in(device, "X5\nO1\nX")
    device.simulation.set("keys_o", 1)
    listen(device)
    changes = []
    device.simulation.watch(device.simulation.paths(), lambda *change: changes.append(change))
    device.simulation.tick(10_000)
    assert changes == []
