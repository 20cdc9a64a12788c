"""What a bench does and expects, and how much of the design it moved."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...design import Wire
from ...graph import mask, runs_of
from ..tree import Net

MAX_NAMES = 12
"""A longer list of names ends with how many more there are."""


class Step(NamedTuple):
    """Sets the inputs; then, ``times`` over, checks the outputs and inverts some clocks."""

    times: int
    clocks: int
    """Has a bit for each of the record's clocks, which is set if that one is inverted."""
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


@dataclass
class Record:
    """A run of a design, as seen at the ports of its top module. Values are unsigned bits.

    A pad that the design can drive is among the inputs, as a level that the bench gives it weakly,
    and among the outputs.
    """

    clocks: list[Net]
    inputs: list[Net]
    outputs: list[Net]
    """Those that are checked."""
    registers: dict[Wire, str]
    """The design's, each with its path."""
    steps: list[Step] = field(default_factory=list)
    changed: set[Wire] = field(default_factory=set)
    """The registers that were seen to change."""
    start_unknown: list[Net] = field(default_factory=list)
    """The clocks on which Verilog's change from x to their first level would be an active edge."""
    notices: list[str] = field(default_factory=list)
    """What else the bench's user should know."""

    def add(self, step: Step) -> None:
        """Appends a step, or lengthens the last one if that does the same."""
        if self.steps and (self.steps[-1].inputs, self.steps[-1].outputs) == step[2:]:
            last = self.steps[-1]
            if last.clocks == step.clocks:
                step = step._replace(times=last.times + step.times)
            if last.clocks in (0, step.clocks):
                self.steps.pop()
        self.steps.append(step)

    def summary(self) -> list[str]:
        """Sentences on what was seen to change and what was not, and then the notices."""
        moved = self._output_bits_moved()
        outputs = _share(sum(map(bool, moved.values())), len(moved), "outputs")
        registers = _share(len(self.changed), len(self.registers), "registers")
        shares = f"{registers} and {outputs}" if self.registers else outputs

        still = [name for port, bits in moved.items() for name in _still_runs(port, bits)]
        ports = {port.source for port in self.outputs}
        for wire, path in self.registers.items():
            if wire not in self.changed and wire not in ports:
                still.append(path)
        unseen = [f"Not seen to change: {listed(still)}."] if still else []
        return [f"The bench sees {shares} change.", *unseen, *self.notices]

    def _output_bits_moved(self) -> dict[Net, int]:
        moved = dict.fromkeys(self.outputs, 0)
        first = self.steps[0].outputs
        for values in {step.outputs for step in self.steps}:
            for port, value, first_value in zip(self.outputs, values, first, strict=True):
                moved[port] |= value ^ first_value
        return moved


def listed(names: list[str]) -> str:
    """The names with commas between them, cut short if they are many."""
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(names[:MAX_NAMES]) + more


def _share(count: int, total: int, what: str) -> str:
    percent = f" ({100 * count // total}%)" if total else ""
    return f"{count} of {total} {what}{percent}"


def _still_runs(port: Net, moved: int) -> list[str]:
    """The port's name if none of its bits moved, or else a slice for each run that did not."""
    if not moved:
        return [port.name]
    return [
        f"{port.name}[{start + width - 1}:{start}]" if width > 1 else f"{port.name}[{start}]"
        for start, width in runs_of(mask(port.width) & ~moved)
    ]
