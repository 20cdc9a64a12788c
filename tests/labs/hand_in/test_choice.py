import re
import zipfile

import pytest

from support.answers import right
from support.hand_ins import tarred, written, zipped
from tribit.engine import InputError
from tribit.labs.course import LABS
from tribit.labs.hand_in import answer_files, named_answer, student_in, unpacked, unpacking
from tribit.labs.hand_in.outline import outline_of
from tribit.labs.hand_in.wanted import wanted_by
from tribit.labs.starters import starter


def module(name, body="assign y = a;"):
    return f"module {name}(input a, output y);\n{body}\nendmodule\n"


def entity(name, body="y <= a;"):
    return f"entity {name} is end;\narchitecture rtl of {name} is begin {body} end;\n"


def blank(lab, language, student=""):
    return starter(LABS[lab], student, language).text


def found(folder, lab, files):
    """The answer's paths within the hand-in."""
    copies = unpacked([written(folder / "in", files)], folder / "out")
    answer = answer_files(LABS[lab], copies)
    return [file.relative_to(folder / "out").as_posix() for file in answer]


NEW = module("decoder")
OLD = module("decoder", "assign y = 0;")
BENCH = "module bench; decoder uut(a, y); initial $finish; endmodule"
NETLIST = f"// Command     : write_verilog -mode funcsim\n{OLD}"
USES_GATE = module("decoder", "gate #(1) g(a, y);")
VIVADO = {
    "p/p.xpr": "",
    "p/p.srcs/sources_1/new/top.v": module("top", "decoder d(a, y);"),
    "p/p.srcs/sources_1/new/lab2.v": NEW,
    "p/p.srcs/sim_1/imports/decoder.v": OLD,
    "p/p.sim/sim_1/synth/func/xsim/decoder.v": " " * 1_000_001,
    "p/p.runs/synth_1/decoder.v": OLD,
    "p/exported/decoder.v": NETLIST,
}
QUARTUS = {
    "q/decoder.qpf": "",
    "q/decoder.vhd": entity("decoder"),
    "q/decoder.vhd.bak": entity("decoder", ""),
    "q/decoder_bb.v": OLD,
    "q/db/decoder.v": OLD,
    "q/simulation/modelsim/decoder.vhd": entity("decoder", ""),
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"design.sv": NEW, "testbench.sv": BENCH, "report.pdf": "%PDF"}, "design.sv"),
        ({"decoder-1.v": NEW, "decoder_tb-1.v": BENCH, "try.v": OLD}, "decoder-1.v"),
        ({"Decoder.V": NEW, "decoder (1).v": OLD, "decoder_final.v": OLD}, "Decoder.V"),
        ({"mine.v": NEW, "decoder_old.v": OLD, "backup/decoder.v": OLD}, "mine.v"),
        ({"decoder.v": "modul decoder(", "decoder_old.v": OLD}, "decoder.v"),
        ({"a.v": NEW, "b/a.v": NEW.replace("\n", "\r\n")}, "a.v"),
        ({"decoder.v": blank("decoder", "verilog", "7"), "decoder (1).v": NEW}, "decoder (1).v"),
        ({"decoder.py": blank("decoder", "amaranth"), "lab.vhd": entity("DECODER")}, "lab.vhd"),
        ({"decoder.v": blank("decoder", "verilog"), "decoder.md": "sheet"}, "decoder.v"),
        ({"mine.py": "\n"}, "mine.py"),
        ({"decoder.vhd": "-- no time"}, "decoder.vhd"),
        ({"decoder.v": blank("decoder", "verilog"), "decoder.v.txt": NEW}, "#2/decoder.v"),
        ({"decoder.v": NEW, "plot.py": "import math", "log.txt": " " * 1_000_001}, "decoder.v"),
        ({"decoder.v": module("top", "decoder d(a, y);"), "core.v": NEW}, "core.v"),
        ({"lab.v": module("misnamed"), "tb.v": BENCH}, "lab.v"),
        ({"p.zip": zipped(VIVADO)}, "p.zip/p/p.srcs/sources_1/new/lab2.v"),
        ({"q.tar.gz": tarred(QUARTUS)}, "q.tar.gz/q/decoder.vhd"),
        ({"a.tgz": tarred({"./a.v": NEW, "./._a.v": "\0"}, "w")}, "a.tgz/a.v"),
        ({"a.zip": zipped({"b.tar": tarred({"../../c.v": NEW}, "w")})}, "a.zip/b.tar/c.v"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_main_file(files, expected, tmp_path):
    assert found(tmp_path, "decoder", files) == [expected]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lab", "files", "expected"),
    [
        (
            "decoder",
            {"gate.v": module("gate"), "gate_old.v": module("gate", ""), "z.v": USES_GATE},
            "z.v gate.v",
        ),
        ("decoder", {"decoder.v": NEW, "a.v": module("a"), "y.v": module("y")}, "decoder.v"),
        (
            "decoder",
            {
                "decoder.v": f'`include "inc/b.vh"\n{USES_GATE}',
                "gate.v": module("gate"),
                "inc/b.vh": module("gate", ""),
            },
            "decoder.v inc/b.vh",
        ),
        (
            "decoder",
            {
                "a.sv": "package p; endpackage",
                "b.sv": "`define ONE 1",
                "decoder.sv": module("decoder", "assign y = p::F + `ONE;"),
            },
            "decoder.sv b.sv a.sv",
        ),
        (
            "decoder",
            {
                "body.vhd": "package body p is end;",
                "decoder.vhd": "use work.P.all;\n" + entity("decoder", "u: gate port map (a, y);"),
                "gate.vhd": entity("gate"),
                "p.vhd": "package p is end;",
                "spare.vhd": entity("spare"),
            },
            "decoder.vhd gate.vhd p.vhd body.vhd",
        ),
        (
            "active-row",
            {
                "active_row.py": "from lib.cells import (\n  A)\nclass ActiveRow: pass\n"
                "if __name__ == '__main__':\n    import demo\n",
                "demo.py": "print(1)",
                "lib/cells.py": "import os, gates as g",
                "gates.py": "AND = 1",
                "row_permit.py": "class RowPermit: pass",
            },
            "active_row.py row_permit.py lib/cells.py gates.py",
        ),
        (
            "serial",
            {
                "serial.v": blank("serial", "verilog", "9"),
                "rx.v": module("serial_rx"),
                "tx.v": module("serial_tx"),
            },
            "rx.v tx.v",
        ),
        (
            "triggers",
            {"triggers.v": right("triggers.v"), "a.v": module("rs_trigger")},
            "triggers.v",
        ),
        (
            "board",
            {
                "board.v": blank("board", "verilog", "3").replace("[31:0]", "[6:0]"),
                "serial_tx.v": module("serial_tx"),
            },
            "board.v",
        ),
        ("opponent", {"ai.py": "def choose(p): pass", "plot.py": "x = 1"}, "ai.py"),
        ("fault-hunt", {"a.txt": "wire: x\nstuck at: 0", "readme.txt": "Hello"}, "a.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_files_that_are_needed(lab, files, expected, tmp_path):
    assert found(tmp_path, lab, files) == expected.split()


def encrypted(files):
    data = bytearray(zipped(files))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"decoder_v1.v": OLD, "decoder_v2.v": NEW}, "decoder_v1.v or decoder_v2.v?"),
        ({"a/decoder.v": OLD, "b/decoder.v": NEW}, "a/decoder.v or b/decoder.v?"),
        ({"decoder.v": NEW, "decoder.vhd": entity("decoder")}, "decoder.v or decoder.vhd?"),
        ({"decoder.v": "modul decoder(", "decoder (1).v": OLD}, "decoder (1).v or decoder.v?"),
        ({"z.v": USES_GATE, "a.v": module("gate"), "b.v": module("gate", "")}, "which is gate"),
        ({"z.v": USES_GATE, "gate.vhd": entity("gate")}, "in another language"),
        ({"decoder.v": NEW.encode("utf-16"), "decoder_old.v": OLD}, "not UTF-16"),
        ({"z.v": USES_GATE, "gate.v": module("gate").encode("utf-16")}, "gate.v is not plain"),
        ({"decoder.v": "{\\rtf1 module decoder}"}, "rich text"),
        ({"decoder.bdf": "", "decoder_old.v": OLD}, "looks like a backup"),
        ({"report.pdf": "%PDF", "photo.jpg": ""}, "only photo.jpg, report.pdf"),
        ({"decoder.v": blank("decoder", "verilog"), "a.docx": ""}, "(the untouched starter)"),
        ({"testbench.v": BENCH}, "(a testbench)"),
        ({"decoder.v": ""}, "(empty)"),
        ({"decoder.v": "\n", "report.pdf": "%PDF"}, "decoder.v (empty)"),
        ({"a.rar": "Rar!", "decoder.v": OLD}, "a.rar cannot be read"),
        ({"a.zip": encrypted({"decoder.v": NEW})}, "encrypted"),
        ({"a.zip": zipped({"decoder.v": NEW})[:-30]}, "a.zip cannot be read"),
        ({"a.tgz": tarred({"decoder.v": NEW})[:-30]}, "a.tgz cannot be read"),
        ({"a.zip": zipped({"decoder.v": NEW}, zipfile.ZIP_BZIP2)}, "other than deflate"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ""})})})}, "inside 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_goes_to_a_person(files, words, tmp_path):
    with pytest.raises(InputError, match=re.escape(words)):
        found(tmp_path, "decoder", files)


