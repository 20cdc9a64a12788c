"""What the benches of both languages share: their names, and the arguments of each step."""

import textwrap
from collections.abc import Callable

from ..layout import MAX_LINE_LENGTH, comment
from ..names import Namespace
from ..tree import Module, Term, number
from .record import Record

_HEADER = """A self-checking bench for {name}. It ends by printing PASS, or at the first FAIL.

{step} The expected values come from simulating the Amaranth source."""
_CLOCKED_STEP = (
    "Each step gives a number of clock edges, the clocks that make them, the inputs to hold "
    "meanwhile, and then the outputs to expect before every one of those edges."
)
_UNCLOCKED_STEP = "Each step gives a number of times, the inputs, and then the outputs to expect."


class Bench:
    """The base of each language's printer."""

    def __init__(self, module: Module, record: Record) -> None:
        self.module = module
        self.record = record
        self.ports = list(module.ports.values())
        self.summary = record.summary()

        # The bench's own names give way to those of the ports.
        taken = [module.name, f"{module.name}_tb", *(port.name for port in self.ports)]
        self.namespace = Namespace(taken=(name.lower() for name in taken))
        claim = self.namespace.claim
        self.step = claim("step")
        self.times = claim("edges" if record.clocks else "times")
        self.clocks = claim("clocks")
        self.cycle = claim("cycle")
        self.dut = claim("dut")
        self.next = {port: claim(f"{port.name}_next") for port in record.inputs}
        """For each input, the parameter of ``step`` that has its value."""
        self.wanted = {port: claim(f"{port.name}_wanted") for port in record.outputs}
        self.pulls = {
            port: claim(f"{port.name}_pull") for port in record.inputs if port.way != "in"
        }
        """For each pad that the design can drive, the signal that has the bench's weak level."""

    def header(self, marker: str) -> list[str]:
        """The comment that opens the file."""
        step = _CLOCKED_STEP if self.record.clocks else _UNCLOCKED_STEP
        lines = []
        for line in _HEADER.format(name=self.module.name, step=step).splitlines():
            lines += textwrap.wrap(line, MAX_LINE_LENGTH - len(marker) - 1) or [""]
        return comment("\n".join(lines), marker)

    def calls(self, spell: Callable[[Term], str], spell_clocks: Callable[[str], str]) -> list[str]:
        """A call of ``step`` for each step. ``spell_clocks`` is given a digit for each clock."""
        ports = self.record.inputs + self.record.outputs
        lines = []
        for step in self.record.steps:
            arguments = [str(step.times)]
            if self.record.clocks:
                arguments.append(spell_clocks(f"{step.clocks:0{len(self.record.clocks)}b}"))
            for port, value in zip(ports, step.inputs + step.outputs, strict=True):
                arguments.append(spell(number(value, port.width)))
            lines.append(f"{self.step}({', '.join(arguments)});")
        return lines
