import csv
import random
import re
import subprocess
from itertools import combinations, pairwise, product
from xml.etree import ElementTree

import pytest

from support.commands import assert_refused, tribit
from tribit.engine import Geometry
from tribit.explain.drawing import Rectangle
from tribit.explain.minimise import Cube, TooLarge, minimal, minterms
from tribit.explain.placing import place
from tribit.explain.report import Equation, Figure, Table
from tribit.explain.routing import GRID
from tribit.explain.sections import PARTS, Explanation
from tribit.explain.symbols import box_for
from tribit.hdl import Timing, make_block
from tribit.hdl.catalogue import catalogue
from tribit.netlist.from_amaranth import read
from tribit.sim import Simulation

CATALOGUE = catalogue(Geometry.parse("3x3"), Timing.named("lab"), chip_player=True)
KINDS = [kind for kinds in CATALOGUE.values() for kind in kinds]


def explained(block):
    return Explanation(read(make_block(block, timing="lab")), block)


def items(explanation, part, kind):
    found = []
    for section in explanation.sections(part):
        found += (item for item in section.items if isinstance(item, kind))
    return found


def primes_by_brute_force(function, count):
    def lies_within(cube, other_function):
        return not minterms(cube, count) & ~other_function

    masks = range(1 << count)
    cubes = [Cube(fixed, values) for fixed, values in product(masks, masks) if not values & ~fixed]
    implicants = [cube for cube in cubes if lies_within(cube, function)]

    def is_prime(cube):
        others = (other for other in implicants if other != cube)
        return not any(lies_within(cube, minterms(other, count)) for other in others)

    return list(filter(is_prime, implicants))


def function_of(cover, count):
    function = 0
    for cube, minterm in product(cover, range(1 << count)):
        if minterm & cube.fixed == cube.values:
            function |= 1 << minterm
    return function


def cost(cover):
    return len(cover), sum(cube.fixed.bit_count() for cube in cover)


def assert_is_minimised(function, count):
    found = minimal(function, count)
    primes = primes_by_brute_force(function, count)
    rivals = []
    for size in range(len(found) + 1):
        covers = combinations(primes, size)
        rivals += (cover for cover in covers if function_of(cover, count) == function)
    assert function_of(found, count) == function
    assert cost(found) == min(map(cost, rivals))


def test_every_function_of_three_variables_and_some_of_four_are_minimal():
    for function in range(256):
        assert_is_minimised(function, 3)
    rng = random.Random(0)
    for _ in range(40):
        assert_is_minimised(rng.getrandbits(16), 4)


def first_row_that_fits(table, levels):
    def fits(row):
        inputs = zip(row[: table.inputs], levels, strict=False)
        return all(cell == level for cell, level in inputs if cell in ("0", "1"))

    return next(filter(fits, table.rows))


def value_of(equation, bit):
    terms = [[bit(name) == is_positive for name, is_positive in term] for term in equation.terms]
    if equation.of_sums:
        return all(map(any, terms))
    return any(map(all, terms))


@pytest.mark.slow
@pytest.mark.parametrize("block", ["encoder", "decoder:3", "row_permit", "win_logic"])
def test_tables_and_equations_are_what_the_simulator_does(block):
    explanation = explained(block)
    tables = items(explanation, "table", Table)
    equations = items(explanation, "equations", Equation)
    assert len(equations) > len(tables)

    simulation = Simulation(explanation.design)
    inputs = [name for name, way in explanation.design.top.ports.items() if way == "in"]
    rng = random.Random(block)

    def bit(name):
        path, _, place = name.rstrip("]").partition("[")
        return simulation.get(path) >> int(place or 0) & 1

    for _ in range(300):
        for name in inputs:
            simulation.set(name, rng.choice([rng.getrandbits(9), 1 << rng.randrange(9)]))
        for table in tables:
            levels = [str(bit(name)) for name in table.headings]
            assert first_row_that_fits(table, levels)[table.inputs :] == levels[table.inputs :]
        for equation in equations:
            assert value_of(equation, bit) == bit(equation.name)


VOTE = """\
from amaranth import *
from amaranth.lib.wiring import *

class Vote(Component):
    a: In(1)
    b: In(1)
    c: In(1)
    y: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.y.eq(self.a + self.b + self.c > 1)
        return m
"""


def test_a_users_design_gives_its_own_answer(tmp_path):
    file = tmp_path / "vote.py"
    file.write_text(VOTE)
    out = tribit("explain", "--from", file).out
    assert "y = a b + a c + b c\n" in out
    assert "y = (a + b) (a + c) (b + c)\n" in out
    assert re.search(r"1 +0 +1b +1abc +1a\n", out)


