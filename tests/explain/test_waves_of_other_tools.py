import os
import re

import pytest

from support.commands import assert_refused, tribit
from support.dumps import dump
from support.hdl_tools import run
from tribit.explain import waves
from tribit.explain.radix import bus_text
from tribit.explain.timing_diagram import UNKNOWN_FILL, timing_diagram
from tribit.explain.waves import Axis, decode_serial, read_waves
from tribit.sim.models.uart import frame_bits


def rows(file, *patterns, radix="bin"):
    """Each row as ``time=value`` pairs, or an event's as its times, in nanoseconds."""
    found, _ = read_waves(file, list(patterns), 0, None, radix)
    shown = {}
    for wave in found:
        changes = [f"{time * 1e9:g}={value}" for time, value in wave.changes]
        shown[wave.name] = " ".join([f"{time * 1e9:g}" for time in wave.firings] or changes)
    return shown


def notices(file, *patterns):
    said = []
    read_waves(file, list(patterns), 0, None, notify=said.append)
    return " ".join(said)


def values_in(text):
    return re.findall(r"\|(\w+)=", text)


def figure(file, start=0, end=None):
    found, end = read_waves(file, [], start, end)
    return timing_diagram(found, Axis(found, start, end, fold=True))


@pytest.mark.parametrize(
    ("variable", "body", "expected"),
    [
        ("wire 1 ! a", "#0 0! #1.5 1! #2. 0! #2.5e1 1! #30", "0=0 1.5=1 2=0 25=1"),
        ("wire 1 ! a", "#0 0 ! #1 b1 ! #2 b0b0 ! #3", "0=0 1=1 2=0"),
        ("wire 1 ! a", "#0 0! #5 1! #5 0! #6 1! $comment 0! #1 $end #7", "0=0 6=1"),
        ("wire 1 ! a", "#0 L! #1 U! #2 H! #3 W! #4 Z! #5 -! #6", "0=0 1=x 2=1 3=x 4=z 5=x"),
        ("wire 1 #1 a", "#0 b1 #1 #1 0#1 #2", "0=1 1=0"),
        ("wire 4 ! a", "#0 b1 ! #1 bx1 ! #2 bZ0 ! #3 b0x ! #4", "0=0001 1=xxx1 2=zzz0 3=000x"),
        ("wire 4 ! a", "#0 b1 ! #1 b0001 ! #2 1! #3 b10100110 ! #4", "0=0001 3=0110"),
        ("wire 9 ! a[8:0]", "#0 bUX01ZWLH- ! #1", "0=xx01zx01x"),
        ("real 64 ! a", "#0 r0.10000000000000001 ! #1 R-2e3 ! #2 rnan !", "0=0.1 1=-2000 2=nan"),
        ("string 1 ! a", r"#0 sa\040b\x21\040 ! #1 s1/2 ! #2 s ! #3", "0=a b! 1=1/2 2="),
        ("wire 1 ! a", "#0 sIDLE ! #1 s10 ! #2", "0=IDLE 1=10"),
        ("event 1 ! a", "#0 $dumpvars 1! $end #2 1! #5 1! #7 $dumpall 1! $end #9 1!", "2 5 9"),
        ("real 1 ! a", "#0 r1 ! #2 $dumpoff rNaN ! $end #4 $dumpon r3 ! $end", "0=1 2=x 4=3"),
        ("wire 2 ! a", "#0 b1 ! #2 $dumpoff $end #4 $dumpon b1 ! $end #5", "0=01 2=x 4=01"),
    ],
)
def test_values(variable, body, expected, tmp_path):
    assert rows(dump(tmp_path, variable, body)) == {"a": expected}


@pytest.mark.parametrize(
    ("bits", "in_hex", "in_decimal"),
    [
        ("010100011", "A3", "163"),
        ("1010xxxx", "Ax", "'b1010xxxx"),
        ("0000zzzz", "0z", "'b0000zzzz"),
        ("10x1", "'b10x1", "'b10x1"),
        ("xx" + "1x00" + "z111" + "1111" * 2, "xXZFF", "'hxXZFF"),
        ("zzzzz", "z", "z"),
    ],
)
def test_radixes(bits, in_hex, in_decimal):
    assert (bus_text(bits, "hex"), bus_text(bits, "dec")) == (in_hex, in_decimal)


def test_only_an_integer_is_signed(tmp_path):
    file = dump(tmp_path, "integer 32 ! i, wire 32 ! w", f"#0 b{'1' * 31}0 ! #1")
    assert rows(file, radix="dec") == {"i": "0=-2", "w": "0=4294967294"}


