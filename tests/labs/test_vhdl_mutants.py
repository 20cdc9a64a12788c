"""The marker's verdicts on seeded mutants of right VHDL answers, against GHDL's simulator.

The second opinion shares nothing with the marker: a testbench of its own runs the file just as it
is, and the outputs are held against the lab's sheet, written again in Python.
"""

import random
import re
import subprocess
from dataclasses import replace
from typing import Any, NamedTuple

import pytest

from tribit.labs.course import LABS
from tribit.labs.marker import mark

pytestmark = pytest.mark.slow
MUTANTS_PER_ANSWER = 12
"""On each version of GHDL, which has mutants of its own."""
STEPS = 4000

CHANGES = [
    (r"\band\b", "or"),
    (r"\bor\b", "and"),
    (r"\bor\b", "xor"),
    (r"\bnor\b", "nand"),
    (r"\bnot ", ""),
    (r"'0'", "'1'"),
    (r"'1'", "'0'"),
    (r"'[01]'", "'X'"),
    (r"'0'", "'Z'"),
    (r'(?<=")[01](?=[01]+")', "-"),
    (r" = ", " /= "),
    (r" = ", " >= "),
    (r"\b\d\b(?!')", "{smaller}"),
    (r"\b\d\b(?!')", "{larger}"),
    (r", \w+(?=\) is)", ""),  # a short sensitivity list
    (r"(?m)^ +\w+(\(\w\))? [<:]= .*;$", ""),  # a latch, a missing reset or an undriven signal
    (r"(?m)^ +\w+ [<:]= .*;$", "{same} {same}"),
    (r"(?m)^( +\w+ [<:]= .*;)\n( +\w+ [<:]= .*;)$", "{swapped}"),
    (r"(?m)(?<=\w)(?=;$)", " after 3 ns"),
]

DECODER = """
  signal n : std_logic_vector(1 downto 0);
  signal low : std_logic;
begin
  n <= x2 & x1;
  low <= not x3 and not x4;
  process (n, low) is begin
    f1 <= '0';
    f2 <= '0';
    f3 <= '0';
    if low = '1' then
      case n is
        when "01" => f1 <= '1';
        when "10" => f2 <= '1';
        when "11" => f3 <= '1';
        when others => null;
      end case;
    end if;
  end process;
"""
ENCODER = """
  signal found : unsigned(3 downto 0);
  signal single : std_logic;
begin
  process (keys) is
    variable count : integer range 0 to 9;
  begin
    count := 0;
    found <= "0000";
    for i in 0 to 8 loop
      if keys(i) = '1' then
        count := count + 1;
        found <= to_unsigned(i + 1, 4);
      end if;
    end loop;
    if count = 1 then single <= '1'; else single <= '0'; end if;
  end process;
  process (found, single) is begin
    number <= "0000";
    if single = '1' then number <= std_logic_vector(found); end if;
  end process;
"""
PERMIT = """
begin
  process (select_x, select_o, cells_x, cells_o, turn_o, over) is
    variable taken, free : std_logic;
  begin
    for i in 0 to 2 loop
      taken := cells_x(i) or cells_o(i);
      free := taken nor over;
      set_x(i) <= select_x(i) and free and not turn_o;
      set_o(i) <= select_o(i) and free and turn_o;
    end loop;
  end process;
"""
TRIGGERS = """
  signal x, o : std_logic_vector(2 downto 0);
  signal empty : std_logic;
begin
  process (rst, clear) is begin
    empty <= rst or clear;
  end process;
  process (clk) is begin
    if rising_edge(clk) then
      x <= x or set_x;
      o <= o or set_o;
      if empty = '1' then
        x <= "000";
        o <= (others => '0');
      end if;
    end if;
  end process;
  cells_x <= x;
  cells_o <= o;
"""
ROW = """
  signal x, o, new_x, new_o : std_logic_vector(2 downto 0);
begin
  process (x, o, select_x, select_o, turn_o, over) is begin
    new_x <= "000";
    new_o <= "000";
    if over = '0' and turn_o = '0' then new_x <= select_x and (x nor o); end if;
    if over = '0' and turn_o = '1' then new_o <= select_o and not (x or o); end if;
  end process;
  accepted <= '0' when (new_x or new_o) = "000" else '1';
  process (clk) is begin
    if rising_edge(clk) then
      if rst = '1' or clear = '1' then
        x <= "000";
        o <= "000";
      else
        x <= x or new_x;
        o <= o or new_o;
      end if;
    end if;
  end process;
  cells_x <= x;
  cells_o <= o;
"""


