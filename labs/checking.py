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
from .verdict import Finding, Verdict


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    megabytes: int = 1500
    stop: Event = field(default_factory=Event, compare=False, repr=False)
    """Set it to end every check at once."""


def language_of(file: Path) -> str | None:
    return (LANGUAGES | {".py": "python", ".txt": "text"}).get(file.suffix.lower())


def answer_files(lab: Lab, candidates: Iterable[Path]) -> list[Path]:
    """Those that make up the answer. Benches, sheets and reports are passed over."""
    wanted = {"fault-hunt": {"text"}, "opponent": {"python"}}.get(
        lab.name, {"python", "verilog", "vhdl"}
    )
    files = [f for f in candidates if language_of(f) in wanted and not f.name.startswith(".")]
    files = [f for f in files if not re.search(r"(?i)^(test|tb)_|_(tb|test)$", f.stem)] or files
    if lab.name == "fault-hunt" and len(files) > 1:
        files = [file for file in files if "fault" in file.stem.lower()] or files
    if not files:
        kinds = {"fault-hunt": ".txt", "opponent": ".py"}.get(
            lab.name, ".py, .v, .sv, .vhd or .vhdl"
        )
        raise InputError(f"there is no answer here: {lab.name} takes a {kinds} file")
    if len(set(map(language_of, files))) > 1 or (lab.name == "fault-hunt" and len(files) > 1):
        raise InputError(f"which is the answer: {' or '.join(file.name for file in files[:4])}?")
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise InputError(f"an answer may have up to {MAX_FILES} files and {MAX_BYTES} bytes")
    return files


def student_in(files: list[Path]) -> str:
    """The ID that `lab start` wrote at the top of the starter."""
    found = (re.search(rb"Student ID: *(\S+)", file.read_bytes()[:500]) for file in files)
    return student_id(next((each[1].decode("utf-8", "replace") for each in found if each), ""))


def get_ready(lab: Lab, files: Iterable[Path]) -> None:
    """A missing tool is no fault of an answer, nor is the time of Yosys's first start."""
    languages = set(map(language_of, files))
    if "vhdl" in languages:
        require_ghdl()
    if lab.name == "board" or languages & {"verilog", "vhdl"}:
        with TemporaryDirectory(prefix="tribit-") as folder:
            yowasp.run("yosys", ["-V"], Path(folder))


def check(lab: Lab, student: str, files: list[Path], limits: Limits) -> Verdict:
    command = [sys.executable, "-P", "-m", f"{__package__}.marker", lab.name, student]
    with TemporaryDirectory(prefix="tribit-", ignore_cleanup_errors=True) as folder:
        marker = psutil.Popen(
            [*command, *(file.resolve() for file in files)],
            cwd=folder,
            env=os.environ
            | dict.fromkeys(("TMPDIR", "TEMP"), folder)
            | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        family = {marker}
        try:
            verdict = _watch(marker, family, limits)
        finally:
            _census(family)
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            marker.communicate()
    if isinstance(verdict, str):
        return Verdict([Finding(lab.name, False, verdict)])
    for finding in verdict.findings:
        for file in files:
            finding.summary = finding.summary.replace(str(file.resolve()), file.name)
    return verdict


def _watch(marker: psutil.Popen, family: set, limits: Limits) -> Verdict | str:
    deadline = time.monotonic() + limits.seconds
    while not limits.stop.is_set():
        try:
            out, errors = marker.communicate(timeout=0.1)
        except subprocess.TimeoutExpired:
            if _census(family) > limits.megabytes * 1_000_000:
                return f"it was stopped for using more than {limits.megabytes} MB of memory"
            if time.monotonic() > deadline:
                return f"it was stopped after {limits.seconds:g} s: does a loop never end?"
        else:
            if marker.returncode == 0:
                return Verdict.from_json(out)
            last = errors.decode("utf-8", "replace").strip().rpartition("\n")[2]
            return f"the check broke down on it (status {marker.returncode}) {last:.300}"
    raise KeyboardInterrupt


def _census(family: set) -> int:
    """Adds any new descendants, and gives the bytes that all of them hold."""
    total = 0
    for process in list(family):
        with suppress(psutil.Error):
            family.update(process.children())
            total += process.memory_info().rss
    return total
