"""The far end of an 8N1 serial line, timed in nanoseconds and not by the design's clock."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from ..core.simulation import NS_A_SECOND, Simulation
from .uart import FrameDecoder, frame_bits

IDLE = 1
"""The level of a line on which nothing is being sent."""


@dataclass(frozen=True)
class Noise:
    """What is wrong with a line.

    ``skew`` is how much faster than nominal the far end runs: -0.02 is 2% slow. Each bit is
    inverted with the chance ``bit_errors``, and holds a spike of ``glitch_ns`` with the chance
    ``glitches``.
    """

    skew: float = 0
    bit_errors: float = 0
    glitches: float = 0
    glitch_ns: float = 100
    seed: int | str | None = 0

    def __post_init__(self) -> None:
        if not (0 <= self.bit_errors <= 1 and 0 <= self.glitches <= 1):
            raise ValueError("bit_errors and glitches are chances, from 0 to 1")
        if not (self.skew > -1 and self.glitch_ns >= 0):
            raise ValueError("skew must be above -1, and glitch_ns at least 0")


CLEAN = Noise()


class _LineEnd:
    """What a sender and a receiver both have: a wire, a bit time, and their own random noise."""

    def __init__(self, simulation: Simulation, path: str, baud: float, noise: Noise) -> None:
        if not baud > 0:
            raise ValueError(f"the baud rate must be above 0, not {baud}")
        self._simulation = simulation
        self._path = path
        self._noise = noise
        seed = None if noise.seed is None else f"{noise.seed} {path}"
        self._rng = random.Random(seed)
        self.bit_ns = NS_A_SECOND / (baud * (1 + noise.skew))

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self._rng.random() < chance


class SerialSender(_LineEnd):
    """Sends bytes into an input of the design."""

    def __init__(
        self, simulation: Simulation, path: str, baud: float, noise: Noise = CLEAN
    ) -> None:
        super().__init__(simulation, path, baud, noise)
        if not simulation.get(path):
            simulation.set(path, IDLE)
        self.free_ns = simulation.time_ns + self.bit_ns
        """When everything scheduled so far will have been sent."""

    def send(self, data: bytes) -> float:
        """Schedule bytes back to back, after any still to go. Returns when they will have gone."""
        return self.send_bits(bit for byte in data for bit in frame_bits(byte))

    def send_bits(self, bits: Iterable[int]) -> float:
        """As :meth:`send`, for any levels of one bit time each: a broken frame, or a break."""
        noise = self._noise
        cycle_at = self._simulation.cycle_at
        time = max(self._simulation.time_ns, self.free_ns)
        level = IDLE
        changes = []
        for bit in bits:
            sent = bit ^ 1 if self._happens(noise.bit_errors) else bit
            if sent != level:
                level = sent
                changes.append((cycle_at(time), level))
            if self._happens(noise.glitches):
                changes.extend(self._spike(time, level))
            time += self.bit_ns
        if not level:
            changes.append((cycle_at(time), IDLE))
        self._simulation.schedule(self._path, changes)
        self.free_ns = time
        return time

    def _spike(self, bit_start_ns: float, level: int) -> list[tuple[int, int]]:
        """The two changes of a spike away from ``level``, at a random place within one bit."""
        cycle_at = self._simulation.cycle_at
        length = min(self._noise.glitch_ns, self.bit_ns)
        start = bit_start_ns + self._rng.uniform(0, self.bit_ns - length)
        return [(cycle_at(start), 1 - level), (cycle_at(start + length), level)]


class SerialReceiver(_LineEnd):
    """Reads bytes from a wire of the design, sampling each bit once, in its middle.

    As on a PC, a byte with a framing error is delivered all the same.
    """

    def __init__(
        self, simulation: Simulation, path: str, baud: float, noise: Noise = CLEAN
    ) -> None:
        super().__init__(simulation, path, baud, noise)
        self.framing_errors = 0
        self._received = bytearray()
        self._decoder = FrameDecoder(self.bit_ns, simulation.get(path), self._is_misread)
        simulation.watch(path, self._edge)

    def take(self) -> bytes:
        """The bytes received since the last call."""
        self._receive_before(self._simulation.time_ns)
        data = bytes(self._received)
        self._received.clear()
        return data

    def wait(self, timeout_ns: float) -> bytes:
        """As :meth:`take`, first running the simulation until there is a byte or time is up."""
        simulation = self._simulation
        end = simulation.cycle_at(simulation.time_ns + timeout_ns)
        if timeout_ns > 0:
            end += 1
        data = self.take()
        while not data and simulation.cycle < end:
            last_sample = self._decoder.busy_until
            if last_sample is None:
                simulation.tick(end - simulation.cycle, until=self._path)
            else:
                frame_end = simulation.cycle_at(last_sample) + 1
                simulation.tick(min(frame_end, end) - simulation.cycle)
            data = self.take()
        return data

    def _edge(self, cycle: int, path: str, level: int) -> None:
        time = self._simulation.time_of(cycle)
        self._receive_before(time)
        self._decoder.change(time, level)

    def _receive_before(self, time: float) -> None:
        for frame in self._decoder.take(time):
            self._received.append(frame.data)
            if not frame.intact:
                self.framing_errors += 1

    def _is_misread(self) -> bool:
        noise = self._noise
        is_on_a_spike = self._happens(noise.glitches * noise.glitch_ns / self.bit_ns)
        is_inverted = self._happens(noise.bit_errors)
        return is_on_a_spike != is_inverted


class SerialLine:
    """A sender and a receiver as the host's byte pipe. Waiting on it runs the simulation."""

    latency: float = 0
    """In seconds. A simulated line has no adapter to hold bytes back."""

    def __init__(
        self, simulation: Simulation, rx: str, tx: str, baud: float, noise: Noise = CLEAN
    ) -> None:
        self._simulation = simulation
        self.baud = baud
        self.sender = SerialSender(simulation, rx, baud, noise)
        self.receiver = SerialReceiver(simulation, tx, baud, noise)

    def now(self) -> float:
        """The simulation's time, in seconds."""
        return self._simulation.time_ns / NS_A_SECOND

    def write(self, data: bytes) -> None:
        """Send bytes, and run the simulation until they have gone."""
        sent_ns = self.sender.send(data)
        self._simulation.run(sent_ns - self._simulation.time_ns)

    def read(self, timeout: float) -> bytes:
        """The bytes received so far, after waiting up to ``timeout`` seconds for the first."""
        return self.receiver.wait(timeout * NS_A_SECOND)
