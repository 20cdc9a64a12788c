"""Marks an answer in another process, which is watched for time and memory from this one."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from ..netlist import yowasp
from .hand_in import language_of
from .task import Lab
from .verdict import Verdict

POLL_SECONDS = 0.1
DYING_SECONDS = 10


@dataclass(frozen=True)
class Limits:
    """The time and memory that the check of one answer may take, with all its processes."""

    seconds: float = 60
    megabytes: int = 1500
    stop: Event = field(default_factory=Event, compare=False, repr=False)
    """Set it to end every check at once."""


class _NoVerdictError(Exception):
    """The marker was stopped, or broke down. The message is for the student."""


def get_ready(lab: Lab, files: Iterable[Path]) -> None:
    """Starts Yosys once if these files need it, since its first start is no fault of an answer.

    If it is missing, each check says so.
    """
    languages = {language_of(file) for file in files}
    needs_yosys = lab.name == "board" or languages & {"verilog", "vhdl"}
    if needs_yosys and yowasp.is_installed("yosys"):
        _start_yosys_once()


@cache
def _start_yosys_once() -> None:
    with TemporaryDirectory(prefix="tribit-") as folder:
        yowasp.run("yosys", ["-V"], Path(folder))


def check(lab: Lab, student: str, files: list[Path], limits: Limits) -> Verdict:
    """Marks an answer, which goes to review if it is over the limits or the marker breaks down.

    The marker and every descendant of it that was seen are killed before this returns. Once
    ``limits.stop`` is set, it raises KeyboardInterrupt.
    """
    with (
        TemporaryDirectory(prefix="tribit-", ignore_cleanup_errors=True) as folder,
        _lifeline() as lifeline,
    ):
        marker = _start_marker(lab, student, files, folder, lifeline)
        processes = _ProcessTree(marker)
        try:
            verdict = _wait_for_verdict(marker, processes, limits)
        except _NoVerdictError as error:
            return Verdict.review(lab.name, str(error))
        finally:
            processes.kill()
            marker.communicate()
    return with_short_names(verdict, files)


def with_short_names(verdict: Verdict, files: list[Path]) -> Verdict:
    """The verdict, which from now on names these files without their folders."""
    for finding in verdict.findings:
        finding.summary = _without_folders(finding.summary, files)
        finding.details = [_without_folders(line, files) for line in finding.details]
    return verdict


def _without_folders(text: str, files: list[Path]) -> str:
    for folder in sorted({str(file.resolve().parent) for file in files}, key=len, reverse=True):
        text = text.replace(folder + os.sep, "")
    return text


@contextmanager
def _lifeline() -> Iterator[int]:
    """A pipe's end that gives no data, and reaches its end of file if this process dies."""
    reading, writing = os.pipe()
    try:
        yield reading
    finally:
        os.close(reading)
        os.close(writing)


def _start_marker(
    lab: Lab, student: str, files: list[Path], folder: str, lifeline: int
) -> psutil.Popen:
    command = [sys.executable, "-P", "-m", f"{__package__}.marker", lab.name, student]
    paths = [file.resolve() for file in files]
    temporary_folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)
    return psutil.Popen(
        [*command, *paths],
        cwd=folder,
        env=os.environ | temporary_folders | {"OPENBLAS_NUM_THREADS": "1"},
        stdin=lifeline,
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
                self._processes.update(process.children(recursive=True))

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
        if sys.platform == "win32":  # where their folders cannot be removed until they have gone
            psutil.wait_procs(self._processes, DYING_SECONDS)


def _wait_for_verdict(marker: psutil.Popen, processes: _ProcessTree, limits: Limits) -> Verdict:
    deadline = time.monotonic() + limits.seconds
    while not limits.stop.is_set():
        try:
            output, errors = marker.communicate(timeout=POLL_SECONDS)
        except subprocess.TimeoutExpired:
            _enforce(limits, processes, deadline)
            continue
        if marker.returncode == 0:
            with suppress(ValueError, TypeError):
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
