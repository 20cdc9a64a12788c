"""The byte pipe between host and device, and its form over a real serial port."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, Self

import serial

from .errors import DeviceError, InputError


class Pipe(Protocol):
    """A serial line as the host sees it. Times are seconds on the line's own clock."""

    baud: float
    latency: float
    """How long a byte may linger between the wire and :meth:`read`."""

    def now(self) -> float: ...

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Whatever has arrived, waiting up to ``timeout`` for a first byte."""
        ...


class SerialPipe:
    """A pipe through pyserial: a device such as ``COM3``, or a URL such as ``socket://…``."""

    latency = 0.06  # USB bridges hold bytes for up to 16 ms, and a busy computer adds more

    def __init__(self, port: str, baud: int = 115_200) -> None:
        if baud <= 0:
            raise InputError(f"the baud rate must be above 0, not {baud}")
        self.baud: float = baud
        self._name = port
        try:
            # A short fixed time-out: changing it reconfigures the port, which some drivers resent.
            self._port = serial.serial_for_url(
                port, baud, timeout=0.005, write_timeout=2, exclusive=True
            )
        except (OSError, ValueError, TypeError, KeyError, OverflowError) as error:
            # pyserial wraps the system's error in a message that repeats the port's name.
            cause = getattr(error.__context__, "strerror", None) or error
            raise InputError(f"cannot open the port {port!r}: {cause}") from error

    def now(self) -> float:
        return time.monotonic()

    def write(self, data: bytes) -> None:
        with self._connected():
            self._port.write(data)

    def read(self, timeout: float) -> bytes:
        deadline = self.now() + timeout
        with self._connected():
            while not self._port.in_waiting and self.now() < deadline:
                if data := self._port.read(1):
                    return data
            return self._port.read(self._port.in_waiting)

    def close(self) -> None:
        self._port.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DeviceError(
                f"lost the port {self._name}: was the device unplugged or stopped? ({error})"
            ) from error
