"""Test vectors for circuits that are drawn in Digital or Logisim-evolution."""

import random
from itertools import islice, product
from typing import NamedTuple

from ..engine.errors import InputError
from .example_runs import Step, sparse_step
from .task import Lab, Part

MAX_EXHAUSTIVE_BITS = 14
"""A block with no clock, and up to this many bits of input, is given every combination."""
RANDOM_SAMPLES = 4000
"""How many combinations a wider block is given."""
CLOCKED_STEPS = 300
STEPS_PER_RESET = 100

Table = list[list[str]]
"""A line of headings, and then the lines of values."""


class _Vector(NamedTuple):
    inputs: dict[str, int]
    outputs: dict[str, int]


def vectors(lab: Lab, student: str) -> dict[str, str]:
    """The text of a file for each tool and each part, by the file's name.

    Only parts that are judged by equivalence have vectors. Raises InputError if none is.
    """
    parts = [part for part in lab.parts(student) if part.judge == "equivalence"]
    if not parts:
        raise InputError(
            f"{lab.name} has no vectors: its task does not fix the outputs clock by clock"
        )
    files = {}
    for part in parts:
        tests = _vectors_of(part)
        files[f"{part.name}_digital.txt"] = _as_text(_digital_table(part, tests))
        files[f"{part.name}_logisim.txt"] = _as_text(_logisim_table(part, tests))
    return files


def _as_text(table: Table) -> str:
    return "".join(" ".join(line) + "\n" for line in table)


def _stimulus(part: Part) -> list[Step]:
    chance = random.Random(0)
    widths = part.ports("in")
    if part.clocked:
        return [
            {"rst": int(number % STEPS_PER_RESET == 0)} | sparse_step(chance, part)
            for number in range(CLOCKED_STEPS)
        ]
    if sum(widths.values()) <= MAX_EXHAUSTIVE_BITS:
        ranges = [range(1 << width) for width in widths.values()]
        return [dict(zip(widths, values, strict=True)) for values in product(*ranges)]
    return [
        {name: chance.getrandbits(width) for name, width in widths.items()}
        for _ in range(RANDOM_SAMPLES)
    ]


def _vectors_of(part: Part) -> list[_Vector]:
    """A clocked block's outputs are those just after the edge, with the inputs still held."""
    steps = _stimulus(part)
    if part.clocked:
        # Holding these blocks' inputs for a second edge changes nothing, so it can be used to look.
        held = []
        for step in steps:
            held += [step, step]
        seen = list(part.gates.run(held))[1::2]
    else:
        seen = list(part.gates.run(steps))
    widths = part.ports("out")
    return [_Vector(step, _split(bits, widths)) for step, bits in zip(steps, seen, strict=True)]


def _split(bits: list[int | None], widths: dict[str, int]) -> dict[str, int]:
    """Each port's value, from the bits of one port after another, highest first."""
    digits = map(str, bits)
    return {name: int("".join(islice(digits, width)), 2) for name, width in widths.items()}


def _digital_table(part: Part, tests: list[_Vector]) -> Table:
    """Values are in decimal, and C stands for a pulse of the clock."""
    headings = [*tests[0].inputs, *tests[0].outputs]
    lines = [[str(value) for value in (test.inputs | test.outputs).values()] for test in tests]
    if part.clocked:
        headings = ["clk", *headings]
        lines = [["C", *line] for line in lines]
    return [headings, *lines]


def _logisim_table(part: Part, tests: list[_Vector]) -> Table:
    """Values are in binary. A clocked vector is two numbered lines: clock low, then clock high."""
    widths = {"rst": 1} | part.ports("in") | part.ports("out")

    def heading(name: str) -> str:
        return f"{name}[{widths[name]}]" if widths[name] > 1 else name

    def binary(values: dict[str, int]) -> list[str]:
        return [f"{value:0{widths[name]}b}" for name, value in values.items()]

    headings = [heading(name) for name in tests[0].inputs | tests[0].outputs]
    if not part.clocked:
        return [headings, *(binary(test.inputs | test.outputs) for test in tests)]

    table = [["clk", *headings, "<set>", "<seq>"]]
    for test in tests:
        dont_cares = ["<DC>"] * len(test.outputs)
        for clock, outputs in ("0", dont_cares), ("1", binary(test.outputs)):
            sequence_number = len(table)
            table.append([clock, *binary(test.inputs), *outputs, "1", str(sequence_number)])
    return table
