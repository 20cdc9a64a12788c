"""GHDL's raw netlist, as Verilog for Yosys.

GHDL can write Verilog itself, but version 2.0 silently drops ``when others`` and mistranslates
signed shifts and wide constants. Its raw form keeps them all.
"""

import re
from dataclasses import dataclass, field

from ..errors import UnsupportedError

_TOKEN = re.compile(
    r"(?P<net>[%\\][^\s{(),]*\{n\d+w\d+\})|(?P<cell>[$\\][^\s{]+\{i\d+\})|(?P<pin>\.\S+\{p\d+\}:)"
    r"|(?P<settings>#\([^)]*\))|(?P<const>\d+'[us]?[hb][0-9a-fXZxz]+)|(?P<slice>\[\d+(?::\d+)?\])"
    r"|(?P<port>\\\w+(?= :=))|(?P<mark>:=|[(),])"
)
_BINARY = {
    "and": "&", "or": "|", "xor": "^", "add": "+", "sub": "-", "eq": "==", "ne": "!=",
    "mul": "*", "div": "/", "rem": "%", "mod": "%", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
    "lsl": "<<", "lsr": ">>",
}  # fmt: skip
_FORMS = {
    "not": "~{0}", "neg": "-{0}", "nand": "~({0} & {1})", "nor": "~({0} | {1})",
    "xnor": "~({0} ^ {1})", "red_or": "|{0}", "red_and": "&{0}", "red_xor": "^{0}",
    "mux2": "{0} ? {2} : {1}", "mux4": "{0}[1] ? ({0}[0] ? {4} : {3}) : ({0}[0] ? {2} : {1})",
    "asr": "$signed({0}) >>> {1}", "sextend": "$signed({0})",
    "abs": "$signed({0}) < 0 ? -{0} : {0}",
    "rol": "({{{0}, {0}}} << {1} % {width}) >> {width}", "ror": "{{{0}, {0}}} >> {1} % {width}",
    "umin": "{0} < {1} ? {0} : {1}", "umax": "{0} > {1} ? {0} : {1}",
    "smin": "$signed({0}) < $signed({1}) ? {0} : {1}",
    "smax": "$signed({0}) > $signed({1}) ? {0} : {1}",
    "smod": "$signed({0}) % $signed({1}) + (($signed({0}) % $signed({1}) != 0) && "
    "($signed({0}) < 0) != ($signed({1}) < 0) ? $signed({1}) : 0)",
    "const_X": "'bx", "const_Z": "'bx", "const_0": "0", "const_1": "-1", "addidx": "{0} + {1}",
    "tri": "{0} ? {1} : 'bx",
    **dict.fromkeys(("signal", "isignal", "output", "ioutput", "port", "nop"), "{0}"),
    **dict.fromkeys(("utrunc", "strunc", "uextend"), "{0}"),
}  # fmt: skip


@dataclass
class _Cell:
    kind: str
    settings: list[int]
    inputs: list[str]
    outputs: list[str] = field(default_factory=list)


def to_verilog(raw: str) -> str:
    modules = re.findall(
        r"^  module \{m\d+\} \\(\S+)\n((?:    .*\n)*)", raw.replace("\r", ""), re.M
    )
    ports = {
        name: re.findall(r"^    (\w+put|inout) \\(\w+)(\[\d+:0\])?;", body, re.M)
        for name, body in modules
    }
    return "".join(_Module(name, body, ports).text() for name, body in modules)


