"""The files in a folder, a zip or a tar, in one form. Links and hidden files are passed over."""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ...engine.errors import InputError
from .names import is_hidden

MAX_MEMBERS = 200_000
"""The files in a folder or an archive."""
READ_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
)
"""What a damaged file can raise."""

_ZIP_START = b"PK"
_GZIP_START = b"\x1f\x8b"
_ENCRYPTED = 1
"""The bit in a zip member's flags."""


class Member(NamedTuple):
    """A file in a folder or an archive."""

    path: tuple[str, ...]
    open: Callable[[], IO[bytes]]


def in_folder(folder: Path, is_left_out: Callable[[os.DirEntry[str]], bool]) -> list[Member]:
    """Nothing is given from below a folder that ``is_left_out``."""
    return _listed(_walk(folder, is_left_out))


def _walk(top: Path, is_left_out: Callable[[os.DirEntry[str]], bool]) -> Iterator[Member]:
    waiting: list[tuple[str, tuple[str, ...]]] = [(str(top), ())]
    while waiting:
        folder, above = waiting.pop()
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_hidden(entry.name) or is_left_out(entry):
                    continue
                path = (*above, entry.name)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, path))
                elif entry.is_file(follow_symlinks=False):
                    yield Member(path, partial(open, entry.path, "rb"))


def in_zip(archive: zipfile.ZipFile) -> list[Member]:
    return _listed(
        Member(_parts(info.filename), partial(_open_zipped, archive, info))
        for info in archive.infolist()
        if not info.filename.endswith(("/", "\\"))
    )


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise zipfile.BadZipFile("it is encrypted")
    # Python unpacks the other methods with no limit on the size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is compressed by a method other than deflate")
    return archive.open(info)


def in_archive(data: bytes, read: Callable[[IO[bytes] | gzip.GzipFile], bytes]) -> list[Member]:
    """The members of a zip, a tar or a gzipped tar, whichever ``data`` is.

    ``read`` gives all of a stream, and is there to refuse one that unpacks to too much.
    """
    if data.startswith(_ZIP_START):
        return in_zip(zipfile.ZipFile(io.BytesIO(data)))
    if data.startswith(_GZIP_START):
        data = read(gzip.GzipFile(fileobj=io.BytesIO(data)))
    try:
        archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    except tarfile.ReadError:
        raise tarfile.ReadError("it is not a whole .zip, .tar or .tar.gz") from None
    return _listed(
        Member(_parts(info.name), partial(_open_tarred, archive, info))
        for info in archive
        if info.isfile()
    )


def _open_tarred(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return archive.extractfile(info) or io.BytesIO()


def _parts(path: str) -> tuple[str, ...]:
    parts = path.replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", "..")) or ("_",)


def _listed(members: Iterable[Member]) -> list[Member]:
    """The members that are not hidden, in order of their paths."""
    kept = []
    for count, member in enumerate(members, 1):
        if count > MAX_MEMBERS:
            raise InputError(f"there are more than {MAX_MEMBERS:,} files")
        if not any(is_hidden(part) for part in member.path):
            kept.append(member)
    return sorted(kept, key=lambda member: member.path)
