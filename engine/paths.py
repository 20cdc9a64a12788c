"""The files that people name."""

import os
from pathlib import Path

from .errors import InputError


def typed_path(text: str) -> Path:
    """As in a shell, ``~`` is a home folder if there is such a one, and else part of the name."""
    if "\0" in text:
        raise InputError(f"a file's name cannot hold a NUL character, as {text!r:.60} does")
    path = Path(text)
    if not text.startswith("~"):
        return path
    first, *rest = path.parts
    home = Path(os.path.expanduser(first))  # noqa: PTH111  (pathlib's raises for ~bot.py)
    is_home = first == "~" or home.is_dir()  # Windows makes up a folder for any name
    return home.joinpath(*rest) if is_home else path


def same_file(one: Path, other: Path) -> bool:
    """Whether two names lead to one file, by any links or letter case. It need not exist yet."""
    try:
        return one.samefile(other)
    except OSError:
        return real_path(one) == real_path(other)


def real_path(file: Path) -> Path:
    """As ``Path.resolve``, but a loop of links is left for whoever opens the file to report."""
    return Path(os.path.realpath(file))


def read_small(file: Path, max_bytes: int) -> bytes:
    """Refuses a larger file without reading it all. A device or a pipe has no size to ask for."""
    with file.open("rb") as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{file} is larger than the limit of {max_bytes:,} bytes")
    return data
