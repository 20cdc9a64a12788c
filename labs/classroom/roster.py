"""The class list, as a spreadsheet, Moodle or Canvas saves it; and the same with marks added."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import InputError
from .submissions import MAX_SUBMISSIONS, Submission

MAX_BYTES = 5_000_000
MAX_HEADING_ROW = 20
"""How far down the file the headings may be."""
SEPARATORS = ",;\t|"

# Headings, without spaces or case. The first ID that the roster has is the one that sets variants.
IDS = "studentid", "idnumber", "studentnumber", "sisuserid", "sid", "id", "username", "sisloginid"
EMAILS = "emailaddress", "email"
NAMES = "fullname", "name", "student", "studentname", "фио"
NAME_PARTS = "firstname", "givenname", "lastname", "surname", "familyname", "имя", "фамилия"
KNOWN_HEADINGS = {*IDS, *EMAILS, *NAMES, *NAME_PARTS, "identifier"}
CANVAS_HEADINGS = {"sisloginid", "section"}
NUMBERED_HEADINGS = {"identifier", "sisuserid", *CANVAS_HEADINGS}
"""Moodle's numbers are only in its own worksheet, and Canvas's only in its gradebook."""

Row = list[str]
Words = list[str]


def _words(text: str) -> Words:
    """The words of a text, without case, accents or leading zeros: "Éva_007" gives eva and 7."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", plain.casefold())]


def _key(heading: str) -> str:
    return "".join(_words(heading))


@dataclass(eq=False)
class Student:
    """One row of the roster, and all that a submission may name its student by."""

    name: str
    id: str
    """Their first ID or, without one, their email address."""
    number: str
    """What Moodle or Canvas calls them in a download."""
    aliases: list[Words]
    """Their IDs and email addresses, the latter both with and without the domain."""
    row: Row


class Mark(NamedTuple):
    """What goes into a student's row of the grades."""

    score: str
    comment: str


