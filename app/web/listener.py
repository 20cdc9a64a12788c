"""A real port, with its lines kept for the serial monitor."""

from collections import deque

from ...engine import Pipe

MAX_LINES, LONGEST = 200, 500


def printable(data: bytes) -> str:
    return "".join(
        chr(byte) if 32 <= byte < 127 else f"\\x{byte:02x}" for byte in data.rstrip(b"\r\n")
    )


class Listener:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self.baud, self.latency = pipe, pipe.baud, pipe.latency
        self.lines: deque[tuple[int, str, str]] = deque(maxlen=MAX_LINES)
        self.count, self._partial = 0, {"host_rx": b"", "host_tx": b""}

    def now(self) -> float:
        return self._pipe.now()

    def write(self, data: bytes) -> None:
        self._pipe.write(self._hear("host_rx", data))

    def read(self, timeout: float) -> bytes:
        return self._hear("host_tx", self._pipe.read(timeout))

    def _hear(self, way: str, data: bytes) -> bytes:
        *whole, rest = (self._partial[way] + data).split(b"\n")
        self._partial[way] = rest[-LONGEST:]
        self.lines += ((0, way, printable(line[:LONGEST])) for line in whole)
        self.count += len(whole)
        return data
