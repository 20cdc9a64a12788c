"""Marks an answer in another process, which is watched for time and memory from this one."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from ..engine.errors import InputError
from ..netlist import yowasp
from ..netlist.readers import LANGUAGES
from ..netlist.readers.sources import MAX_BYTES, MAX_FILES
from ..netlist.readers.vhdl import require_ghdl
from .task import Lab, student_id
from .verdict import Verdict

HEADER_BYTES = 500
"""How far into a file the student's ID is looked for."""
POLL_SECONDS = 0.1
_TESTBENCH_NAME = re.compile(r"(?i)^(test|tb)_|_(tb|test)$")


@dataclass(frozen=True)
class Limits:
    """The time and memory that the check of one answer may take, with all its processes.

    Stored verdicts are named by a hash that takes in this class's ``repr``.
    """

    seconds: float = 60
    megabytes: int = 1500
    stop: Event = field(default_factory=Event, compare=False, repr=False)
    """Set it to end every check at once."""


class _NoVerdictError(Exception):
    """The marker was stopped, or broke down. The message is for the student."""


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


def get_ready(lab: Lab, files: Iterable[Path]) -> None:
    """Makes sure that the tools for these files are installed, and have been started once.

    A missing tool is no fault of an answer, nor is the time of Yosys's first start.
    """
    languages = {language_of(file) for file in files}
    if "vhdl" in languages:
        require_ghdl()
    if lab.name == "board" or languages & {"verilog", "vhdl"}:
        with TemporaryDirectory(prefix="tribit-") as folder:
            yowasp.run("yosys", ["-V"], Path(folder))


def check(lab: Lab, student: str, files: list[Path], limits: Limits) -> Verdict:
    """Marks an answer, which fails if it goes over the limits.

    The marker and every descendant of it that was seen are killed before this returns. Once
    ``limits.stop`` is set, it raises KeyboardInterrupt.
    """
    with TemporaryDirectory(prefix="tribit-", ignore_cleanup_errors=True) as folder:
        marker = _start_marker(lab, student, files, folder)
        processes = _ProcessTree(marker)
        try:
            verdict = _wait_for_verdict(marker, processes, limits)
        except _NoVerdictError as error:
            return Verdict.failure(lab.name, str(error))
        finally:
            processes.kill()
            marker.communicate()
    for finding in verdict.findings:
        for file in files:
            finding.summary = finding.summary.replace(str(file.resolve()), file.name)
    return verdict


def _start_marker(lab: Lab, student: str, files: list[Path], folder: str) -> psutil.Popen:
    command = [sys.executable, "-P", "-m", f"{__package__}.marker", lab.name, student]
    paths = [file.resolve() for file in files]
    return psutil.Popen(
        [*command, *paths],
        cwd=folder,
        env=os.environ | {"TMPDIR": folder, "TEMP": folder, "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


class _ProcessTree:
    """A process and its descendants, each remembered even after its parent has gone."""

    def __init__(self, root: psutil.Process) -> None:
        self._processes = {root}

    def add_children(self) -> None:
        for process in list(self._processes):
            with suppress(psutil.Error):
                self._processes.update(process.children())

    def resident_bytes(self) -> int:
        total = 0
        for process in self._processes:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        self.add_children()
        for process in self._processes:
            with suppress(psutil.Error):
                process.kill()


def _wait_for_verdict(marker: psutil.Popen, processes: _ProcessTree, limits: Limits) -> Verdict:
    deadline = time.monotonic() + limits.seconds
    while not limits.stop.is_set():
        try:
            output, errors = marker.communicate(timeout=POLL_SECONDS)
        except subprocess.TimeoutExpired:
            _enforce(limits, processes, deadline)
            continue
        if marker.returncode == 0:
            return Verdict.from_json(output)
        last_line = errors.decode("utf-8", "replace").strip().split("\n")[-1]
        raise _NoVerdictError(
            f"the check broke down on it (status {marker.returncode}) {last_line:.300}"
        )
    raise KeyboardInterrupt


def _enforce(limits: Limits, processes: _ProcessTree, deadline: float) -> None:
    used_bytes = processes.resident_bytes()
    processes.add_children()
    if used_bytes > limits.megabytes * 1_000_000:
        raise _NoVerdictError(f"it was stopped for using more than {limits.megabytes} MB of memory")
    if time.monotonic() > deadline:
        raise _NoVerdictError(f"it was stopped after {limits.seconds:g} s: does a loop never end?")
