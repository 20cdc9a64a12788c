"""Test vectors for circuits that are drawn in Digital or Logisim-evolution."""

import random
from itertools import product

from ..engine.errors import InputError
from .handout import sparse_value
from .task import Lab, Part

EXHAUSTIVE_BITS, SAMPLES, STEPS = 14, 4000, 300
Row = tuple[dict[str, int], dict[str, int]]


def _inputs(part: Part) -> list[dict[str, int]]:
    chance, widths = random.Random(0), part.ports("in")
    if part.clocked:
        rows = [
            {
                n: (sparse_value(chance, n, w) ^ -(n in part.inverted)) & (1 << w) - 1
                for n, w in widths.items()
            }
            for _ in range(STEPS)
        ]
        return [{"rst": int(number % 100 == 0)} | row for number, row in enumerate(rows)]
    if sum(widths.values()) <= EXHAUSTIVE_BITS:
        return [
            dict(zip(widths, row, strict=True))
            for row in product(*(range(1 << w) for w in widths.values()))
        ]
    return [
        {name: chance.getrandbits(width) for name, width in widths.items()} for _ in range(SAMPLES)
    ]


def _rows(part: Part) -> list[Row]:
    """A clocked block's outputs are those just after the edge, with the inputs still held."""
    rows, inputs, widths = [], _inputs(part), part.ports("out")
    names = [name for name, (way, _) in part.gates.ports.items() if way == "out"]
    # Holding these blocks' inputs for a second edge changes nothing, so it can be used to look.
    seen = part.gates.run([step for row in inputs for step in [row] * (1 + part.clocked)])
    for given, bits in zip(inputs, list(seen)[part.clocked :: 1 + part.clocked], strict=True):
        digits = iter(map(str, bits))
        rows.append(
            (given, {n: int("".join(next(digits) for _ in range(widths[n])), 2) for n in names})
        )
    return rows


def _digital(part: Part, rows: list[Row]) -> list[list[str]]:
    head = [*["clk"] * part.clocked, *rows[0][0], *rows[0][1]]
    return [
        head,
        *([*["C"] * part.clocked, *map(str, (given | got).values())] for given, got in rows),
    ]


def _logisim(part: Part, rows: list[Row]) -> list[list[str]]:
    widths = {"rst": 1} | part.ports("in") | part.ports("out")
    head = [name + f"[{widths[name]}]" * (widths[name] > 1) for name in rows[0][0] | rows[0][1]]
    lines = [["clk", *head, "<set>", "<seq>"] if part.clocked else head]
    for given, got in rows:
        inputs, outputs = ([f"{v:0{widths[n]}b}" for n, v in each.items()] for each in (given, got))
        if part.clocked:
            lines.append(["0", *inputs, *["<DC>"] * len(got), "1", str(len(lines))])
            lines.append(["1", *inputs, *outputs, "1", str(len(lines))])
        else:
            lines.append(inputs + outputs)
    return lines


def vectors(lab: Lab, student: str) -> dict[str, str]:
    parts = [part for part in lab.parts(student) if part.judge == "equivalence"]
    if not parts:
        raise InputError(
            f"{lab.name} has no vectors: its task does not fix the outputs clock by clock"
        )
    files = {}
    for part in parts:
        rows = _rows(part)
        for tool, table in ("digital", _digital), ("logisim", _logisim):
            files[f"{part.name}_{tool}.txt"] = "".join(
                " ".join(line) + "\n" for line in table(part, rows)
            )
    return files
