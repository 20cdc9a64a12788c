"""Verilog answers in the styles that students write, each with its verdict and its message."""

import pytest

from support.verilog_answers import find_part, mark_part
from tribit.netlist import yowasp
from tribit.netlist.errors import UnsupportedError
from tribit.netlist.readers import read_hdl

pytestmark = pytest.mark.slow


def decoder(body, kind="reg", before="", after=""):
    """An answer whose body starts at line 3, unless something comes ``before``."""
    return (
        f"{before}module decoder(input x1, x2, x3, x4, output {kind} f1, f2, f3);\n"
        f"wire [3:0] n = {{x4, x3, x2, x1}};\n{body}\nendmodule\n{after}"
    )


def trigger(body, kind="reg", after=""):
    """An answer whose body starts at line 2."""
    return f"module rs_trigger(input clk, rst, s, r, output {kind} q);\n{body}\nendmodule\n{after}"


SET = "f1 = n == 1; f2 = n == 2; f3 = n == 3;"
ASSIGN = "assign f1 = n == 1, f2 = n == 2, f3 = n == 3;"
ALL = "{f3, f2, f1}"
STORE = "if (rst || r) q <= 0; else if (s) q <= 1;"
BENCH = """module bench; reg [3:0] n; event done; real t; integer file; string name;
  decoder d(.x1(n[0]), .x2(n[1]), .x3(n[2]), .x4(n[3]), .f1(), .f2(), .f3());
  initial begin file = $fopen("log"); fork forever #5 n = $random; wait (n == 3) -> done; join end
  always @done $finish;
endmodule
"""
STAGE = "module stage(input clk, d, output reg q);\nalways @(posedge clk) q {} d;\nendmodule\n"
LATE = """reg old; wire was_s, was_r;
stage a(clk, s, was_s), b(clk, r | rst, was_r);
always @(posedge clk) old <= ~was_r & (was_s | old);
assign q = ~was_r & (was_s | old);"""

