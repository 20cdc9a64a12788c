import re

import pytest

from support.answers import check
from support.commands import as_json, tribit
from tribit.hdl import make_block
from tribit.labs import fault_hunt
from tribit.labs.course import LABS
from tribit.sim import SimulatedDevice, Simulation

slow = pytest.mark.slow
MINIMAX = """
from functools import cache

@cache
def value(now):
    return -(now.result != "draw") if now.over else max(-value(now.play(c)) for c in
    now.legal_moves())

def choose(position):
    return min(position.legal_moves(), key=lambda cell: value(position.play(cell)))
"""


def every_starter():
    for name, lab in LABS.items():
        languages = ["amaranth", "verilog", "vhdl"] if lab.make_parts else ["amaranth"]
        for language in languages:
            is_quick = name == "triggers" and language == "amaranth"
            yield pytest.param(name, language, marks=[] if is_quick else [slow])


@pytest.mark.parametrize(("lab", "language"), list(every_starter()))
def test_a_starter_has_the_right_ports_and_does_not_pass(lab, language, tool, tmp_path):
    if language == "vhdl":
        tool("ghdl")
    started = tribit("lab", "start", lab, "--lang", language, "--student", "s7", "-o", tmp_path)
    names = re.findall(r"(\w+\.\w+)[,.](?: |$)", started.out.strip())
    sheet, starter = (tmp_path / name for name in names)
    text = sheet.read_text("utf-8")
    assert re.findall(r"^## (.*)", text, re.M) == [
        "Aim",
        "Theory",
        "Steps",
        "A waveform to read",
        "Questions",
        "Extension",
    ]
    figures = re.findall(r"\]\((.*?)\)", text)
    assert len(figures) >= 2
    assert all((tmp_path / figure).exists() for figure in figures)

    outcome = tribit("lab", "check", lab, starter, "-o", tmp_path)
    words = {"board": "PASS serial_tx", "opponent": "points", "fault-hunt": "write one line"}
    assert outcome.status == 1
    assert words.get(lab, "is undriven") in outcome.out


def test_work_is_never_overwritten(tmp_path):
    (tmp_path / "decoder.py").write_text("mine")
    outcome = tribit("lab", "start", "Decoder", "-o", tmp_path)
    assert "left as it is" in outcome.err
    assert (tmp_path / "decoder.py").read_text("utf-8") == "mine"
    assert (tmp_path / "decoder.md").exists()


@slow
def test_a_player_file(tmp_path):
    assert check(tmp_path, "opponent.py", MINIMAX).status == 0
    assert as_json("sim", "--x", "perfect", "--o", tmp_path / "opponent.py")["result"] == "draw"
    assert "not a free cell" in check(tmp_path, "opponent.py", "choose = lambda position: 5").out
    borrowed = "from tribit.engine import make_player\nchoose = make_player('perfect').choose"
    assert "imports tribit" in check(tmp_path, "opponent.py", borrowed).out


@slow
def test_the_fault_hunt(tmp_path):
    fault = fault_hunt.planted(LABS["fault-hunt"].chance("7"))
    answer = f"# Student ID: 7\r\nWire = {fault.wire}\r\n\r\nStuck-at {{}}\r\n"
    assert check(tmp_path, "fault_hunt.txt", answer.format(fault.level)).status == 0
    wrong = check(tmp_path, "fault_hunt.txt", answer.format(1 - fault.level))
    presses, shown = re.search(r"presses (\S+):.*your device +(.*?)\n", wrong.out, re.S).groups()
    assert wrong.status == 1
    assert tribit("lab", "hunt", "--student", "7", "--moves", presses).out.endswith(f"{shown}\n")


@slow
def test_every_planted_fault_shows_at_the_pins():
    device = SimulatedDevice(timing="lab", debug=True)
    assert [f for f in fault_hunt.faults() if not fault_hunt.difference(device, None, f)] == []


def cells_by_port(headings, row):
    """Leaves out Logisim's own columns, such as <seq>, and its <DC> for "don't care"."""
    cells = {}
    for heading, cell in zip(headings, row, strict=True):
        if "<" not in heading and "<" not in cell:
            port, _, _ = heading.partition("[")
            cells[port] = cell
    return cells


@slow
@pytest.mark.parametrize(("lab", "block"), [("encoder", "encoder"), ("active-row", "active_row")])
def test_vectors_hold_in_amaranths_simulator(lab, block, tmp_path):
    tribit("lab", "vectors", lab, "-o", tmp_path)
    for tool in "digital", "logisim":
        head, *rows = (
            line.split()
            for line in (tmp_path / f"{block}_{tool}.txt").read_text("utf-8").splitlines()
        )
        made = make_block(block)
        outputs = {
            name for name, member in made.signature.members.items() if member.flow.name == "Out"
        }
        simulation = Simulation(made, backend="amaranth")
        base = 2 if tool == "logisim" else 10
        checked = 0
        for row in rows:
            given = cells_by_port(head, row)
            clock = given.pop("clk", "0")
            values = {name: int(cell, base) for name, cell in given.items()}
            for name in values.keys() - outputs:
                simulation.set(name, values[name])
            simulation.tick(0 if clock == "0" else 1)
            for name in values.keys() & outputs:
                checked += 1
                assert simulation.get(name) == values[name]
        assert checked >= 512