class _Module:
    def __init__(self, name: str, body: str, ports: dict[str, list[tuple[str, str, str]]]) -> None:
        self._name, self._ports = name, ports
        body = re.sub(r"^    (\w+put|inout|parameter) .*\n", "", body, flags=re.M)
        self._tokens = [(found.lastgroup, found[0]) for found in _TOKEN.finditer(body)][::-1]
        self._widths: dict[str, int] = {}
        self._lines: list[str] = []
        self._cells: list[_Cell] = []
        while self._tokens:
            if port := self._take("port"):
                self._take("mark")
                self._lines.append(f"assign {port} = {self._value()};")
            else:
                self._value()
        self._makers = {net: cell for cell in self._cells for net in cell.outputs}

    def _take(self, kind: str, text: str | None = None) -> str:
        found = self._tokens and self._tokens[-1][0] == kind and text in (None, self._tokens[-1][1])
        return self._tokens.pop()[1] if found else ""

    def _net(self) -> str:
        found = re.fullmatch(r"(.*)\{(n\d+)w(\d+)\}", self._take("net"))
        if not found:
            raise UnsupportedError("this version of GHDL writes a netlist that cannot be read here")
        if any(
            found[1] == f"\\{port}" for way, port, _ in self._ports[self._name] if way == "input"
        ):
            return found[1] + " "
        label = re.fullmatch(r"\\(\w+):\$o", found[1])  # keeps a signal's name, for messages
        name = f"\\{label[1]}@{found[2]} " if label else f"\\${found[2]} "
        self._widths[name] = int(found[3])
        return name

    def _value(self) -> str:
        """A net, with its definition if that comes here."""
        outputs: list[str] = []
        if self._take("mark", "("):
            while not self._take("mark", ")"):
                outputs.append(self._net())
                self._take("mark", ",")
        elif self._tokens[-1][0] != "cell":
            outputs.append(self._net())
        if outputs and not self._take("mark", ":="):
            return outputs[0]
        if const := self._take("const"):
            self._lines.append(f"assign {outputs[0]} = {re.sub('[us]', '', const, count=1)};")
        elif cell := self._take("cell"):
            settings = [int(n) for n in re.findall(r"(?<![\w$])\d+", self._take("settings"))]
            self._cells.append(made := _Cell(cell.partition("{")[0], settings, [], outputs))
            if self._tokens[-2:-1] and self._tokens[-1][1] == "(" and self._has_operands():
                self._take("mark", "(")
                while not self._take("mark", ")"):
                    self._take("pin")
                    made.inputs.append(self._value())
                    self._take("mark", ",")
        else:
            self._lines.append(f"assign {outputs[0]} = {self._value()}{self._take('slice')};")
        return outputs[0] if outputs else ""

    def _has_operands(self) -> bool:
        """A bracket may instead open the next statement's list of outputs."""
        depth = 0
        for place in range(len(self._tokens) - 1, -1, -1):
            depth += {"(": 1, ")": -1}.get(self._tokens[place][1], 0)
            if not depth:
                return not place or self._tokens[place - 1][1] != ":="
        return True

    def _edge(self, net: str) -> str:
        """The clock edge that a condition includes, if any."""
        cell = self._makers.get(net)
        if cell and cell.kind in ("$posedge", "$negedge"):
            return f"{cell.kind[1:]} {cell.inputs[0]}"
        return (
            next(filter(None, map(self._edge, cell.inputs)), "")
            if cell and cell.kind == "$and"
            else ""
        )

    def text(self) -> str:
        lines = [line for cell in self._cells for line in self._cell(cell)]
        ports = [
            f"{way} {bits or '[0:0]'} \\{name} " for way, name, bits in self._ports[self._name]
        ]
        wires = [f"wire [{width - 1}:0] {name};" for name, width in self._widths.items()]
        return "\n".join(
            [
                f"module \\{self._name} ({', '.join(ports)});",
                *wires,
                *self._lines,
                *lines,
                "endmodule\n",
            ]
        )

    def _cell(self, cell: _Cell) -> list[str]:
        kind, given = cell.kind[1:], cell.inputs
        if cell.kind[0] == "\\":
            nets = {"input": iter(given), "output": iter(cell.outputs)}
            pins = (
                f".\\{name} ({next(nets.get(way, nets['output']))})"
                for way, name, _ in self._ports[kind]
            )
            return [f"\\{kind} \\$u{id(cell)} ({', '.join(pins)});"]
        if kind in ("memory", "memory_init", "mem_rd", "mem_rd_sync"):
            return self._table(cell)
        out = cell.outputs[0] if cell.outputs else ""
        if kind in ("dff", "idff"):
            return self._register(out, self._edge(given[0]), given[1], *given[2:])
        if kind in ("adff", "iadff"):
            return self._register(
                out,
                f"{self._edge(given[0])} or posedge {given[2]}",
                f"{given[2]} ? {given[3]} : {given[1]}",
            )
        if kind == "mux2" and (edge := self._edge(given[0])):  # GHDL 2.0 leaves v(i) <= b so
            return self._register(out, edge, f"{given[0]} ? {given[2]} : {given[1]}")
        return [
            f"assign {out} = "
            f"{self._expression(kind, given, cell.settings, self._widths.get(out, 0))};"
        ]

    def _register(self, out: str, edge: str, value: str, init: str = "") -> list[str]:
        state, first = f"{out.strip()}' ", self._constant(init)
        return [
            f"reg [{self._widths[out] - 1}:0] {state}{f' = {first}' * bool(first)};",
            f"always @({edge}) {state} <= {value};",
            f"assign {out} = {state};",
        ]

    def _constant(self, net: str) -> str:
        if cell := self._makers.get(net):
            return self._expression(
                cell.kind[1:], [*map(self._constant, cell.inputs)], cell.settings, self._widths[net]
            )
        start = f"assign {net} = "
        text = next(
            (line[len(start) : -1] for line in self._lines if net and line.startswith(start)), ""
        )
        if found := re.fullmatch(r"(\\\S+ )\[(?:\d+:)?(\d+)\]", text):
            return f"({self._constant(found[1])} >> {found[2]})"
        return text

    def _table(self, cell: _Cell) -> list[str]:
        """A constant table. Its contents pass from one read port to the next."""
        if cell.kind == "$memory_init":
            return [f"assign {cell.outputs[0]} = {cell.inputs[-1]};"]
        if cell.kind == "$memory":
            raise UnsupportedError("a RAM cannot be checked: keep the bits in one vector")
        (passed, data), (contents, address, *clocked) = cell.outputs, cell.inputs
        row = f"{contents} >> {address} * {self._widths[data]}"
        if clocked:
            return [
                f"assign {passed} = {contents};",
                *self._register(data, self._edge(clocked[0]), f"{clocked[1]} ? {row} : {data}"),
            ]
        return [f"assign {passed} = {contents};", f"assign {data} = {row};"]

    def _expression(self, kind: str, given: list[str], settings: list[int], width: int) -> str:
        if kind in _FORMS:
            return _FORMS[kind].format(*given, width=width)
        if op := _BINARY.get(kind) or _BINARY.get(kind[1:] if kind[0] in "us" else ""):
            signed = kind[0] == "s" and kind != "sub"
            return f" {op} ".join(f"$signed({net})" if signed else net for net in given)
        match kind:
            case "posedge" | "negedge":
                return "1'b1"
            case "concat2" | "concat3" | "concat4" | "concatn":
                return f"{{{', '.join(given)}}}"
            case "pmux":
                return (
                    "".join(f"{given[0]}[{n}] ? {net} : " for n, net in enumerate(given[2:]))
                    + given[1]
                )
            case "const_UB32" | "const_SB32" | "const_bit":
                value = sum(word << 32 * n for n, word in enumerate(settings))
                value -= (value >> 31 & 1) << 32 if kind == "const_SB32" else 0
                return f"{width}'d{value & (1 << width) - 1}"
            case "const_UL32" | "const_log":
                values, unknown = (
                    sum(w << 32 * n for n, w in enumerate(settings[k::2])) for k in (0, 1)
                )
                return f"{width}'b" + "".join(
                    "x" if unknown >> n & 1 else str(values >> n & 1)
                    for n in reversed(range(width))
                )
            case "extract":
                return f"{given[0]} >> {settings[0]}"
            case "memidx":
                return f"{given[0]} * {settings[0]}"
            case "dyn_extract":
                return f"{given[0]} >> ({given[1]} + {settings[0]})"
            case "dyn_insert" | "dyn_insert_en":
                place, ones = (
                    f"({given[2]} + {settings[0]})",
                    f"{width}'d{(1 << self._widths.get(given[1], 1)) - 1}",
                )
                changed = (
                    f"{given[0]} & ~({ones} << {place}) | ({width}'d0 | {given[1]}) << {place}"
                )
                return f"{given[3]} ? {changed} : {given[0]}" if given[3:] else changed
        raise UnsupportedError(f"GHDL made a {kind} of it, which cannot be checked")
