"""Other people's designs: what is written for them, and that their benches catch faults."""

import re
import shutil
from pathlib import Path

import pytest
from amaranth.hdl import Instance, IOBufferInstance, IOPort, Module, Signal

from support import users_designs
from support.commands import assert_refused, tribit
from support.exports import Export, languages
from support.hdl_tools import lint, run
from tribit.netlist import DesignError
from tribit.netlist.from_amaranth import read
from tribit.netlist.ports import read_with_ports
from tribit.netlist.writers import modules_of

DESIGNS = Path(users_designs.__file__)
slow = pytest.mark.slow

ADDER = {
    "verilog": """
module adder #(parameter STEP = 0, NAME = "", RATIO = 0.0, MASK = 0) (
    input [3:0] x, input in, output [3:0] sum, inout [1:0] pins
);
    assign sum = x + STEP + MASK;
    always @(posedge in) $display("%0s|%0d|%0d|%0d", NAME, RATIO > 0, x, sum);
endmodule
""",
    "vhdl": r"""
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity adder is
    generic (STEP : integer; NAME : string := ""; RATIO : real := 0.0;
             MASK : std_logic_vector := "0");
    port (x : in std_logic_vector(3 downto 0); \in\ : in std_logic;
          sum : out std_logic_vector(3 downto 0);
          pins : inout std_logic_vector(1 downto 0) := "ZZ");
end;
architecture model of adder is
    signal s : unsigned(3 downto 0);
begin
    s <= unsigned(signed(x) + STEP) + unsigned(MASK);
    sum <= std_logic_vector(s);
    process (\in\) begin
        if rising_edge(\in\) then
            std.textio.write(std.textio.output, NAME & "|" & integer'image(boolean'pos(RATIO > 0.0))
                & "|" & integer'image(to_integer(unsigned(x)))
                & "|" & integer'image(to_integer(s)) & LF);
        end if;
    end process;
end;
""",
}


def with_bench(folder, language, name, cycles=200):
    options = "--from", f"{DESIGNS}:{name}", "--testbench", "--cycles", cycles
    return Export(folder, language, *options)


def recorded(folder, language, name):
    return Export(folder, language, "--record", f"{DESIGNS}:{name}")


@pytest.mark.parametrize(
    ("name", "inputs", "outputs"),
    [
        ("Plain", "lanes_0 lanes_1 pair sink_payload sink_valid", "sink_ready total"),
        ("Listed", "lanes_0 lanes_1", "total"),
        ("Backwards", "bus_payload bus_valid", "bus_ready"),
        ("Merger", "left_valid right_valid", "any_valid"),
    ],
)
def test_ports_are_found(name, inputs, outputs):
    ports = read_with_ports(getattr(users_designs, name)()).top.ports
    assert ports == dict.fromkeys(inputs.split(), "in") | dict.fromkeys(outputs.split(), "out")


def test_an_input_that_is_no_port_is_named(tmp_path):
    export = Export(tmp_path, "verilog", "--from", f"{DESIGNS}:Listed")
    assert "neither driven nor ports: pair, sink__payload." in export.notices


@pytest.mark.parametrize(("name", "cell"), [("two_clock_memory", "$memwr"), ("Inner", "\\adder")])
def test_a_memory_or_an_instance_can_be_the_top_block_of_rtlil(name, cell, tmp_path):
    export = Export(tmp_path, "rtlil", "--from", f"{DESIGNS}:{name}")
    assert f"cell {cell}" in (tmp_path / export.files[0]).read_text("utf-8")


FAULTS = {
    "Listed": {"verilog": [(r"\+", "-")], "vhdl": [(r"\+", "-")]},
    "around_a_loose_output": {"verilog": [("~", "")], "vhdl": [("not ", "")]},
    "Forwarded": {"verilog": [("<= between", "<= a")], "vhdl": [("<= between", "<= a")]},
    "Clocks": {
        "verilog": [
            (" or posedge rst", ""),
            ("negedge", "posedge"),
            (r"posedge half_clk", "posedge pin"),
            (r"kept = 3'd5", "kept = 3'd4"),
        ],
        "vhdl": [("falling_edge", "rising_edge"), (r"\(pin, rst\)", "(pin)")],
    },
    "two_clock_memory": {
        "verilog": [("posedge right_clk", "posedge left_clk"), ("posedge", "negedge")],
        "vhdl": [(r"rising_edge\(right_clk", "rising_edge(left_clk")],
    },
    "async_queue": {
        "verilog": [("posedge read_clk", "posedge write_clk")],
        "vhdl": [(r"rising_edge\(read_clk", "falling_edge(read_clk")],
    },
    "Pads": {
        "verilog": [("3'bz", "3'b0"), ("1'bz", "1'b1")],
        "vhdl": [(r"else \(others => 'Z'\)", "else (others => '0')")],
    },
    "Marked": {"verilog": [(r"\^", "|")], "vhdl": [("xor", "or")]},
}


