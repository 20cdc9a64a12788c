"""Tells Tribit's own unchanged output from anybody's work, by a hash of all that it has written.

The hashes are in one file of the user's, so that no record lies among the output, and output that
is moved is still known. If that file is lost or cannot be written, the worst is a spare copy.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

RECORD = "written-1.txt"
"""A hash on each line, the latest last. The number is the format's version."""
MAX_BYTES = 2_000_000
"""Past this, the older half is forgotten."""
DIGITS = 32
_OUT_OF_REACH = OSError, RuntimeError
"""The second is raised for a user who has no home folder, as in some containers."""


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGITS]


def fingerprint_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:DIGITS]


def is_ours(file: Path) -> bool:
    """Whether Tribit has ever written just what this file holds, under any name or options."""
    try:
        return fingerprint_of(file).encode() in record_file().read_bytes()
    except _OUT_OF_REACH:
        return False


def remember(fingerprints: Iterable[str]) -> None:
    with suppress(*_OUT_OF_REACH):
        record = record_file()
        record.parent.mkdir(parents=True, exist_ok=True)
        with record.open("ab") as stream:
            stream.write("".join(f"{each}\n" for each in fingerprints).encode())
        if record.stat().st_size > MAX_BYTES:
            record.write_bytes(record.read_bytes()[-MAX_BYTES // 2 :])


def record_file() -> Path:
    from platformdirs import user_state_path

    return user_state_path("tribit", appauthor=False) / RECORD
