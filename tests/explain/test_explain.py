import csv
import random
import re
import subprocess
from itertools import combinations, pairwise, product
from xml.etree import ElementTree

import pytest

from support.commands import assert_refused, tribit
from tribit.engine import Geometry
from tribit.explain.minimise import TooLarge, minimal, minterms
from tribit.explain.placing import place
from tribit.explain.report import Equation, Figure, Table
from tribit.explain.sections import PARTS, Explanation
from tribit.explain.symbols import box_for
from tribit.hdl import Timing, make_block
from tribit.hdl.catalogue import catalogue
from tribit.netlist.from_amaranth import read
from tribit.sim import Simulation

KINDS = [
    k for ks in catalogue(Geometry.parse("3x3"), Timing.named("lab"), True).values() for k in ks
]


def explained(block):
    return Explanation(read(make_block(block, timing="lab")), block)


def items(explanation, part, kind):
    return [
        i for section in explanation.sections(part) for i in section.items if isinstance(i, kind)
    ]


def test_every_function_of_three_variables_and_some_of_four_are_minimal():
    rng = random.Random(0)
    for count, functions in (3, range(256)), (4, [rng.getrandbits(16) for _ in range(40)]):
        cubes = [
            (fixed, values)
            for fixed in range(1 << count)
            for values in range(1 << count)
            if not values & ~fixed
        ]
        for function in functions:
            inside = [c for c in cubes if not minterms(c, count) & ~function]
            large = [
                c
                for c in inside
                if not any(d != c and not minterms(c, count) & ~minterms(d, count) for d in inside)
            ]

            def union(cover, count=count):
                return sum({1 << m for c in cover for m in range(1 << count) if m & c[0] == c[1]})

            def cost(cover):
                return len(cover), sum(fixed.bit_count() for fixed, _ in cover)

            found = minimal(function, count)
            others = (
                c
                for n in range(len(found) + 1)
                for c in combinations(large, n)
                if union(c) == function
            )
            assert (union(found), cost(found)) == (function, min(map(cost, others)))


@pytest.mark.parametrize("block", ["encoder", "decoder:3", "row_permit", "win_logic"])
def test_tables_and_equations_are_what_the_simulator_does(block):
    explanation, rng = explained(block), random.Random(block)
    tables, equations = (
        items(explanation, "table", Table),
        items(explanation, "equations", Equation),
    )
    simulation, ports = Simulation(explanation.design), explanation.design.top.ports
    assert len(equations) > len(tables)

    def bit(name):
        path, _, place = name.rstrip("]").partition("[")
        return simulation.get(path) >> int(place or 0) & 1

    for _ in range(300):
        for name in (name for name, way in ports.items() if way == "in"):
            simulation.set(name, rng.choice([rng.getrandbits(9), 1 << rng.randrange(9)]))
        for table in tables:
            now = [str(bit(name)) for name in table.headings]
            fits = (
                r
                for r in table.rows
                if all(
                    a not in "01" or not a or a == b
                    for a, b in zip(r[: table.inputs], now, strict=False)
                )
            )
            assert next(fits)[table.inputs :] == now[table.inputs :]
        for each in equations:
            inner, outer = (any, all) if each.of_sums else (all, any)
            assert outer(inner(bit(n) == true for n, true in term) for term in each.terms) == bit(
                each.name
            )


def test_a_users_design_gives_its_own_answer(tmp_path):
    (file := tmp_path / "vote.py").write_text(
        "from amaranth import *\nfrom amaranth.lib.wiring import *\n"
        "class Vote(Component):\n a: In(1)\n b: In(1)\n c: In(1)\n y: Out(1)\n"
        " def elaborate(s, p):\n  m = Module()\n  m.d.comb += s.y.eq(s.a + s.b + s.c > "
        "1)\n  return m\n"
    )
    out = tribit("explain", "--from", file).out
    assert "y = a b + a c + b c\n" in out
    assert "y = (a + b) (a + c) (b + c)\n" in out
    assert re.search(r"1 +0 +1b +1abc +1a\n", out)


def test_transitions():
    (table,) = items(explained("serial_rx"), "states", Table)
    assert ["DATA", "STOP", "decided and bit_index = 7"] in [row[1:] for row in table.rows]
    assert len(table.rows) == 7
    (table,) = items(explained("rs_trigger"), "states", Table)
    assert [row[3] for row in table.rows] == ["s and not r", "r"]


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_no_labels_overlap_and_no_wire_crosses_a_box_or_runs_on_another(kind):
    explanation = Explanation(read(kind.make()), kind.name)
    for part in "schematic", "states":
        for figure in items(explanation, part, Figure):
            assert not any(overlap(a.box, b.box) for a, b in combinations(figure.drawing.labels, 2))

    boxes = list(map(box_for, explanation.sheet()[1].parts))
    pieces = [
        (wire, (min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])))
        for wire, route in place(boxes).items()
        for line in route.lines
        for a, b in pairwise(line)
    ]
    for (_, piece), box in product(pieces, filter(lambda box: box.subject, boxes)):
        assert not overlap(
            piece, (box.x + 0.01, box.y, box.x + box.width - 0.01, box.y + box.height)
        )
    for (one, a), (other, b) in combinations(pieces, 2):
        along = a[1] == a[3] == b[1] == b[3] and min(a[2], b[2]) > max(a[0], b[0])
        down = a[0] == a[2] == b[0] == b[2] and min(a[3], b[3]) >= max(a[1], b[1])
        assert one == other or not (along or down)


def test_files_of_every_format(tmp_path):
    assert tribit("explain", "bi_trigger", "--symbols", "IEC", "-o", tmp_path).status == 0
    assert "≥1" in ElementTree.tostring(
        ElementTree.parse(tmp_path / "bi_trigger_schematic.svg").getroot(), "unicode"
    )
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
