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
from typing import IO

from ...engine.errors import InputError
from ...netlist.readers.sources import MAX_BYTES, MAX_FILES
from ..checking import language_of

MAX_ENTRIES, MAX_SUBMISSIONS, MAX_ZIP_BYTES, MAX_TOTAL_BYTES = 50_000, 2000, 20_000_000, 500_000_000
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_[a-z]+_?(.*)")
_CANVAS = re.compile(r"([^_]+)_(?:LATE_|late_)?(\d+)_\d+_(.+)")
_DAMAGE = zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError
Entry = tuple[tuple[str, ...], Callable[[], IO[bytes]]]


@dataclass
class Submission:
    label: str
    """As the teacher sees it in the download."""
    folder: Path
    number: str = ""
    """Moodle's participant number, or Canvas's user ID."""
    name: str = ""
    files: list[Path] = field(default_factory=list)
    problem: str = ""


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        if not info.is_dir():
            yield (
                PurePosixPath(info.filename.replace("\\", "/").lstrip("/") or "_").parts,
                partial(archive.open, info),
            )


def _wanted(entries: Iterator[Entry]) -> list[Entry]:
    kept = []
    for count, (parts, opener) in enumerate(entries):
        if count >= MAX_ENTRIES:
            raise InputError(f"there are more than {MAX_ENTRIES:,} files")
        if not any(part.startswith((".", "__")) and part != ".." for part in parts):
            kept.append((parts, opener))
    return sorted(kept, key=lambda entry: entry[0])


def collect(source: Path, into: Path, leave_out: list[Path]) -> list[Submission]:
    if source.is_dir():
        skipped = [path.resolve() for path in leave_out]
        found = (f for f in source.rglob("*") if f.is_file() and not f.is_symlink())
        found = (f for f in found if not any(map(f.resolve().is_relative_to, skipped)))
        return _sort_out(
            _wanted((f.relative_to(source).parts, partial(f.open, "rb")) for f in found), into
        )
    try:
        with zipfile.ZipFile(source) as archive:
            return _sort_out(_wanted(_in_zip(archive)), into)
    except zipfile.BadZipFile:
        raise InputError(f"{source} is neither a folder nor a whole zip file") from None


def _sort_out(entries: list[Entry], into: Path) -> list[Submission]:
    tops = {parts[0] for parts, _ in entries}
    # A folder that was zipped whole holds everything, and is nobody's.
    if len(tops) == 1 and not _MOODLE.match(min(tops)) and len({p[1:2] for p, _ in entries}) > 1:
        entries = [(parts[1:], opener) for parts, opener in entries]
    found: dict[str, Submission] = {}
    total = 0
    for parts, opener in entries:
        top, file, alone = parts[0], parts[-1], not parts[1:]
        name, number = Path(top).stem if alone else top, ""
        if match := _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top):
            name, number, file = match[1], match[2], match[3] if alone else file
        label = f"{name}_{number}" if number else name
        submission = found.setdefault(
            label, Submission(label, into / str(len(found)), number, name)
        )
        if not submission.problem:
            try:
                total += _take(submission, file, opener, nested=False)
            except InputError as error:
                submission.problem = str(error)
            except _DAMAGE as error:
                submission.problem = f"{file} cannot be read: {error}"
        if len(found) > MAX_SUBMISSIONS or total > MAX_TOTAL_BYTES:
            raise InputError(
                f"the limits are {MAX_SUBMISSIONS} submissions and {MAX_TOTAL_BYTES:,} bytes"
            )
    return list(found.values())


def _take(submission: Submission, name: str, opener: Callable[[], IO[bytes]], nested: bool) -> int:
    """Gives the bytes that were written."""
    is_zip = name.lower().endswith(".zip") and not nested
    if not (is_zip or language_of(Path(name))):
        return 0
    room = (
        MAX_ZIP_BYTES
        if is_zip
        else MAX_BYTES - sum(file.stat().st_size for file in submission.files)
    )
    with opener() as stream:
        data = stream.read(room + 1)
    if len(data) > room or len(submission.files) >= MAX_FILES:
        raise InputError(
            f"too large: the limits are {MAX_FILES} files and {MAX_BYTES:,} bytes, or "
            f"{MAX_ZIP_BYTES:,} in a zip"
        )
    if is_zip:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(
                _take(submission, parts[-1], inner, True)
                for parts, inner in _wanted(_in_zip(archive))
            )
    file = submission.folder / safe_name(name)
    if file.exists():
        if file.read_bytes() == data:
            return 0
        raise InputError(f"two different files are called {file.name}")
    file.parent.mkdir(parents=True, exist_ok=True)
    submission.files.append(file)
    return file.write_bytes(data)


def safe_name(text: str) -> str:
    """One part of a path, on any system."""
    name = re.sub(r"[^\w. -]", "_", text)[-80:].strip(". ")
    return f"_{name}" if re.match(r"(?i)$|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name
