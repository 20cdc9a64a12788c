"""A module's reports in Verilog, in a section that synthesis skips."""

from .layout import indented, paragraphs
from .tree import Monitor, Report, Shown, shown_in
from .verilog_terms import text
from .verilog_words import string

_PLAIN_FORMATS = {"d": "%0d", "b": "%0b", "o": "%0o", "x": "%0h"}
_MAX_EXTRA_CHARACTERS = 4
"""A sign, a prefix such as ``0x``, and a zero that keeps a separator from coming first."""

_FUNCTION = """\
// A value as Python formats it. Base 256 is text, with its first character in the lowest byte.
function [{top}:0] formatted(
    input signed [{bits}:0] fmt_value,
    input integer fmt_base, input [7:0] fmt_ten, input [7:0] fmt_plus, input [15:0] fmt_prefix,
    input integer fmt_group, input integer fmt_width, input [7:0] fmt_fill, input [7:0] fmt_align
);
    reg [{bits}:0] fmt_rest;
    reg [23:0] fmt_head;
    reg [7:0] fmt_digit;
    integer fmt_length, fmt_digits, fmt_room;
    begin
        formatted = 0;
        fmt_rest = fmt_value < 0 ? -fmt_value : fmt_value;
        fmt_head = fmt_value < 0 ? "-" : fmt_plus;
        if (fmt_prefix != 0) fmt_head = {{fmt_head[7:0], fmt_prefix}};
        fmt_room = fmt_width - (fmt_head != 0) - (fmt_head > 255) - (fmt_head > 65535);
        fmt_length = 0;
        fmt_digits = 0;
        while (fmt_rest != 0 || fmt_digits == 0
                || (fmt_align == "=" && fmt_fill == "0" && fmt_length < fmt_room)) begin
            if (fmt_group != 0 && fmt_digits != 0 && fmt_digits % fmt_group == 0) begin
                formatted[8 * fmt_length +: 8] = "_";
                fmt_length = fmt_length + 1;
            end
            fmt_digit = fmt_rest % fmt_base;
            fmt_rest = fmt_rest / fmt_base;
            fmt_digits = fmt_digits + 1;
            if (fmt_base != 256) begin
                fmt_digit = fmt_digit < 10 ? "0" + fmt_digit : fmt_ten + fmt_digit - 10;
                formatted[8 * fmt_length +: 8] = fmt_digit;
                fmt_length = fmt_length + 1;
            end else if (fmt_digit != 0) begin
                formatted = {{formatted, fmt_digit}};
                fmt_length = fmt_length + 1;
            end
        end
        while (fmt_length < fmt_room || fmt_head != 0) begin
            if (fmt_head != 0 && (fmt_align != "=" || fmt_length >= fmt_room)) begin
                formatted[8 * fmt_length +: 8] = fmt_head[7:0];
                fmt_head = fmt_head >> 8;
                fmt_room = fmt_room + 1;
            end else if (fmt_align == "<") begin
                formatted = {{formatted, fmt_fill}};
            end else begin
                formatted[8 * fmt_length +: 8] = fmt_fill;
            end
            fmt_length = fmt_length + 1;
        end
    end
endfunction"""


def reports_section(monitors: list[Monitor]) -> list[str]:
    """The lines for a module's monitors, if it has any."""
    if not monitors:
        return []
    function = _function(monitors)
    body = paragraphs([function, *map(_monitor, monitors)])
    if function:  # it takes values of any width
        body = ["// verilator lint_save", "// verilator lint_off WIDTH", *body]
        body.append("// verilator lint_restore")
    opening = ["`ifndef SYNTHESIS", "// synthesis translate_off"]
    return [*opening, *body, "// synthesis translate_on", "`endif"]


def _function(monitors: list[Monitor]) -> list[str]:
    """``formatted``, wide enough for every value that needs it."""
    values = [shown for shown in shown_in(monitors) if not _is_plain(shown)]
    if not values:
        return []
    bits = max(shown.term.width for shown in values)
    digits = max(shown.term.width // (shown.base.bit_length() - 1) + 1 for shown in values)
    separators = digits // 3
    characters = max(digits + separators, *(shown.width for shown in values))
    top = 8 * (characters + _MAX_EXTRA_CHARACTERS) - 1
    return _FUNCTION.format(bits=bits, top=top).splitlines()


def _monitor(monitor: Monitor) -> list[str]:
    body = [line for report in monitor.reports for line in _report(report)]
    if monitor.clock:
        edge = "negedge" if monitor.falling_edge else "posedge"
        return [f"always @({edge} {text(monitor.clock)}) begin", *indented(body), "end"]
    if not monitor.nets_read():
        return ["initial begin", *indented(body), "end"]
    settle = ["`ifndef VERILATOR", "#0;  // lets the logic settle", "`endif"]
    return ["always @* begin", *indented(settle + body), "end"]


def _report(report: Report) -> list[str]:
    template = ""
    values = []
    for chunk in report.message:
        if isinstance(chunk, str):
            template += chunk.replace("%", "%%").replace("\0", "")
        elif _is_plain(chunk):
            template += _PLAIN_FORMATS[chunk.kind]
            values.append(_value(chunk))
        else:
            template += "%0s"
            values.append(_formatted(chunk))
    task = "$error" if report.is_error else "$write"
    call = f"{task}({', '.join([string(template), *values])});"
    if report.condition.op == "number":
        return [call]
    return [f"if ({text(report.condition, logical=True)})", *indented([call])]


def _is_plain(shown: Shown) -> bool:
    """Whether one of Verilog's own formats shows it as Python does."""
    if shown.width or shown.plus or shown.prefix or shown.is_grouped:
        return False
    return shown.kind == "d" or (shown.kind in _PLAIN_FORMATS and not shown.signed)


def _value(shown: Shown) -> str:
    """With its own sign and width, whatever those of the place where it stands."""
    term = shown.term
    if term.net and term.is_whole_net and term.net.signed == shown.signed:
        return text(term)
    return f"{'$signed' if shown.signed else '$unsigned'}({text(term)})"


def _formatted(shown: Shown) -> str:
    arguments = [
        _value(shown),
        str(shown.base),
        string(shown.ten),
        string(shown.plus),
        string(shown.prefix),
        str(shown.group),
        str(shown.width),
        string(shown.fill),
        string(shown.align),
    ]
    return f"formatted({', '.join(arguments)})"
