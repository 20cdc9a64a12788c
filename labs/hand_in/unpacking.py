"""Copies one student's files out of their folders and archives.

Only files that could be part of an answer are copied, under names that we have made safe. So an
archive has no say in where anything is written, and nothing is read past its limit. Any other
file, such as a report, is given as an empty one of its name, to show that it was handed in.
"""

import gzip
import os
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from ...engine.errors import InputError
from ...netlist.readers.sources import INCLUDED_SUFFIXES, MAX_BYTES
from . import names
from .members import READ_ERRORS, Member, in_archive, in_folder

MAX_COPIES = 1000
"""The files that are copied from one hand-in."""
MAX_COPIED_BYTES = 20_000_000
MAX_ARCHIVE_BYTES = 200_000_000
"""All the archives in one hand-in. A gzipped tar counts both packed and unpacked."""
MAX_NESTING = 3
"""The archives that a file may be inside."""
MAX_FOLDERS = 8
"""How many of the folders above a file are kept in its copy's path."""
MAX_STAND_INS = 2
"""The empty files of each suffix."""
_CHUNK_BYTES = 1 << 16


def unpacked(places: Iterable[Path], scratch_folder: Path) -> list[Path]:
    """Copies of what is in these files, folders and archives, for ``answer_files`` to choose from.

    Raises InputError if one is too large or cannot be read, and OSError if one does not exist.
    """
    unpacker = Unpacker(scratch_folder)
    for place in places:
        place.stat()
        if place.is_dir():
            members = in_folder(place, _is_tools_folder)
        else:
            members = [Member((place.name,), partial(place.open, "rb"))]
        for member in members:
            unpacker.take(member)
    return unpacker.files


def _is_tools_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir() and names.is_tools_folder(entry.name)


class Unpacker:
    """Fills ``folder`` with one hand-in. An archive becomes a folder of the same name."""

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        self.copied_bytes = 0
        self._folder = folder
        self._archive_bytes = 0
        self._uses = Counter[str]()  # of each path, in lower case as some systems compare them
        self._stand_ins = Counter[str]()

    def take(self, member: Member, nesting: int = 0) -> None:
        """Raises InputError if the member is too large, or cannot be read."""
        if names.is_clutter(member.path):
            return
        try:
            if names.is_archive(member.path[-1]):
                self._take_archive(member, nesting)
            else:
                self._take_file(member)
        except InputError:
            raise
        except READ_ERRORS as error:
            raise InputError(f"{'/'.join(member.path)} cannot be read: {error}") from None

    def _take_archive(self, archive: Member, nesting: int) -> None:
        if nesting >= MAX_NESTING:
            raise InputError(f"{archive.path[-1]} is inside {MAX_NESTING} other archives")
        with archive.open() as stream:
            data = self._read_archive(stream)
        for member in in_archive(data, self._read_archive):
            self.take(Member(archive.path + member.path, member.open), nesting + 1)

    def _read_archive(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        chunks = []
        while chunk := stream.read(_CHUNK_BYTES):
            self._archive_bytes += len(chunk)
            if self._archive_bytes > MAX_ARCHIVE_BYTES:
                raise InputError(f"too large: the limit on archives is {MAX_ARCHIVE_BYTES:,} bytes")
            chunks.append(chunk)
        return b"".join(chunks)

    def _take_file(self, member: Member) -> None:
        name = PurePath(names.without_added_txt(member.path[-1]))
        path = (*member.path[:-1], name.name)
        language = names.language_of(name)
        if not language and name.suffix.lower() not in INCLUDED_SUFFIXES:
            self._stand_in(path, name.suffix)
            return
        with member.open() as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) <= MAX_BYTES:
            self._write(path, data)
        elif language == "text" or names.is_set_aside(path):  # such as a log, or a netlist
            self._stand_in(path, name.suffix)
        else:
            raise InputError(f"{name} is too large: the limit is {MAX_BYTES:,} bytes")

    def _stand_in(self, path: tuple[str, ...], suffix: str) -> None:
        self._stand_ins[suffix] += 1
        if self._stand_ins[suffix] <= MAX_STAND_INS:
            self._write(path, b"")

    def _write(self, path: tuple[str, ...], data: bytes) -> None:
        self.copied_bytes += len(data)
        if len(self.files) >= MAX_COPIES or self.copied_bytes > MAX_COPIED_BYTES:
            raise InputError(
                f"too large: the limits are {MAX_COPIES:,} source files and "
                f"{MAX_COPIED_BYTES:,} bytes"
            )
        file = self._free_place(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        self.files.append(file)

    def _free_place(self, path: tuple[str, ...]) -> Path:
        """A second file of one path keeps its name, in a folder that no hand-in can have."""
        *folders, name = (names.safe_name(part, keeping="()+") for part in path[-MAX_FOLDERS - 1 :])
        key = "/".join([*folders, name]).casefold()
        self._uses[key] += 1
        if self._uses[key] > 1:
            folders.append(f"#{self._uses[key]}")
        return self._folder.joinpath(*folders, name)