def decoder(state, x1, x2, x3, x4):
    number = 8 * x4 + 4 * x3 + 2 * x2 + x1
    return [number == 1, number == 2, number == 3], state


def encoder(state, keys):
    return [keys.bit_length() if keys.bit_count() == 1 else 0], state


def permit(state, select_x, select_o, cells_x, cells_o, turn_o, over):
    free = 0 if over else ~(cells_x | cells_o)
    return [0, select_o & free] if turn_o else [select_x & free, 0], state


def triggers(state, rst, clear, set_x, set_o):
    x, o = state
    return [x, o], (0, 0) if rst or clear else (x | set_x, o | set_o)


def row(state, rst, clear, select_x, select_o, turn_o, over):
    sets, _ = permit(state, select_x, select_o, *state, turn_o, over)
    cells, state = triggers(state, rst, clear, *sets)
    return [*cells, any(sets)], state


class Answer(NamedTuple):
    lab: str
    inputs: dict[str, int]
    outputs: dict[str, int]
    architecture: str
    sheet: Any
    """Gives the outputs and the next state."""


ANSWERS = {
    "decoder": Answer(
        "decoder",
        {"x1": 1, "x2": 1, "x3": 1, "x4": 1},
        {"f1": 1, "f2": 1, "f3": 1},
        DECODER,
        decoder,
    ),
    "encoder": Answer("encoder", {"keys": 9}, {"number": 4}, ENCODER, encoder),
    "row_permit": Answer(
        "active-row",
        {"select_x": 3, "select_o": 3, "cells_x": 3, "cells_o": 3, "turn_o": 1, "over": 1},
        {"set_x": 3, "set_o": 3},
        PERMIT,
        permit,
    ),
    "tri_bi_trigger": Answer(
        "triggers",
        {"rst": 1, "clear": 1, "set_x": 3, "set_o": 3},
        {"cells_x": 3, "cells_o": 3},
        TRIGGERS,
        triggers,
    ),
    "active_row": Answer(
        "active-row",
        {"rst": 1, "clear": 1, "select_x": 3, "select_o": 3, "turn_o": 1, "over": 1},
        {"cells_x": 3, "cells_o": 3, "accepted": 1},
        ROW,
        row,
    ),
}
LIBRARIES = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"


def type_of(width):
    return "std_logic" if width == 1 else f"std_logic_vector({width - 1} downto 0)"


def design(name, architecture):
    answer = ANSWERS[name]
    ports = ["clk : in std_logic"] if "rst" in answer.inputs else []
    ports += [f"{port} : in {type_of(width)}" for port, width in answer.inputs.items()]
    ports += [f"{port} : out {type_of(width)}" for port, width in answer.outputs.items()]
    return (
        f"{LIBRARIES}entity {name} is port ({'; '.join(ports)}); end;\n"
        f"architecture a of {name} is {architecture} end;\n"
    )


def mutants(name):
    """Distinct ones, in an order that the name seeds."""
    text = ANSWERS[name].architecture
    chance = random.Random(name)
    made = {text: None}
    while len(made) <= 2 * MUTANTS_PER_ANSWER:
        pattern, new = chance.choice(CHANGES)
        places = list(re.finditer(pattern, text))
        if not places:
            continue
        old = chance.choice(places)
        number = int(old[0]) if old[0].isdigit() else 0
        swapped = "\n".join(reversed(old[0].split("\n")))
        new = new.format(same=old[0], swapped=swapped, smaller=number - 1, larger=number + 1)
        made[text[: old.start()] + new + text[old.end() :]] = None
    return list(made)[1:]