RIGHT = {
    "static variables that each call assigns": decoder(
        f"""function [2:0] one(input [3:0] v); int i = 0; logic [2:0] hit = 0;
          hit = 0; for (i = 1; i <= 3; i++) if (v == i) hit[i - 1] = 1; return hit; endfunction
        assign {ALL} = one(n);""",
        "wire",
    ),
    "break": decoder(f"""always_comb begin {ALL} = '0;
        for (int i = 1; i < 9; i++) begin
          if (i > 3) break; if (n != i) continue; {ALL} = 1 << i - 1; end end"""),
    "early return": decoder(
        f"""function automatic logic [2:0] one(logic [3:0] v);
          if (v == 0 || v > 3) return 0; return 1 << v - 1; endfunction
        assign {ALL} = one(n);""",
        "logic",
    ),
    "enum and struct": decoder(f"""typedef enum logic [3:0] {{A = 1, B, C}} code_t;
        struct packed {{logic c, b, a;}} hit; code_t code; assign code = code_t'(n);
        always_comb begin hit.a = code == A; hit.b = code == B; hit.c = code == C; end
        assign {ALL} = hit;"""),
    "$onehot and inside": decoder(
        "assign f1 = $onehot(n) & x1, f2 = $countones(n) == 1 && x2, f3 = n inside {3};", "wire"
    ),
    "wildcard equality": decoder(
        "assign f1 = n ==? 4'b00?1 && !x2, f2 = n === 2, f3 = n == 3 && n !== 4'bx;", "wire"
    ),
    "overlapping casez": decoder(f"""always @* unique casez (n)
        4'b1???, 4'b?1??: {ALL} = 0; 4'b??11: {ALL} = 4; 4'b??1?: {ALL} = 2; 4'b???1: {ALL} = 1;
        default: {ALL} = 0; endcase"""),
    "case on 1": decoder(f"""always @* (* parallel_case *) case (1'b1)
        x4, x3: {ALL} = 0; x1 & x2: {ALL} = 4; x2: {ALL} = 2; x1: {ALL} = 1;
        default: {ALL} = 0; endcase"""),
    "a default that is never taken": decoder(f"""always @* if (x3 | x4) {ALL} = 0; else
        case (n[1:0]) 0: {ALL} = 0; 1: {ALL} = 1; 2: {ALL} = 2; 3: {ALL} = 4;
        default: {ALL} = 3'bxxx; endcase"""),
    "a full case": decoder(f"""always @* if (x3 | x4) {ALL} = 0; else
        case (n[1:0]) 0: {ALL} = 0; 1: {ALL} = 1; 2: {ALL} = 2; 3: {ALL} = 4; endcase"""),
    "a table in an initial block": decoder(
        f"""reg [2:0] rom [0:15]; integer i;
        initial for (i = 0; i <= 15; i = i + 1) rom[i] = i > 3 ? 0 : 1 << i >> 1;
        assign {ALL} = rom[n];""",
        "wire",
    ),
    "messages": decoder(f"""initial $display("decoder; v1 (%m)");
        initial begin $monitor("%t %b", $time, n); $dumpvars; end
        always @* begin {SET} assert (!(f1 && f2)) else $fatal(1, "two"); end
        always @(n) if (n > 9) $strobe("large");"""),
    "a testbench": decoder(ASSIGN, "wire", before=BENCH),
    "keywords as names": decoder(
        "wire bit = x1, final = n == 3; assign f1 = n == 1, f2 = n == 2, f3 = final & bit;", "wire"
    ),
    "old ports": """module decoder(x1, x2, x3, x4, f1, f2, f3); input x1, x2, x3, x4;
        output f1, f2, f3; reg f1, f2, f3; task one; input [3:0] v; output y;
        y = {x4, x3, x2, x1} == v; endtask
        always @(x1, x2, x3, x4) begin one(1, f1); one(2, f2); one(3, f3); end endmodule""",
    "<= with no clock": decoder(
        "reg low; always @* begin low <= n < 4; f1 <= low & x1 & ~x2; "
        "f2 <= n == 2; f3 <= n == 3; end"
    ),
    "a shared loop variable": decoder("""integer i;
        always @* begin f1 = x1; for (i = 1; i < 4; i = i + 1) f1 = f1 & ~n[i]; end
        always @* begin f2 = x2 & ~x1; f3 = x2 & x1;
          for (i = 2; i < 4; i = i + 1) if (n[i]) {f2, f3} = 0; end"""),
    "a chain of bits": decoder("""reg [4:0] low; integer i; always @(n) begin low[4] = 1;
        for (i = 3; i >= 0; i = i - 1) low[i] = low[i + 1] & ~n[i];
        f1 = low[1] & n[0]; f2 = low[2] & n[1] & ~n[0]; f3 = low[2] & n[1] & n[0]; end"""),
    "a list without a constant": decoder(f"wire on = 1; always @(n) if (on) begin {SET} end"),
    "a list of copies": decoder(
        "always @(n) begin f1 = n == 1; f2 = n == 2; f3 = n < 4 & x1 & x2; end"
    ),
    "a list short of what is unused": decoder(f"""reg spare; wire odd = ^n;
        always @(n) begin {SET} spare = odd; $display(odd); end"""),
    "a list with an expression": decoder(f"""always @(x1 or x2 or x3 | x4)
        {ALL} = x3 | x4 ? 0 : {{x1 & x2, ~x1 & x2, x1 & ~x2}};"""),
    "an asynchronous reset": """module debounce #(parameter CYCLES = 3, N = $clog2(CYCLES) + 1)
        (input clk, rst, input [8:0] raw, output logic [8:0] steady);
        logic [8:0] a, b, c; logic [N-1:0] age; always_ff @(posedge clk) {c, b, a} <= {b, a, raw};
        always_ff @(posedge clk, posedge rst) if (rst) {age, steady} <= '0;
          else if (b != c) age <= 0; else if (age == CYCLES) steady <= c; else age <= age + 1;
        endmodule""",
    "initial <=": trigger(f"initial begin q <= 0; end always @(posedge clk) {STORE}"),
    "= that no clocked block reads": trigger(
        "reg t; always @(posedge clk) begin t = s | q; q = t & ~r & ~rst; end"
    ),
    "stages with <=": trigger(LATE, "wire", STAGE.format("<=")),
    "a property": trigger(f"""always_ff @(posedge clk) {STORE}
        assert property (@(posedge clk) r |=> !q) else $error("not cleared");"""),
    "a two-state register": trigger(
        "always @(posedge clk) q <= q ^ (rst | r ? q : s & ~q);", "bit"
    ),
}