@languages
@pytest.mark.parametrize("name", [pytest.param(name, marks=slow) for name in FAULTS])
def test_benches_pass_and_catch_planted_faults(name, language, tool, tmp_path):
    export = with_bench(tmp_path, language, name)
    export.assert_passes(tool)
    for old, new in FAULTS[name][language]:
        export.assert_catches(tool, old, new)


def test_a_bench_reaches_far_and_says_what_it_did_not_see(tool, tmp_path):
    export = with_bench(tmp_path, "verilog", "Late", cycles=600)
    summary = (
        "The bench sees 3 of 4 registers (75%) and 3 of 3 outputs (100%) change.\n"
        "Not seen to change: late[1], late[5:4], late[7], stuck[3:1], never.\n"
    )
    assert summary in export.notices
    assert summary in export.assert_passes(tool)
    export.assert_catches(tool, "'d77", "'d11")
    export.assert_catches(tool, "'d305419896", "'d305419890")


@slow
def test_attributes_are_kept(tool, tmp_path):
    verilog = with_bench(tmp_path, "verilog", "Marked")
    for attribute in (
        r"\(\* IOB = 1 \*\)\s+input +wire pin",
        r'\(\* rom_style = "block" \*\)\s+reg +\[0:0\] rom',
        r'\(\* ASYNC_REG = "TRUE", \\vendor.note ',
        r"\(\* keep = 1 \*\)\s+wire +address",
        r'\(\* mark_debug = "true" \*\)\s+wire +idle',
        r"\(\* max_fanout = 4 \*\)",
    ):
        assert re.search(attribute, verilog.text())
    lint(tool, tmp_path, verilog.files[:-1], "marked")
    vhdl = with_bench(tmp_path, "vhdl", "Marked").text()
    for attribute in (
        'IOB of pin : signal is "1"',
        'rom_style of rom : constant is "block"',
        'ASYNC_REG of caught : signal is "TRUE"',
        "keep of address : signal is 1",
    ):
        assert f"attribute {attribute};" in vhdl


@slow
@languages
def test_an_instance_gets_its_parameters_and_connections(language, tool, tmp_path):
    export = with_bench(tmp_path, language, "Wrapper", cycles=30)
    assert "used and not written: adder." in export.notices
    assert "depend on an Instance: total, other, pins." in export.notices
    model = "model" + Path(export.files[0]).suffix
    (tmp_path / model).write_text(ADDER[language])
    if language == "verilog":
        export.files.insert(0, model)
        said = export.assert_passes(tool)
    else:  # GHDL warns of the ports that are left open
        assert run(tmp_path, tool("ghdl"), "-a", model, *export.files)[0] == 0
        _, said = run(tmp_path, tool("ghdl"), "-r", "wrapper_tb", "--ieee-asserts=disable")
    sums = re.findall(re.escape(users_designs.HOSTILE) + r"\|1\|(\d+)\|(\d+)", said)
    assert len(set(sums)) > 3, said
    assert all((int(x) - 3 + 5) % 16 == int(total) for x, total in sums)


@slow
@languages
def test_prints_say_what_they_do_in_amaranth(language, tool, tmp_path, capsys):
    users_designs.talk()
    printed = capsys.readouterr().out
    said = recorded(tmp_path, language, "talk").assert_passes(tool)
    for opening in "said", "count":
        lines = re.compile(f"^{opening} .*", re.MULTILINE)
        assert len(lines.findall(printed)) > 8
        assert lines.findall(said) == lines.findall(printed)


@slow
@languages
def test_assertions_are_reported_and_avoided_where_they_can_be(language, tool, tmp_path):
    talker = with_bench(tmp_path, language, "Talker", cycles=20)
    assert "may violate the assertions at users_designs.py:" in talker.notices
    assert re.search(r"violated at users_designs.py:\d+: count is 9", talker.assert_passes(tool))
    guarded = with_bench(tmp_path, language, "Guarded")
    assert "violate" not in guarded.notices + guarded.assert_passes(tool)


