"""Marks every submission, and writes the marks, a report and each student's feedback."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from ...engine.errors import InputError
from ...explain.spreadsheet import csv_bytes
from ..checking import Limits, answer_files, check, get_ready, language_of, student_in
from ..feedback import feedback
from ..task import Lab, student_id
from ..verdict import Finding, Verdict
from .likeness import near_copies
from .roster import Roster, Student
from .submissions import Submission, safe_name

FORMAT = 1


@dataclass(eq=False)
class Entry:
    """A line of the report: a submission, a student, or both."""

    submission: Submission | None
    student: Student | None
    variant: str = ""
    files: list[Path] = field(default_factory=list)
    verdict: Verdict | None = None
    notes: list[str] = field(default_factory=list)
    resembles: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        if self.submission:
            return self.submission.label
        return " ".join(filter(None, [self.student.name, self.student.id])) if self.student else ""

    @property
    def status(self) -> str:
        if not (self.submission and self.student):
            return "unmatched" if self.submission else "missing"
        return "pass" if self.verdict and self.verdict.passed else "fail"


class Grading:
    def __init__(
        self,
        lab: Lab,
        submissions: list[Submission],
        roster: Roster | None,
        variants: bool,
        output: Path,
    ) -> None:
        if not submissions:
            raise InputError("there are no submissions there")
        if variants and not roster:
            raise InputError("--variants needs a --roster, to give each student's ID")
        self._lab, self._output = lab, output
        self._roster = roster or Roster(["Name"], [[each.label] for each in submissions])
        owners = (
            [roster.owners(each) for each in submissions]
            if roster
            else [[s] for s in self._roster.students]
        )
        claims = Counter(found[0] for found in owners if len(found) == 1)
        self.entries = []
        for submission, found in zip(submissions, owners, strict=True):
            sure = len(found) == 1 and claims[found[0]] == 1
            self.entries.append(entry := Entry(submission, found[0] if sure else None))
            if not sure and found:
                names = " and ".join(student.name or student.id for student in found)
                entry.notes.append(
                    f"from either of {names}" if found[1:] else f"one of several from {names}"
                )
            if sure or not variants:
                self._prepare(entry, submission, variants)
        self.entries += [
            Entry(None, student) for student in self._roster.students if claims[student] != 1
        ]

    def _prepare(self, entry: Entry, submission: Submission, variants: bool) -> None:
        if variants and entry.student:
            entry.variant = student_id(entry.student.id)
            if not entry.variant:
                raise InputError(
                    f"--variants needs IDs, and the roster has none for {entry.student.name}"
                )
        try:
            if submission.problem:
                raise InputError(submission.problem)
            entry.files = answer_files(self._lab, submission.files)
            if (written := student_in(entry.files)) not in ("", entry.variant):
                entry.notes.append(
                    f"written for the student ID {written}" + ": add --variants?" * (not variants)
                )
        except InputError as error:
            entry.files, entry.verdict = [], Verdict([Finding(self._lab.name, False, str(error))])

    def mark(self, limits: Limits, jobs: int, on_progress: Callable[[int, int], object]) -> int:
        """Each verdict is saved as it comes. Gives how many were found saved already."""
        saved = {entry: self._saved(entry, limits) for entry in self.entries if entry.files}
        for entry, file in saved.items():
            with suppress(OSError, ValueError, KeyError, TypeError):
                if (kept := json.loads(file.read_bytes()))["version"] == FORMAT:
                    entry.verdict = Verdict.from_json(json.dumps(kept["findings"]))
        waiting = [entry for entry in saved if not entry.verdict]
        get_ready(self._lab, (file for entry in waiting for file in entry.files))
        (self._output / "verdicts").mkdir(parents=True, exist_ok=True)
        on_progress(resumed := len(saved) - len(waiting), len(saved))
        with ThreadPoolExecutor(jobs) as pool:
            running = {
                pool.submit(check, self._lab, e.variant, e.files, limits): e for e in waiting
            }
            try:
                for done, future in enumerate(as_completed(running), resumed + 1):
                    entry = running[future]
                    entry.verdict = future.result()
                    kept = {"version": FORMAT, "findings": json.loads(entry.verdict.to_json())}
                    (draft := saved[entry].with_suffix(".part")).write_text(
                        json.dumps(kept), "ascii"
                    )
                    os.replace(draft, saved[entry])  # noqa: PTH105
                    on_progress(done, len(saved))
            except BaseException:
                limits.stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        answers = {
            e.label: (
                language_of(e.files[0]) or "",
                e.variant,
                [file.read_bytes() for file in e.files],
            )
            for e in saved
        }
        alike = near_copies(self._lab, answers)
        for entry in saved:
            entry.resembles = alike[entry.label]
        return resumed

    def _saved(self, entry: Entry, limits: Limits) -> Path:
        """Named by all that the verdict depends on."""
        facts = (
            version("tribit"),
            self._lab.name,
            entry.variant,
            limits,
            [(f.name, f.read_bytes()) for f in entry.files],
        )
        return (
            self._output
            / "verdicts"
            / f"{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}.json"
        )

    def write(self, points: float, column: str | None) -> None:
        report = [["Submission", "Name", "ID", "Status", "Mark", "Findings", "Resembles", "Notes"]]
        marks, taken = {}, Counter[str]()
        for entry in self.entries:
            mark = findings = ""
            if entry.verdict:
                mark = f"{round(points * entry.verdict.share, 2):g}"
                findings = "; ".join(
                    f"{each.part}: {each.summary}" for each in entry.verdict.findings
                )
                name = safe_name(entry.label)
                taken[name.lower()] += 1
                folder = (
                    self._output
                    / "feedback"
                    / (name + f" ({taken[name.lower()]})" * (taken[name.lower()] > 1))
                )
                folder.mkdir(parents=True, exist_ok=True)
                lines = [
                    f"Lab {self._lab.name}: {mark} of {points:g}",
                    "",
                    *feedback(entry.verdict, folder),
                    "",
                ]
                (folder / "feedback.txt").write_text(
                    "\n".join(lines).replace(f"{folder}{os.sep}", ""), "utf-8"
                )
            who = [entry.student.name, entry.student.id] if entry.student else ["", ""]
            source = entry.submission.label if entry.submission else ""
            report.append(
                [
                    source,
                    *who,
                    entry.status,
                    mark,
                    findings,
                    "; ".join(entry.resembles),
                    "; ".join(entry.notes),
                ]
            )
            if entry.student and entry.verdict:
                marks[entry.student] = mark, findings
        grades = self._roster.with_marks(self._lab.name, column, points, marks)
        for name, rows in ("grades.csv", grades), ("report.csv", report):
            (self._output / name).write_bytes(csv_bytes(rows, "utf-8-sig"))
