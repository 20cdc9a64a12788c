"""Verilog, through Yosys. Only constants are folded, so that an x stays an x."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from .. import yowasp
from .gate_list import GateList
from .sources import Sources

COMMENTS = rb'(?s)"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/'
_TASKS = rb"\$(?!(?:signed|unsigned|clog2|bits)\b)(?<![\w$]\$)[a-z]\w*|`include"
_GATES = {
    "$_BUF_": "A",
    "$_NOT_": "A",
    "$_AND_": "AB",
    "$_OR_": "AB",
    "$_XOR_": "AB",
    "$_MUX_": "SBA",
}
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


def read(sources: Sources, names: Sequence[str], parameters: Mapping[str, int]) -> GateList:
    sources.refuse(_TASKS, "is for test benches, and has no place in a circuit")
    top = sources.top(sources.find(rb"\bmodule\s+([a-z_]\w*)"), names, "module")
    own = re.compile(rb"(?s)\bmodule\s+%b\b.*?\bendmodule" % top.encode())
    body = b"".join(found[0] for code in sources.code.values() if (found := own.search(code)))
    declared = re.findall(rb"\w+(?=\s*=)", b" ".join(re.findall(rb"\bparameter\b[^;)]*", body)))
    given = {
        name: parameters[name.lower()]
        for name in map(bytes.decode, declared)
        if name.lower() in parameters
    }
    return through_yosys(sources, list(sources.code), top, given)


def through_yosys(
    sources: Sources, files: list[str], top: str, parameters: Mapping[str, int]
) -> GateList:
    folder = sources.folder
    reading = "".join(
        f"read_verilog -defer {'-sv ' * name.endswith('.sv')}{name}\n" for name in files
    )
    settings = " ".join(f"-chparam {name} {value}" for name, value in parameters.items())
    (folder / "read.ys").write_text(reading + _SCRIPT.format(top=top, parameters=settings), "ascii")
    (folder / "xnor.v").write_text(_XNOR, "ascii")
    done = yowasp.run("yosys", ["-q", "read.ys"], folder)
    if done.returncode:
        errors = [line for line in done.stdout.splitlines() if "ERROR" in line]
        raise sources.error((errors or ["Yosys could not read it"])[0].replace("ERROR: ", ""))
    checked = (folder / "check.log").read_text("ascii", "replace")
    if clash := re.search(
        r"conflicting drivers for \S+?\.\\?(.*):|Drivers conflicting with a constant", checked
    ):
        raise sources.error(f"{clash[1] or 'a wire'} has more than one driver")
    return _gate_list(
        sources, json.loads((folder / "gates.json").read_text("utf-8", "replace"))["modules"][top]
    )


def _gate_list(sources: Sources, module: dict[str, Any]) -> GateList:
    names, inits, fresh = {}, {}, count(10_000_000)
    for name, wire in module["netnames"].items():
        for place, bit in enumerate(wire["bits"]):
            if not wire["hide_name"] and "$" not in name:
                names.setdefault(
                    bit, name.partition("@")[0] + f"[{place}]" * (len(wire["bits"]) > 1)
                )
            if (init := wire["attributes"].get("init", "")[::-1][place : place + 1]) in ("0", "1"):
                inits[bit] = int(init)

    def net(bit: int | str) -> int:
        """Each x is an unknown of its own."""
        return int(bit) if bit not in ("x", "z") else next(fresh)

    ports = {
        name: (port["direction"].removesuffix("put"), [*map(net, port["bits"])])
        for name, port in module["ports"].items()
    }
    clock = ports.pop("clk")[1] if ports.get("clk", [""])[0] == "in" else []
    drivers: dict[int, list[Any]] = {
        n: ["in"] for way, nets in ports.values() if way == "in" for n in nets
    }
    for cell in module["cells"].values():
        kind, pins = (
            cell["type"],
            {pin: net(bits[0]) for pin, bits in cell["connections"].items() if bits},
        )
        place = re.search(r"source\d+\.\w+:\d+", cell["attributes"].get("src", ""))
        where, what = f"{place[0]}: " if place else "", names.get(pins.get("Q"), "a signal")
        if kind in _GATES:
            drivers[pins["Y"]] = [kind.strip("$_").lower(), *(pins[pin] for pin in _GATES[kind])]
        elif kind == "$_DFF_P_" and [pins["C"]] == clock:
            drivers[pins["Q"]] = ["dff", pins["D"], inits.get(pins["Q"])]
        elif "LATCH" in kind:
            raise sources.error(
                f"{where}{what} is a latch: give it a value in every branch of if and case"
            )
        elif re.fullmatch(r"\$_DFF_[PN]_", kind):
            raise sources.error(
                f"{where}{what} must change on the rising edge of clk, and no other"
            )
        elif "DFF" in kind:
            raise sources.error(
                f"{where}{what} has an asynchronous reset: test rst at the clock's edge only"
            )
        elif kind != "$scopeinfo":
            raise sources.error(f"{where}{kind} cannot be made of gates and flip-flops")
    if set(clock) & {
        n for driver in drivers.values() for n in driver[1 : 2 if driver[0] == "dff" else None]
    }:
        raise sources.error("clk must go to flip-flops only, and not through logic")
    try:
        return GateList(ports, drivers, names)
    except ValueError as error:
        raise sources.error(str(error)) from None