WRONG = {
    "two drivers": (
        decoder(f"{ASSIGN}\nand (f2, x1, x2);", "wire"),
        "a.v:3: f2 has more than one driver, here and at a.v:4",
    ),
    "two blocks": (
        trigger("always @(posedge clk) if (s) q <= 1;\nalways @(posedge clk) if (r | rst) q <= 0;"),
        "a.v:2: q has more than one driver, here and at a.v:3",
    ),
    "a misspelt net": (
        decoder("nor (upper, x3, x4);\nand (f3, uper, x1, x2); assign f1=n==1, f2=n==2;", ""),
        "a.v:4: nothing drives uper: if it is a misspelling of upper",
    ),
    "an undeclared name": (
        decoder("assign f1 = m == 1;", "wire"),
        "a.v:3: use of undeclared identifier 'm': declare it",
    ),
    "z": (
        decoder("assign f1 = n == 1, f2 = n == 2;\nassign f3 = n == 3 ? 1'b1 : 1'bz;", "wire"),
        "a.v:4: f3 is given the value z",
    ),
    "default: x": (
        decoder("always @* begin f1 = n == 1; f2 = n == 2; case (n) 3: f3 = 1;\ndefault: f3 = 1'bx;"
                "\nendcase end"),
        "a.v:4: f3 is given the value x",
    ),
    "== x": (
        decoder("assign f1 = n == 1, f2 = n == 2;\nassign f3 = n == 4'b001x && x1;", "wire"),
        "a.v:4: 4'b001x is compared as a value",
    ),
    "? in case": (
        decoder("always @* begin f1 = n == 1; f2 = n == 2; case (n)\n4'b001?: f3 = x1;\n"
                "default: f3 = 0; endcase end"),
        "a.v:4: 4'b001? is compared as a value",
    ),
    "x in casez": (
        decoder("always @* begin f1 = n == 1; f2 = n == 2; casez (n)\n4'b001x: f3 = x1;\n"
                "default: f3 = 0; endcase end"),
        "a.v:4: 4'b001x is compared as a value",
    ),
    "decimals": (
        decoder("assign f1 = n == 1, f2 = n == 2;\nassign f3 = n == 0011;", "wire"),
        "a.v:4: 0011 is the decimal number 11: for binary, write 4'b0011",
    ),
    "a narrow wire": (
        decoder("wire m = n;\nassign f1 = m == 1, f2 = m == 2, f3 = m == 3;", "wire"),
        "a.v:3: m keeps only 1 bits",
    ),
    "a short list": (
        decoder(f"always @(n[2:0]) begin {SET} end"),
        "a.v:3: the sensitivity list lacks n[3], so in a simulator an old value stays on f1",
    ),
    "|| in a list": (
        decoder(f"always @(x1 || x2 || x3 || x4) {ALL} = x3 | x4 ? 0 : 1 << {{x2, x1}} >> 1;"),
        "a.v:3: the sensitivity list has an expression",
    ),
    "a function's hidden input": (
        decoder("function is(input [3:0] v); is = n == v; endfunction\n"
                "assign f1 = is(1), f2 = n == 2, f3 = n == 3;", "wire"),
        "a.v:4: a function reads n, which is not among its arguments",
    ),
    "read before written": (
        decoder("reg low; always @* begin f1 = n == 1; f2 = n == 2;\nf3 = low & x1 & x2;\n"
                "low = n < 4; end"),
        "a.v:4: low is read before it is assigned",
    ),
    "a local read before written": (
        decoder("always_comb begin logic low; f1 = n == 1; f2 = n == 2;\nf3 = low & x1 & x2;\n"
                "low = n < 4; end"),
        "low is read before it is assigned",
    ),
    "a latch": (
        decoder("always_comb begin f1 = n == 1; f2 = n == 2; if (n < 4) f3 = n == 3; end"),
        "a.v:3: f3 is a latch",
    ),
    "a wire in always": (
        decoder("always @* f1 = n == 1;\nassign f2 = n == 2, f3 = n == 3;", "wire"),
        "a.v:3: f1 is a wire, and is assigned in an always or initial block: declare it as reg",
    ),
    "a gate back to front": (
        decoder(f"{ASSIGN}\nnot (x1, spare);", "wire"),
        "a.v:4: x1 is an input, and is driven from inside",
    ),
    "no semicolon": (decoder("assign f1 = x1\nassign f2 = x2;", "wire"), "a.v:3: a ; "),
    "no end": (decoder(f"always @* begin {SET}"), "a.v:3: a begin has no end"),
    "no endmodule": (
        decoder(ASSIGN, "wire").replace("endmodule", ""),
        "a.v:3: the module decoder is never closed: write endmodule",
    ),
    "capitals": (
        "\n" + decoder(ASSIGN, "wire").replace("decoder", "DECODER"),
        "a.v:2: the module is called DECODER",
    ),
    "hidden from synthesis": (
        decoder(f"always @* begin {SET}\n// synthesis translate_off\nf1 = 0;\n"
                "// synthesis translate_on\nend"),
        "wrong f1",
    ),
    "no edge": (trigger(f"always @(clk) {STORE}"), "a.v:2: always @(clk) runs at both edges"),
    "the other edge": (
        trigger(f"always @(negedge clk) {STORE}"),
        "a.v:2: q must change on the rising edge",
    ),
    "no reset": (
        trigger("always @(posedge clk) if (r) q <= 0; else if (s) q <= 1;"),
        "a.v:2: q has no reset, so it is x from power-up",
    ),
    "only a first value": (
        trigger("initial q = 0;\nalways @(posedge clk) if (r) q <= 0; else if (s) q <= 1;"),
        "a.v:3: q has a first value, but no reset",
    ),
    "never leaves x": (
        trigger("always @(posedge clk) q <= q ^ (rst | r ? q : s & ~q);"),
        "a.v:2: q has no reset that works",
    ),
    "leaves x too late": (
        trigger("always @(posedge clk) q <= rst | r ? q - q : s | q;"),
        "a.v:2: q has no reset",
    ),
    "an open port": (
        trigger("\nstore c(.clk(clk), .d(~r & (s | q)), .q(q));", "wire",
                "module store(input clk, rst, d, output reg q);\n"
                "always @(posedge clk) q <= d & ~rst; endmodule"),
        "a.v:3: the input rst of the instance c is not connected",
    ),
    "a race": (
        trigger(LATE, "wire", STAGE.format("=")),
        "a.v:8: q is assigned with = at the clock edge at which the block at a.v:4 reads it",
    ),
}  # fmt: skip

