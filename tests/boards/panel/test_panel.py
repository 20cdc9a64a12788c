"""The panel against electrical models of what people wire to it."""

import random
from collections import Counter

import pytest

from tribit.boards.catalogue import find_board
from tribit.boards.panel.panel import LETTER_D, LETTER_O, LETTER_X, Panel
from tribit.boards.setup import Setup
from tribit.boards.wiring import links_of
from tribit.engine import Client, Geometry
from tribit.hdl import Timing
from tribit.sim import Keys, SerialLine, Simulation

MS = 1_000_000
LEGEND = "123A", "456B", "789C", "*0#D"


class SlowSetup(Setup):
    timing = Timing(clock_hz=921_600)


class Bench:
    def __init__(self, board, game="3x3", **options):
        self.setup = SlowSetup(*find_board(board), Geometry.parse(game), **options)
        self.sim = Simulation(Panel(self.setup), clock_hz=self.setup.timing.clock_hz)
        self.client = Client(SerialLine(self.sim, "host_rx", "host_tx", 115_200))

    def cells(self):
        return self.client.refresh().cells

    def press(self, port, key=1):
        self.sim.run(Keys(self.sim, port).press(key, hold_ns=60 * MS) - self.sim.time_ns + 40 * MS)

    def seen(self, port, seconds=1.1):
        """The values that a port takes."""
        return {self.sim.run(20 * MS) or self.sim.get(port) for _ in range(round(seconds * 50))}

    def hold(self, keys, milliseconds, ending="", bounce=0):
        """A keypad with no diodes: a column is low if any chain of keys joins it to a low row."""
        rng, end = random.Random(keys), self.sim.time_ns + milliseconds * MS
        closed = [(r, row.index(key)) for key in keys for r, row in enumerate(LEGEND) if key in row]
        while (left := end - self.sim.time_ns) > 0:
            now = closed if left < (milliseconds - bounce) * MS or rng.random() < 0.5 else []
            low_rows = {r for r in range(4) if self.sim.get(f"keypad_rows{ending}") >> r & 1}
            assert len(low_rows) == 1
            for _ in now:
                low_columns = {column for row, column in now if row in low_rows}
                low_rows |= {row for row, column in now if column in low_columns}
            low = sum({1 << column for row, column in now if row in low_rows})
            self.sim.set(f"keypad_columns{ending}", low)
            self.sim.run(MS, until=f"keypad_rows{ending}")

    def tap(self, keys, ending=""):
        for key in keys:
            self.hold(key, 50, ending, bounce=5)
            self.hold("", 40, ending)


@pytest.mark.parametrize("kind", ["3x4", "4x4"])
def test_one_keypad_serves_both_players(kind):
    bench = Bench("icebreaker", keys=kind)
    bench.tap("50" + "A" * (kind == "4x4") + "1529")
    assert bench.cells() == "OX..X...O"
    bench.tap("*73")
    assert bench.cells() == "..O...X.."
    bench.tap("#")
    assert bench.cells() == "..O.X.X.."


def test_a_key_held_down_plays_once():
    bench = Bench("icebreaker", keys="3x4")
    bench.hold("5", 300)
    assert [bench.client.wait(0.01).verdict, bench.client.wait(0.01)] == ["+", None]


def test_a_keypad_each_and_a_field_that_fills_it():
    bench = Bench("icebreaker", "4x4", keys="4x4", one_each=True)
    bench.tap("*D", "_x")
    bench.tap("#", "_o")
    assert bench.cells() == "." * 12 + "X.O."


@pytest.mark.parametrize(("keys", "ghost"), [("780", "*"), ("124", "5"), ("890", "#")])
def test_ghost_keys_do_nothing(keys, ghost):
    bench = Bench("icebreaker", keys="3x4")
    bench.tap("3")
    columns = set()
    bench.sim.watch("keypad_columns", lambda _, __, value: columns.add(value))
    bench.hold(keys, 60)
    assert [value.bit_count() for value in columns if value] == [2], f"no ghost of {ghost}"
    for fewer in keys[:2], keys[:1], "":  # nor does the last key to come up
        bench.hold(fewer, 60)
    assert bench.cells() == "..X......"
    bench.tap("6")
    assert bench.cells() == "..X..O..."