class Roster:
    """A class list. Blank rows are dropped, and the others cut or padded to fit the headings."""

    def __init__(self, headings: Row, rows: list[Row]) -> None:
        self.headings = headings
        self._keys = [_key(heading) for heading in headings]
        self.rows = [_fitted(row, len(headings)) for row in rows if "".join(row).strip()]
        if len(self.rows) > MAX_SUBMISSIONS:
            raise InputError(f"a roster may have up to {MAX_SUBMISSIONS} students")
        self.students = [self._student(row) for row in self.rows if not _is_canvas_row(row)]

    @staticmethod
    def read(file: Path) -> "Roster":
        """Reads a CSV file in UTF-8, whatever its separator and whatever is above its headings."""
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
        try:
            text = file.read_text("utf-8-sig")
            tables = [
                list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
                for separator in SEPARATORS
            ]
        except (UnicodeDecodeError, csv.Error):
            raise InputError(f"{file} is not CSV in UTF-8: save it as CSV UTF-8") from None
        table = _from_best_headings(tables)
        if not table:
            raise InputError(f"{file} has no column headed Student ID, ID, Email or Name")
        headings, *rows = table
        return Roster(headings, rows)

    def _cells(self, row: Row, keys: tuple[str, ...]) -> list[str]:
        """The cells under these headings that are not blank, in the order of ``keys``."""
        cells = []
        for key in keys:
            if key not in self._keys:
                continue
            cell = " ".join(row[self._keys.index(key)].split())
            if cell:
                # A spreadsheet may have taken an ID for a number, and written it as 1001.0.
                cells.append(re.sub(r"^(\d+)[.,]0+$", r"\1", cell))
        return cells

    def _student(self, row: Row) -> Student:
        names = self._cells(row, NAMES)
        name = names[0] if names else " ".join(self._cells(row, NAME_PARTS))

        emails = self._cells(row, EMAILS)
        ids = self._cells(row, IDS) + emails
        mailboxes = [email.split("@")[0] for email in emails]
        aliases = [_words(text) for text in ids + mailboxes]

        numbers = self._cells(row, ("identifier", "id"))  # such as "Participant 11"
        digits = re.sub(r"\D", "", numbers[0]) if numbers else ""
        return Student(
            name=name,
            id=ids[0] if ids else "",
            number=digits.lstrip("0"),
            aliases=[alias for alias in aliases if alias],
            row=row,
        )

    def owners(self, submission: Submission) -> list[Student]:
        """The students whom a submission fits, by the surest rule that fits anyone.

        More than one is no match.
        """
        if submission.number and NUMBERED_HEADINGS.intersection(self._keys):
            found = [student for student in self.students if student.number == submission.number]
            if found:
                return found
        words = _words(submission.name)
        if not words:
            return []
        for fits in _is_alias, _is_name, _is_name_run_together, _holds_alias, _holds_name:
            if found := [student for student in self.students if fits(words, student)]:
                return found
        return []

    def with_marks(
        self, lab: str, column: str | None, points: float, marks: dict[Student, Mark]
    ) -> list[Row]:
        """The headings and the rows, with the marks under ``column``, which is added if need be.

        Every other column stays as it was, which is what Moodle and Canvas ask of an upload. Only
        Moodle's column for comments is filled in too.
        """
        if not column:
            column = lab if CANVAS_HEADINGS.intersection(self._keys) else "Grade"
        headings = list(self.headings)
        # Canvas ends an assignment's heading with its number in brackets.
        keys = [_key(re.sub(r"\(\d+\)$", "", heading)) for heading in headings]
        if _key(column) in keys:
            place = keys.index(_key(column))
        else:
            place = len(headings)
            headings.append(column)

        marks_by_row = {id(student.row): mark for student, mark in marks.items()}
        table = [headings]
        for row in self.rows:
            marked = _fitted(row, len(headings))
            if mark := marks_by_row.get(id(row)):
                marked[place] = mark.score
                if "feedbackcomments" in keys:
                    marked[keys.index("feedbackcomments")] = mark.comment
            elif _is_points_row(row) and not marked[place]:
                marked[place] = f"{points:g}"
            table.append(marked)
        return table


def _from_best_headings(tables: list[list[Row]]) -> list[Row]:
    """The rows from the one with the most known headings, in whichever table has it."""
    best: list[Row] = []
    best_count = 0
    for table in tables:
        for number, row in enumerate(table[:MAX_HEADING_ROW]):
            count = len([cell for cell in row if _key(cell) in KNOWN_HEADINGS])
            if count > best_count:
                best = table[number:]
                best_count = count
    return best


def _fitted(row: Row, length: int) -> Row:
    padded = row + [""] * length
    return padded[:length]


def _is_points_row(row: Row) -> bool:
    return _words(row[0]) == ["points", "possible"]


def _is_canvas_row(row: Row) -> bool:
    """Canvas puts rows of its own under the headings: the points, and how marks are posted."""
    return _is_points_row(row) or any("Posting" in cell for cell in row[4:])


# The rules by which the words of a submission's name fit a student.


def _is_alias(words: Words, student: Student) -> bool:
    return words in student.aliases


def _is_name(words: Words, student: Student) -> bool:
    """The words may come in any order."""
    return sorted(words) == sorted(_words(student.name))


def _is_name_run_together(words: Words, student: Student) -> bool:
    """As in annlee or leeann."""
    name = _words(student.name)
    return "".join(words) in ("".join(name), "".join(reversed(name)))


def _holds_alias(words: Words, student: Student) -> bool:
    """As in 1001_decoder."""
    for alias in student.aliases:
        if any(words[start : start + len(alias)] == alias for start in range(len(words))):
            return True
    return False


def _holds_name(words: Words, student: Student) -> bool:
    """As in Ann Lee lab 2."""
    return bool(student.name) and set(_words(student.name)) < set(words)
