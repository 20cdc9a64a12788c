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
from .yosys import synthesise

COMMENTS = rb"""'.'|"[^"\n]*"|--[^\n]*|(?s:/\*.*?\*/)"""
"""Matches a character, a string or a comment."""
_FOR_BENCHES = rb"\b(?:report|assert|textio|file|foreign)\b|\bstd\s*\.\s*env\b"
_OPTIONS = ["--std=08", "-fsynopsys", "-frelaxed"]

_BIT_TYPES = ("std_logic", "std_ulogic")
_VECTOR_TYPES = ("std_logic_vector", "std_ulogic_vector", "unsigned", "signed")

_QUICK_CYCLES = 400
"""The comparison begins with this many cycles, in each of which an input changes."""
_SLOW_CYCLES = 800
"""A design with a reset gets about this many more, with pauses in which its timers can run."""
_MAX_PAUSE = 49
"""The longest pause between two changes, in cycles."""
_MAX_CYCLE_NS = 40
"""The simulation is stopped after this long for each cycle. The testbench needs 30 ns."""

_Stimulus = list[dict[str, int]]
"""For each cycle, the new values of the inputs that change."""


def require_ghdl() -> str:
    """GHDL's path. Raises :class:`MissingToolError` if it is not installed."""
    if path := shutil.which("ghdl"):
        return path
    raise MissingToolError("VHDL needs GHDL on the PATH: see https://github.com/ghdl/ghdl/releases")


def read(sources: Sources, names: Sequence[str], parameters: Mapping[str, int]) -> GateList:
    """The gates of the first entity of ``names`` that the sources define."""
    sources.refuse(_FOR_BENCHES, "is for test benches, and has no place in a circuit")
    top = sources.top(sources.find(rb"\bentity\s+(\w+)\s+is"), names, "entity").lower()
    declared = _words_in_generic_clause(sources, top)
    generics = {name: value for name, value in parameters.items() if name in declared}

    synthesis = ["--synth", *_OPTIONS, *(f"-g{name}={value}" for name, value in generics.items())]
    raw = _ghdl(sources, [*synthesis, "--out=raw", *sources.code, "-e", top])
    gates = _gates_of(sources, raw)
    gates.check_ports()

    # The raw netlist has no types, but GHDL's netlist in VHDL repeats the entity.
    as_vhdl = _ghdl(sources, [*synthesis, *sources.code, "-e", top])
    _compare_with_simulation(sources, top, generics, gates, _port_types(sources, as_vhdl, top))
    return gates


def _words_in_generic_clause(sources: Sources, entity: str) -> list[str]:
    clause = rb"(?s)\bentity\s+%b\s+is\s+generic\s*\((.*?)\bport\b" % entity.encode()
    return re.findall(r"\w+", " ".join(sources.find(clause)).lower())


def _gates_of(sources: Sources, raw: str) -> GateList:
    """Take GHDL's raw netlist, whose first entity is the top one, through Verilog and Yosys."""
    try:
        verilog = to_verilog(raw)
    except UnsupportedError as error:
        raise sources.error(str(error)) from None
    (sources.folder / "netlist.v").write_text(verilog, "ascii", "replace")
    entities = re.findall(r"\{m\d+\} \\(\S+)", raw)
    return synthesise(sources, ["netlist.v"], entities[0], {})


def _ghdl(sources: Sources, arguments: list[str]) -> str:
    """Run GHDL in the sources' folder, and return its output or raise its first error."""
    done = subprocess.run(
        [require_ghdl(), *arguments],
        cwd=sources.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="latin-1",
    )
    if done.returncode:
        raise sources.error(_first_error(done.stderr + done.stdout))
    return done.stdout


def _first_error(output: str) -> str:
    for line in output.splitlines():
        names_a_line = re.search(r"source\d+\.\w+:\d+", line)
        if names_a_line and not re.search(":(warning|note):", line):
            return re.sub(
                r'latch infer+ed for net "(.*)".*',
                r"\1 is a latch: give it a value in every branch of if and case",
                line,
            )
    return "GHDL could not synthesise it: try a plainer way to write it"


def _port_types(sources: Sources, vhdl: str, top: str) -> dict[str, str]:
    """The type of each port of the top entity. Any but bits and vectors of bits is refused."""
    found = re.search(rf"(?is)\bentity {top} is.*?\bport \((.*?)\bend\b", vhdl)
    port_clause = found[1].lower() if found else ""
    types = {}
    for names, kind in re.findall(r"([\w, ]+): *(?:in|out|buffer) +(\w+)", port_clause):
        for name in names.split(","):
            types[name.strip()] = kind
    for name, kind in types.items():
        if kind not in (*_BIT_TYPES, *_VECTOR_TYPES):
            raise sources.error(
                f"the port {name} is {kind}: make it std_logic, or a vector of those"
            )
    return types