UNJUDGED = {
    "a static variable's first value": (
        decoder(f"""function [2:0] one(input [3:0] v); logic [2:0] hit = 0;
          if (v > 0 && v < 4) hit = 1 << v - 1; return hit; endfunction
        assign {ALL} = one(n);""", "wire"),
        "a.v:3: in a simulator hit gets its first value only once",
    ),
    "a UDP": (
        decoder("both (f1, x1, x2);", "wire", after="primitive both(output y, input a, b);\n"
                "table 1 1 : 1; 0 ? : 0; ? 0 : 0; endtable endprimitive"),
        "a.v:5: both is a user-defined primitive",
    ),
    "a module that was not handed in": (
        decoder("compare c(n, f1, f2, f3);", "wire"),
        "a.v:3: no file defines the module compare",
    ),
    "a list of what a wire is made from": (
        decoder(f"always @(x1 or x2 or x3 or x4) begin {SET} end"),
        "a.v:3: the sensitivity list lacks n, and Tribit cannot tell",
    ),
    "a three-state bus": (
        decoder("assign f1 = n == 1, f2 = n == 2;\nassign f3 = x1 ? n == 3 : 1'bz;\n"
                "assign f3 = x1 ? 1'bz : 1'b0;", "wire"),
        "a.v:4: f3 has more than one driver, here and at a.v:5: Tribit cannot judge a three-state",
    ),
    "a second wait": (
        trigger(f"always @(posedge clk) begin @(posedge clk) {STORE} end"),
        "a.v:2: Tribit can judge an always only if it has one @",
    ),
    "a gated clock": (
        trigger(f"wire gated = clk & (s | r | rst);\nalways @(posedge gated) {STORE}"),
        "a.v:3: q has a clock that is made from clk by logic",
    ),
    "a level that is tested": (
        trigger(f"always @(clk) if (clk) begin {STORE} end"),
        "a.v:2: clk goes through logic to q",
    ),
}  # fmt: skip


