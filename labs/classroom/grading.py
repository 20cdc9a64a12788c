"""Marks every submission, and writes the marks, a report and each student's feedback.

The output folder gets ``grades.csv`` to upload, ``report.csv`` for the teacher, a folder in
``feedback`` for each answer, and a file in ``verdicts`` for each, from which a later run resumes.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from ...engine.errors import InputError
from ...explain.spreadsheet import csv_bytes
from ..checking import Limits, check, get_ready
from ..feedback import feedback
from ..hand_in import language_of
from ..task import Lab
from ..verdict import Verdict
from .entries import Entry, find_answer, pair_up
from .likeness import Answer, near_copies
from .roster import Mark, Roster
from .submissions import Submission, safe_name

VERDICT_FORMAT = 1
"""The version in a saved verdict. An answer whose verdict has another is marked again."""
REPORT_HEADINGS = ["Submission", "Name", "ID", "Status", "Mark", "Findings", "Resembles", "Notes"]


class Grading:
    """The marking of one lab for one class: call ``mark``, and then ``write``.

    Without a roster, each submission stands for a student of its own name.
    """

    entries: list[Entry]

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
        if roster:
            owners = [roster.owners(submission) for submission in submissions]
        else:
            roster = Roster(["Name"], [[submission.label] for submission in submissions])
            owners = [[student] for student in roster.students]
        self._lab = lab
        self._output = output
        self._roster = roster
        self.entries = pair_up(submissions, owners, roster.students)
        for entry in self.entries:
            find_answer(entry, lab, variants)

    def mark(self, limits: Limits, jobs: int, on_progress: Callable[[int, int], object]) -> int:
        """Marks ``jobs`` answers at a time, and gives how many verdicts were saved already.

        Each verdict is saved as it comes. ``on_progress`` is given how many answers are done, and
        how many there are.
        """
        answered = [entry for entry in self.entries if entry.files]
        verdict_files = {entry: self._verdict_file(entry, limits) for entry in answered}
        for entry in answered:
            entry.verdict = _load_verdict(verdict_files[entry])
        waiting = [entry for entry in answered if entry.verdict is None]
        resumed = len(answered) - len(waiting)

        get_ready(self._lab, (file for entry in waiting for file in entry.files))
        (self._output / "verdicts").mkdir(parents=True, exist_ok=True)
        on_progress(resumed, len(answered))
        with ThreadPoolExecutor(jobs) as pool:
            running = {
                pool.submit(check, self._lab, entry.variant, entry.files, limits): entry
                for entry in waiting
            }
            try:
                for done, future in enumerate(as_completed(running), resumed + 1):
                    entry = running[future]
                    entry.verdict = future.result()
                    _save_verdict(entry.verdict, verdict_files[entry])
                    on_progress(done, len(answered))
            except BaseException:
                limits.stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        self._note_near_copies(answered)
        return resumed

    def _verdict_file(self, entry: Entry, limits: Limits) -> Path:
        """Where an answer's verdict is saved. Its name is a hash of all that it depends on."""
        contents = [(file.name, file.read_bytes()) for file in entry.files]
        facts = version("tribit"), self._lab.name, entry.variant, limits, contents
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()
        return self._output / "verdicts" / f"{digest[:32]}.json"

    def _note_near_copies(self, answered: list[Entry]) -> None:
        answers = {}
        for entry in answered:
            language = language_of(entry.files[0]) or ""
            texts = [file.read_bytes() for file in entry.files]
            answers[entry.label] = Answer(language, entry.variant, texts)
        resemblances = near_copies(self._lab, answers)
        for entry in answered:
            entry.resembles = resemblances[entry.label]

    def write(self, points: float, column: str | None) -> None:
        """Writes the feedback, the report and the grades, with marks out of ``points``.

        ``column`` is the heading in the roster under which the marks go.
        """
        self._write_feedback(points)
        report = [REPORT_HEADINGS, *(_report_row(entry, points) for entry in self.entries)]
        marks = {
            entry.student: _mark_of(entry.verdict, points)
            for entry in self.entries
            if entry.student and entry.verdict
        }
        grades = self._roster.with_marks(self._lab.name, column, points, marks)
        (self._output / "grades.csv").write_bytes(csv_bytes(grades, "utf-8-sig"))
        (self._output / "report.csv").write_bytes(csv_bytes(report, "utf-8-sig"))

    def _write_feedback(self, points: float) -> None:
        uses = Counter[str]()  # of each folder's name, in lower case as some systems compare them
        for entry in self.entries:
            if entry.verdict is None:
                continue
            name = safe_name(entry.label)
            uses[name.lower()] += 1
            if uses[name.lower()] > 1:
                name += f" ({uses[name.lower()]})"
            folder = self._output / "feedback" / name
            folder.mkdir(parents=True, exist_ok=True)

            score = _mark_of(entry.verdict, points).score
            heading = f"Lab {self._lab.name}: {score} of {points:g}"
            text = "\n".join([heading, "", *feedback(entry.verdict, folder), ""])
            # The waveforms lie beside the text, wherever the student gets to keep them.
            text = text.replace(f"{folder}{os.sep}", "")
            (folder / "feedback.txt").write_text(text, "utf-8")


def _load_verdict(file: Path) -> Verdict | None:
    """``None`` if the file is missing, damaged or of another format."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(file.read_bytes())
        if stored["version"] == VERDICT_FORMAT:
            return Verdict.from_records(stored["findings"])
    return None


def _save_verdict(verdict: Verdict, file: Path) -> None:
    """An interruption leaves either the whole file or none."""
    stored = {"version": VERDICT_FORMAT, "findings": verdict.to_records()}
    draft = file.with_suffix(".part")
    draft.write_text(json.dumps(stored), "ascii")
    draft.replace(file)


def _mark_of(verdict: Verdict, points: float) -> Mark:
    score = round(points * verdict.share, 2)
    comment = "; ".join(f"{finding.part}: {finding.summary}" for finding in verdict.findings)
    return Mark(f"{score:g}", comment)


def _report_row(entry: Entry, points: float) -> list[str]:
    """The cells under ``REPORT_HEADINGS``."""
    mark = _mark_of(entry.verdict, points) if entry.verdict else Mark("", "")
    return [
        entry.submission.label if entry.submission else "",
        entry.student.name if entry.student else "",
        entry.student.id if entry.student else "",
        entry.status,
        mark.score,
        mark.comment,
        "; ".join(entry.resembles),
        "; ".join(entry.notes),
    ]
