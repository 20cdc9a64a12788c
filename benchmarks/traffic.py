"""Continuous serial traffic for the device, the same on every run."""

import random
import string

from tribit.engine import Geometry, Position
from tribit.hdl import Timing
from tribit.sim.models.uart import FRAME_BITS, frame_bits

COMMANDS_A_BURST = 9
ANSWER_OVERHEAD = 10
"""About how many bytes an answer has besides one for each cell."""


def traffic(geometry: Geometry, length: int) -> bytes:
    """At least ``length`` bytes that keep both lines busy.

    They are bursts of real moves, and then a line of junk for as long as those are answered.
    """
    rng = random.Random(0)
    position = Position.start(geometry)
    answers = COMMANDS_A_BURST + 1  # the junk is answered too
    answer_bytes = answers * (geometry.cells + ANSWER_OVERHEAD)
    text = ""
    while len(text) < length:
        burst = ""
        for _ in range(COMMANDS_A_BURST):
            if position.over:
                burst += "N\n"
                position = Position.start(geometry)
            else:
                cell = rng.choice(position.legal_moves())
                burst += f"{position.to_move}{cell}\n"
                position = position.play(cell)
        junk = "".join(rng.choices(string.ascii_letters, k=answer_bytes - len(burst) - 1))
        text += f"{burst}{junk}\n"
    return text.encode()


def rx_changes(game: str, timing_name: str, cycles: int) -> list[tuple[int, int]]:
    """That traffic as changes of ``host_rx`` before ``cycles``, after one bit time of idle line."""
    timing = Timing.named(timing_name)
    clocks_a_bit = timing.clock_hz / timing.baud
    text = traffic(Geometry.parse(game), int(cycles / clocks_a_bit / FRAME_BITS) + 1)
    bits = (bit for byte in text for bit in frame_bits(byte))
    changes = []
    level = 1
    for number, bit in enumerate(bits, 1):
        cycle = int(number * clocks_a_bit)
        if bit != level and cycle < cycles:
            changes.append((cycle, bit))
            level = bit
    return changes
