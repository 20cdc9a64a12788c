"""A POSIX process group, led by a shell that kills it when a pipe from this process closes."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

assert sys.platform != "win32"


class ProcessGroup:
    def __init__(self) -> None:
        self._leader = subprocess.Popen(
            "read line; kill -s KILL 0",
            shell=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._other_groups: set[int] = set()

    def start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
        return subprocess.Popen(command, process_group=self._leader.pid, **options)

    def find_strays(self, process: subprocess.Popen[bytes]) -> None:
        """Note the groups that its descendants have left for. Only a living parent shows them."""
        if process.poll() is not None:
            return
        with suppress(psutil.Error):
            for descendant in psutil.Process(process.pid).children(recursive=True):
                with suppress(OSError):
                    self._other_groups.add(os.getpgid(descendant.pid))
        self._other_groups -= {self._leader.pid, os.getpgrp()}

    def kill(self) -> None:
        with self._leader:
            for group in self._leader.pid, *self._other_groups:
                with suppress(OSError):
                    os.killpg(group, signal.SIGKILL)
