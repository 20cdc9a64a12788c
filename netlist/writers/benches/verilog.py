"""Prints a bench as Verilog-2005."""

from ..layout import columns, indented, paragraphs, separated
from ..tree import Net
from ..verilog import range_of
from ..verilog_terms import text
from ..verilog_words import string
from .common import Bench


class VerilogBench(Bench):
    def lines(self) -> list[str]:
        """The whole file."""
        body = paragraphs([self._declarations(), self._instance(), self._task(), self._stimulus()])
        return [*self.header("//"), f"module {self.module.name}_tb;", *indented(body), "endmodule"]

    def _declarations(self) -> list[str]:
        rows = []
        for port in self.ports:
            kind = "reg" if port.way == "in" else "wire"
            starts_known = port in self.record.clocks and port not in self.record.start_unknown
            initial = f" = {port.init}" if starts_known else ""
            rows.append([kind, range_of(port.width), f"{port.name}{initial};"])
        rows += (["reg", range_of(port.width), f"{pull};"] for port, pull in self.pulls.items())
        pulls = [f"assign (weak0, weak1) {pad.name} = {pull};" for pad, pull in self.pulls.items()]
        return [*columns(rows), f"integer {self.cycle} = 0;", *pulls]

    def _instance(self) -> list[str]:
        pins = [f".{port.name}({port.name})" for port in self.ports]
        return [f"{self.module.name} {self.dut} (", *indented(separated(pins, ",")), ");"]

    def _task(self) -> list[str]:
        parameters = [f"input integer {self.times}"]
        if self.record.clocks:
            parameters.append(f"input {range_of(len(self.record.clocks), True)} {self.clocks}")
        for port, name in (*self.next.items(), *self.wanted.items()):
            parameters.append(f"input {range_of(port.width, always=True)} {name}")
        body = [
            *(f"{self.pulls.get(port, port.name)} = {name};" for port, name in self.next.items()),
            f"repeat ({self.times}) begin",
            *indented(self._check_and_edge()),
            "end",
        ]
        return [
            f"task {self.step}(",
            *indented(separated(parameters, ",")),
            ");",
            *indented(["begin", *indented(body), "end"]),
            "endtask",
        ]

    def _check_and_edge(self) -> list[str]:
        lines = ["#2;"]
        for port in self.record.outputs:
            lines += self._check(port)
        lines.append("#1;")
        for place, clock in enumerate(self.record.clocks):
            inverse = f"{clock.name} === 1'b0" if clock.init else f"{clock.name} !== 1'b1"
            lines += [
                f"if ({self.clocks}[{place}]) begin",
                f"    {clock.name} = {inverse};",
                f"    if ({clock.name}) {self.cycle} = {self.cycle} + 1;",
                "end",
            ]
        if not self.record.clocks:
            lines.append(f"{self.cycle} = {self.cycle} + 1;")
        return [*lines, "#2;"]

    def _check(self, port: Net) -> list[str]:
        """An unknown bit is wrong too, unless a clock is still unknown."""
        wanted = self.wanted[port]
        is_wrong = f"{port.name} !== {wanted}"
        if self.record.start_unknown:
            clocks = ", ".join(clock.name for clock in self.record.start_unknown)
            is_wrong = f"^{{{clocks}}} === 1'bx ? {port.name} != {wanted} : {is_wrong}"
        message = f"FAIL in cycle %0d: {port.name} is %b, not %b"
        return [
            f"if ({is_wrong}) begin",
            f'    $display("{message}", {self.cycle}, {port.name}, {wanted});',
            "    `ifdef __ICARUS__",
            "    $finish_and_return(1);",
            "    `else",
            "    $stop;",
            "    `endif",
            "end",
        ]

    def _stimulus(self) -> list[str]:
        calls = self.calls(lambda value: text(value, mask=True), lambda on: f"{len(on)}'b{on}")
        summary = [f'$display("%s", {string(sentence)});' for sentence in self.summary]
        ending = [f'$display("PASS: %0d cycles", {self.cycle});', "$finish;"]
        return ["initial begin", *indented(calls + summary + ending), "end"]
