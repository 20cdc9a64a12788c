"""Finds who handed in what, in a folder or in a download from Moodle or Canvas.

Only files that could be answers are copied, under names of our own making. So an archive has no
say in where anything is written, and nothing is read past its limit.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ...engine.errors import InputError
from ...netlist.readers.sources import MAX_BYTES, MAX_FILES
from ..hand_in import language_of

MAX_MEMBERS = 50_000
"""The files in a download, or in one zip inside it."""
MAX_SUBMISSIONS = 2000
MAX_ZIP_BYTES = 20_000_000
"""The size of a zip that a student hands in."""
MAX_TOTAL_BYTES = 500_000_000
"""The size of all the files that are copied."""
MAX_NAME_LENGTH = 80

_MOODLE = re.compile(r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<name>[^_]+)_(?:LATE_|late_)?(?P<number>\d+)_\d+_(?P<file>.+)")
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_READ_ERRORS = zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError

Opener = Callable[[], IO[bytes]]


@dataclass
class Submission:
    """All that one student handed in."""

    label: str
    """As the teacher sees it in the download."""
    folder: Path
    """Where its files are copied to."""
    number: str = ""
    """Moodle's participant number, or Canvas's user ID."""
    name: str = ""
    """The label without that number."""
    files: list[Path] = field(default_factory=list)
    problem: str = ""
    """Why it cannot be marked, if it is too large or damaged."""


class _Member(NamedTuple):
    """A file in a folder or a zip."""

    path: tuple[str, ...]
    open: Opener


class _Origin(NamedTuple):
    """Whose a file is, and what they called it."""

    name: str
    number: str
    file_name: str

    @property
    def label(self) -> str:
        return f"{self.name}_{self.number}" if self.number else self.name


def collect(source: Path, into: Path, leave_out: list[Path]) -> list[Submission]:
    """Copies each submission in a folder or a zip to a folder of its own, under ``into``.

    In a folder, links are passed over, and so is whatever is at or below a path in ``leave_out``.
    """
    if source.is_dir():
        return _sort_out(_visible(_in_folder(source, leave_out)), into)
    try:
        with zipfile.ZipFile(source) as archive:
            return _sort_out(_visible(_in_zip(archive)), into)
    except zipfile.BadZipFile:
        raise InputError(f"{source} is neither a folder nor a whole zip file") from None


def _in_folder(folder: Path, leave_out: list[Path]) -> Iterator[_Member]:
    skipped = [path.resolve() for path in leave_out]
    for file in folder.rglob("*"):
        if not file.is_file() or file.is_symlink():
            continue
        resolved = file.resolve()
        if not any(resolved.is_relative_to(path) for path in skipped):
            yield _Member(file.relative_to(folder).parts, partial(file.open, "rb"))


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        if not info.is_dir():
            path = info.filename.replace("\\", "/").lstrip("/") or "_"
            yield _Member(PurePosixPath(path).parts, partial(archive.open, info))


def _visible(members: Iterator[_Member]) -> list[_Member]:
    """The members in order of their paths, without hidden ones such as .git and __MACOSX."""
    kept = []
    for count, member in enumerate(members, 1):
        if count > MAX_MEMBERS:
            raise InputError(f"there are more than {MAX_MEMBERS:,} files")
        if not any(part.startswith((".", "__")) and part != ".." for part in member.path):
            kept.append(member)
    return sorted(kept, key=lambda member: member.path)


def _sort_out(members: list[_Member], into: Path) -> list[Submission]:
    submissions: dict[str, Submission] = {}
    total_bytes = 0
    for member in _without_outer_folder(members):
        origin = _origin_of(member.path)
        if origin.label not in submissions:
            folder = into / str(len(submissions))
            submissions[origin.label] = Submission(origin.label, folder, origin.number, origin.name)
        submission = submissions[origin.label]
        if not submission.problem:
            try:
                total_bytes += _take(submission, origin.file_name, member.open)
            except InputError as error:
                submission.problem = str(error)
            except _READ_ERRORS as error:
                submission.problem = f"{origin.file_name} cannot be read: {error}"
        if len(submissions) > MAX_SUBMISSIONS or total_bytes > MAX_TOTAL_BYTES:
            raise InputError(
                f"the limits are {MAX_SUBMISSIONS} submissions and {MAX_TOTAL_BYTES:,} bytes"
            )
    return list(submissions.values())


def _without_outer_folder(members: list[_Member]) -> list[_Member]:
    """A folder that was zipped whole holds everything, and is nobody's."""
    tops = {member.path[0] for member in members}
    if len(tops) != 1:
        return members
    (top,) = tops
    children = {member.path[1:2] for member in members}
    if _MOODLE.match(top) or len(children) == 1:  # it is one student's
        return members
    return [_Member(member.path[1:], member.open) for member in members]


def _origin_of(path: tuple[str, ...]) -> _Origin:
    """The first part of the path names the student, whether it is a folder or the file itself."""
    top = path[0]
    is_in_folder = len(path) > 1
    if match := _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top):
        file_name = path[-1] if is_in_folder else match["file"]
        return _Origin(match["name"], match["number"], file_name)
    name = top if is_in_folder else Path(top).stem
    return _Origin(name, "", path[-1])


def _take(submission: Submission, name: str, opener: Opener) -> int:
    """Copies a file, or the files in a zip but in no zip inside it. Gives the bytes written."""
    if not name.lower().endswith(".zip"):
        return _take_file(submission, name, opener)
    data = _read_within_limits(submission, opener, MAX_ZIP_BYTES)
    written = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in _visible(_in_zip(archive)):
            written += _take_file(submission, member.path[-1], member.open)
    return written


def _take_file(submission: Submission, name: str, opener: Opener) -> int:
    """Copies a file if it could be an answer, and is not there yet. Gives the bytes written."""
    if not language_of(Path(name)):
        return 0
    used_bytes = sum(file.stat().st_size for file in submission.files)
    data = _read_within_limits(submission, opener, MAX_BYTES - used_bytes)
    file = submission.folder / safe_name(name)
    if file.exists():
        if file.read_bytes() == data:
            return 0
        raise InputError(f"two different files are called {file.name}")
    file.parent.mkdir(parents=True, exist_ok=True)
    submission.files.append(file)
    return file.write_bytes(data)


def _read_within_limits(submission: Submission, opener: Opener, max_bytes: int) -> bytes:
    with opener() as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes or len(submission.files) >= MAX_FILES:
        raise InputError(
            f"too large: the limits are {MAX_FILES} files and {MAX_BYTES:,} bytes, or "
            f"{MAX_ZIP_BYTES:,} in a zip"
        )
    return data


def safe_name(text: str) -> str:
    """The text, changed as far as it must be to serve as one part of a path on any system."""
    name = re.sub(r"[^\w. -]", "_", text)
    name = name[-MAX_NAME_LENGTH:].strip(". ")
    if not name or _RESERVED_ON_WINDOWS.match(name):
        return f"_{name}"
    return name
