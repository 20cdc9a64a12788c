"""The file that a student starts from: the task, the ports, and room for the answer."""

import textwrap
from pathlib import Path
from string import Template

from .task import Lab, Part

SUFFIXES = {"amaranth": ".py", "verilog": ".v", "vhdl": ".vhd"}
COMMENTS = {".py": "#", ".txt": "#", ".v": "//", ".vhd": "--"}
_HEADS = {
    "amaranth": (
        "from amaranth import Cat, Module, Mux, Signal\nfrom amaranth.lib.wiring import "
        "Component, In, Out\n"
    ),
    "verilog": "`default_nettype none",
    "vhdl": "",
}


def starter(lab: Lab, student: str, language: str) -> tuple[str, str]:
    """Its name and its text."""
    suffix = {"fault-hunt": ".txt", "opponent": ".py"}.get(lab.name, SUFFIXES[language])
    name, comment = lab.name.replace("-", "_") + suffix, COMMENTS[suffix]
    head = [
        f"Tribit lab: {lab.name}",
        *[f"Student ID: {student}"] * bool(student),
        f"Check it with: tribit lab check {lab.name} {name}",
    ]
    blocks = ["\n".join(f"{comment} {line}" for line in head)]
    parts = lab.parts(student)
    if parts:
        blocks.append(_HEADS[language])
    else:
        blocks.append(_stored(name).strip())
    for part in parts:
        body = ""
        if lab.name == "board":  # it starts as a working design, which is too large
            body = Template(_stored(f"board{suffix}")).substitute(
                place="8 - index" if part.msb_first else "index - 1"
            )
        task = textwrap.fill(
            part.text.replace("`", ""),
            100,
            initial_indent=f"{comment} ",
            subsequent_indent=f"{comment} ",
        )
        blocks.append(f"{task}\n{_WRITERS[language](part, body)}")
    return name, "\n\n".join(filter(None, blocks)).rstrip() + "\n"


def _stored(name: str) -> str:
    return (Path(__file__).parent / "starters" / f"{name}.in").read_text("utf-8")


def _ports(part: Part, with_clock: bool) -> list[tuple[str, str, int]]:
    clock = [("clk", "in", 1), ("rst", "in", 1)] * (with_clock and part.clocked)
    return clock + [
        (n, way, width) for way in ("in", "out") for n, width in part.ports(way).items()
    ]


def _timing(part: Part) -> dict[str, int]:
    """The parameters that differ between a lab's clock and a board's."""
    return {name: value for name, value in part.parameters.items() if name in ("divisor", "cycles")}


def _amaranth(part: Part, body: str) -> str:
    ports = [f'"{name}": {way.title()}({width}),' for name, way, width in _ports(part, False)]
    if part.name == "serial_rx":
        ports[0] = '"rx": In(1, init=1),'
    lines = [
        f"class {part.name.title().replace('_', '')}(Component):",
        f"    def __init__(self{''.join(f', {n}={v}' for n, v in _timing(part).items())}):",
        *(f"        self.{name} = {name}" for name in _timing(part)),
        "        super().__init__({",
        *(f"            {port}" for port in ports),
        "        })\n",
        "    def elaborate(self, platform):",
        "        m = Module()",
        body.rstrip()
        or f"        # Your logic goes here, in m.d.comb{' and m.d.sync' * part.clocked}.",
        "        return m\n",
    ]
    return "\n".join(lines)


def _verilog(part: Part, body: str) -> str:
    parameters = "".join(
        f" #(parameter {name.upper()} = {value})" for name, value in _timing(part).items()
    )
    ports = ",\n".join(
        f"    {way + 'put':<6} wire {f'[{width - 1}:0] ' * (width > 1)}{name}"
        for name, way, width in _ports(part, True)
    )
    body = (
        body or "    // Your logic goes here. To set an output in an always block, make it a reg.\n"
    )
    return f"module {part.name}{parameters} (\n{ports}\n);\n{body}endmodule"


def _vhdl(part: Part, body: str) -> str:
    generics = "".join(
        f"    generic ({name.upper()} : positive := {value});\n"
        for name, value in _timing(part).items()
    )
    ports = ";\n".join(
        f"        {name} : {way} std_logic{f'_vector({width - 1} downto 0)' * (width > 1)}"
        for name, way, width in _ports(part, True)
    )
    body = body or "begin\n    -- Your logic goes here.\n"
    return (
        "library ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;\n\n"
        f"entity {part.name} is\n{generics}    port (\n{ports}\n    );\nend entity;\n\n"
        f"architecture rtl of {part.name} is\n{body}end architecture;"
    )


_WRITERS = {"amaranth": _amaranth, "verilog": _verilog, "vhdl": _vhdl}