def _compare_with_simulation(
    sources: Sources, top: str, generics: Mapping[str, int], gates: GateList, types: dict[str, str]
) -> None:
    """Refuse a design whose gates do not do what GHDL's simulator does with its source.

    An incomplete sensitivity list, for one, makes the two differ.
    """
    stimulus = _stimulus(gates)
    rows = _simulate(sources, _testbench(top, generics, gates, types, stimulus), len(stimulus))
    port_of_each_bit = [name for name, port in gates.outputs.items() for _ in port.nets]
    for cycle, (row, expected) in enumerate(zip(rows, gates.run(stimulus), strict=True)):
        if cycle == 0 and "clk" in types:  # no clock edge has applied the reset yet
            continue
        for name, simulated, synthesised in zip(port_of_each_bit, row, expected, strict=True):
            if synthesised is not None and simulated != str(synthesised):
                raise sources.error(
                    f"{name} simulates as {simulated} where the synthesised circuit gives "
                    f"{synthesised}. "
                    "Is a signal missing from a sensitivity list, or left with no value by reset? "
                    "GHDL 2.0 also garbles a constant given to a vector that is elsewhere set a "
                    "bit at a time: set it a bit at a time throughout"
                )


def _simulate(sources: Sources, testbench: str, cycles: int) -> list[str]:
    """For each cycle, the outputs' bits as the testbench prints them."""
    (sources.folder / "bench.vhd").write_text(testbench, "ascii")
    analyse = ["-c", *_OPTIONS, *sources.code, "bench.vhd"]
    run = ["-r", "tribit_bench", "--ieee-asserts=disable"]
    printed = _ghdl(sources, [*analyse, *run, f"--stop-time={_MAX_CYCLE_NS * cycles}ns"])
    rows = [line.removeprefix("=") for line in printed.splitlines() if line.startswith("=")]
    if len(rows) != cycles:
        raise sources.error(f"GHDL's simulation of it stopped in cycle {len(rows)}")
    return rows


def _testbench(
    top: str,
    generics: Mapping[str, int],
    gates: GateList,
    types: dict[str, str],
    stimulus: _Stimulus,
) -> str:
    """VHDL that applies the stimulus, and prints ``=`` and the outputs before each clock edge."""
    lines = [
        "library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all, std.textio.all;",
        "entity tribit_bench is end;",
        "architecture bench of tribit_bench is",
    ]
    for name, kind in types.items():
        if kind in _VECTOR_TYPES:
            highest = len(gates.ports[name].nets) - 1
            lines.append(f"signal s_{name} : {kind}({highest} downto 0) := (others => '0');")
        else:
            lines.append(f"signal s_{name} : {kind} := '0';")

    outputs = " & ".join(f"to_string(s_{name})" for name in gates.outputs)
    clock_pulse = "s_clk <= '1', '0' after 10 ns;" if "clk" in types else ""
    lines += [
        f"begin {_instance(top, generics, list(types))}",
        "process procedure step is variable l : line; begin wait for 10 ns;",
        f'write(l, "=" & {outputs}); writeline(output, l);',
        f"{clock_pulse}wait for 20 ns; end; begin",
    ]
    for changes in stimulus:
        for name, value in changes.items():
            width = len(gates.ports[name].nets)
            quote = '"' if types[name] in _VECTOR_TYPES else "'"
            lines.append(f"s_{name} <= {quote}{value:0{width}b}{quote};")
        lines.append("step;")
    lines.append("wait; end process; end;")
    return "\n".join(lines)


def _instance(entity: str, generics: Mapping[str, int], ports: list[str]) -> str:
    generic_map = ""
    if generics:
        settings = ", ".join(f"{name} => {value}" for name, value in generics.items())
        generic_map = f"generic map ({settings})"
    connections = ", ".join(f"{name} => s_{name}" for name in ports)
    return f"dut : entity work.{entity} {generic_map} port map ({connections});"


def _stimulus(gates: GateList) -> _Stimulus:
    """A reset; then one input changes at a time, first quickly and then slowly."""
    widths = {name: len(port.nets) for name, port in gates.inputs.items() if name != "rst"}
    all_low = dict.fromkeys(widths, 0)
    if "rst" in gates.ports:
        stimulus = [all_low | {"rst": 1}, {}, {}, {"rst": 0}]
        cycles = _QUICK_CYCLES + _SLOW_CYCLES
    else:
        stimulus = [all_low]
        cycles = _QUICK_CYCLES

    rng = random.Random(0)
    while widths and len(stimulus) < cycles:
        name = rng.choice(list(widths))
        any_bits = rng.getrandbits(widths[name])
        one_bit = 1 << rng.randrange(widths[name])
        stimulus.append({name: rng.choice([any_bits, one_bit, 0])})
        if len(stimulus) > _QUICK_CYCLES:
            pause = rng.randint(0, _MAX_PAUSE)
            stimulus += [{} for _ in range(pause)]
    return stimulus
