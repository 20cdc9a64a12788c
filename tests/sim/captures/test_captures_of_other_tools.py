import json

import pytest

from support.commands import assert_refused, tribit
from support.dumps import dump
from tribit.sim.captures import read_levels
from tribit.sim.captures.common import CaptureError

PULSE = [(0, 1), (2, 0), (3, 1), (3, 1)]


def table(folder, text):
    file = folder / "a.csv"
    file.write_text(text)
    return file


def notices(file, channel=None, samplerate=None):
    said = []
    list(read_levels(file, channel, samplerate, said.append))
    return " ".join(said)


@pytest.mark.parametrize(
    "row", ["0,N/A", "0.5,x", "0.5,", "0.5,2", ",1", "N/A,1", "nan,nan", "#VALUE!,1", "0.5 s,1"]
)
@pytest.mark.parametrize("delimiter", ",;")
def test_a_bad_first_row_is_refused_like_any_other(row, delimiter, tmp_path):
    for rows, line in (f"{row}\n0.1,1", 2), (f"0,1\n{row}", 3):
        file = table(tmp_path, f"Time [s],rx\n{rows}\n2,0\n3,1\n".replace(",", delimiter))
        with pytest.raises(CaptureError, match=f"a.csv:{line}: "):
            list(read_levels(file, None))


@pytest.mark.parametrize(
    ("text", "channel"),
    [
        ("Time [s],tx,rx\n0,N/A,1\n2,0,0\n3,0,1", "rx"),
        ("0,1\n2.0,0\n3,1", "0"),
        ("t,rx\n0,1\n2.0,0\n3,1", "rx"),
        ("Time [s],0,1\n0,0,1\n2,0,0\n3,0,1", "1"),
        ("rx,Time [s],Remarks\n1,0,idle\n0,2\n1,3,stop", "rx"),
        ("Time [s],Volts,rx\n0,3.3,1.0\n2,0.1,0.0\n3,3.2,1.0", "rx"),
        ("time_ms,rx\n0,1\n2000,0\n3000,1", "rx"),
        (",Time [s],rx\n0,0,1\n1,2,0\n2,3,1", "rx"),
        ("Sample,Time [s],rx\n0,0,1\n1,2,0\n2,3,1", "rx"),
        ("Index,t (ms),rx\n0,0,1\n1,2000,0\n2,3000,1", "rx"),
        ("# time [ms],rx\n0.0e+00,1.0e+00\n2.0e+03,0.0e+00\n3.0e+03,1.0e+00", "rx"),
        ("Time,rx\nms,-\n0,1\n2000,0\n3000,1", "rx"),
    ],
)
def test_forms_of_table(text, channel, tmp_path):
    assert list(read_levels(table(tmp_path, text), channel)) == PULSE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman"])
@pytest.mark.parametrize("titles", ["Time [µs];rx", "Zeit in µs;rx", "Time;rx\nµs;-"])
def test_microseconds_as_a_spreadsheet_saves_them(titles, encoding, tmp_path):
    (file := tmp_path / "a.csv").write_text(f"{titles}\n0,0;1\n2000000,0;0\n3000000,0;1", encoding)
    assert list(read_levels(file, "rx")) == PULSE


def test_numbered_channels_are_titles(tmp_path):
    file = table(tmp_path, "0,1,2\n0,0,1\n0,0,1\n0,0,0\n0,0,1")
    assert list(read_levels(file, "2", samplerate=1)) == PULSE


@pytest.mark.parametrize(
    ("variables", "body", "channel"),
    [
        ("wire 1 ! rx", "#0 1! #2.0 0! #3.0 1!", None),
        ("wire 1 ! rx", "#0 bH ! #2 b10 ! #3 Z!", None),
        ("wire 1 ! rx", f"#{10**20} 1! #{10**20 + 2} 0! #{10**20 + 3} 1!", None),
        ("wire 1 ! rx, wire 1 ! line, event 1 e ping", "#0 1! #2 0! 1e #3 1!", None),
        ("wire 1 ! Channel 0, wire 1 ? Channel 1", "#0 1! #2 0! #3 1!", "Channel 0"),
        (r"wire 1 ! \u.rx, wire 1 ? tx", "#0 1! #2 0! #3 1!", r"\u.rx"),
        ("wire 1 ! d [1], wire 1 ? d [0]", "#0 1! 0? #2 0! #3 1!", "d[1]"),
        ("wire 3 ! d [0:2]", "#0 b100 ! #2 b11 ! #3 b1x0 !", "top.d[0]"),
    ],
)
def test_forms_of_dump(variables, body, channel, tmp_path):
    file = dump(tmp_path, variables, body, "$timescale 1 s $end")
    assert list(read_levels(file, channel)) == PULSE


@pytest.mark.parametrize("variables", ["wire 2 ! d [1:0]", "wire 1 ! d [1], wire 1 ? d [0]"])
def test_a_vector_is_no_channel(variables, tmp_path):
    with pytest.raises(CaptureError, match=r"has 2 bits; name one, as d\[0\]"):
        list(read_levels(dump(tmp_path, variables, "#0 1!"), "d"))


def test_what_is_guessed_is_said(tmp_path):
    assert "guessed to be 1 s" in notices(table(tmp_path, "Time,rx\n0.0,1\n0.1,0"))
    assert notices(table(tmp_path, "Time [s],rx\n0.0,1\n0.1,0")) == ""
    assert "turns unknown" in notices(dump(tmp_path, "wire 1 ! rx", "#0 1! #1 $dumpoff $end #2"))
    file = dump(tmp_path, "wire 1 ! rx", "#0 x! #1 1! #2")
    assert notices(file) == ""
    assert "--samplerate is not used" in notices(file, samplerate=9600)


def test_guesses_go_to_standard_error_beside_json(tmp_path):
    file = dump(tmp_path, "wire 1 ! rx", "#0 0! #9000 1! #20000 0! #28681 1!", timescale="")
    outcome = tribit("replay", file, "--json")
    assert json.loads(outcome.out) == {"bytes": "ff", "framing_errors": 0}
    for words in "guessed to run at 115200 baud", "guessed to be 1 ns", "begins low":
        assert words in outcome.err
    assert "115200" not in tribit("replay", file, "--baud", 115_200).err


def test_a_capture_that_cannot_be_opened_leaves_the_waveform(tmp_path):
    (kept := tmp_path / "kept.vcd").write_text("mine")
    assert_refused(tribit("replay", table(tmp_path, "words"), "--vcd", kept), "no rows")
    assert kept.read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--baud", "--samplerate", "--channel", "--use"])
def test_odd_options(option, tmp_path):
    file = table(tmp_path, "Time [s],rx\n0,1\n0.001,0\n0.002,1\n")
    for value in "0", "-1", "9" * 400, "0." + "0" * 320 + "1", "1e999", "inf", "nan", "":
        assert_refused(tribit("replay", file, f"{option}={value}"), "tribit: ")