def marked(text, folder, others=()):
    """The status of an answer, and all that the marker and the reader have to say about it."""
    name = next(name for name in ("decoder", "rs_trigger", "debounce") if name in text.lower())
    lab, part = find_part(name)
    files = [folder / "a.v", *others]
    files[0].write_text(text)
    finding = mark_part(lab, part, files)
    said = [finding.summary]
    if finding.waveform:
        gates = read_hdl(files, [name], part.parameters)
        said += [*gates.origins.values(), *gates.suspicions]
    return finding.status, "\n".join(said).replace(str(files[0]), "a.v")


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass(name, tmp_path):
    status, said = marked(RIGHT[name], tmp_path)
    assert status == "pass", said


@pytest.mark.parametrize("name", WRONG)
def test_wrong_answers_are_told_what_and_where(name, tmp_path):
    text, words = WRONG[name]
    status, said = marked(text, tmp_path)
    assert status == "fail", said
    assert words in said


@pytest.mark.parametrize("name", UNJUDGED)
def test_what_cannot_be_judged_is_named(name, tmp_path):
    text, words = UNJUDGED[name]
    status, said = marked(text, tmp_path)
    assert status == "review", said
    assert words in said


def test_packages_in_any_order(tmp_path):
    others = [tmp_path / "b.sv", tmp_path / "c.sv"]
    others[0].write_text("package codes; localparam int CODE [3] = '{1, 2, base::LAST}; endpackage")
    others[1].write_text("package base; localparam LAST = 3; endpackage")
    body = "import codes::*; assign f1 = n == CODE[0], f2 = n == CODE[1], f3 = n == CODE[2];"
    status, said = marked(decoder(body, "wire"), tmp_path, others)
    assert status == "pass", said


@pytest.mark.parametrize("is_given", [False, True])
def test_included_files(is_given, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "codes.vh").write_text("localparam LAST = `LAST;")
    module = tmp_path / "same as.v"
    module.write_text("`define LAST 3\nmodule same(input [3:0] a, b, output y);\n"
                      "assign y = a == b; endmodule // no line end")  # fmt: skip
    body = '`include "parts\\codes.vh"\nsame a(n, 1, f1), b(n, 2, f2), c(n, LAST, f3);'
    text = decoder(body, "wire", before='`include "same as.v"\n')
    status, said = marked(text, tmp_path, [module] if is_given else [])
    assert status == "pass", said


@pytest.mark.parametrize("way", ['"../outside.vh"', '"{path}"', '"link.vh"', "`PATH"])
def test_nothing_else_on_the_disk_is_included(way, tmp_path):
    outside = tmp_path / "outside.vh"
    outside.write_text(ASSIGN)
    answer = tmp_path / "answer" / "a.v"
    answer.parent.mkdir()
    (answer.parent / "link.vh").symlink_to(outside)
    body = f'`define PATH "{outside}"\n`include {way.format(path=outside)}'
    answer.write_text(decoder(body, "wire"))
    with pytest.raises(UnsupportedError, match=r"a\.v:4: the included file is not beside"):
        read_hdl([answer], ["decoder"], {})


def test_places_of_outputs_with_one_start_of_yosys(tmp_path, monkeypatch):
    starts = []
    run = yowasp.run
    monkeypatch.setattr(yowasp, "run", lambda *a, **k: starts.append(a) or run(*a, **k))
    file = tmp_path / "a.v"
    file.write_text(decoder("assign f1 = x1;\nand (f2, x1, x2);\nassign f3 = x3;", "wire"))
    assert read_hdl([file], ["decoder"], {}).places == {"f1": "a.v:3", "f2": "a.v:4", "f3": "a.v:5"}
    assert len(starts) == 1
