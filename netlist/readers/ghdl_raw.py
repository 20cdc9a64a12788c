r"""Parses the netlist that ``ghdl --synth --out=raw`` prints.

A module lists its ports, then its statements. A net is defined where it is first used, so the
definitions nest. This is ``q = a or b``, in which ``{n8w1}`` says "net 8, one bit wide"::

    module {m100} \either
      input \a;
      input \b;
      output \q;
      \q := %4:$o{n8w1} := $or{i6} (
          .$a{p5}: \a{n1w1},
          .$b{p6}: \b{n2w1})

A name that starts with ``$`` is GHDL's, and one that starts with a backslash is the user's. Parsing
undoes the nesting, and spells nets and constants as Verilog does.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..errors import UnsupportedError

_UNREADABLE = "this version of GHDL writes a netlist that cannot be read here"
_MODULE = re.compile(r"^  module \{m\d+\} \\(\S+)\n((?:    .*\n)*)", re.M)
_PORT = re.compile(r"^    (\w+put|inout) \\(\S+?)(\[\d+:0\])?;", re.M)
_DECLARATION = re.compile(r"^    (?:\w+put|inout|parameter|attribute) .*\n|\(\* .*? \*\)", re.M)
_TOKEN = re.compile(
    r"(?P<net>[%\\][^\s{(),]*\{n\d+w\d+\})"  # %4:$o{n8w1}
    r"|(?P<cell>[$\\][^\s{]+\{i\d+\})"  # $or{i6}
    r"|(?P<pin>\.\S+\{p\d+\}:)"  # .$a{p5}:
    r"|(?P<parameters>#\([^)]*\))"  # #($offset=2)
    r"|(?P<const>\d+'[us]?[hb][0-9a-fXZxz]+)"  # 4'uh9
    r"|(?P<slice>\[\d+(?::\d+)?\])"  # [3:1]
    r"|(?P<port>\\\S+(?= :=))"  # \q
    r"|(?P<open>\?)"  # an input that nothing drives
    r"|(?P<mark>:=|[(),])"
)


class Port(NamedTuple):
    """A port as its module declares it."""

    direction: str
    """``input``, ``output`` or ``inout``."""
    name: str
    bits: str
    """A range such as ``[3:0]``, or nothing for a single bit."""


class Assignment(NamedTuple):
    """A net that is simply a constant, another net, or a slice of one."""

    target: str
    value: str


@dataclass
class Cell:
    """One of GHDL's primitives, such as ``mux2``, or an instance of one of the user's entities."""

    kind: str
    is_instance: bool
    parameters: list[int]
    outputs: list[str]
    inputs: list[str] = field(default_factory=list)


@dataclass
class Module:
    """One entity, with each net known by its name in Verilog."""

    name: str
    ports: list[Port]
    widths: dict[str, int] = field(default_factory=dict)
    """The width of each net, other than the input ports."""
    assignments: list[Assignment] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)

    @cached_property
    def drivers(self) -> dict[str, Cell]:
        """The cell that drives each net, once the module has been read."""
        return {net: cell for cell in self.cells for net in cell.outputs}

    def edge(self, net: str) -> str:
        """The clock edge that a condition includes, such as ``posedge clk``, or an empty string."""
        cell = self.drivers.get(net)
        if cell is None or cell.is_instance:
            return ""
        if cell.kind in ("posedge", "negedge"):
            return f"{cell.kind} {cell.inputs[0]}"
        if cell.kind == "and":
            for operand in cell.inputs:
                if edge := self.edge(operand):
                    return edge
        return ""


def parse(raw: str) -> list[Module]:
    """The user's entities, in the order in which GHDL prints them, with lower-case names."""
    raw = re.sub(r"\\[\w.\[\]]+", lambda name: name[0].lower(), raw.replace("\r", ""))
    modules = []
    for name, body in _MODULE.findall(raw):
        module = Module(name, [Port(*port) for port in _PORT.findall(body)])
        _Parser(module, _DECLARATION.sub("", body)).statements()
        modules.append(module)
    if not modules:
        raise UnsupportedError(_UNREADABLE)
    return modules


