"""Self-checking testbenches, from a record of what the design's pins should do.

A bench is a list of calls of one task or procedure, ``step``. A cycle takes 10 units of time: the
inputs change at 0, the outputs are checked at 4, and the clock rises after that.
"""

from collections.abc import Callable
from dataclasses import dataclass

from . import verilog, vhdl
from .layout import columns, comment, file_text, indented, paragraphs, separated
from .names import Namespace
from .tree import Module, Net, Term, number
from .vhdl_terms import literal

_HEADER = """A self-checking bench for {name}. It ends by printing PASS, or at the first FAIL.

Each step gives a number of clock cycles, the inputs to hold for them, and then the outputs to
expect in every one of them. The expected values come from simulating the Amaranth source."""


@dataclass(frozen=True)
class Step:
    """A run of clock cycles in which no port changes but the clock."""

    cycles: int
    values: dict[str, int]
    """The value of every port but the clock, by its name in the source."""


def bench_text(module: Module, clock: str | None, steps: list[Step], language: str) -> str:
    """A bench called ``<module>_tb``. ``clock`` is the source's name for the clock port, if any."""
    bench = _VerilogBench if language == "verilog" else _VhdlBench
    return file_text(bench(module, clock, steps).lines())


class _Bench:
    """What the benches of both languages share: their names, and the arguments of each step."""

    def __init__(self, module: Module, clock: str | None, steps: list[Step]) -> None:
        self.module = module
        self.steps = steps
        self.ports = list(module.ports.values())
        self.clock = module.ports.get(clock) if clock else None
        others = {name: port for name, port in module.ports.items() if name != clock}
        self.inputs = {name: port for name, port in others.items() if port.way == "in"}
        self.outputs = {name: port for name, port in others.items() if port.way == "out"}

        # The bench's own names give way to those of the ports.
        namespace = Namespace(taken=(port.name.lower() for port in self.ports))
        self.step = namespace.claim("step")
        self.cycles = namespace.claim("cycles")
        self.cycle = namespace.claim("cycle")
        self.dut = namespace.claim("dut")
        self.image = namespace.claim("image")
        self.counter = namespace.claim("n")
        self.parameters: dict[Net, str] = {}
        """For each port but the clock, the parameter of ``step`` that has its value."""
        for port in self.inputs.values():
            self.parameters[port] = namespace.claim(f"{port.name}_next")
        for port in self.outputs.values():
            self.parameters[port] = namespace.claim(f"{port.name}_wanted")

    def header(self, marker: str) -> list[str]:
        return comment(_HEADER.format(name=self.module.name), marker)

    def calls(self, spell: Callable[[Term], str]) -> list[str]:
        """A call of ``step`` for each step, with the numbers as ``spell`` writes them."""
        ports = self.inputs | self.outputs
        lines = []
        for step in self.steps:
            values = [spell(number(step.values[name], port.width)) for name, port in ports.items()]
            arguments = ", ".join([str(step.cycles), *values])
            lines.append(f"{self.step}({arguments});")
        return lines


class _VerilogBench(_Bench):
    def lines(self) -> list[str]:
        body = paragraphs([self._declarations(), self._instance(), self._task(), self._stimulus()])
        return [*self.header("//"), f"module {self.module.name}_tb;", *indented(body), "endmodule"]

    def _declarations(self) -> list[str]:
        rows = []
        for port in self.ports:
            kind = "reg" if port.way == "in" else "wire"
            initial = " = 0" if port is self.clock else ""
            rows.append([kind, verilog.range_of(port.width), f"{port.name}{initial};"])
        return [*columns(rows), f"integer {self.cycle} = 0;"]

    def _instance(self) -> list[str]:
        pins = [f".{port.name}({port.name})" for port in self.ports]
        return [f"{self.module.name} {self.dut} (", *indented(separated(pins, ",")), ");"]

    def _task(self) -> list[str]:
        parameters = [f"input integer {self.cycles}"]
        for port, name in self.parameters.items():
            parameters.append(f"input {verilog.range_of(port.width, always=True)} {name}")
        body = [
            *(f"{port.name} = {self.parameters[port]};" for port in self.inputs.values()),
            f"repeat ({self.cycles}) begin",
            *indented(self._one_cycle()),
            "end",
        ]
        return [
            f"task {self.step}(",
            *indented(separated(parameters, ",")),
            ");",
            *indented(["begin", *indented(body), "end"]),
            "endtask",
        ]

    def _one_cycle(self) -> list[str]:
        lines = ["#4;"]
        for port in self.outputs.values():
            lines += self._check(port)
        if self.clock:
            lines += [f"#1 {self.clock.name} = 1;", f"#5 {self.clock.name} = 0;"]
        else:
            lines.append("#6;")
        return [*lines, f"{self.cycle} = {self.cycle} + 1;"]

    def _check(self, port: Net) -> list[str]:
        wanted = self.parameters[port]
        message = f"FAIL in cycle %0d: {port.name} is %b, not %b"
        return [
            f"if ({port.name} !== {wanted}) begin",
            f'    $display("{message}", {self.cycle}, {port.name}, {wanted});',
            "    `ifdef __ICARUS__",
            "    $finish_and_return(1);",
            "    `else",
            "    $stop;",
            "    `endif",
            "end",
        ]

    def _stimulus(self) -> list[str]:
        calls = self.calls(lambda value: verilog.text(value, mask=True))
        ending = [f'$display("PASS: %0d cycles", {self.cycle});', "$finish;"]
        return ["initial begin", *indented(calls + ending), "end"]