def test_unknown_bits_are_shaded_but_not_the_letter_x(tmp_path):
    assert UNKNOWN_FILL in figure(dump(tmp_path, "wire 8 ! a", "#0 b1xxxx ! #1")).drawing.svg()
    assert UNKNOWN_FILL not in figure(dump(tmp_path, "string 1 ! a", "#0 sexit ! #1")).drawing.svg()


@pytest.mark.parametrize(
    ("variables", "values", "expected"),
    [
        ("wire 1 p d [0], wire 1 q d [1], wire 1 r d[2]", "1p 0q", {"d[2:0]": "0=x01"}),
        ("wire 2 p d [1:0], wire 2 q d [3:2]", "b1 p b11 q", {"d[3:0]": "0=1101"}),
        ("wire 2 q d [2:3], wire 2 p d [0:1]", "b1 p b10 q", {"d[0:3]": "0=0110"}),
        ("wire 2 p d [0:1], wire 2 q d [3:2]", "b1 p b10 q", {"d[3:0]": "0=1010"}),
        ("wire 2 p d [0:-1], wire 1 q d [-2]", "b10 p 1q", {"d[0:-2]": "0=101"}),
        ("wire 1 p d [1], wire 1 p d [0]", "1p", {"d[1:0]": "0=11"}),
        ("wire 1 p d [0], wire 1 q d [5]", "1p 0q", {"d[0]": "0=1", "d[5]": "0=0"}),
        ("wire 2 p d [1:0], wire 2 p d [1:0]", "b10 p", {"d": "0=10"}),
    ],
)
def test_vectors_in_pieces(variables, values, expected, tmp_path):
    file = dump(tmp_path, variables, f"#0 {values} #1")
    assert rows(file) == rows(file, "d") == expected


def test_pieces_of_vectors(tmp_path):
    variables = "wire 4 a up [1:4], wire 4 a down [7:4], wire 1 p d [0], wire 1 q d [1]"
    file = dump(tmp_path, variables, "#0 b1000 a 1p 0q #1")
    assert rows(file, "up[1]", "down[7:6]", "down[4:7]", "d[0]") == {
        "up[1]": "0=1",
        "down[7:6]": "0=10",
        "down[4:7]": "0=0001",
        "d[0]": "0=1",
    }
    assert_refused(tribit("wave", file, "-s", "up[0]"), "no signal matches 'up[0]'")


def test_names(tmp_path):
    variables = r"wire 1 ! \a.b, wire 1 ! \q[0], wire 1 ! \q[1], reg 2 # m[0] [1:0], reg 2 # m[1]"
    file = dump(tmp_path, variables + ", wire 1 ! u/v", "#0 1! b10 # #1")
    assert list(rows(file)) == ["a.b", "q[0]", "q[1]", "m[0]", "m[1]", "u/v"]
    assert rows(file, r"\a.b", "top/u/v", "m[0][1]") == dict.fromkeys(
        ["a.b", "u/v", "m[0][1]"], "0=1"
    )


def test_aliases_are_told_apart_by_as_many_scopes_as_it_takes(tmp_path):
    inside = "$scope module u $end $var wire 1 ! q $end $upscope $end $upscope $end"
    file = tmp_path / "a.vcd"
    file.write_text(f"$scope module a $end {inside} $scope module b $end {inside} $dumpvars 1! #1")
    assert rows(file) == {"a.u.q": "0=1", "b.u.q": "0=1"}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("1ns$end", 1e-9),
        ("\n 10\n us\n$end", 1e-5),
        ("6666ps $end", 6666e-12),
        ("0.5 fs $end", 5e-16),
    ],
)
def test_timescales(text, seconds, tmp_path):
    file = dump(tmp_path, "wire 1 ! a", "#0 1! #1", f"$timescale {text}")
    assert (read_waves(file, [], 0, None)[1], notices(file)) == (seconds, "")


@pytest.mark.parametrize(
    "body",
    ["#0", "#0 b1 ! #10", "".join(f"#{tick} b{tick % 2} ! " for tick in range(200)) + "#200"],
    ids=["at once", "short", "long"],
)
def test_a_files_last_change_can_be_read(body, tmp_path):
    drawn = figure(dump(tmp_path, "wire 16 ! a", f"{body} b1010010111000011 !"))
    assert "|A5C3" in "".join(drawn.text)
    assert "A5C3" in {label.text for label in drawn.drawing.labels}


def test_a_change_at_the_start_is_drawn_and_one_at_an_earlier_end_is_not(tmp_path):
    file = dump(tmp_path, "wire 8 ! a", "#0 b1 ! #30 b10 ! #70 b11 ! #90")
    out = tribit("wave", file, "--start", "30ns", "--end", "0.07us").out
    assert values_in(out) == ["2"]


