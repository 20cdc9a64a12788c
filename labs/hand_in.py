"""Finds the answer among the files that a student hands in."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..engine.errors import InputError
from ..netlist.readers import LANGUAGES
from ..netlist.readers.sources import MAX_BYTES, MAX_FILES
from .task import Lab, student_id

HEADER_BYTES = 500
"""How far into a file the student's ID is looked for."""
_TESTBENCH_NAME = re.compile(r"(?i)^(test|tb)_|_(tb|test)$")


def language_of(file: Path) -> str | None:
    """The language that a file's suffix stands for, or ``None`` if no answer has that suffix."""
    return (LANGUAGES | {".py": "python", ".txt": "text"}).get(file.suffix.lower())


def answer_files(lab: Lab, candidates: Iterable[Path]) -> list[Path]:
    """The files that make up the answer. Testbenches, sheets and reports are passed over.

    Raises InputError if there is no answer, more than one, or one that is too large.
    """
    languages, suffixes = _accepted_by(lab)
    files = [file for file in candidates if language_of(file) in languages]
    files = [file for file in files if not file.name.startswith(".")]
    if not files:
        raise InputError(f"there is no answer here: {lab.name} takes a {suffixes} file")

    files = [file for file in files if not _TESTBENCH_NAME.search(file.stem)] or files
    if lab.name == "fault-hunt":
        files = [file for file in files if "fault" in file.stem.lower()] or files
        is_ambiguous = len(files) > 1
    else:
        is_ambiguous = len({language_of(file) for file in files}) > 1
    if is_ambiguous:
        raise InputError(f"which is the answer: {' or '.join(file.name for file in files[:4])}?")
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise InputError(f"an answer may have up to {MAX_FILES} files and {MAX_BYTES} bytes")
    return files


def _accepted_by(lab: Lab) -> tuple[set[str], str]:
    """The languages that an answer may be in, and their suffixes as a message lists them."""
    if lab.name == "fault-hunt":
        return {"text"}, ".txt"
    if lab.name == "opponent":
        return {"python"}, ".py"
    return {"python", "verilog", "vhdl"}, ".py, .v, .sv, .vhd or .vhdl"


def student_in(files: list[Path]) -> str:
    """The ID that `lab start` wrote at the top of the starter, or "" if no file has one."""
    for file in files:
        header = file.read_bytes()[:HEADER_BYTES]
        if match := re.search(rb"Student ID: *(\S+)", header):
            return student_id(match[1].decode("utf-8", "replace"))
    return ""
