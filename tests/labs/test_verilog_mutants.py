"""The marker's verdicts on seeded mutants of right answers, against what Icarus makes of them.

Icarus runs each mutant on random inputs, and it is right if its outputs are the reference's. The
marker must say the same, but for the few disagreements that ``EXPLAINED`` gives a reason for.
"""

import random
import re
import subprocess

import pytest

from support.verilog_answers import find_part, mark_part

pytestmark = pytest.mark.slow
MUTANTS_PER_ANSWER = 24
STEPS = 1500

ANSWERS = {
    "decoder-listed": """
module decoder(input x1, x2, x3, x4, output reg f1, f2, f3);
  reg low;
  reg [1:0] pair;
  always @(x1 or x2 or x3 or x4) begin
    low = ~x3 & ~x4;
    pair = {x2, x1};
    f1 = low && pair == 2'b01;
    f2 = low && pair == 2'b10;
    f3 = low && pair == 2'b11;
  end
endmodule
""",
    "decoder-gates": """
module decoder(input x1, x2, x3, x4, output f1, f2, f3);
  nor (low, x3, x4);
  not (n1, x1);
  and (odd, low, x1);
  and (f2, low, n1, x2);
  assign f1 = x2 ? 1'b0 : odd;
  assign f3 = x2 ? odd : 1'b0;
endmodule
""",
    "decoder-casez": """
module decoder(input x1, x2, x3, x4, output reg f1, f2, f3);
  always @* begin
    f1 = 1'b0;
    f2 = 1'b0;
    f3 = 1'b0;
    casez ({x4, x3, x2, x1})
      4'b1???: f1 = 1'b0;
      4'b?1??: f2 = 1'b0;
      4'b??11: f3 = 1'b1;
      4'b??1?: f2 = 1'b1;
      4'b???1: f1 = 1'b1;
      default: f3 = 1'b0;
    endcase
  end
endmodule
""",
    "encoder-loop": """
module encoder(input [8:0] keys, output reg [3:0] number);
  integer k;
  reg seen, twice;
  reg [3:0] last;
  always @(keys) begin
    seen = 1'b0;
    twice = 1'b0;
    last = 4'b0000;
    for (k = 0; k < 9; k = k + 1) begin
      twice = twice | seen & keys[k];
      seen = seen | keys[k];
      if (keys[k]) last = k + 1;
    end
  end
  always @(last or twice) begin
    if (twice) number = 4'b0000;
    else number = last;
  end
endmodule
""",
    "row_permit-function": """
module row_permit(input logic [2:0] select_x, select_o, cells_x, cells_o,
                  input logic turn_o, over, output logic [2:0] set_x, set_o);
  logic [2:0] free;
  function automatic logic [2:0] gated(input logic [2:0] bits, input logic on);
    return on ? bits : 3'b000;
  endfunction
  always_comb begin
    free = ~(cells_x | cells_o);
    if (over == 1'b1) free = 3'b000;
    set_x = gated(select_x & free, ~turn_o);
    set_o = gated(select_o & free, turn_o);
  end
endmodule
""",
    "rs_trigger-next": """
module rs_trigger(input clk, rst, s, r, output reg q);
  reg next;
  always @(q or s or r) begin
    next = q;
    if (s == 1'b1) next = 1'b1;
    if (r) next = 1'b0;
  end
  always @(posedge clk) begin
    if (rst) q <= 1'b0;
    else q <= next;
  end
endmodule
""",
    "rs_trigger-equation": """
module rs_trigger(input clk, rst, s, r, output q);
  reg state;
  wire keep = ~rst & ~r;
  wire wanted = s | state;
  always @(posedge clk) begin
    state <= keep & wanted;
  end
  assign q = state == 1'b1 ? 1'b1 : 1'b0;
endmodule
""",
    "bi_trigger-delayed": """
module bi_trigger(input clk, rst, set_x, set_o, clear, output x, o);
  reg wiped, was_x, was_o;
  reg [1:0] older;
  always @(posedge clk) begin
    wiped <= rst | clear;
    was_x <= set_x;
    was_o <= set_o;
  end
  always @(posedge clk) begin
    if (wiped) older <= 2'b00;
    else older <= older | {was_x, was_o};
  end
  assign x = wiped ? 1'b0 : older[1] | was_x;
  assign o = wiped ? 1'b0 : older[0] | was_o;
endmodule
""",
    "active_row-blocks": """
module active_row(input clk, rst, input [2:0] select_x, select_o, input turn_o, over, clear,
                  output reg [2:0] cells_x, cells_o, output accepted);
  reg [2:0] free, new_x, new_o;
  always @(cells_x or cells_o or over or turn_o or select_x or select_o) begin
    free = over ? 3'b000 : ~cells_x & ~cells_o;
    new_x = turn_o ? 3'b000 : select_x & free;
    new_o = turn_o ? select_o & free : 3'b000;
  end
  always @(posedge clk) begin
    if (rst | clear) cells_x <= 3'b000;
    else cells_x <= cells_x | new_x;
    if (rst | clear) cells_o <= 3'b000;
    else cells_o <= cells_o | new_o;
  end
  assign accepted = (new_x | new_o) != 3'b000;
endmodule
""",
}

