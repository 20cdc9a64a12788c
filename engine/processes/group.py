"""Starts a program so that it, and all that it starts, ends when we do.

Each program gets a lifeline, which the system closes however this process ends, even by SIGKILL.
On Windows that is the handle of a job object, and elsewhere a pipe to a process group's leader.
"""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

if sys.platform == "win32":
    from .windows_job import Job as Container
else:
    from .posix_group import ProcessGroup as Container

POLL_SECONDS = 0.05
"""The longest single wait. On Windows, Ctrl-C is noticed only between waits."""


class Group:
    """A running program and its descendants. ``options`` are those of ``subprocess.Popen``.

    Ctrl-C does not reach them: this process answers it for all.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._container = Container()
        try:
            self.process = self._container.start(command, **options)
        except BaseException:
            self._container.kill()
            raise

    def find_strays(self) -> None:
        """Call this before the program is asked to end, since its children then have no parent."""
        self._container.find_strays(self.process)

    def close(self) -> None:
        """Kill them all. Call it once."""
        try:
            self.find_strays()
        finally:
            self._container.kill()
            self.process.kill()
            self.process.wait()


def run(
    command: Sequence[str], seconds: float, folder: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a program to its end, and give both of its output streams as ``stdout``.

    After ``seconds`` it raises ``subprocess.TimeoutExpired``.
    """
    deadline = time.monotonic() + seconds
    # A pipe would stay open for as long as any descendant held it.
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        group = Group(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        with closing(group):
            while group.process.returncode is None:
                if time.monotonic() > deadline:
                    raise subprocess.TimeoutExpired(command, seconds)
                with suppress(subprocess.TimeoutExpired):
                    group.process.wait(POLL_SECONDS)
        output.seek(0)
        return subprocess.CompletedProcess(command, group.process.returncode, output.read())
