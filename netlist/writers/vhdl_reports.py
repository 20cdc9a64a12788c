"""A module's reports in VHDL, in sections that synthesis skips."""

from .layout import indented, paragraphs
from .tree import Monitor, Report, Shown, shown_in
from .vhdl_terms import TermPrinter
from .vhdl_words import string

_FUNCTION = """\
-- A value as Python formats it. Base 256 is text, with its first character in the lowest byte.
function formatted(
    fmt_value : signed; fmt_base : natural := 10; fmt_ten : character := 'a';
    fmt_plus, fmt_prefix : string := ""; fmt_group, fmt_width : natural := 0;
    fmt_fill : character := ' '; fmt_align : character := '>'
) return string is
    constant fmt_known : signed := to_01(resize(fmt_value, fmt_value'length + 9));
    variable fmt_rest : unsigned(fmt_known'length - 1 downto 0) := unsigned(abs fmt_known);
    variable fmt_text : string(1 to 2 * fmt_value'length + fmt_width + 4);
    variable fmt_length, fmt_digits, fmt_digit : natural := 0;
    variable fmt_room : integer;

    function fmt_head(fmt_negative : boolean; fmt_sign : string) return string is
    begin
        if fmt_negative then
            return "-";
        end if;
        return fmt_sign;
    end function;

    constant fmt_start : string := fmt_head(fmt_known < 0, fmt_plus) & fmt_prefix;
begin
    fmt_room := fmt_width - fmt_start'length;
    while fmt_rest /= 0 or fmt_digits = 0
            or (fmt_align = '=' and fmt_fill = '0' and fmt_length < fmt_room) loop
        if fmt_group /= 0 and fmt_digits /= 0 and fmt_digits mod fmt_group = 0 then
            fmt_text := '_' & fmt_text(1 to fmt_text'high - 1);
            fmt_length := fmt_length + 1;
        end if;
        fmt_digit := to_integer(fmt_rest rem fmt_base);
        fmt_rest := fmt_rest / fmt_base;
        fmt_digits := fmt_digits + 1;
        if fmt_base /= 256 then
            if fmt_digit < 10 then
                fmt_digit := character'pos('0') + fmt_digit;
            else
                fmt_digit := character'pos(fmt_ten) + fmt_digit - 10;
            end if;
            fmt_text := character'val(fmt_digit) & fmt_text(1 to fmt_text'high - 1);
            fmt_length := fmt_length + 1;
        elsif fmt_digit /= 0 then
            fmt_length := fmt_length + 1;
            fmt_text(fmt_length) := character'val(fmt_digit);
        end if;
    end loop;
    fmt_text(fmt_length + 1 to fmt_text'high) := (others => fmt_fill);
    if fmt_length >= fmt_room then
        return fmt_start & fmt_text(1 to fmt_length);
    elsif fmt_align = '<' then
        return fmt_start & fmt_text(1 to fmt_room);
    elsif fmt_align = '=' then
        return fmt_start & fmt_text(fmt_length + 1 to fmt_room) & fmt_text(1 to fmt_length);
    end if;
    return fmt_text(fmt_length + 1 to fmt_room) & fmt_start & fmt_text(1 to fmt_length);
end function;"""


class ReportPrinter:
    """Prints one module's monitors. ``started`` is a free name for a signal of its own."""

    def __init__(self, monitors: list[Monitor], terms: TermPrinter, started: str) -> None:
        self._monitors = monitors
        self._terms = terms
        self._started = started
        self._has_unclocked = any(monitor.clock is None for monitor in monitors)

    def declarations(self) -> list[str]:
        """For the architecture's head."""
        signal = [f"signal {self._started} : boolean := false;"] if self._has_unclocked else []
        function: list[str] = []
        if shown_in(self._monitors):
            function += _FUNCTION.splitlines()
        return _not_synthesised([signal, function])

    def statements(self) -> list[str]:
        """For the architecture's body."""
        start = [f"{self._started} <= true;"] if self._has_unclocked else []
        return _not_synthesised([start, *map(self._process, self._monitors)])

    def _process(self, monitor: Monitor) -> list[str]:
        """One with no clock is postponed, so that it sees the logic only when that has settled."""
        if monitor.clock:
            clock = self._terms.selection(monitor.clock)
            head = f"process ({clock})"
            when = f"falling_edge({clock})" if monitor.falling_edge else f"rising_edge({clock})"
        else:
            read = [self._terms.name(net) for net in monitor.nets_read()]
            head = f"postponed process ({', '.join([self._started, *read])})"
            when = self._started
        reports = [line for report in monitor.reports for line in self._report(report)]
        body = [f"if {when} then", *indented(reports), "end if;"]
        return [head, "begin", *indented(body), "end process;"]

    def _report(self, report: Report) -> list[str]:
        parts = [
            string(chunk) if isinstance(chunk, str) else self._formatted(chunk)
            for chunk in report.message
        ]
        message = " & ".join(parts)
        if report.is_error:
            line = f"report {message} severity std.standard.error;"
        else:
            line = f"std.textio.write(std.textio.output, string'({message}));"
        if report.condition.op == "number":
            return [line]
        return [f"if {self._terms.condition(report.condition)} then", *indented([line]), "end if;"]

    def _formatted(self, shown: Shown) -> str:
        vector = self._terms.vector(shown.term)
        value = f"signed({vector})" if shown.signed else f"signed(unsigned'('0' & ({vector})))"
        arguments = [value, str(shown.base), f"'{shown.ten}'"]
        if shown.width or shown.plus or shown.prefix or shown.is_grouped:
            arguments += [string(shown.plus), string(shown.prefix)]
            arguments += [str(shown.group), str(shown.width)]
            arguments += [f"character'val({ord(shown.fill)})", f"'{shown.align}'"]
        elif shown.kind == "d":
            arguments = [value]
        return f"formatted({', '.join(arguments)})"


def _not_synthesised(blocks: list[list[str]]) -> list[str]:
    lines = paragraphs(blocks)
    return ["-- pragma translate_off", *lines, "-- pragma translate_on"] if lines else []