class _VhdlBench(_Bench):
    def lines(self) -> list[str]:
        name = f"{self.module.name}_tb"
        entity = [f"entity {name} is", "end entity;"]
        associations = [f"{port.name} => {port.name}" for port in self.ports]
        instance = vhdl.instantiation(self.dut, self.module.name, associations)
        architecture = [
            f"architecture bench of {name} is",
            *indented(paragraphs([self._signals(), self._image_function()])),
            "begin",
            *indented(paragraphs([instance, self._process()])),
            "end architecture;",
        ]
        return paragraphs([self.header("--"), vhdl.LIBRARIES, entity, architecture])

    def _signals(self) -> list[str]:
        rows = []
        for port in self.ports:
            zero = "'0'" if port.width == 1 else "(others => '0')"
            initial = f" := {zero}" if port.way == "in" else ""
            rows.append(["signal", port.name, ":", f"{vhdl.type_of(port)}{initial};"])
        return columns(rows)

    def _image_function(self) -> list[str]:
        """Turns a vector into text, for which VHDL-93 has nothing of its own."""
        first_bit = "std_logic'image(bits(bits'high))(2)"
        other_bits = f"{self.image}(bits(bits'high - 1 downto bits'low))"
        return [
            f"function {self.image}(bits : std_logic_vector) return string is",
            "begin",
            "    if bits'length = 0 then",
            '        return "";',
            "    end if;",
            f"    return {first_bit} & {other_bits};",
            "end function;",
        ]

    def _process(self) -> list[str]:
        declarations = [f"variable {self.cycle} : natural := 0;", "", *self._procedure()]
        ending = [f'report "PASS: " & integer\'image({self.cycle}) & " cycles";', "wait;"]
        body = self.calls(literal) + ending
        return ["process", *indented(declarations), "begin", *indented(body), "end process;"]

    def _procedure(self) -> list[str]:
        parameters = [f"{self.cycles} : natural"]
        for port, name in self.parameters.items():
            parameters.append(f"{name} : {vhdl.type_of(port)}")
        body = [
            *(f"{port.name} <= {self.parameters[port]};" for port in self.inputs.values()),
            f"for {self.counter} in 1 to {self.cycles} loop",
            *indented(self._one_cycle()),
            "end loop;",
        ]
        return [
            f"procedure {self.step}(",
            *indented(separated(parameters, ";")),
            ") is",
            "begin",
            *indented(body),
            "end procedure;",
        ]

    def _one_cycle(self) -> list[str]:
        lines = ["wait for 4 ns;"]
        for port in self.outputs.values():
            lines += self._check(port)
        if self.clock:
            lines.append(f"{self.clock.name} <= '1', '0' after 5 ns;")
        return [*lines, "wait for 6 ns;", f"{self.cycle} := {self.cycle} + 1;"]

    def _check(self, port: Net) -> list[str]:
        actual = port.name
        wanted = self.parameters[port]
        image = "std_logic'image"
        if port.width > 1:
            actual = f"std_logic_vector({actual})"
            wanted = f"std_logic_vector({wanted})"
            image = self.image
        when = f'"FAIL in cycle " & integer\'image({self.cycle})'
        what = f'": {port.name} is " & {image}({actual}) & ", not " & {image}({wanted})'
        return [
            f"assert {actual} = {wanted}",
            f"    report {when} & {what}",
            "    severity std.standard.failure;",
        ]