@pytest.mark.parametrize("common", ["cathode", "anode"])
def test_the_matrix_lights_the_marks_and_nothing_else(common):
    bench = Bench("icestick", matrix=common)
    for cell in 1, 5, 9, 2, 8:
        bench.client.move(cell)
    links = [link for link in links_of(bench.setup) if link.port.startswith("matrix")]
    lit, most, cycles = Counter(), 0, 0
    while cycles < 30_000:
        high = {(k.port, k.bit): bench.sim.get(k.port) >> k.bit & 1 ^ k.active_low for k in links}
        forward = 1 if common == "cathode" else -1
        on = [
            (seat, 3 * row + column + 1)
            for seat in "xo"
            for row in range(3)
            for column in range(3)
            if high[f"matrix_{seat}", column] - high["matrix_rows", row] == forward
        ]
        lit.update(on)
        most, cycles = max(most, len(on)), cycles + 7
        bench.sim.tick(7)
    assert set(lit) == {("x", 1), ("x", 9), ("x", 8), ("o", 5), ("o", 2)}
    assert max(lit.values()) < 1.15 * min(lit.values())
    assert most <= 3


def test_the_matrix_is_dark_around_each_change_of_row():
    bench = Bench("icestick", matrix="anode")
    for cell in 1, 2, 5, 4, 8, 9:
        bench.client.move(cell)
    changes = []
    for _ in range(3000):
        before = bench.sim.get("matrix_rows"), bench.sim.get("matrix_x")
        bench.sim.tick()
        if bench.sim.get("matrix_rows") != before[0]:
            changes.append((before[1], bench.sim.get("matrix_x")))
    assert changes == [(0, 0)] * 3


def test_buttons_and_status_leds():
    bench = Bench("ulx3s-12f", keys="buttons")
    assert bench.seen("status") == {0, 1}
    bench.press("keys", 1)
    assert bench.seen("status") == {0b10, 0b11}
    bench.press("chip_seat")
    assert (bench.cells(), bench.sim.get("status") >> 1) == ("X...O....", 0b10000)
    for cell in 2, 4:
        bench.press("keys", cell)
    assert (bench.cells(), bench.sim.get("status") >> 1) == ("XXOXO.O..", 0b10100)
    bench.press("chip_seat")
    bench.press("new_game")
    assert bench.cells() == "........."
    for cell in 1, 2, 3, 5, 4, 6, 8, 7, 9:
        bench.client.move(cell)
    assert bench.sim.get("status") >> 1 == 0b00110


def test_the_de10_lite_plays_from_its_switches():
    bench, switches = Bench("de10-lite"), 0b000010011
    bench.sim.set("switches", switches)
    bench.sim.run(100 * MS)
    assert bench.cells() == "........."
    for cell in 1, 4, 2, 5:
        assert bench.sim.get("segments") >> 35 == (LETTER_X if cell < 3 else LETTER_O)
        for _ in range(5):  # it bounces
            bench.sim.set("switches", switches := switches ^ 1 << cell - 1)
            bench.sim.run(1.5 * MS)
        bench.sim.run(80 * MS)
    assert bench.cells() == "XX.OO...."
    assert bench.seen("cell_leds") == {0b000011, 0b011011}
    bars = {value & (1 << 35) - 1 for value in bench.seen("segments")}
    assert bars == {0b0000001_0000001, 0b1000001_1000001}
    bench.client.move(3)
    assert {value >> 35 for value in bench.seen("segments")} == {0, LETTER_X}
    bench.press("new_game")
    assert bench.cells() == "........."
    for cell in 1, 2, 3, 5, 4, 6, 8, 7, 9:
        bench.client.move(cell)
    assert {value >> 35 for value in bench.seen("segments")} == {LETTER_D}
