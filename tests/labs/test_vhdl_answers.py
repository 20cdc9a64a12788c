"""VHDL in students' styles, on GHDL 2 and 5.

A file in tests/labs/vhdl opens with a frame, in which a line `...` stands for each answer. An
answer follows a line `--- STATUS: TITLE => WORDS`, and `--- file` starts another of its files.
"""

import re
from pathlib import Path

import pytest

from support.answers import FILES, lab_of, right
from tribit.labs import marker
from tribit.labs.course import LABS
from tribit.netlist.readers import read_hdl

pytestmark = pytest.mark.slow
HEADING = re.compile(r"^--- (pass|fail|review): (.*?)(?: => (.*))?\n", re.M)
REGISTER = """library ieee; use ieee.std_logic_1164.all;
entity store is port (clk, rst, d : in std_logic; q : out std_logic); end;
architecture a of store is begin
  process (clk, rst) begin
    if rst = '0' then q <= '1'; elsif rising_edge(clk) then q <= d; end if;
  end process;
end;
library ieee; use ieee.std_logic_1164.all;
entity top is port (clk, rst, d : in std_logic; q, late : out std_logic); end;
architecture a of top is
  signal high : std_logic;
begin
  high <= not rst;
  one : entity work.store port map (clk, high, d, q);
  late <= d when rising_edge(clk);
end;
"""


def every_answer():
    for file in sorted(Path(__file__).with_name("vhdl").iterdir()):
        frame, *fields = HEADING.split(file.read_text("utf-8"))
        for start in range(0, len(fields), 4):
            status, title, words, body = fields[start : start + 4]
            texts = frame.replace("...\n", body).split("--- file\n")
            yield pytest.param(file.name, texts, status, words or "", id=f"{file.stem}: {title}")


@pytest.mark.parametrize(("name", "texts", "status", "words"), list(every_answer()))
def test_answers(name, texts, status, words, ghdl, tmp_path, monkeypatch):
    files = [tmp_path / name, *(tmp_path / f"{n}.vhd" for n in range(1, len(texts)))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, "utf-8")
    said = []

    def read_and_listen(*arguments):
        gates = read_hdl(*arguments)
        said.extend([*gates.origins.values(), *gates.suspicions])
        return gates

    monkeypatch.setattr(marker, "read_hdl", read_and_listen)
    verdict = marker.mark(LABS[lab_of(name)], "", files)
    said += [finding.summary for finding in verdict.findings]
    assert verdict.status == status, said
    assert words in " ".join(said)


@pytest.mark.parametrize("ghdl", [5], indirect=True)
@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".vhd")])
def test_every_lab_can_be_passed_with_ghdl_5(name, ghdl, tmp_path):
    (tmp_path / name).write_text(right(name), "utf-8")
    verdict = marker.mark(LABS[lab_of(name)], "", [tmp_path / name])
    assert verdict.passed, verdict


def test_flip_flops_are_placed_in_the_source(ghdl, tmp_path):
    file = tmp_path / "top.vhd"
    file.write_text(REGISTER, "utf-8")
    gates = read_hdl([file], ["top"], {})
    (asynchronous,) = gates.asynchronous.values()
    assert asynchronous == f"{file}:5: q"
    assert gates.places == {"q": f"{file}:14", "late": f"{file}:15"}
    (late,) = gates.ports["late"].nets
    assert gates.origins[late].startswith(f"{file}:15: late has no reset")