def test_each_firing_is_marked_even_after_a_fold(tmp_path):
    file = dump(tmp_path, "event 1 ! a", "#0 1! #10 1! #20 1! #30 1! #90000 1!")
    drawn = figure(file)
    assert re.sub("_+", "", drawn.text[1]) == "a  ^^^^~^"
    assert drawn.text[2].startswith("It ends at 90 us.")


def test_late_times_keep_their_digits_and_are_never_cut(tmp_path):
    file = dump(tmp_path, "wire 1 ! a", "#0 0! #10000000020 1! #10000000040 0! #10000000100")
    times = re.findall(r"\|([^|]*)", figure(file, start=10).text[0])
    shown = [time.strip() for time in times if time.strip()]
    assert shown[:2] == ["10 s", "10.00000002 s"]
    assert all(time.endswith(" s") for time in shown)


def test_what_is_guessed_or_left_out_is_said(tmp_path, monkeypatch):
    def said(variables, body, *timescale):
        return notices(dump(tmp_path, variables, body, *timescale))

    assert "guessed to be 1 ns" in said("wire 1 ! a", "#0 1! #1", "")
    assert "$timezero" in said("wire 1 ! a", "#0 1! #1", "$timescale 1s $end $timezero -5 $end")
    assert "top.a is given '110'" in said("wire 2 ! a", "#0 b110 ! #1")
    assert said("wire 2 ! a", "#0 b0010 ! #1 bxxxx ! #2") == ""
    assert "40 of 41" in said(",".join(f"wire 1 ! a{n}" for n in range(41)), "#0 1! #1")
    monkeypatch.setattr(waves, "MAX_CHANGES", 1)
    assert "stopped at 3 ns" in said("wire 1 ! a", "#0 0! #1 1! #2 0! #3 1! #4")
    file = dump(tmp_path, "wire 1 ! a", "#0 1! #10")
    file.write_text(file.read_text().rstrip())
    assert "may be truncated" in tribit("wave", file).err


def serial_line(folder, data, bit_ns=104_167):
    """It ends as the last stop bit begins."""
    levels = [1, *(bit for byte in data for bit in frame_bits(byte))]
    body = " ".join(f"#{place * bit_ns} {level}!" for place, level in enumerate(levels))
    return dump(folder, "wire 1 ! tx", body)


def test_a_guessed_baud_rate_is_said(tmp_path):
    file = serial_line(tmp_path, b"Hi")
    outcome = tribit("wave", file)
    assert re.findall(r"\[ *(\S+) *\]", outcome.out) == ["H", "i"]
    assert "guessed 9600 baud" in outcome.err
    assert tribit("wave", file, "--baud", 9600).err == ""
    assert "not decoded" in tribit("wave", serial_line(tmp_path, b"Hi", 1)).err


def test_a_start_in_mid_frame_keeps_step_with_the_line(tmp_path):
    (wave,), end = read_waves(serial_line(tmp_path, b"UVWX"), [], 1.4e-3, None)
    decode_serial(wave, end, 9600)
    assert [frame.text for frame in wave.frames] == ["V", "W", "X"]


@pytest.mark.parametrize(
    ("variables", "body", "cause"),
    [
        ("wire 1 ! a", "#5 1!\n#4 0!", "a.vcd:7: the time goes backwards, from #5 to #4"),
        ("wire 1 ! a", "#0 1! #-4", "'#-4' is not a time"),
        ("wire 1 ! a", "#0 1! #1e999", "is not a time"),
        ("wire 1 ! a", f"#0 1! #{10**20} 0! #{10**20 + 1} 1!", "too close to tell apart"),
        ("wire 1 ! a", "#0 1?", "no $var has the code '?'"),
        ("wire 1 ! a", "#0 $dumpvars 1!", "$dumpvars has no $end"),
        ("wire 1 ! a", "#0 1! $comment #5 0!", "'$comment' has no $end"),
        ("wire 1 ! a", "", "has no values"),
        ("wire 4 ! a", "#0 b10", "'b10' is for no variable"),
        ("wire 4 ! a", "#0 b12 ! #1", "'b12' is not a value"),
        ("real 1 ! a", "#0 r1,5 ! #1", "'r1,5' is not a value"),
        ("wire 1! a", "#0 1!", "a.vcd:3: a $var needs"),
        ("wire 1 ! a $var wire 1 ? b", "#0 1!", "a $var needs"),
        ("wire 99999999999 ! a", "#0 1!", "wider than the limit"),
        ("port 1 <0 a", "#0 pD 6 0 <0", "extended VCD"),
    ],
)
def test_refusals(variables, body, cause, tmp_path):
    assert_refused(tribit("wave", dump(tmp_path, variables, body)), cause)