@slow
def test_synthesis_skips_what_is_for_simulators(tool, tmp_path):
    export = with_bench(tmp_path, "verilog", "Talker", cycles=1)
    assert run(tmp_path, tool("iverilog"), "-E", "-DSYNTHESIS", "-o", "out", "talker.v")[0] == 0
    assert "$write" in export.text()
    assert run(tmp_path, tool("verilator"), "--lint-only", "talker.v")[0] == 0
    assert not re.search(r"\$write|\$error|formatted", (tmp_path / "out").read_text("utf-8"))
    with_bench(tmp_path, "vhdl", "Talker", cycles=1)
    status, said = run(tmp_path, tool("ghdl"), "--synth", "talker.vhd", "-e", "talker")
    assert (status, "formatted" in said) == (0, False), said


@pytest.mark.parametrize("language", ["verilog", pytest.param("vhdl", marks=slow)])
def test_a_recorded_testbench_catches_what_random_inputs_miss(language, tool, tmp_path):
    export = recorded(tmp_path, language, "unlock")
    assert "1 of 1 outputs (100%)" in export.notices
    assert "PASS: 505 cycles" in export.assert_passes(tool)
    assert len((tmp_path / export.files[-1]).read_text("utf-8").splitlines()) < 120
    export.assert_catches(tool, r"history(\[|\()23(:| downto )0", r"history\g<1>24\g<2>1")


@slow
@languages
def test_a_recorded_test_case_with_two_clocks_and_a_process(language, tool, tmp_path):
    export = recorded(tmp_path, language, ":QueueCase::test_in_order")
    export.assert_passes(tool)
    export.assert_catches(tool, "<= w_data;", "<= w_data + 1;")


@slow
def test_a_recorded_test_may_exit_with_success_but_not_skip(tmp_path):
    script = Path(shutil.copy(DESIGNS, tmp_path / "script.py"))
    with script.open("a", encoding="utf-8") as file:
        file.write("\ndef exits():\n    poke_an_undriven_signal()\n    exit(0)\n")
        file.write("\ndef skips():\n    import pytest\n    pytest.skip('no board')\n")
    assert "were recorded" in Export(tmp_path, "verilog", "--record", f"{script}:exits").notices
    skipped = tribit("export", "verilog", "-o", tmp_path, "--record", f"{script}:skips")
    assert_refused(skipped, "did not pass: Skipped: no board")


@slow
def test_a_recorded_script_and_a_signal_that_becomes_a_port(tool, tmp_path):
    script = Path(shutil.copy(DESIGNS, tmp_path / "script.py"))
    with script.open("a", encoding="utf-8") as file:
        file.write("\nif __name__ == '__main__':\n    poke_an_undriven_signal()\n    exit(0)\n")
    export = Export(tmp_path, "verilog", "--record", script)
    assert "made ports: bypass." in export.notices
    export.assert_passes(tool)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--record FILE:bare_testbench", "name the function that adds it to a Simulator"),
        ("--record FILE:missing", "defines no missing"),
        ("--record FILE", "makes 0 simulators"),
        pytest.param("--record FILE:unlock_twice", "makes 2 simulators", marks=slow),
        pytest.param("--record FILE:poke_a_register", "sets a register or a memory", marks=slow),
        ("--record FILE:unlock --from FILE:Lock", "drop --from"),
        ("--from FILE:Lock --cycles 5", "--cycles goes with"),
        ("--from FILE:HOSTILE", "not an Elaboratable"),
        ("--from FILE:Inner --testbench", "every output depends on an Instance"),
    ],
)
def test_bad_usage_is_refused(options, words, tmp_path):
    arguments = [word.replace("FILE", str(DESIGNS)) for word in options.split()]
    assert_refused(tribit("export", "verilog", "-o", tmp_path, *arguments), words)
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_written_is_refused_by_name():
    pad = IOPort(1, name="twice")
    for submodules, words in (
        ([Instance("PLL; endmodule")], "must be ASCII, with no spaces"),
        ([IOBufferInstance(pad, o=Signal()) for _ in "ab"], "twice"),
    ):
        m = Module()
        m.submodules += submodules
        with pytest.raises(DesignError, match=words):
            modules_of(read(m), "a")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Lock", "it has 40 bits of input and state, so try it with narrower signals"),
        ("Wrapper", "is not supported; try --from with one of its parts: Inner"),
        ("two_clock_memory", "has no table: several clock domains"),
    ],
)
def test_explain_advises_on_the_users_design(name, advice):
    assert_refused(tribit("explain", "--from", f"{DESIGNS}:{name}", "--only", "table"), advice)


def test_explain_looks_past_assertions():
    outcome = tribit("explain", "--from", f"{DESIGNS}:Guarded", "--only", "equations")
    assert "next level[0] =" in outcome.out
