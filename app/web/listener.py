"""A real port, with its lines kept for the serial monitor."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...engine import Pipe

MAX_LINES = 200
MAX_LINE_BYTES = 500
PRESSES = b"K", b"C"
"""How the reports start that the host did not ask for."""


class MonitorLine(NamedTuple):
    cycle: int
    """In which it ended; 0 on a real port."""
    wire: str
    """``host_rx`` or ``host_tx``, as the device names them."""
    text: str


def printable(data: bytes) -> str:
    """Without its line end, and with any byte that is not plain ASCII as ``\\xNN``."""
    stripped = data.rstrip(b"\r\n")
    return "".join(chr(byte) if 32 <= byte < 127 else f"\\x{byte:02x}" for byte in stripped)


class Listener:
    """A :class:`Pipe` that passes everything on, and adds the lines of both ways to ``lines``."""

    def __init__(self, pipe: Pipe, lines: deque[MonitorLine]) -> None:
        self._pipe = pipe
        self.baud = pipe.baud
        self.latency = pipe.latency
        self._lines = lines
        self._is_unlisted = False
        self._unfinished = {"host_rx": b"", "host_tx": b""}

    @contextmanager
    def unlisted(self) -> Iterator[None]:
        """The host's own questions, and their answers, are kept out of the lines meanwhile."""
        self._is_unlisted = True
        try:
            yield
        finally:
            self._is_unlisted = False

    def now(self) -> float:
        return self._pipe.now()

    def write(self, data: bytes) -> None:
        self._hear("host_rx", data)
        self._pipe.write(data)

    def read(self, timeout: float) -> bytes:
        data = self._pipe.read(timeout)
        self._hear("host_tx", data)
        return data

    def _hear(self, wire: str, data: bytes) -> None:
        *whole, rest = (self._unfinished[wire] + data).split(b"\n")
        self._unfinished[wire] = rest[-MAX_LINE_BYTES:]
        for line in whole:
            if not self._is_unlisted or line.startswith(PRESSES):
                self._lines.append(MonitorLine(0, wire, printable(line[:MAX_LINE_BYTES])))