class _Token(NamedTuple):
    kind: str | None
    text: str


class _Parser:
    """Reads a module's statements into it, by recursive descent."""

    def __init__(self, module: Module, text: str) -> None:
        self._module = module
        self._inputs = {f"\\{port.name}" for port in module.ports if port.direction == "input"}
        self._tokens = [_Token(found.lastgroup, found[0]) for found in _TOKEN.finditer(text)]
        self._position = 0

    def statements(self) -> None:
        while self._position < len(self._tokens):
            if port := self._take("port"):
                self._take_mark(":=")
                self._assign(f"{port} ", self._value())
            else:
                self._value()

    def _peek(self, ahead: int = 0) -> _Token:
        """A token that is yet to be taken. Past the end, it has no kind and no text."""
        position = self._position + ahead
        if position < len(self._tokens):
            return self._tokens[position]
        return _Token(None, "")

    def _take(self, kind: str) -> str:
        """Take the next token if it is of this kind. Returns its text, or else an empty string."""
        token = self._peek()
        if token.kind != kind:
            return ""
        self._position += 1
        return token.text

    def _take_mark(self, mark: str) -> bool:
        if self._peek().text != mark:
            return False
        self._position += 1
        return True

    def _assign(self, target: str, value: str) -> None:
        self._module.assignments.append(Assignment(target, value))

    def _value(self) -> str:
        """Read a net, with its definition if that comes here, and return its name."""
        if self._take("open"):
            return "'bx"
        nets = self._nets()
        if nets and not self._take_mark(":="):
            return nets[0]
        if const := self._take("const"):
            without_sign = re.sub("[us]", "", const, count=1)
            self._assign(nets[0], without_sign)
        elif cell := self._take("cell"):
            self._cell(cell, nets)
        else:
            source = self._value()
            self._assign(nets[0], source + self._take("slice"))
        return nets[0] if nets else ""

    def _nets(self) -> list[str]:
        """One net, several in brackets, or none before a cell that has no outputs."""
        if self._peek().kind == "cell":
            return []
        if not self._take_mark("("):
            return [self._net()]
        nets = []
        while not self._take_mark(")"):
            nets.append(self._net())
            self._take_mark(",")
        return nets

    def _net(self) -> str:
        """A net's name as an escaped identifier: from a backslash up to and including a space."""
        found = re.fullmatch(r"(.*)\{(n\d+)w(\d+)\}", self._take("net"))
        if not found:
            raise UnsupportedError(_UNREADABLE)
        label, number, width = found.groups()
        if label in self._inputs:
            return f"{label} "
        signal = re.search(r"\\(\w+):\$o$", label)  # a signal's name is kept, for messages
        name = f"\\{signal[1]}@{number} " if signal else f"\\${number} "
        self._module.widths[name] = int(width)
        return name

    def _cell(self, token: str, outputs: list[str]) -> None:
        name, _, _ = token.partition("{")
        numbers = re.findall(r"(?<![\w$])\d+", self._take("parameters"))
        cell = Cell(
            kind=name[1:],
            is_instance=name.startswith("\\"),
            parameters=[int(number) for number in numbers],
            outputs=outputs,
        )
        self._module.cells.append(cell)
        if self._inputs_follow():
            self._take_mark("(")
            while not self._take_mark(")"):
                self._take("pin")
                cell.inputs.append(self._value())
                self._take_mark(",")

    def _inputs_follow(self) -> bool:
        """Whether a cell's list of inputs comes next.

        A bracket may instead open the next statement's list of outputs, which ``:=`` follows.
        """
        if self._peek().text != "(":
            return False
        depth = 0
        for ahead in range(len(self._tokens) - self._position):
            text = self._peek(ahead).text
            if text == "(":
                depth += 1
            elif text == ")":
                depth -= 1
            if depth == 0:
                return self._peek(ahead + 1).text != ":="
        return True
