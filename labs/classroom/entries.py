"""Pairs submissions with students, and finds the answer in each submission.

A submission goes to a student only if it fits nobody else, and is the only one that fits them.
In any doubt, the submission is left unmatched and the student missing, for the teacher to settle.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ...engine.errors import InputError
from ..hand_in import answer_files, student_in
from ..task import Lab, student_id
from ..verdict import Verdict
from .roster import Student
from .submissions import Submission


@dataclass(eq=False)
class Entry:
    """A line of the report: a submission, a student, or both."""

    submission: Submission | None
    student: Student | None
    variant: str = ""
    """The ID whose variant the answer is marked against, or "" for the plain task."""
    files: list[Path] = field(default_factory=list)
    """The answer. It is empty if there is nothing to mark."""
    verdict: Verdict | None = None
    notes: list[str] = field(default_factory=list)
    """For the teacher. Each can follow the words "This submission is"."""
    resembles: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        """What the submission is called or, without one, the student's name and ID."""
        if self.submission:
            return self.submission.label
        if self.student:
            return " ".join(text for text in (self.student.name, self.student.id) if text)
        return ""

    @property
    def status(self) -> str:
        """One of ``pass``, ``fail``, ``missing`` (no submission) and ``unmatched`` (no student)."""
        if not self.submission:
            return "missing"
        if not self.student:
            return "unmatched"
        return "pass" if self.verdict and self.verdict.passed else "fail"


def pair_up(
    submissions: list[Submission], owners: list[list[Student]], students: list[Student]
) -> list[Entry]:
    """An entry for each submission, and then one for each student who is left without one.

    ``owners`` has, for each submission, all the students whom it fits.
    """
    claims = Counter(candidates[0] for candidates in owners if len(candidates) == 1)
    entries = []
    for submission, candidates in zip(submissions, owners, strict=True):
        entry = Entry(submission, None)
        names = " and ".join(student.name or student.id for student in candidates)
        if len(candidates) > 1:
            entry.notes.append(f"from either of {names}")
        elif candidates and claims[candidates[0]] > 1:
            entry.notes.append(f"one of several from {names}")
        elif candidates:
            entry.student = candidates[0]
        entries.append(entry)
    return entries + [Entry(None, student) for student in students if claims[student] != 1]


def find_answer(entry: Entry, lab: Lab, variants: bool) -> None:
    """Sets an entry's variant and files, or its verdict if its submission has no usable answer.

    With ``variants``, an unmatched submission is left unmarked, since its task is not known.
    """
    if entry.submission is None:
        return
    if variants:
        if entry.student is None:
            return
        entry.variant = student_id(entry.student.id)
        if not entry.variant:
            raise InputError(
                f"--variants needs IDs, and the roster has none for {entry.student.name}"
            )

    if entry.submission.problem:
        entry.verdict = Verdict.failure(lab.name, entry.submission.problem)
        return
    try:
        files = answer_files(lab, entry.submission.files)
        written_for = student_in(files)
    except InputError as error:
        entry.verdict = Verdict.failure(lab.name, str(error))
        return

    entry.files = files
    if written_for and written_for != entry.variant:
        advice = "" if variants else ": add --variants?"
        entry.notes.append(f"written for the student ID {written_for}{advice}")
