"""Has Yosys make gates of generated Verilog. Only constants are folded, so an x stays an x."""

import json
import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from .. import yowasp
from ..errors import DesignError
from .gate_list import GateList, Port, bit_name, operands_of
from .sources import Sources

_SCRIPT = """
hierarchy -check -top {top} {parameters}
proc -norom
flatten
tee -o check.log check
memory_collect
memory_map -keepdc
techmap
opt_expr -keepdc -noclkinv
dffunmap
techmap -map xnor.v
write_json gates.json
"""
_XNOR = (
    "module \\$_XNOR_ (input A, B, output Y); wire n; \\$_XOR_ g (.A(A), .B(B), .Y(n)); "
    "\\$_NOT_ h (.A(n), .Y(Y)); endmodule\n"
)
"""A gate list has no XNOR, so the script's last ``techmap`` makes each an XOR and a NOT."""
_GATES = {
    "$_BUF_": ("buf", "A"),
    "$_NOT_": ("not", "A"),
    "$_AND_": ("and", "A", "B"),
    "$_OR_": ("or", "A", "B"),
    "$_XOR_": ("xor", "A", "B"),
    "$_MUX_": ("mux", "S", "B", "A"),
}
"""For each of Yosys's gates, our operation and the pins that are its operands."""
_ASYNCHRONOUS = re.compile(r"\$_DFF_P(?P<polarity>[PN])(?P<value>[01])_")
_CONFLICT = re.compile(
    r"conflicting drivers for \S+?\.\\?(?P<wire>.*):|Drivers conflicting with a constant"
)
_FIRST_NEW_NET = 10_000_000
"""Our own nets, such as those for x and z, are numbered from here, well clear of Yosys's."""


def synthesise(
    sources: Sources, files: list[str], top: str, parameters: Mapping[str, int]
) -> GateList:
    """The gates of the module ``top``, from Verilog files in the sources' folder."""
    folder = sources.folder
    (folder / "read.ys").write_text(_script(files, top, parameters), "ascii")
    (folder / "xnor.v").write_text(_XNOR, "ascii")
    done = yowasp.run("yosys", ["-q", "read.ys"], folder, confined=True)
    if done.returncode:
        errors = (line for line in done.stdout.splitlines() if "ERROR" in line)
        raise sources.error(next(errors, "Yosys could not read it").replace("ERROR: ", ""))

    if conflict := _CONFLICT.search((folder / "check.log").read_text("ascii", "replace")):
        raise sources.error(f"{conflict['wire'] or 'a wire'} has more than one driver")
    netlist = json.loads((folder / "gates.json").read_text("utf-8", "replace"))
    return _JsonReader(sources, netlist["modules"][top]).gate_list()


def _script(files: list[str], top: str, parameters: Mapping[str, int]) -> str:
    script = ""
    for name in files:
        options = "-defer -sv" if name.endswith(".sv") else "-defer"
        script += f"read_verilog {options} {name}\n"
    settings = " ".join(f"-chparam {name} {value}" for name, value in parameters.items())
    return script + _SCRIPT.format(top=top, parameters=settings)