def test_a_damaged_file_is_drawn_up_to_an_end_before_the_damage(tmp_path):
    file = dump(tmp_path, "wire 8 ! a", "#0 b1 ! #10 b10 ! #20 b1")
    assert values_in(tribit("wave", file, "--end", "19ns").out) == ["1", "2"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "option", ["--start", "--end", "--baud", "--signals", "--serial", "--radix"]
)
def test_odd_options(option, tmp_path):
    file = dump(tmp_path, "wire 1 ! tx", "#0 1! #5 0! #9")
    for value in "-1", "-1s", "9" * 400, "9" * 400 + "s", "1e999s", "inf", "nan", "":
        assert_refused(tribit("wave", file, f"{option}={value}"), "tribit: ")


VERILOG = r"""
`timescale 1ns/1ps
module top;
  reg [7:0] data = 8'h05;
  reg [0:3] up = 4'b1000;
  reg \odd.name = 0;
  integer count = -3;
  real level = 0.25;
  event ping;
  initial begin
    $dumpfile("a.vcd"); $dumpvars;
    #1.5 data = 8'hA5; \odd.name = 1; level = -1.5; -> ping;
    #1.5 count = 7; up = 4'b0011; -> ping;
`ifdef __ICARUS__
    #1 data = 8'b1010xxxx;
    #1 $dumpoff;
    #1 $dumpon;
`endif
    #1 data = 8'hFF;
  end
endmodule
"""

VHDL = """
library ieee; use ieee.std_logic_1164.all;
entity top is end;
architecture bench of top is
  signal nine : std_logic_vector(0 to 8);
  signal weak : std_logic := 'H';
  signal count : integer := -3;
begin
  nine <= "UX01ZWLH-" after 1 ns, "LLLLLLLHH" after 2 ns;
  weak <= 'L' after 1500 ps;
  count <= 7 after 3 ns;
end;
"""


@pytest.mark.slow
def test_what_icarus_writes(tool, tmp_path):
    (tmp_path / "top.v").write_text(VERILOG)
    run(tmp_path, tool("iverilog"), "top.v")
    run(tmp_path, tool("vvp"), "a.out")
    assert rows(tmp_path / "a.vcd", radix="dec") == {
        "data": "0=5 1.5=165 4='b1010xxxx 5=x 6='b1010xxxx 7=255",
        "up": "0=8 3=3 5=x 6=3",
        "odd.name": "0=0 1.5=1 5=x 6=1",
        "count": "0=-3 3=7 5=x 6=7",
        "level": "0=0.25 1.5=-1.5 5=x 6=-1.5",
        "ping": "1.5 3",
    }


@pytest.mark.slow
def test_what_verilator_writes(tool, tmp_path):
    (tmp_path / "top.v").write_text(VERILOG)
    run(tmp_path, tool("verilator"), "--binary", "--trace", "-Wno-fatal", "top.v")
    run(tmp_path, tmp_path / "obj_dir" / "Vtop")
    assert rows(tmp_path / "a.vcd", "data", "up[0]", "odd.name", "level", "ping", radix="hex") == {
        "data": "0=5 1.5=A5 4=FF",
        "up[0]": "0=1 3=0",
        "odd.name": "0=0 1.5=1",
        "level": "0=0.25 1.5=-1.5",
        "ping": "1.5 3",
    }


@pytest.mark.slow
def test_what_ghdl_writes(ghdl, tmp_path):
    (tmp_path / "top.vhd").write_text(VHDL)
    run(tmp_path, ghdl, "-a", "top.vhd")
    run(tmp_path, ghdl, "-r", "top", "--vcd=a.vcd")
    assert rows(tmp_path / "a.vcd", radix="dec") == {
        "nine": "0=x 1='bxx01zx01x 2=3",
        "weak": "0=1 1.5=0",
        "count": "0=-3 3=7",
    }


def test_letter_case_tells_two_signals_apart(tmp_path):
    file = dump(tmp_path, "wire 1 ! q, wire 1 ? Q, wire 1 % en", "#0 0! 1? 1% #1")
    assert rows(file, "Q", "EN") == {"Q": "0=1", "en": "0=1"}


def test_an_events_value_that_is_left_out_is_said_once(tmp_path):
    file = dump(tmp_path, "event 1 ! a", "#0 $dumpvars x! $end #2 1! #3 0! #4 x! #5")
    assert rows(file) == {"a": "2"}
    assert re.findall(r"event is given '(.)'", notices(file)) == ["0"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="only POSIX has named pipes")
def test_a_pipe_is_not_called_empty(tmp_path):
    os.mkfifo(tmp_path / "a.vcd")
    assert_refused(tribit("wave", tmp_path / "a.vcd"), "a pipe")
