"""What a person at the terminal does next."""

import queue
import sys
import threading
from collections.abc import Iterator

from ...engine import Client, Report

MAX_LINE = 1000


def typed_lines() -> Iterator[str]:
    """The lines of standard input, each cut to ``MAX_LINE``."""
    while line := sys.stdin.readline():
        yield line[:MAX_LINE]


def typed_lines_or_keys(client: Client) -> Iterator[str | Report]:
    """Whichever comes first: a typed line, or the report of a key pressed on the device."""
    lines: queue.Queue[str | None] = queue.Queue(1)

    def read() -> None:
        for line in typed_lines():
            lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    while True:
        if report := client.wait(0.03 if lines.empty() else 0):
            yield report
        elif not lines.empty():
            line = lines.get()
            if line is None:
                return
            yield line