STATEMENT = r"(?m)^ +(?!reg|wire|logic|integer|input|output|return)[\w'?(].*;\n"
MUTATIONS = {
    "and for or": (r" \| ", " & "),
    "or for and": (r" & ", " | "),
    "xor for or": (r" \| ", " ^ "),
    "no inversion": (r"~", ""),
    "unequal": (r" == ", " != "),
    "identical": (r" == ", " === "),
    "other bit": (r"(?<='b)0", "1"),
    "x": (r"(?<='b)[01]", "x"),
    "z": (r"(?<='b)[01]", "z"),
    "decimal": (r"\d'b(?=[01]+\b)", ""),
    "plain case": (r"casez", "case"),
    "casex": (r"casez", "casex"),
    "short list": (r" or \w+", ""),
    "whole list": (r"@\((?!posedge).*?\)", "@*"),
    "expression in list": (r" or ", " | "),
    "no edge": (r"posedge ", ""),
    "blocking": (r"(?m)(?<=\w) <= ", " = "),
    "all blocking": (r"(?s)always @\(posedge.*?end\n", lambda found: found[0].replace("<=", "=")),
    "line dropped": (STATEMENT, ""),
    "line twice": (STATEMENT, r"\g<0>\g<0>"),
    "lines swapped": (rf"(?m)({STATEMENT[4:]})({STATEMENT[4:]})", r"\2\1"),
    "misspelt": (r"(?<=, )(low|n1|odd)\b", r"\1_"),
    "wire": (r"output reg", "output"),
    "no reset": (r"rst \| |~rst & ", ""),
    "cleared by itself": (r"(\w+) <= \d'b0+;", r"\1 <= \1 ^ \1;"),
    "masked by itself": (r"(\w+) <= \d'b0+;", r"\1 <= \1 & ~\1;"),
    "message": (r"begin\n", 'begin $display("here");\n'),
    "delay": (r"(?<=assign )|(?<= <= )", "#1 "),
}

EXPLAINED = {
    "depends on which runs first": "a race, which Icarus's order of blocks happens to win",
    "more than one driver": "two drivers that agree, which a simulator lets by and no chip has",
}
"""Why the marker may refuse a mutant that Icarus runs rightly, by words of the refusal."""
UNJUDGED = {
    "blocking assignment to variable": "slang cannot mix = and <= on one variable",
    "cannot tell if that leaves an old value": "a short list, which a glitch may make up for",
}
"""Likewise why it may leave a mutant to a person."""
HIDDEN_BY_IF = "twice = 1'b[xz];"
"""This x reaches only an `if`, which takes it for 0. On a chip it is 0 or 1, so it is refused."""


def mutants(name):
    """Different mutants, of as many kinds as there is room for, each with the name of its kind."""
    text = ANSWERS[name]
    chance = random.Random(name)
    by_kind = []
    for kind, (pattern, replacement) in MUTATIONS.items():
        made = []
        for found in re.finditer(pattern, text):
            new = replacement(found) if callable(replacement) else found.expand(replacement)
            made.append((text[: found.start()] + new + text[found.end() :], kind))
        chance.shuffle(made)
        by_kind += [(turn, chance.random(), *mutant) for turn, mutant in enumerate(made)]
    distinct = {mutant: kind for _, _, mutant, kind in sorted(by_kind) if mutant != text}
    return list(distinct.items())[:MUTANTS_PER_ANSWER]