def stimulus(inputs):
    """After a reset, some inputs change in each step. Then come all values of the last one."""
    chance = random.Random(1)
    steps = [{port: int(port == "rst") for port in inputs}]
    for _ in range(STEPS):
        step = dict(steps[-1])
        for port in chance.sample(list(inputs), chance.choice([1, 1, len(inputs)])):
            width = inputs[port]
            step[port] = chance.choice([chance.getrandbits(width), 1 << chance.randrange(width)])
            if port in ("rst", "clear", "over"):
                step[port] = int(chance.random() < 0.15)
        steps.append(step)
    last = list(inputs)[-1]
    return steps + [steps[-1] | {last: value} for value in range(1 << inputs[last])]


def bench(name):
    inputs, outputs = ANSWERS[name].inputs, ANSWERS[name].outputs
    ports = (["clk"] if "rst" in inputs else []) + [*inputs, *outputs]
    zeros = {port: "'0'" if width == 1 else "(others => '0')" for port, width in inputs.items()}
    return f"""{LIBRARIES}use std.textio.all;
        entity bench is end;
        architecture a of bench is
          signal clk : std_logic := '0';
          {"".join(f"signal {p} : {type_of(w)} := {zeros[p]};" for p, w in inputs.items())}
          {"".join(f"signal {p} : {type_of(w)};" for p, w in outputs.items())}
        begin
          dut : entity work.{name} port map ({", ".join(ports)});
          process
            variable given, seen : line;
            {"".join(f"variable v_{p} : {type_of(w)};" for p, w in inputs.items())}
          begin
            while not endfile(input) loop
              readline(input, given);
              {"".join(f"read(given, v_{p}); {p} <= v_{p};" for p in inputs)}
              wait for 50 ns;
              {"".join(f"write(seen, {p});" for p in outputs)}
              writeline(output, seen);
              clk <= '1', '0' after 25 ns;
              wait for 50 ns;
            end loop;
            wait;
          end process;
        end;"""


def in_binary(values, widths, separator):
    return separator.join(f"{v:0{w}b}" for v, w in zip(values, widths.values(), strict=True))


def simulators_verdict(name, file):
    answer = ANSWERS[name]
    steps = stimulus(answer.inputs)
    file.with_name("bench.vhd").write_text(bench(name))
    run = subprocess.run(
        ["ghdl", "-c", "--std=08", file.name, "bench.vhd", "-r", "bench", "--ieee-asserts=disable"],
        input="".join(in_binary(step.values(), answer.inputs, " ") + "\n" for step in steps),
        cwd=file.parent,
        capture_output=True,
        text=True,
    )
    rows = run.stdout.splitlines()
    if run.returncode or len(rows) != len(steps):
        return "fail"
    state = 0, 0
    for step, seen in zip(steps, rows, strict=True):
        expected, state = answer.sheet(state, **step)
        if not step.get("rst") and seen != in_binary(expected, answer.outputs, ""):
            return "fail"
    return "pass"


def markers_finding(name, file):
    lab = LABS[ANSWERS[name].lab]
    parts = [part for part in lab.parts("") if part.name == name]
    (finding,) = mark(replace(lab, make_parts=lambda _: parts), "", [file]).findings
    return finding


def concurrent_statement_is_doubled(architecture):
    """The one disagreement that is meant. Two drivers that always agree simulate well, but no tool
    builds them."""
    return bool(re.search(r"(?m)^(  \w+ <= .*;) \1$", architecture))


@pytest.mark.parametrize("ghdl", [2], indirect=True)
@pytest.mark.parametrize("name", ANSWERS)
def test_the_originals_are_right(name, ghdl, tmp_path):
    file = tmp_path / f"{name}.vhd"
    file.write_text(design(name, ANSWERS[name].architecture))
    assert simulators_verdict(name, file) == markers_finding(name, file).status == "pass"


@pytest.mark.parametrize(("ghdl", "half"), [(2, 0), (5, 1)], indirect=["ghdl"])
@pytest.mark.parametrize("number", range(MUTANTS_PER_ANSWER))
@pytest.mark.parametrize("name", ANSWERS)
def test_the_marker_agrees_with_the_simulator(name, number, ghdl, half, tmp_path):
    architecture = mutants(name)[2 * number + half]
    file = tmp_path / f"{name}.vhd"
    file.write_text(design(name, architecture))
    expected = simulators_verdict(name, file)
    if concurrent_statement_is_doubled(architecture):
        expected = "fail"
    finding = markers_finding(name, file)
    assert finding.status == expected, f"{finding.summary}\n{architecture}"