class _JsonReader:
    """Reads one module of Yosys's JSON, and refuses what a gate list cannot hold."""

    def __init__(self, sources: Sources, module: dict[str, Any]) -> None:
        self._sources = sources
        self._module = module
        self._names = _net_names(module)
        self._inits = _initial_values(module)
        self._new_nets = count(_FIRST_NEW_NET)
        self._clock: list[int] = []  # the nets of the input clk, if there is one
        self._drivers: dict[int, list[Any]] = {}
        self._asynchronous: dict[int, str] = {}

    def gate_list(self) -> GateList:
        ports = {name: self._port(port) for name, port in self._module["ports"].items()}
        if "clk" in ports and ports["clk"].direction == "in":
            self._clock = ports.pop("clk").nets
        for port in ports.values():
            if port.direction == "in":
                self._drivers |= {net: ["in"] for net in port.nets}
        for cell in self._module["cells"].values():
            self._add_cell(cell)

        operands = {net for driver in self._drivers.values() for net in operands_of(driver)}
        if not operands.isdisjoint(self._clock):
            raise self._sources.error("clk must go to flip-flops only, and not through logic")
        try:
            return GateList(ports, self._drivers, self._names, self._asynchronous)
        except ValueError as error:
            raise self._sources.error(str(error)) from None

    def _net(self, bit: int | str) -> int:
        """Each x or z is an unknown of its own."""
        if bit in ("x", "z"):
            return next(self._new_nets)
        return int(bit)

    def _port(self, port: dict[str, Any]) -> Port:
        direction = port["direction"].removesuffix("put")
        return Port(direction, [self._net(bit) for bit in port["bits"]])

    def _add_cell(self, cell: dict[str, Any]) -> None:
        kind = cell["type"]
        pins = {pin: self._net(bits[0]) for pin, bits in cell["connections"].items() if bits}
        if kind in _GATES:
            op, *operand_pins = _GATES[kind]
            self._drivers[pins["Y"]] = [op, *(pins[pin] for pin in operand_pins)]
        elif kind == "$_DFF_P_" and [pins["C"]] == self._clock:
            self._drivers[pins["Q"]] = ["dff", pins["D"], self._inits.get(pins["Q"])]
        elif _ASYNCHRONOUS.fullmatch(kind) and [pins["C"]] == self._clock:
            self._add_asynchronous(cell, pins)
        elif kind != "$scopeinfo":  # which only records a module that was flattened
            raise self._refusal(cell, pins)

    def _add_asynchronous(self, cell: dict[str, Any], pins: dict[str, int]) -> None:
        """The reset value takes the place of both what the flip-flop stores and what it gives."""
        kind = _ASYNCHRONOUS.fullmatch(cell["type"])
        assert kind
        reset, data, stored = (next(self._new_nets) for _ in range(3))
        value = int(kind["value"])
        self._drivers[reset] = ["buf" if kind["polarity"] == "P" else "not", pins["R"]]
        self._drivers[data] = ["mux", reset, value, pins["D"]]
        self._drivers[stored] = ["dff", data, self._inits.get(pins["Q"])]
        self._drivers[pins["Q"]] = ["mux", reset, value, stored]
        signal = self._names.get(pins["Q"], "a signal")
        self._asynchronous[pins["Q"]] = str(self._sources.error(_placed(cell, signal)))

    def _refusal(self, cell: dict[str, Any], pins: dict[str, int]) -> DesignError:
        kind = cell["type"]
        signal = "a signal"
        if "Q" in pins:
            signal = self._names.get(pins["Q"], signal)

        if "LATCH" in kind:
            message = f"{signal} is a latch: give it a value in every branch of if and case"
        elif kind in ("$_DFF_P_", "$_DFF_N_"):
            message = f"{signal} must change on the rising edge of clk, and no other"
        elif "DFF" in kind:
            message = f"{signal} has an asynchronous reset: test rst at the clock's edge only"
        else:
            message = f"{kind} cannot be made of gates and flip-flops"

        return self._sources.error(_placed(cell, message))


def _placed(cell: dict[str, Any], message: str) -> str:
    place = re.search(r"source\d+\.\w+:\d+", cell["attributes"].get("src", ""))
    return f"{place[0]}: {message}" if place else message


def _net_names(module: dict[str, Any]) -> dict[int, str]:
    """The first name that the user gave each net, without the ``@n12`` that ``ghdl_raw`` adds."""
    names: dict[int, str] = {}
    for name, wire in module["netnames"].items():
        if wire["hide_name"] or "$" in name:
            continue
        users_name, _, _ = name.partition("@")
        for place, net in enumerate(wire["bits"]):
            names.setdefault(net, bit_name(users_name, place, len(wire["bits"])))
    return names


def _initial_values(module: dict[str, Any]) -> dict[int, int]:
    """The first value of each net for which the source gives 0 or 1."""
    inits = {}
    for wire in module["netnames"].values():
        digits = wire["attributes"].get("init", "")  # most significant first
        for net, digit in zip(wire["bits"], reversed(digits), strict=False):
            if digit in ("0", "1"):
                inits[net] = int(digit)
    return inits