def random_steps(part):
    """A reset, and then inputs of which one changes at a time, or all, to few or many ones."""
    chance = random.Random(0)
    widths = part.ports("in")
    values = dict.fromkeys(widths, 0)
    steps = []
    for number in range(STEPS):
        names = list(widths) if chance.random() < 0.3 else [chance.choice(list(widths))]
        for name in names:
            one_bit = 1 << chance.randrange(widths[name])
            values[name] = chance.choice([0, one_bit, chance.getrandbits(widths[name])])
        reset = {"rst": int(number == 0 or chance.random() < 0.05)} if part.clocked else {}
        steps.append(values | reset)
    return steps


def write_bench(part, folder):
    """A bench that prints RIGHT if every output is as the reference's, outside a reset."""
    steps = random_steps(part)
    inputs = part.ports("in") | ({"rst": 1} if part.clocked else {})
    outputs = part.ports("out")
    rows = []
    for step, expected in zip(steps, part.gates.run(steps), strict=True):
        given = "".join(f"{step[name]:0{width}b}" for name, width in inputs.items())
        rows.append(given + "".join(map(str, expected)))
    (folder / "steps.txt").write_text("\n".join(rows))

    ports = [*inputs, *outputs, *(["clk"] if part.clocked else [])]
    (folder / "bench.sv").write_text(f"""
module bench;
  reg clk = 0{"" if part.clocked else ", rst = 0"};
  {" ".join(f"reg [{width - 1}:0] {name};" for name, width in inputs.items())}
  {" ".join(f"wire [{width - 1}:0] {name};" for name, width in outputs.items())}
  reg [{sum(outputs.values()) - 1}:0] expected;
  reg [{len(rows[0]) - 1}:0] steps [0:{STEPS - 1}];
  {part.name} answer({", ".join(f".{name}({name})" for name in ports)});
  initial begin
    $readmemb("steps.txt", steps);
    for (int n = 0; n < {STEPS}; n++) begin
      #10 {{{", ".join(inputs)}, expected}} = steps[n];
      #10 clk = 0;
      #10 if (!rst && {{{", ".join(outputs)}}} !== expected) $fatal;
      clk = 1;
    end
    $display("RIGHT");
  end
endmodule
""")


def icarus_verdict(file):
    folder = file.parent
    build = ["iverilog", "-g2012", "-o", "bench.vvp", "bench.sv", file.name]
    if subprocess.run(build, cwd=folder, capture_output=True).returncode:
        return "fail"
    done = subprocess.run(["vvp", "bench.vvp"], cwd=folder, capture_output=True, timeout=60)
    return "pass" if b"RIGHT" in done.stdout else "fail"


def is_explained(finding, text):
    """Nothing explains a pass of a mutant that Icarus shows to be wrong."""
    if finding.status == "review":
        return any(words in finding.summary for words in UNJUDGED)
    has_reason = any(words in finding.summary for words in EXPLAINED)
    return finding.status == "fail" and (has_reason or bool(re.search(HIDDEN_BY_IF, text)))


def test_there_are_enough_mutants_of_every_kind():
    kinds = [kind for name in ANSWERS for _, kind in mutants(name)]
    assert len(kinds) >= 200
    assert set(kinds) == set(MUTATIONS)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_marker_agrees_with_icarus(name, tool, tmp_path):
    tool("iverilog")
    lab, part = find_part(name.partition("-")[0])
    write_bench(part, tmp_path)
    file = tmp_path / "answer.v"
    file.write_text(ANSWERS[name])
    assert (icarus_verdict(file), mark_part(lab, part, [file]).status) == ("pass", "pass")

    unexplained = []
    for text, kind in mutants(name):
        file.write_text(text)
        simulated = icarus_verdict(file)
        finding = mark_part(lab, part, [file])
        print(f"{kind}: Icarus {simulated}, marker {finding.status}")
        if finding.status != simulated and not is_explained(finding, text):
            unexplained.append(f"{kind}: Icarus {simulated}; marker {finding.summary}{text}")
    assert not unexplained, "\n".join(unexplained)
