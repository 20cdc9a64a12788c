"""A verdict in words, with its waveforms drawn and saved."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from vcd import VCDWriter

from ..explain.report import Figure
from ..explain.timing_diagram import timing_diagram
from ..explain.waves import Axis, Wave
from .verdict import Rows, Verdict

CYCLE_NS = 1000
"""So a time in microseconds is a cycle's number."""


def figure_of(rows: Rows) -> Figure:
    waves = []
    for name, (width, values) in rows.items():
        runs = (next(run) for _, run in groupby(enumerate(values), lambda pair: pair[1]))
        form = "02X" if width == 8 else f"0{width}b"
        waves.append(
            Wave(name, width == 1, [(n * CYCLE_NS * 1e-9, f"{v:{form}}") for n, v in runs])
        )
    return timing_diagram(waves, Axis(waves, 0, _cycles(rows) * CYCLE_NS * 1e-9, fold=False), 96)


def _cycles(rows: Rows) -> int:
    return max(len(values) for _, values in rows.values())


def write_vcd(rows: Rows, scope: str, file: Path) -> None:
    with (
        file.open("w", encoding="ascii") as text,
        VCDWriter(text, timescale="1 ns", date="") as writer,
    ):
        clock = writer.register_var(scope, "clk", "wire", 1)
        wires = [
            (writer.register_var(scope, name, "wire", width), values)
            for name, (width, values) in rows.items()
        ]
        for cycle in range(_cycles(rows)):
            for wire, values in wires:
                writer.change(wire, cycle * CYCLE_NS, values[cycle])
            writer.change(clock, cycle * CYCLE_NS, 1)
            writer.change(clock, cycle * CYCLE_NS + CYCLE_NS // 2, 0)
        writer.close(_cycles(rows) * CYCLE_NS)


def feedback(verdict: Verdict, folder: Path | None) -> Iterator[str]:
    """Lines of text. Waveforms are written into ``folder``, if there is one."""
    for finding in verdict.findings:
        summary = "".join(c if c.isprintable() else " " for c in finding.summary)
        yield f"{'PASS' if finding.passed else 'FAIL'} {finding.part}: {summary}"
        yield from (f"  {line}" for line in finding.details)
        if finding.waveform and _cycles(finding.waveform) > 8:
            yield "  Each clock cycle is drawn as a microsecond:"
            yield from (f"  {line}" for line in figure_of(finding.waveform).text)
        if finding.waveform and folder:
            folder.mkdir(parents=True, exist_ok=True)
            write_vcd(
                finding.waveform, finding.part, file := folder / f"{finding.part}_failure.vcd"
            )
            yield f"  Waveform: {file}"
