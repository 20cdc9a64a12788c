"""The one rule for every file that Tribit writes.

- No input of the command is written over: :func:`check_output` refuses that.
- A file that the user names is replaced: :func:`write_whole`, or :func:`drafting` bit by bit.
- Where Tribit chooses the name, a file that is not its own unchanged output is first kept under
  another name: :func:`write_files`, or :func:`claiming` for files that other code writes.

A file is filled under a hidden name, and then takes its place. So it is whole or as it was, even on
a full disk, and of two runs that write it at once the later to finish wins.
"""

import errno
import os
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from . import written
from .errors import InputError
from .paths import real_path, same_file

DRAFT_SUFFIX = ".part"
KEPT = ".earlier-"
"""``a.v`` is kept as ``a.earlier-1.v``."""
STANDARD_INPUT = 0
STANDARD_OUTPUTS = 1, 2


def check_output(file: Path, inputs: Collection[Path] = ()) -> None:
    """Refuse a file that is one of the inputs or cannot be written, before any work is done."""
    if is_stream(file):
        return
    _refuse_input(file, inputs)
    if _is_open_as(file, STANDARD_INPUT):
        raise InputError(f"writing {file} would overwrite this command's standard input")
    with _naming(file):
        _require_writable(file)
        if not file.exists():
            _new_draft(_behind_link(file)).unlink()


def write_whole(file: Path, content: bytes, durable: bool = False) -> None:
    """Replace a file. If ``durable``, a power cut too leaves either the old one or the new."""
    with drafting(file) as draft:
        draft.write_bytes(content)
        if durable and draft != file:
            with draft.open("r+b") as stream:
                os.fsync(stream.fileno())


@contextmanager
def drafting(file: Path) -> Iterator[Path]:
    """Gives a draft to fill, which takes the file's place unless an error is raised.

    A link is followed, and permissions stay. What cannot be swapped, such as ``/dev/null``, is its
    own draft.
    """
    with _naming(file):
        if is_stream(file) or _is_in_closed_folder(file):
            yield file
            return
        _require_writable(file)
        draft = _new_draft(_behind_link(file))
        try:
            yield draft
            with suppress(OSError):  # there may be no file yet, or no permissions on this disk
                shutil.copymode(file, draft)
            draft.replace(_behind_link(file))
        finally:
            with suppress(OSError):
                draft.unlink()


def write_files(folder: Path, files: Mapping[str, bytes], inputs: Collection[Path] = ()) -> None:
    """Write files whose names Tribit chose. If one cannot be written, none is."""
    contents = {folder / name: content for name, content in files.items()}
    for file in contents:
        _refuse_input(file, inputs)
    changed = {file: content for file, content in contents.items() if not _holds(file, content)}
    for file in changed:
        _require_writable(file)
    written.remember(map(written.fingerprint, contents.values()))
    with ExitStack() as drafts:
        for file, content in changed.items():
            make_folder(file.parent)
            _keep_unless_ours(file)
            drafts.enter_context(drafting(file)).write_bytes(content)


@contextmanager
def claiming(
    folder: Path, patterns: Collection[str], inputs: Collection[Path] = ()
) -> Iterator[None]:
    """Surrounds a tool, or a writer of ours, that writes the files which match these patterns."""
    make_folder(folder)
    present = _matching(folder, patterns)
    for file in present:
        _refuse_input(file, inputs)
        _require_writable(file)
    for file in present:
        if _keep_unless_ours(file):
            file.unlink(missing_ok=True)  # the tool would write into its other hard links too
    try:
        yield
    finally:
        written.remember(map(written.fingerprint_of, _matching(folder, patterns)))


def keep(file: Path) -> str:
    """Keep what a file holds under another name, and give the notice that says so.

    A copy that holds the same already will do. A link is removed, so that what it leads to is safe.
    """
    copies = (file.with_stem(f"{file.stem}{KEPT}{number}") for number in count(1))
    copy = next(each for each in copies if not os.path.lexists(each) or _is_copy(each, file))
    if not copy.exists():
        with drafting(copy) as draft:
            shutil.copy2(file, draft)
    if file.is_symlink():
        file.unlink()
    return f"Kept: {file} as it was, under the name {copy.name}"


def make_folder(folder: Path) -> None:
    """Make a folder for output, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise NotADirectoryError(errno.ENOTDIR, "it is not a folder", error.filename) from None


def is_stream(file: Path) -> bool:
    """Whether it is a device, a pipe, or wherever this process's own output goes."""
    if not file.exists() or file.is_dir():
        return False
    return not file.is_file() or _is_open_as(file, *STANDARD_OUTPUTS)


def _is_open_as(file: Path, *descriptors: int) -> bool:
    for descriptor in descriptors:
        with suppress(OSError):
            if os.path.samestat(file.stat(), os.fstat(descriptor)):
                return True
    return False


def _is_in_closed_folder(file: Path) -> bool:
    return file.is_file() and not os.access(_behind_link(file).parent, os.W_OK)


def _refuse_input(file: Path, inputs: Collection[Path]) -> None:
    for source in inputs:
        if same_file(file, source):
            alias = "" if source == file else f" (it is {source})"
            raise InputError(
                f"writing {file} would overwrite one of this command's inputs{alias}: "
                "choose another place for the output"
            )


def _require_writable(file: Path) -> None:
    """Swapping a draft in would ask only for the folder's permission."""
    if is_stream(file):
        return
    with suppress(FileNotFoundError):
        os.close(os.open(file, os.O_WRONLY))


def _keep_unless_ours(file: Path) -> bool:
    """Whether it had to be kept. An empty file holds nobody's work."""
    if not file.is_file() or not file.stat().st_size or written.is_ours(file):
        return False
    print(keep(file), file=sys.stderr, flush=True)
    return True


def _is_copy(other: Path, file: Path) -> bool:
    if other.is_symlink() or not other.is_file():
        return False
    return written.fingerprint_of(other) == written.fingerprint_of(file)


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content


def _matching(folder: Path, patterns: Collection[str]) -> list[Path]:
    found = {file for pattern in patterns for file in folder.glob(pattern)}
    return sorted(file for file in found if file.is_file() and KEPT not in file.name)


def _behind_link(file: Path) -> Path:
    return real_path(file) if file.is_symlink() else file


def _new_draft(file: Path) -> Path:
    draft = file.parent / f".tribit-{os.urandom(6).hex()}{DRAFT_SUFFIX}"
    draft.touch(exist_ok=False)
    return draft


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """An OSError that names no file, or a draft, names this file instead."""
    try:
        yield
    except OSError as error:
        if error.filename and not str(error.filename).endswith(DRAFT_SUFFIX):
            raise
        raise OSError(error.errno, error.strerror, str(file)) from None
