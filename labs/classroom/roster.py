"""The class list, as a spreadsheet, Moodle or Canvas saves it; and the same with marks added."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ...engine.errors import InputError
from .submissions import MAX_SUBMISSIONS, Submission

MAX_BYTES = 5_000_000
# Headings, without spaces or case. The first ID that the roster has is the one that sets variants.
IDS = "studentid", "idnumber", "studentnumber", "sisuserid", "sid", "id", "username", "sisloginid"
EMAILS = "emailaddress", "email"
NAMES = "fullname", "name", "student", "studentname", "фио"
PARTS = "firstname", "givenname", "lastname", "surname", "familyname", "имя", "фамилия"


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", plain.casefold())]


@dataclass(eq=False)
class Student:
    name: str
    id: str
    number: str
    """What Moodle or Canvas calls them in a download."""
    aliases: list[list[str]]
    row: list[str]


class Roster:
    def __init__(self, headings: list[str], rows: list[list[str]]) -> None:
        self.headings, self._keys = headings, ["".join(_words(heading)) for heading in headings]
        self.rows = [
            (row + [""] * len(headings))[: len(headings)] for row in rows if "".join(row).strip()
        ]
        if len(self.rows) > MAX_SUBMISSIONS:
            raise InputError(f"a roster may have up to {MAX_SUBMISSIONS} students")
        self.students = [self._student(row) for row in self.rows if not self._is_points(row)]

    @staticmethod
    def read(file: Path) -> "Roster":
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
        try:
            text = file.read_text("utf-8-sig")
            # The headings are the row, split by the separator, in which most are known.
            tables = [
                list(csv.reader(io.StringIO(text), delimiter=d, skipinitialspace=True))
                for d in ",;\t|"
            ]
        except (UnicodeDecodeError, csv.Error):
            raise InputError(f"{file} is not CSV in UTF-8: save it as CSV UTF-8") from None
        known = {*IDS, *EMAILS, *NAMES, *PARTS, "identifier"}
        count, rows = max(
            (
                (sum("".join(_words(cell)) in known for cell in row), table[n:])
                for table in tables
                for n, row in enumerate(table[:20])
            ),
            key=lambda each: each[0],
            default=(0, []),
        )
        if not count:
            raise InputError(f"{file} has no column headed Student ID, ID, Email or Name")
        return Roster(rows[0], rows[1:])

    @staticmethod
    def _is_points(row: list[str]) -> bool:
        """Canvas puts rows of its own under the headings."""
        return _words(row[0]) == ["points", "possible"] or any(
            "Posting" in cell for cell in row[4:]
        )

    def _cells(self, row: list[str], keys: tuple[str, ...]) -> list[str]:
        """A spreadsheet may have taken an ID for a number, and written it as 1001.0."""
        cells = (row[self._keys.index(key)].split() for key in keys if key in self._keys)
        return [re.sub(r"^(\d+)[.,]0+$", r"\1", " ".join(cell)) for cell in cells if cell]

    def _student(self, row: list[str]) -> Student:
        ids, emails = self._cells(row, IDS), self._cells(row, EMAILS)
        name = next(iter(self._cells(row, NAMES)), " ".join(self._cells(row, PARTS)))
        numbers = self._cells(row, ("identifier", "id"))
        aliases = [_words(text) for text in (*ids, *emails, *(e.partition("@")[0] for e in emails))]
        number = "".join(re.findall(r"\d", numbers[0])).lstrip("0") if numbers else ""
        return Student(name, [*ids, *emails, ""][0], number, [*filter(None, aliases)], row)

    def owners(self, submission: Submission) -> list[Student]:
        """By the first of these that fits anyone. More than one is no match."""
        words = _words(submission.name)
        # Moodle's numbers are only in its own worksheet, and Canvas's only in its gradebook.
        numbered = {"identifier", "sisloginid", "sisuserid", "section"} & set(self._keys)

        def within(alias: list[str]) -> bool:
            return any(words[n : n + len(alias)] == alias for n in range(len(words)))

        for fits in (
            lambda s: numbered and submission.number and s.number == submission.number,
            lambda s: words in s.aliases,
            lambda s: words and sorted(_words(s.name)) == sorted(words),
            lambda s: (
                words and "".join(words) in ("".join(_words(s.name)), "".join(_words(s.name)[::-1]))
            ),
            lambda s: any(map(within, s.aliases)),
            lambda s: s.name and set(_words(s.name)) < set(words),
        ):
            if found := [student for student in self.students if fits(student)]:
                return found
        return []

    def with_marks(
        self, lab: str, column: str | None, points: float, marks: dict[Student, tuple[str, str]]
    ) -> list[list[str]]:
        """Every column stays as it was, which is what Moodle and Canvas ask of an upload."""
        headings, is_canvas = (
            list(self.headings),
            "sisloginid" in self._keys or "section" in self._keys,
        )
        wanted = "".join(_words(column or (lab if is_canvas else "Grade")))
        # Canvas ends an assignment's heading with its number in brackets.
        keys = ["".join(_words(re.sub(r"\(\d+\)$", "", heading))) for heading in headings]
        if wanted not in keys:
            headings.append(column or (lab if is_canvas else "Grade"))
        place = keys.index(wanted) if wanted in keys else len(keys)
        by_row, rows = {id(student.row): mark for student, mark in marks.items()}, [headings]
        for row in self.rows:
            rows.append(new := [*row, ""][: len(headings)])
            if id(row) in by_row:
                new[place], comment = by_row[id(row)]
                if "feedbackcomments" in keys:
                    new[keys.index("feedbackcomments")] = comment
            elif _words(row[0]) == ["points", "possible"]:
                new[place] = new[place] or f"{points:g}"
        return rows
