"""Offers the simulated device to other programs as a serial port, in step with the wall clock."""

import os
import select
import socket
import sys
import time
from contextlib import suppress
from typing import NoReturn, Protocol

from ...engine.errors import InputError
from .simulated import SimulatedDevice

CHUNK = 64
"""Bytes taken from the client at a time. The rest wait with the system, not in our memory."""


class Port(Protocol):
    name: str

    def receive(self, timeout: float, at_rest: bool) -> bytes:
        """``at_rest`` says that the device has answered everything it was sent."""
        ...

    def send(self, data: bytes) -> None:
        """As on a wire, bytes that nobody is reading are lost."""

    def close(self) -> None: ...


class TcpPort:
    """Raw TCP on 127.0.0.1. A second client waits until the first has gone."""

    def __init__(self, number: int) -> None:
        try:
            self._server = socket.create_server(("127.0.0.1", number))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise InputError(f"cannot listen on port {number}: {cause}") from error
        self.name = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        self._client: socket.socket | None = None
        self._client_finished = False

    def receive(self, timeout: float, at_rest: bool) -> bytes:
        if self._client and not self._client_finished:
            if not select.select([self._client], [], [], timeout)[0]:
                return b""
            with suppress(OSError):
                if data := self._client.recv(CHUNK):
                    return data
            self._client_finished = True  # though it may still be listening for its answers
        elif not at_rest:
            time.sleep(timeout)
        elif self._client:
            self._client.close()
            self._client = None
        elif select.select([self._server], [], [], timeout)[0]:
            with suppress(ConnectionError):
                self._client, self._client_finished = self._server.accept()[0], False
                self._client.setblocking(False)
                self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return b""

    def send(self, data: bytes) -> None:
        if self._client:
            with suppress(OSError):
                self._client.send(data)

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._server.close()


class TerminalPort:
    """A pseudo-terminal. Holding its far end open too keeps it alive between clients."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            raise OSError("no pseudo-terminals")
        import tty

        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.name = os.ttyname(self._far)

    def receive(self, timeout: float, at_rest: bool) -> bytes:
        if select.select([self._near], [], [], timeout)[0]:
            with suppress(BlockingIOError):
                return os.read(self._near, CHUNK)
        return b""

    def send(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._near, data)

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)


def open_port(listen: int | None) -> Port:
    """A TCP port if one is asked for, or if the system has no pseudo-terminals."""
    if listen is None:
        with suppress(OSError):
            return TerminalPort()
    return TcpPort(listen or 0)


def serve(device: SimulatedDevice, port: Port) -> NoReturn:
    simulation, sender, receiver = device.simulation, device.line.sender, device.line.receiver
    frame_ns = 10 * sender.bit_ns
    last_heard_ns = 0.0
    clock = time.monotonic_ns()
    while True:
        at_rest = simulation.time_ns > max(sender.free_ns, last_heard_ns) + 4 * frame_ns
        if sender.free_ns > simulation.time_ns + CHUNK * frame_ns:
            time.sleep(0.001)
            data = b""
        else:
            data = port.receive(0.2 if at_rest else 0.001, at_rest)

        # A busy simulation that falls behind the wall clock stays behind, and keeps listening.
        before, clock = clock, time.monotonic_ns()
        simulation.run(clock - before if at_rest else min(clock - before, 20_000_000))
        if data:
            sender.send(data)
        if answer := receiver.take():
            port.send(answer)
            last_heard_ns = simulation.time_ns
