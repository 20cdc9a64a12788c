"""A test for finding faults: what to do to the device's input pins, clock by clock.

A test has no expected answers. A fault is found if any output pin ever differs from a sound
device's.
"""

import re
from collections import defaultdict
from pathlib import Path

from ...engine import InputError
from ..device.circuit import Circuit
from ..models.uart import FRAME_BITS, frame_bits

MAX_FILE_BYTES = 20_000
SETTLING_CYCLES = 8
"""How much longer than the debounce time a key must be steady, to be sure of being seen."""


class PinTest:
    """Changes to the input pins from power-up on. Each method adds to the end of the test."""

    def __init__(self, circuit: Circuit) -> None:
        self.changes: dict[int, dict[str, int]] = defaultdict(dict)
        """For some cycles, the pins that change and their new values."""
        self.cycles = 0
        """How long the test is so far."""
        self.steady_cycles = circuit.timing.debounce_cycles + SETTLING_CYCLES
        """For how long keys are held, for the device to see them."""
        self._bit_cycles = circuit.timing.divisor
        # A report has ten characters besides the cells. On a small field, the answer to I is
        # longer, and is given the time of a report of nine.
        longest_answer = max(circuit.geometry.cells, 9) + 10
        self._report_cycles = longest_answer * FRAME_BITS * self._bit_cycles

    def hold(self, cycles: int, **pins: int) -> None:
        """Set these pins, and let so many cycles pass."""
        self.changes[self.cycles] |= pins
        self.cycles += cycles

    def send(self, data: bytes | bytearray, stretch: float = 1) -> None:
        """Send bytes on the host's line, each bit ``stretch`` times as long as it should be."""
        start = self.cycles
        levels = [level for byte in data for level in frame_bits(byte)]
        for number, level in enumerate(levels, 1):
            end = start + round(number * self._bit_cycles * stretch)
            self.hold(end - self.cycles, host_rx=level)

    def wait(self, reports: float = 1) -> None:
        """Do nothing for as long as so many reports take."""
        self.hold(round(reports * self._report_cycles))

    def ask(self, *lines: str) -> None:
        """Send each line, and wait for its report."""
        for line in lines:
            self.send(line.encode() + b"\n")
            self.wait()

    def press(self, pin: str, keys: int, cycles: int | None = None) -> None:
        """Press the keys whose bits are set, by default until they are seen, and release them."""
        self.hold(cycles or self.steady_cycles, **{pin: keys})
        self.hold(self.steady_cycles, **{pin: 0})

    def reset(self) -> None:
        """Raise the reset for one cycle."""
        self.hold(1, rst=1)
        self.hold(1, rst=0)


def read_test(circuit: Circuit, file: Path) -> PinTest:
    """Read a user's test.

    A line is ``press x 5``, ``press o 1 2``, ``press new`` or ``reset``; or else it is text for the
    host's line. ``#`` begins a comment.
    """
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_FILE_BYTES} bytes")
    test = PinTest(circuit)
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
        text, _, _comment = line.partition("#")
        match re.findall(r"[^\s,;]+", text.lower()):
            case []:
                continue
            case ["reset"]:
                test.reset()
            case ["press", "new"]:
                test.press("key_new", 1)
            case ["press", "x" | "o" as seat, *words] if _are_keys(words, circuit):
                keys = {1 << (int(word) - 1) for word in words}
                test.press(f"keys_{seat}", sum(keys))
            case ["press", *_]:
                raise InputError(f"{file}:{number}: write press new, or as in press x 5")
            case _:
                test.send(text.strip().encode() + b"\n")
        test.wait(reports=1.1)
    if not test.cycles:
        raise InputError(f"{file} holds no test")
    return test


def _are_keys(words: list[str], circuit: Circuit) -> bool:
    if not words:
        return False
    cells = circuit.geometry.cells
    return all(re.fullmatch(r"\d{1,9}", word) and 1 <= int(word) <= cells for word in words)