def test_a_part_left_as_in_the_starter_does_not_hide_one_that_is_done(tmp_path):
    half_done = blank("serial", "verilog").replace("endmodule", "assign tx = 1; endmodule", 1)
    with pytest.raises(InputError, match=re.escape("rx.v or serial.v?")):
        found(tmp_path, "serial", {"serial.v": half_done, "rx.v": module("serial_rx")})


def test_an_archive_is_not_unpacked_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_ARCHIVE_BYTES", 100_000)
    with pytest.raises(InputError, match="too large"):
        found(tmp_path, "decoder", {"a.tgz": tarred({"wave.vcd": "0" * 200_000})})


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS.values(), ids=lambda lab: lab.name)
def test_every_starter_is_known(lab):
    languages = {"py": "python", "v": "verilog", "vhd": "vhdl", "txt": "text"}
    for student in map(str, range(2, 10)):
        for language in "amaranth", "verilog", "vhdl":
            name, text = starter(lab, student, language)
            code = outline_of(text, languages[name.split(".")[1]]).code
            assert wanted_by(lab).is_untouched(code), (student, name)


def test_files_that_are_named_are_the_answer(tmp_path):
    files = {"spare.v": module("spare"), "decoder_old.v": OLD, "tb.v": BENCH, "decoder.v": NEW}
    spare, old, bench, new = (written(tmp_path, files) / name for name in files)
    assert named_answer(LABS["decoder"], [spare, old, bench]) == [old, spare]
    with pytest.raises(InputError, match="which is the answer"):
        named_answer(LABS["decoder"], [old, new])


def test_an_id_below_a_tools_header(tmp_path):
    written(tmp_path, {"a.v": "//\n" * 300 + "/* Student ID: 0042, group 3 */"})
    assert student_in([tmp_path / "a.v"]) == "42"
