"""``tribit lab grade``"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...terminal.progress import working
from ..shared import options as opt
from .options import Folder, Memory, Name, Points, Seconds, Variants

if TYPE_CHECKING:
    from ....labs.classroom.grading import Grading

STATUSES = "pass", "fail", "missing", "unmatched"
MAX_ALIKE_SHOWN = 3


def grade(
    name: Name,
    source: Annotated[
        Path, Argument(metavar="SUBMISSIONS", help="A folder, or a zip from Moodle or Canvas.")
    ],
    roster: Annotated[Path | None, Option(metavar="FILE.csv", help="The class list.")] = None,
    output: Folder = Path("marks"),
    variants: Variants = False,
    points: Points = 100,
    column: Annotated[
        str | None, Option(metavar="HEADING", help="The roster's column for the marks.")
    ] = None,
    seconds: Seconds = 60,
    memory: Memory = 1500,
    jobs: Annotated[
        int | None, Option(min=1, help="Answers at a time. Default: one a core.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Mark a class. Run it again to carry on after an interruption."""
    from ....engine import InputError
    from ....labs.checking import Limits
    from ....labs.classroom.grading import Grading
    from ....labs.classroom.roster import Roster
    from ....labs.classroom.submissions import collect
    from ....labs.course import find_lab

    chosen = find_lab(name)
    students = Roster.read(roster) if roster else None
    if output.resolve() == source.resolve():
        raise InputError("-o must name a folder other than that of the submissions")
    progress = "Marked 0 of 0"

    def on_progress(marked: int, total: int) -> None:
        nonlocal progress
        progress = f"Marked {marked} of {total}"

    with TemporaryDirectory(prefix="tribit-") as folder, working(lambda: progress):
        not_submissions = [output, roster] if roster else [output]
        submissions = collect(source, Path(folder), not_submissions)
        grading = Grading(chosen, submissions, students, variants, output)
        resumed = grading.mark(Limits(seconds, memory), jobs or os.cpu_count() or 1, on_progress)
        grading.write(points, column)
    if as_json:
        answer: dict[str, object] = {status: _labels(grading, status) for status in STATUSES}
        answer["near_copies"] = {
            entry.label: entry.resembles for entry in grading.entries if entry.resembles
        }
        answer["resumed"] = resumed
        print(json.dumps(answer))
    else:
        _show_summary(grading, resumed)
        grades = output / "grades.csv"
        print(f"Upload {grades}. The details are in report.csv and feedback, beside it.")


def _labels(grading: "Grading", status: str) -> list[str]:
    return [entry.label for entry in grading.entries if entry.status == status]


def _show_summary(grading: "Grading", resumed: int) -> None:
    from ...terminal.tables import printable

    totals = f"{len(_labels(grading, 'pass'))} passed and {len(_labels(grading, 'fail'))} failed."
    if resumed:
        totals += f" {resumed} were marked already."
    lines = [totals]
    for status in "missing", "unmatched":
        lines += [f"{status.title()}: {label}" for label in _labels(grading, status)]
    for entry in grading.entries:
        lines += [f"Note: {entry.label} is {note}" for note in entry.notes]
    for entry in grading.entries:
        if entry.resembles:
            others = ", ".join(entry.resembles[:MAX_ALIKE_SHOWN])
            more = " and more" if len(entry.resembles) > MAX_ALIKE_SHOWN else ""
            lines.append(f"Near-copy: {entry.label} resembles {others}{more}")
    for line in lines:
        print(printable(line))
