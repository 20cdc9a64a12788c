"""Finds the answer among the files that a student hands in.

``unpacked`` copies the files out of their folders and archives, and ``answer_files`` chooses among
them. An InputError from either means that a person must look, and never that the answer is wrong.
"""

import re
from pathlib import Path

from ..task import student_id
from .choice import answer_files, named_answer, other_versions
from .names import language_of
from .unpacking import unpacked

__all__ = [
    "HEADER_BYTES",
    "answer_files",
    "language_of",
    "named_answer",
    "other_versions",
    "student_in",
    "unpacked",
]

HEADER_BYTES = 2000
"""How far into a file the student's ID is looked for. Vivado puts a long comment first."""


def student_in(files: list[Path]) -> str:
    """The ID that `lab start` wrote at the top of the starter, or "" if no file has one."""
    for file in files:
        header = file.read_bytes()[:HEADER_BYTES]
        if match := re.search(rb"Student ID: *([^\s,;*]+)", header):
            return student_id(match[1].decode("utf-8", "replace"))
    return ""
