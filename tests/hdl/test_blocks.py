"""Each small block against its truth table, on Amaranth's own simulator."""

from itertools import product

import pytest

from tribit.engine import Geometry
from tribit.hdl import ParameterError, Timing, Tribit, make_block
from tribit.hdl.catalogue import catalogue
from tribit.netlist.from_amaranth import read
from tribit.sim import Simulation


def bench(block, game="3x3", backend="amaranth"):
    return Simulation(make_block(block, game, "lab"), backend=backend)


def apply(simulation, **inputs):
    for path, value in inputs.items():
        simulation.set(path, value)


@pytest.mark.parametrize(("q", "s", "r"), list(product((0, 1), repeat=3)))
def test_rs_trigger(q, s, r):
    trigger = bench("rs_trigger")
    apply(trigger, s=q)
    trigger.tick()
    apply(trigger, s=s, r=r)
    assert trigger.get("q") == q
    trigger.tick()
    if r:
        assert trigger.get("q") == 0
    elif s:
        assert trigger.get("q") == 1
    else:
        assert trigger.get("q") == q


def test_tri_bi_trigger_keeps_marks_until_cleared():
    row = bench("tri_bi_trigger")
    seen = []
    for x, o, clear in (1, 0, 0), (0, 4, 0), (0, 0, 0), (2, 0, 0), (4, 1, 1):
        apply(row, set_x=x, set_o=o, clear=clear)
        row.tick()
        seen.append((row.get("cells_x"), row.get("cells_o")))
    assert seen == [(1, 0), (1, 4), (1, 4), (3, 4), (0, 0)]


def test_row_permit():
    permit = bench("row_permit")
    for bit, (x, o, has_x, has_o, turn_o, over) in product((1, 2, 4), product((0, 1), repeat=6)):
        others = 0b111 - bit
        apply(permit, select_x=bit if x else 0, select_o=bit if o else 0, turn_o=turn_o, over=over)
        apply(permit, cells_x=bit if has_x else others, cells_o=bit if has_o else 0)
        free = not (has_x or has_o or over)
        assert permit.get("set_x") == (bit if x and free and not turn_o else 0)
        assert permit.get("set_o") == (bit if o and free and turn_o else 0)


@pytest.mark.parametrize("row", [1, 2, 3])
def test_decoder(row):
    decoder = bench(f"decoder:{row}")
    for number in range(16):
        apply(decoder, **{f"x{bit + 1}": number >> bit & 1 for bit in range(4)})
        outputs = [decoder.get(f"f{column}") for column in (1, 2, 3)]
        assert outputs == [number == 3 * row - 3 + column for column in (1, 2, 3)]


def test_encoder():
    encoder = bench("encoder")
    for keys in range(512):
        apply(encoder, keys=keys)
        assert encoder.get("number") == (keys.bit_length() if keys.bit_count() == 1 else 0)


@pytest.mark.parametrize(("pin", "output"), [("cells_x", "x_wins"), ("cells_o", "o_wins")])
def test_a_win_is_true_for_282_of_the_512_inputs(pin, output):
    logic = bench("win_logic")
    wins = 0
    for cells in range(512):
        logic.set(pin, cells)
        wins += logic.get(output)
    assert wins == 282


def test_win_logic_against_the_uci_endgame_data(outside_data):
    logic = bench("win_logic", backend="jit")
    results = []
    for line in outside_data("tic-tac-toe.data").read_text("utf-8").split():
        *cells, label = line.split(",")
        for seat in "xo":
            logic.set(f"cells_{seat}", sum(1 << n for n, mark in enumerate(cells) if mark == seat))
        assert logic.get("x_wins") == (label == "positive")
        assert logic.get("full") == ("b" not in cells)
        results.append([logic.get(output) for output in ("x_wins", "o_wins", "draw")])
    assert [sum(column) for column in zip(*results, strict=True)] == [626, 316, 16]


@pytest.mark.parametrize(("held", "passes"), [(16, False), (17, True)])
def test_debounce_needs_a_pattern_to_stand_still(held, passes):
    debounce = bench("debounce")
    seen = []
    debounce.watch("steady", lambda cycle, _, value: seen.append((cycle, value)))
    debounce.schedule("raw", [(1, 4), (5, 0), (8, 4), (8 + held, 0)])
    debounce.tick(80)
    assert seen == ([(8 + 19, 4), (8 + held + 19, 0)] if passes else [])


@pytest.mark.parametrize("chip_player", [False, True])
@pytest.mark.parametrize("game", ["3x3", "1x1", "3x6"])
def test_the_catalogue_lists_exactly_the_blocks_in_the_device(game, chip_player):
    blocks = catalogue(Geometry.parse(game), Timing.named("lab"), chip_player)
    kinds = [kind for kinds in blocks.values() for kind in kinds]
    instances = []
    read(Tribit(game, "lab", chip_player), instances.append)
    ours = [each for each in instances if type(each).__module__.startswith("tribit.")]
    assert all(sum(kind.describes(each) for kind in kinds) == 1 for each in ours)
    assert all(any(map(kind.describes, ours)) for kind in kinds)


def test_the_named_timings():
    board = Timing.named("board")
    lab = Timing.named("lab")
    assert (board.clock_hz, board.divisor, board.debounce_cycles) == (12_000_000, 104, 120_000)
    assert (lab.clock_hz, lab.divisor, lab.debounce_cycles) == (921_600, 8, 16)


@pytest.mark.parametrize(
    ("timing", "cause"),
    [
        ({"clock_hz": 1_000_000}, "within 2%"),
        ({"baud": 6_000_000}, "too fast"),
        ({"baud": 0}, "above 0"),
        ({"clock_hz": -1}, "clock"),
        ({"debounce_us": float("nan")}, "debounce"),
    ],
)
def test_timings_that_are_refused(timing, cause):
    with pytest.raises(ParameterError, match=cause):
        Timing(**timing)
