"""The file that a student starts from: the task, the ports, and room for the answer."""

import textwrap
from pathlib import Path
from string import Template
from typing import NamedTuple

from .task import Lab, Part

SUFFIXES = {"amaranth": ".py", "verilog": ".v", "vhdl": ".vhd"}
COMMENT_MARKS = {".py": "#", ".txt": "#", ".v": "//", ".vhd": "--"}
LINE_LENGTH = 100
_PREAMBLES = {
    "amaranth": (
        "from amaranth import Cat, Module, Mux, Signal\n"
        "from amaranth.lib.wiring import Component, In, Out\n"
    ),
    "verilog": "`default_nettype none",
}


class Starter(NamedTuple):
    """A starter's file name, and what the file holds."""

    name: str
    text: str


class _Port(NamedTuple):
    name: str
    direction: str
    width: int


def starter(lab: Lab, student: str, language: str) -> Starter:
    """A student's starter. ``language`` counts only in a lab whose answer is a circuit."""
    suffix = {"fault-hunt": ".txt", "opponent": ".py"}.get(lab.name, SUFFIXES[language])
    name = lab.name.replace("-", "_") + suffix
    comment = f"{COMMENT_MARKS[suffix]} "

    header = [f"Tribit lab: {lab.name}"]
    if student:
        header.append(f"Student ID: {student}")
    header.append(f"Check it with: tribit lab check {lab.name} {name}")
    blocks = ["\n".join(comment + line for line in header)]

    parts = lab.parts(student)
    if not parts:
        blocks.append(_stored(name).strip())
    elif language in _PREAMBLES:
        blocks.append(_PREAMBLES[language])
    for part in parts:
        body = _oversized_transmitter(part, suffix) if lab.name == "board" else ""
        task = textwrap.fill(
            part.text.replace("`", ""),
            LINE_LENGTH,
            initial_indent=comment,
            subsequent_indent=comment,
        )
        blocks.append(f"{task}\n{_WRITERS[language](part, body)}")
    return Starter(name, "\n\n".join(blocks).rstrip() + "\n")


def _stored(name: str) -> str:
    return (Path(__file__).parent / "starters" / f"{name}.in").read_text("utf-8")


def _oversized_transmitter(part: Part, suffix: str) -> str:
    """The board lab starts as a working design, which is too large."""
    place = "8 - index" if part.msb_first else "index - 1"
    return Template(_stored(f"board{suffix}")).substitute(place=place)


def _ports(part: Part, with_clock: bool) -> list[_Port]:
    ports = []
    if with_clock and part.clocked:
        ports += [_Port("clk", "in", 1), _Port("rst", "in", 1)]
    for direction in "in", "out":
        ports += [_Port(name, direction, width) for name, width in part.ports(direction).items()]
    return ports


def _timing_parameters(part: Part) -> dict[str, int]:
    """The parameters that differ between a lab's clock and a board's."""
    return {name: value for name, value in part.parameters.items() if name in ("divisor", "cycles")}


def _amaranth(part: Part, body: str) -> str:
    parameters = _timing_parameters(part)
    arguments = "".join(f", {name}={value}" for name, value in parameters.items())
    members = [
        f'"{port.name}": {port.direction.title()}({port.width}),'
        for port in _ports(part, with_clock=False)
    ]
    if part.name == "serial_rx":
        members[0] = '"rx": In(1, init=1),'
    if not body:
        domains = "m.d.comb and m.d.sync" if part.clocked else "m.d.comb"
        body = f"        # Your logic goes here, in {domains}."
    lines = [
        f"class {part.name.title().replace('_', '')}(Component):",
        f"    def __init__(self{arguments}):",
        *(f"        self.{name} = {name}" for name in parameters),
        "        super().__init__({",
        *(f"            {member}" for member in members),
        "        })\n",
        "    def elaborate(self, platform):",
        "        m = Module()",
        body.rstrip(),
        "        return m\n",
    ]
    return "\n".join(lines)


def _verilog(part: Part, body: str) -> str:
    parameters = "".join(
        f" #(parameter {name.upper()} = {value})"
        for name, value in _timing_parameters(part).items()
    )
    ports = ",\n".join(_verilog_port(port) for port in _ports(part, with_clock=True))
    if not body:
        body = "    // Your logic goes here. To set an output in an always block, make it a reg.\n"
    return f"module {part.name}{parameters} (\n{ports}\n);\n{body}endmodule"


def _verilog_port(port: _Port) -> str:
    direction = f"{port.direction}put"
    bits = f"[{port.width - 1}:0] " if port.width > 1 else ""
    return f"    {direction:<6} wire {bits}{port.name}"


def _vhdl(part: Part, body: str) -> str:
    generics = "".join(
        f"    generic ({name.upper()} : positive := {value});\n"
        for name, value in _timing_parameters(part).items()
    )
    ports = ";\n".join(_vhdl_port(port) for port in _ports(part, with_clock=True))
    if not body:
        body = "begin\n    -- Your logic goes here.\n"
    return (
        "library ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;\n\n"
        f"entity {part.name} is\n{generics}    port (\n{ports}\n    );\nend entity;\n\n"
        f"architecture rtl of {part.name} is\n{body}end architecture;"
    )


def _vhdl_port(port: _Port) -> str:
    kind = f"std_logic_vector({port.width - 1} downto 0)" if port.width > 1 else "std_logic"
    return f"        {port.name} : {port.direction} {kind}"


_WRITERS = {"amaranth": _amaranth, "verilog": _verilog, "vhdl": _vhdl}
