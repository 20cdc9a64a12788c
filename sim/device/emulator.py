"""Offers the simulated device to other programs as a serial port, in step with the wall clock."""

import os
import select
import socket
import sys
import time
from contextlib import suppress
from typing import NoReturn, Protocol

from ...engine.errors import InputError
from ..models.uart import FRAME_BITS
from .simulated import SimulatedDevice

CHUNK = 64
"""Bytes taken from the client at a time. The rest wait with the system, not in our memory."""
QUIET_FRAMES = 4
"""When the line has been idle for so many frames, the device has no more to answer."""
BUSY_POLL_SECONDS = 0.001
RESTING_POLL_SECONDS = 0.2
MAX_BUSY_STEP_NS = 20_000_000
"""A busy simulation that falls behind the wall clock stays behind, and keeps listening."""
MAX_RESTING_STEP_NS = 250_000_000
"""So does one whose line is at rest, but whose user's block never is."""


class Port(Protocol):
    """The emulator's end of a connection. ``name`` is what a client opens to reach it."""

    name: str

    def receive(self, timeout: float, at_rest: bool) -> bytes:
        """Wait up to ``timeout`` seconds for bytes from the client, and give any that came.

        ``at_rest`` says that the device has answered everything it was sent.
        """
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
            raise InputError(f"cannot listen on port {number}: {error.strerror}") from error
        _, bound_number = self._server.getsockname()
        self.name = f"socket://127.0.0.1:{bound_number}"
        self._client: socket.socket | None = None
        self._client_finished = False

    def receive(self, timeout: float, at_rest: bool) -> bytes:
        if self._client and not self._client_finished:
            return self._read(self._client, timeout)
        if not at_rest:
            time.sleep(timeout)
        elif self._client:
            self._client.close()
            self._client = None
        elif _is_readable(self._server, timeout):
            self._accept()
        return b""

    def _read(self, client: socket.socket, timeout: float) -> bytes:
        if not _is_readable(client, timeout):
            return b""
        with suppress(OSError):
            if data := client.recv(CHUNK):
                return data
        self._client_finished = True  # though it may still be listening for its answers
        return b""

    def _accept(self) -> None:
        with suppress(ConnectionError):
            self._client, _ = self._server.accept()
            self._client_finished = False
            self._client.setblocking(False)
            self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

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
        if _is_readable(self._near, timeout):
            with suppress(BlockingIOError):
                return os.read(self._near, CHUNK)
        return b""

    def send(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._near, data)

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)


def _is_readable(source: socket.socket | int, timeout: float) -> bool:
    readable, _, _ = select.select([source], [], [], timeout)
    return bool(readable)


def open_port(listen: int | None) -> Port:
    """A TCP port if one is asked for, or if the system has no pseudo-terminals."""
    if listen is None:
        with suppress(OSError):
            return TerminalPort()
    return TcpPort(listen or 0)


def serve(device: SimulatedDevice, port: Port) -> NoReturn:
    """Carry bytes between the port and the device's host line, until interrupted."""
    simulation = device.simulation
    sender = device.line.sender
    frame_ns = FRAME_BITS * sender.bit_ns
    last_heard_ns = 0.0
    wall_clock_ns = time.monotonic_ns()
    while True:
        idle_since_ns = max(sender.free_ns, last_heard_ns)
        at_rest = simulation.time_ns > idle_since_ns + QUIET_FRAMES * frame_ns
        has_backlog = sender.free_ns > simulation.time_ns + CHUNK * frame_ns
        if has_backlog:
            time.sleep(BUSY_POLL_SECONDS)
            data = b""
        else:
            data = port.receive(RESTING_POLL_SECONDS if at_rest else BUSY_POLL_SECONDS, at_rest)

        elapsed_ns = time.monotonic_ns() - wall_clock_ns
        wall_clock_ns += elapsed_ns
        simulation.run(min(elapsed_ns, MAX_RESTING_STEP_NS if at_rest else MAX_BUSY_STEP_NS))
        if data:
            sender.send(data)
        if answer := device.line.receiver.take():
            port.send(answer)
            last_heard_ns = simulation.time_ns
