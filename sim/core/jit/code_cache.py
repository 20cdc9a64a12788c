"""Compiled code on disk, a file for each key.

A file is a SHA-256 digest and then the code. The digest covers the key and the code, so an entry
that was cut short, changed or renamed counts as missing. The cache only ever saves time: where it
cannot be read or written, the code is compiled again.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

FORMAT = 1
MAX_BYTES = 200_000_000
"""Past this, the entries that were used longest ago are deleted."""

_SUFFIX = f".code{FORMAT}"
_DIGEST_BYTES = hashlib.sha256().digest_size


def load(key: str) -> bytes | None:
    try:
        path = _folder() / f"{key}{_SUFFIX}"
        entry = path.read_bytes()
    except (OSError, RuntimeError):  # the latter, for a user with no home folder
        return None
    code = entry[_DIGEST_BYTES:]
    if entry[:_DIGEST_BYTES] != _digest(key, code):
        return None
    with suppress(OSError):
        path.touch()
    return code


def store(key: str, code: bytes) -> None:
    """A reader that comes in the middle of this sees a damaged entry, and compiles for itself."""
    with suppress(OSError, RuntimeError):
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / f"{key}{_SUFFIX}").write_bytes(_digest(key, code) + code)
        if key.startswith("0"):  # one key in sixteen, since it reads the whole folder
            _prune(folder)


def _folder() -> Path:
    if chosen := os.environ.get("TRIBIT_CACHE_DIR"):
        return Path(chosen)
    return user_cache_path("tribit", appauthor=False) / "compiled"


def _digest(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + code).digest()


def _prune(folder: Path) -> None:
    entries = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
    kept_bytes = 0
    for path in sorted(entries, key=lambda path: entries[path].st_mtime, reverse=True):
        kept_bytes += entries[path].st_size
        if kept_bytes > MAX_BYTES:
            path.unlink()
