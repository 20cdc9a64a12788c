"""VHDL, through GHDL's synthesis. What that gives is then held against GHDL's simulator."""

import random
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from ..errors import MissingToolError, UnsupportedError
from .gate_list import GateList
from .ghdl_netlist import to_verilog
from .sources import Sources
from .verilog import through_yosys

COMMENTS = rb"""'.'|"[^"\n]*"|--[^\n]*|(?s:/\*.*?\*/)"""
_FOR_BENCHES = rb"\b(?:report|assert|textio|file|foreign)\b|\bstd\s*\.\s*env\b"
_OPTIONS = ["--std=08", "-fsynopsys", "-frelaxed"]
STEPS = 400
_ONE_BIT, _NUMBER = (
    ("std_logic", "std_ulogic"),
    ("std_logic_vector", "std_ulogic_vector", "unsigned", "signed"),
)


def require_ghdl() -> str:
    if path := shutil.which("ghdl"):
        return path
    raise MissingToolError("VHDL needs GHDL on the PATH: see https://github.com/ghdl/ghdl/releases")


def read(sources: Sources, names: Sequence[str], parameters: Mapping[str, int]) -> GateList:
    sources.refuse(_FOR_BENCHES, "is for test benches, and has no place in a circuit")
    top = sources.top(sources.find(rb"\bentity\s+(\w+)\s+is"), names, "entity").lower()
    own = rb"(?s)\bentity\s+%b\s+is\s+generic\s*\((.*?)\bport\b" % top.encode()
    generics = re.findall(r"\w+", " ".join(sources.find(own)).lower())
    given = {name: value for name, value in parameters.items() if name in generics}

    synthesis = ["--synth", *_OPTIONS, *(f"-g{name}={value}" for name, value in given.items())]
    raw = _ghdl(sources, [*synthesis, "--out=raw", *sources.code, "-e", top])
    try:
        (sources.folder / "netlist.v").write_text(to_verilog(raw), "ascii", "replace")
    except UnsupportedError as error:
        raise sources.error(str(error)) from None
    gates = through_yosys(sources, ["netlist.v"], re.findall(r"\{m\d+\} \\(\S+)", raw)[0], {})
    gates.check_ports()
    entity = _ghdl(sources, [*synthesis, *sources.code, "-e", top])
    _compare_with_simulation(sources, top, given, gates, _port_types(sources, entity, top))
    return gates


def _ghdl(sources: Sources, arguments: list[str]) -> str:
    done = subprocess.run(
        [require_ghdl(), *arguments],
        cwd=sources.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="latin-1",
    )
    said = [
        line
        for line in (done.stderr + done.stdout).splitlines()
        if re.search(r"source\d+\.\w+:\d+", line)
    ]
    if done.returncode:
        errors = [line for line in said if not re.search(":(warning|note):", line)]
        message = (
            errors[0] if errors else "GHDL could not synthesise it: try a plainer way to write it"
        )
        latch = r'latch infer+ed for net "(.*)".*'
        raise sources.error(
            re.sub(latch, r"\1 is a latch: give it a value in every branch of if and case", message)
        )
    return done.stdout


def _port_types(sources: Sources, entity: str, top: str) -> dict[str, str]:
    found = re.search(rf"(?is)\bentity {top} is.*?\bport \((.*?)\bend\b", entity)
    lines = re.findall(r"([\w, ]+): *(?:in|out|buffer) +(\w+)", found[1].lower() if found else "")
    types = {name.strip(): kind for names, kind in lines for name in names.split(",")}
    for name, kind in types.items():
        if kind not in (*_ONE_BIT, *_NUMBER):
            raise sources.error(
                f"the port {name} is {kind}: make it std_logic, or a vector of those"
            )
    return types


def _compare_with_simulation(
    sources: Sources, top: str, generics: Mapping[str, int], gates: GateList, types: dict[str, str]
) -> None:
    """An incomplete sensitivity list, for one, makes the two differ."""
    steps, ports = _stimulus(gates), gates.ports
    clocked, outputs = "clk" in types, [name for name, (way, _) in ports.items() if way == "out"]
    lines = [
        "library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all, std.textio.all;",
        "entity tribit_bench is end;",
        "architecture bench of tribit_bench is",
    ]
    for name, kind in types.items():
        bits = f"({len(ports[name][1]) - 1} downto 0)" if kind in _NUMBER else ""
        zero = "(others => '0')" if bits else "'0'"
        lines.append(f"signal s_{name} : {kind}{bits} := {zero};")
    settings = f"generic map ({', '.join(f'{n} => {v}' for n, v in generics.items())})" * bool(
        generics
    )
    shown = " & ".join(f"to_string(s_{name})" for name in outputs)
    lines += [
        (
            f"begin dut : entity work.{top} {settings} port map "
            f"({', '.join(f'{n} => s_{n}' for n in types)});"
        ),
        "process procedure step is variable l : line; begin wait for 10 ns;",
        f'write(l, "=" & {shown}); writeline(output, l);',
        "s_clk <= '1', '0' after 10 ns;" * clocked + "wait for 20 ns; end; begin",
    ]
    for changes in steps:
        for name, value in changes.items():
            quote = '"' if types[name] in _NUMBER else "'"
            lines.append(f"s_{name} <= {quote}{value:0{len(ports[name][1])}b}{quote};")
        lines.append("step;")
    (sources.folder / "bench.vhd").write_text(
        "\n".join([*lines, "wait; end process; end;"]), "ascii"
    )
    arguments = [
        "-c",
        *_OPTIONS,
        *sources.code,
        "bench.vhd",
        "-r",
        "tribit_bench",
        "--ieee-asserts=disable",
    ]
    printed = _ghdl(sources, [*arguments, f"--stop-time={40 * len(steps)}ns"])
    rows = [line[1:] for line in printed.splitlines() if line.startswith("=")]
    if len(rows) != len(steps):
        raise sources.error(f"GHDL's simulation of it stopped in cycle {len(rows)}")

    labels = [name for name in outputs for _ in ports[name][1]]
    for cycle, (row, expected) in enumerate(zip(rows, gates.run(steps), strict=True)):
        for name, got, bit in zip(labels, row, expected, strict=True):
            if bit is not None and got != str(bit) and (cycle or not clocked):
                raise sources.error(
                    f"{name} simulates as {got} where the synthesised circuit gives {bit}. "
                    "Is a signal missing from a sensitivity list, or left with no value by reset? "
                    "GHDL 2.0 also garbles a constant given to a vector that is elsewhere set a "
                    "bit at a time: set it a bit at a time throughout"
                )


def _stimulus(gates: GateList) -> list[dict[str, int]]:
    """A reset; then one input changes at a time, first quickly and then slowly."""
    rng = random.Random(0)
    inputs = {
        name: len(nets)
        for name, (way, nets) in gates.ports.items()
        if way == "in" and name != "rst"
    }
    resets = [{"rst": 1}, {}, {}, {"rst": 0}] if "rst" in gates.ports else []
    steps: list[dict[str, int]] = [
        dict.fromkeys(inputs, 0) | (resets[0] if resets else {}),
        *resets[1:],
    ]
    while len(steps) < STEPS * (1 + 2 * bool(resets)) and inputs:
        width = inputs[name := rng.choice(list(inputs))]
        steps.append({name: rng.choice([rng.getrandbits(width), 1 << rng.randrange(width), 0])})
        steps += [{}] * (rng.randrange(50) if len(steps) > STEPS else 0)
    return steps
