"""The simulated device's bench, with no tab, server or browser."""

import random
import re

import pytest

from tribit.app.web import act_queue
from tribit.app.web.circuit_bench import MAX_HOLDS, CircuitBench
from tribit.engine import InputError
from tribit.labs.fault_hunt import Fault
from tribit.sim.core import timeline
from tribit.sim.device.circuit import Circuit

SLOW = 1e-7
CELL_5 = "controller.decoder_x_2.f2"


def make(fault=None, timing="lab"):
    circuit = Circuit("3x3", timing)
    return CircuitBench(circuit.device(), circuit.geometry, circuit.timing, fault, {})


def finish(bench):
    bench.cursor.move_to(bench.timeline.end)
    return bench.position.cells


def played(*cells, **options):
    bench = make(**options)
    for cell in cells:
        bench.play(cell)
        finish(bench)
    return bench


def lines(bench, wire):
    bench.resend()
    return [line.text for line in bench.frame()["lines"]["items"] if line.wire == wire]


def queued(bench):
    return bench.frame()["time"]["queued"]


@pytest.fixture(params=[(False, 1), (True, SLOW)], ids=["paused", "slow"])
def halted(request):
    bench = make()
    bench.cursor.run(*request.param)
    return bench


def test_sendings_are_queued(halted):
    for text in b"X5\n", b"O1\n", b"?\n":
        halted.send(text)
    assert finish(halted) == "O...X...."
    assert lines(halted, "host_rx") == ["X5", "O1", "?"]
    assert [line[:2] for line in lines(halted, "host_tx")] == ["H+", "H+", "H="]


def test_presses_take_turns_and_a_new_game_waits_for_its_own(halted):
    halted.play(5)
    halted.new_game()
    for cell in 1, 2, 3:
        halted.play(cell)
    assert (halted.position.cells, halted.moves) == (".........", [1, 2, 3])
    assert finish(halted) == "XOX......"


def test_a_hold_lasts_for_the_presses_made_under_it(halted):
    halted.hold(CELL_5, 0, 0)
    halted.play(5)
    halted.hold(CELL_5, 0, None)
    halted.play(5)
    assert finish(halted) == "....X...."
    assert [line[1] for line in lines(halted, "host_tx")] == ["B", "+"]


def test_a_hold_cuts_into_a_move_at_a_pause():
    bench = make()
    bench.play(5)
    bench.cursor.seek(bench.cursor.cycle + 10)
    bench.hold(CELL_5, 0, 0)
    assert bench.frame()["faults"]["holds"] == [[CELL_5, 0, 0]]
    assert finish(bench) == "........."


def test_the_queue_is_counted_and_bounded(monkeypatch):
    monkeypatch.setattr(act_queue, "MAX_QUEUED", 3)
    bench = make()
    bench.cursor.run(False, 1)
    for cell in 1, 2, 3:
        bench.play(cell)
    with pytest.raises(InputError, match="3 actions are queued"):
        bench.play(4)
    counts = [queued(bench)]
    for direction in 1, 1, -1, 1, 1:
        bench.step_move(direction)
        counts.append(queued(bench))
    assert counts == [3, 2, 1, 1, 1, 0]


def test_only_an_act_in_the_past_replaces_what_came_after():
    bench = played(5, 1, 9)
    bench.step_move(-1)
    bench.step_move(-1)
    bench.play(2)
    bench.play(3)
    assert finish(bench) == ".OX.X...."


@pytest.mark.slow
def test_acts_keep_their_order_wherever_the_cursor_has_got_to():
    rng = random.Random(1)
    for _ in range(20):
        hurried = make()
        patient = make()
        for _ in range(12):
            name, *arguments = rng.choice(
                [*[("play", rng.randint(1, 9))] * 3, ("send", b"?\n"), ("new_game",)]
            )
            for bench in hurried, patient:
                getattr(bench, name)(*arguments)
            finish(patient)
            hurried.cursor.move_to(hurried.cursor.cycle + rng.choice([0, 30, 300, 3000]))
        finish(hurried)
        assert lines(hurried, "host_tx") == lines(patient, "host_tx")


def test_moves_step_back_across_a_new_game():
    bench = played(5, 1)
    bench.new_game()
    bench.play(9)
    finish(bench)
    seen = []
    for _ in range(4):
        bench.step_move(-1)
        seen.append(bench.position.cells)
    assert seen == [".........", "O...X....", "....X....", "........."]


@pytest.mark.parametrize(
    ("wire", "timing"),
    [
        ("controller.turn.accepted", "lab"),
        ("controller.accepted", "lab"),
        pytest.param("controller.outcome_valid", "lab", marks=pytest.mark.slow),
        pytest.param("controller.accepted", "board", marks=pytest.mark.slow),
    ],
)
def test_a_circuit_that_never_rests_keeps_its_past(wire, timing):
    bench = played(5, 1, timing=timing)
    bench.hold(wire, 0, 1)
    bench.send(b"?\n")
    bench.new_game()
    finish(bench)
    time = bench.frame()["time"]
    assert (time["restless"], time["start"], bench.waiting) == (True, time["origin"], None)
    bench.cursor.seek(time["end"] + 1)
    assert bench.cursor.cycle == time["end"] + 1
    bench.cursor.seek(time["start"])
    bench.step_move(1)
    assert bench.position.cells == "....X...."