def test_transitions():
    (table,) = items(explained("serial_rx"), "states", Table)
    assert ["DATA", "STOP", "decided and bit_index = 7"] in [row[1:] for row in table.rows]
    assert len(table.rows) == 7
    (table,) = items(explained("rs_trigger"), "states", Table)
    assert [when for *_, when in table.rows] == ["s and not r", "r"]


def overlap(a, b):
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def run_on_each_other(a, b):
    """Two level segments may meet end to end, but two upright ones may not even touch."""
    if a.top == a.bottom == b.top == b.bottom and min(a.right, b.right) > max(a.left, b.left):
        return True
    on_one_track = a.left == a.right == b.left == b.right
    return on_one_track and min(a.bottom, b.bottom) >= max(a.top, b.top)


def segments_of(routes):
    """Each straight piece of each wire, as a rectangle with no width or no height."""
    for wire, route in routes.items():
        for line in route.lines:
            for (x0, y0), (x1, y1) in pairwise(line):
                yield wire, Rectangle(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_no_labels_overlap_and_no_wire_crosses_a_box_or_runs_on_another(kind):
    explanation = Explanation(read(kind.make()), kind.name)
    for part in "schematic", "states":
        for figure in items(explanation, part, Figure):
            assert not any(overlap(a.box, b.box) for a, b in combinations(figure.drawing.labels, 2))

    boxes = list(map(box_for, explanation.sheet().symbols))
    segments = list(segments_of(place(boxes)))
    for box in boxes:
        inside = Rectangle(box.x + 0.01, box.y, box.x + box.width - 0.01, box.y + box.height)
        assert not any(overlap(segment, inside) for _, segment in segments)
    for (wire, segment), (other_wire, other_segment) in combinations(segments, 2):
        assert wire == other_wire or not run_on_each_other(segment, other_segment)


@pytest.mark.parametrize("block", ["arbiter", "serial_rx", "host_link", "chip_player"])
def test_feedback_wires_and_separate_circuits_leave_no_empty_band(block):
    boxes = list(map(box_for, explained(block).sheet().symbols))
    routes = place(boxes)
    extents = [(box.y - box.headroom, box.y + box.height) for box in boxes]
    for _, segment in segments_of(routes):
        if segment.top == segment.bottom:
            extents.append((segment.top, segment.bottom))
    reached = min(top for top, _ in extents)
    for top, bottom in sorted(extents):
        assert top - reached <= 3 * GRID
        reached = max(reached, bottom)


def test_files_of_every_format(tmp_path):
    assert tribit("explain", "bi_trigger", "--symbols", "IEC", "-o", tmp_path).status == 0
    schematic = ElementTree.parse(tmp_path / "bi_trigger_schematic.svg").getroot()
    assert "≥1" in ElementTree.tostring(schematic, "unicode")
    assert (tmp_path / "bi_trigger_map_next_x.png").read_bytes().startswith(b"\x89PNG")
    assert len(list(csv.reader((tmp_path / "bi_trigger_table.csv").read_text().splitlines()))) == 33
    links = re.findall(r"\]\((.*)\)", (tmp_path / "bi_trigger.md").read_text("utf-8"))
    assert len(links) == 4
    assert all((tmp_path / link).exists() for link in links)


@pytest.mark.slow
@pytest.mark.parametrize("block", ["decoder_2", "win_logic", "command_parser", "nor_latch"])
def test_the_latex_compiles(block, tool, tmp_path):
    tribit("explain", block, "--format", "LaTeX", "--symbols", "iec", "-o", tmp_path)
    command = [tool("pdflatex"), "-halt-on-error", f"{block}.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-1000:]


def test_the_latch_oscillates_after_its_forbidden_input():
    rows = tribit("explain", "nor-latch", "--only", "schematic").out.splitlines()
    q, q_n = (row[5:] for row in rows if row.startswith("q"))
    assert q[-20:] == q_n[-20:]
    assert len(re.findall("_-", q[-25:])) > 2


def test_what_is_too_large_is_refused_with_a_smaller_block():
    assert_refused(tribit("explain", "controller", "--only", "table"), "try a smaller block: rs_")
    assert_refused(tribit("explain", "win_logic", "--game", "5x5", "--only", "table"), "too large")
    assert "Block diagram" in tribit("explain", "controller").out
    assert_refused(tribit("explain", "turn", "--only", "poem"), ", ".join(PARTS))
    with pytest.raises(TooLarge):
        minimal(random.Random(0).getrandbits(1 << 14), 14)
