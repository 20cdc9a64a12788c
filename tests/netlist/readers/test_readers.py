"""Our own Verilog and VHDL, read back: it must be the circuit that it was written from."""

import pytest

from support.backends import history, start
from support.commands import as_json, assert_refused, tribit
from support.hdl_tools import write
from support.random_designs import RandomDesign, as_component, random_stimuli
from tribit.netlist.errors import DesignError
from tribit.netlist.from_amaranth import read
from tribit.netlist.readers import read_hdl
from tribit.netlist.readers.gate_list import GateBlock

slow = pytest.mark.slow
LAB = "--timing", "lab"


@pytest.mark.parametrize("language", ["verilog", pytest.param("vhdl", marks=slow)])
@pytest.mark.parametrize(
    "block",
    ["active_row", pytest.param("host_link", marks=slow), pytest.param("chip_player", marks=slow)],
)
def test_our_exports_play_the_same_game(block, language, tool, tmp_path):
    if language == "vhdl":
        tool("ghdl")
    tribit(
        "export", language, "--block", block, *LAB, "--chip-player", "--testbench", "-o", tmp_path
    )
    game = "sim", *LAB, "--o", "chip"
    assert as_json(*game, "--use", f"{block}={tmp_path}") == as_json(*game)


@slow
@pytest.mark.parametrize("language", ["verilog", "vhdl"])
@pytest.mark.parametrize("seed", [0, 1, 3, 4, 6, 7])
def test_random_designs(seed, language, tool, tmp_path):
    if language == "vhdl":
        tool("ghdl")
    source = RandomDesign(seed, widths=[1, 1, 2, 3, 4], portable="yosys")
    source.memory = lambda m, event: None
    design = read(as_component(source))
    files = [tmp_path / name for name in write(design, "chance", language, tmp_path)]
    try:
        again = read(GateBlock(read_hdl(files, ["chance"], {})))
    except DesignError as error:
        # GHDL 2.0 synthesises these wrongly, or not at all. They must never be taken as read.
        assert (language, seed) in {("vhdl", 0), ("vhdl", 1), ("vhdl", 6)}
        assert "GHDL" in str(error) or "unhandled" in str(error)
        return
    stimuli = random_stimuli(source, seed, 100, 40)
    outputs = [name for name, way in design.top.ports.items() if way == "out"]
    ours, theirs = (history(start(each, "jit", stimuli), outputs, 100) for each in (design, again))
    for name in outputs:
        ones = (1 << design.top.wires[name].width) - 1
        assert [(cycle, value & ones) for cycle, value in ours[name]] == theirs[name]


def test_a_copy_of_the_circuit(tmp_path):
    folder = tmp_path / "my circuit"
    assert tribit("copy", folder).status == 0
    assert_refused(tribit("copy", folder), "exists already")
    game = "sim", *LAB, "--o", "human", "--moves", "1,4,2,5,3", "--circuit", folder
    assert as_json(*game)["result"] == "X"
    text = (file := folder / "win_logic.py").read_text("utf-8")
    file.write_text(text.replace("lines_x.any()", "0 * lines_x.any()"), "utf-8")
    assert as_json(*game)["result"] == "unfinished"
    assert (
        tribit(
            "verify", "proofs", "--only", "win-logic", "--circuit", folder, "-o", tmp_path
        ).status
        == 1
    )
    file.write_text(text.replace("lines_x.any()", "lines_z.any()"), "utf-8")
    assert_refused(tribit(*game), "win_logic.py:")
    assert_refused(tribit("sim", "--circuit", tmp_path), "not a circuit made by")


@slow
def test_a_verilog_block_on_a_board(tmp_path):
    tribit("export", "verilog", "--block", "win_logic", "-o", tmp_path)
    ours = as_json("build", "icestick", "-o", tmp_path / "a")["luts"]
    text = (file := tmp_path / "win_logic.v").read_text()
    file.write_text(text.replace("|lines_x", "1'b0").replace("|lines_o", "1'b0"))
    assert (
        as_json("build", "icestick", "-o", tmp_path / "a", "--use", f"win_logic={file}")["luts"]
        < ours
    )