def test_a_wire_that_is_too_busy_to_keep_is_still_read_rightly(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_CHANGES_A_STRETCH", 50)
    bench = make()
    bench.hold("controller.accepted", 0, 1)
    bench.cursor.seek(bench.timeline.end - 10)
    (wave,) = [each for each in bench.frame()["waves"]["items"] if each["path"] == "turn_o"]
    assert [text for _, text in wave["changes"]][-2] == "too busy to draw"
    turn = bench.position.to_move
    bench.cursor.seek(bench.cursor.cycle + 1)
    assert bench.position.to_move != turn


@pytest.mark.parametrize("level", [0, 1])
def test_the_planted_fault_is_held_like_any_wire_and_outlasts_its_release(level):
    bench = make(Fault(CELL_5, 0))
    bench.hold(CELL_5, 0, level)
    assert bench.frame()["faults"]["holds"] == [[CELL_5, 0, level]]
    bench.hold(CELL_5, 0, None)
    bench.new_game()
    bench.play(5)
    assert (finish(bench), bench.frame()["faults"]["holds"]) == (".........", [])


@pytest.mark.slow
def test_a_hunt_differs_only_in_behaviour(tmp_path):
    """Until cell 5 or 9 is pressed, these two faults do nothing."""
    shown = []
    for wire in CELL_5, "controller.decoder_o_3.f3":
        bench = make(Fault(wire, 0))
        bench.send(b"X1\n")
        finish(bench)
        bench.cursor.run(False, 1)
        bench.select("controller.decoder_x_2")
        bench.hold(CELL_5, 0, 0)
        for path in bench.timeline.simulation.paths("*.rs_trigger_?.s")[: MAX_HOLDS // 2]:
            bench.hold(path, 0, 0)
        for path in bench.timeline.simulation.paths("*.rs_trigger_?.r")[: MAX_HOLDS // 2 - 1]:
            bench.hold(path, 0, 0)
        bench.write_vcd(tmp_path / "a.vcd")
        shown.append((bench.frame(), (tmp_path / "a.vcd").read_bytes()))
    first, second = shown
    assert first == second


def test_skew_changes_no_earlier_line():
    bench = make()
    bench.send(b"X5\n")
    finish(bench)
    before = lines(bench, "host_tx")
    bench.spoil(skew=0.1, errors=0, glitches=0, bounce=0)
    bench.play(1)
    finish(bench)
    bench.spoil(skew=0, errors=0, glitches=0, bounce=0)
    bench.send(b"?\n")
    first, *garbled, last = lines(bench, "host_tx")
    assert [first] == before
    assert "\\x" in "".join(garbled)
    assert last.startswith("H= O...X....")


@pytest.mark.slow
def test_a_garbled_reply_stays_as_it_was_first_shown():
    bench = make()
    bench.spoil(skew=-0.07, errors=0, glitches=0, bounce=0)
    shown = []
    for cell in range(1, 10):
        bench.play(cell)
        finish(bench)
        assert lines(bench, "host_tx")[: len(shown)] == shown
        shown = lines(bench, "host_tx")


@pytest.mark.slow
def test_the_monitor_shows_a_line_whole_just_when_the_device_took_it():
    verdicts = set()
    for percent in range(-8, 9):
        bench = make()
        bench.spoil(skew=percent / 100, errors=0, glitches=0, bounce=0)
        bench.send(b"X5\n")
        was_taken = finish(bench) == "....X...."
        assert (lines(bench, "host_rx") == ["X5"]) == was_taken, percent
        verdicts.add(was_taken)
    assert verdicts == {True, False}


def test_the_vcd_has_the_pages_times_after_the_start_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_ACTIONS", 5)
    bench = played(1, 2, 3, 5, 4, 6)
    time = bench.frame()["time"]
    assert time["start"] > time["origin"]
    bench.write_vcd(tmp_path / "a.vcd")
    text = (tmp_path / "a.vcd").read_text(encoding="utf-8")

    def stamp(cycle):
        return f"#{round((cycle - time['origin']) * 1e9 / bench.timing.clock_hz)}"

    stamps = re.findall(r"^#\d+", text, re.M)
    assert (stamps[0], stamps[-1]) == (stamp(time["start"]), stamp(time["end"]))
    marked_at, _ = bench.timeline.traces["cells_o"][-1]
    changes_then = text.partition(f"\n{stamp(marked_at)}\n")[2].partition("\n#")[0]
    assert "b110010 " in changes_then


def test_benches_of_one_design_share_its_drawing():
    assert make().select("") is make().select("")
