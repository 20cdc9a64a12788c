"""Prints a bench as VHDL that is both VHDL-93 and VHDL-2008."""

from functools import cached_property

from ..layout import columns, indented, paragraphs, separated
from ..tree import Net, number
from ..vhdl import LIBRARIES, instantiation, type_of
from ..vhdl_terms import literal
from ..vhdl_words import string
from .common import Bench


class VhdlBench(Bench):
    def lines(self) -> list[str]:
        """The whole file."""
        name = f"{self.module.name}_tb"
        entity = [f"entity {name} is", "end entity;"]
        associations = [f"{port.name} => {port.name}" for port in self.ports]
        instance = instantiation(self.dut, self.module.name, associations)
        architecture = [
            f"architecture bench of {name} is",
            *indented(paragraphs([self._signals(), self._image_function()])),
            "begin",
            *indented(paragraphs([instance, self._weak_drivers(), self._process()])),
            "end architecture;",
        ]
        return paragraphs([self.header("--"), LIBRARIES, entity, architecture])

    @cached_property
    def _image(self) -> str:
        return self.namespace.claim("image")

    @cached_property
    def _counter(self) -> str:
        return self.namespace.claim("n")

    def _signals(self) -> list[str]:
        """What the bench drives starts at its first value, so that taking that makes no edge."""
        first = dict(zip(self.record.inputs, self.record.steps[0].inputs, strict=True))
        first |= {clock: clock.init for clock in self.record.clocks}

        def row(name: str, port: Net, is_driven: bool) -> list[str]:
            initial = f" := {literal(number(first[port], port.width))}" if is_driven else ""
            return ["signal", name, ":", f"{type_of(port)}{initial};"]

        rows = [row(port.name, port, port.way == "in") for port in self.ports]
        rows += (row(pull, port, True) for port, pull in self.pulls.items())
        return columns(rows)

    def _weak_drivers(self) -> list[str]:
        lines = []
        for pad, pull in self.pulls.items():
            for bit in range(pad.width):
                index = f"({bit})" if pad.width > 1 else ""
                lines.append(f"{pad.name}{index} <= 'H' when {pull}{index} = '1' else 'L';")
        return lines

    def _image_function(self) -> list[str]:
        """Turns a vector into text, for which VHDL-93 has nothing of its own."""
        bits = self.namespace.claim("bits")
        first_bit = f"std_logic'image({bits}({bits}'high))(2)"
        other_bits = f"{self._image}({bits}({bits}'high - 1 downto {bits}'low))"
        return [
            f"function {self._image}({bits} : std_logic_vector) return string is",
            "begin",
            f"    if {bits}'length = 0 then",
            '        return "";',
            "    end if;",
            f"    return {first_bit} & {other_bits};",
            "end function;",
        ]

    def _process(self) -> list[str]:
        declarations = [f"variable {self.cycle} : natural := 0;", "", *self._procedure()]
        summary = [f"report {string(sentence)};" for sentence in self.summary]
        ending = [f'report "PASS: " & integer\'image({self.cycle}) & " cycles";', "wait;"]
        body = self.calls(literal, lambda on: f'"{on}"') + summary + ending
        return ["process", *indented(declarations), "begin", *indented(body), "end process;"]

    def _procedure(self) -> list[str]:
        parameters = [f"{self.times} : natural"]
        if self.record.clocks:
            highest = len(self.record.clocks) - 1
            parameters.append(f"{self.clocks} : std_logic_vector({highest} downto 0)")
        for port, name in (*self.next.items(), *self.wanted.items()):
            parameters.append(f"{name} : {type_of(port)}")
        body = [
            *(f"{self.pulls.get(port, port.name)} <= {name};" for port, name in self.next.items()),
            f"for {self._counter} in 1 to {self.times} loop",
            *indented(self._check_and_edge()),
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

    def _check_and_edge(self) -> list[str]:
        lines = ["wait for 2 ns;"]
        for port in self.record.outputs:
            lines += self._check(port)
        lines.append("wait for 1 ns;")
        count = f"{self.cycle} := {self.cycle} + 1;"
        for place, clock in enumerate(self.record.clocks):
            lines += [
                f"if {self.clocks}({place}) = '1' then",
                f"    {clock.name} <= not {clock.name};",
                f"    if {clock.name} = '0' then",
                f"        {count}",
                "    end if;",
                "end if;",
            ]
        if not self.record.clocks:
            lines.append(count)
        return [*lines, "wait for 2 ns;"]

    def _check(self, port: Net) -> list[str]:
        actual = port.name
        wanted = self.wanted[port]
        image = "std_logic'image"
        if port.width > 1:
            actual = f"std_logic_vector({actual})"
            wanted = f"std_logic_vector({wanted})"
            image = self._image
        level = f"to_x01({actual})" if port in self.pulls else actual
        when = f'"FAIL in cycle " & integer\'image({self.cycle})'
        what = f'": {port.name} is " & {image}({actual}) & ", not " & {image}({wanted})'
        return [
            f"assert {level} = {wanted}",
            f"    report {when} & {what}",
            "    severity std.standard.failure;",
        ]
