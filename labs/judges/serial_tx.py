"""A transmitter may start when it likes, within reason, but every bit must be exact."""

from collections import deque

import numpy as np

from ...netlist.readers import GateList
from ...sim.models.uart import frame_bits
from ..task import Part
from ..verdict import Finding
from .trials import History, Mismatch, Signals, Testbench, in_both_lanes, try_out

BYTES = [0x4B, *range(256)]
"""The bytes to try. The first is shown most often, so it reads differently from each end."""
FRAME_BITS = 10
MAX_PAUSE_BITS = 14
"""The longest pause before a byte is offered, in bit times."""


def frame_of(byte: int, msb_first: bool) -> list[int]:
    """The level of each bit of a frame, from the start bit to the stop bit."""
    start, *data, stop = frame_bits(byte)
    if msb_first:
        data.reverse()
    return [start, *data, stop]


def judge(part: Part, answer: GateList) -> Finding:
    """Offers the answer every byte, followed by random ones, and checks ``tx`` clock by clock."""
    return try_out(part, answer, _TransmitterBench(part))


class _TransmitterBench(Testbench):
    def __init__(self, part: Part) -> None:
        divisor = part.parameters["divisor"]
        self._divisor = divisor
        self._msb_first = part.msb_first
        self._bytes_per_trial = 3 if divisor < 50 else 2
        self.trial_count = len(BYTES)
        self.cycles = (15 * self._bytes_per_trial + 2) * divisor
        self.idle = {"data_payload": 0, "data_valid": 0}

        # Row n has each trial's byte n, or the pause before it. A spare row follows the last.
        chance = np.random.default_rng(0)
        later_bytes = chance.integers(0, 256, (self._bytes_per_trial, self.trial_count))
        payloads = np.vstack([BYTES, later_bytes])
        pauses = chance.integers(0, MAX_PAUSE_BITS * divisor, payloads.shape)
        pauses[:, ::2] = 0  # half of the trials offer each byte at once
        pauses[0] %= 2 * divisor
        self._payloads = in_both_lanes(payloads)
        self._pauses = in_both_lanes(pauses)

        self._lanes = np.arange(2 * self.trial_count)
        self._taken = np.zeros_like(self._lanes)  # how many bytes each lane has taken
        self._due = self._pauses[0] + 2  # the cycle from which it is offered the next

    def drive(self, cycle: int, previous: Signals) -> Signals:
        lanes = self._lanes
        just_taken = previous["data_valid"] & previous["data_ready"]
        self._taken += just_taken
        self._due = np.where(just_taken, cycle + self._pauses[self._taken, lanes], self._due)
        valid = (cycle >= self._due) & (self._taken < self._bytes_per_trial)
        offered = self._payloads[self._taken, lanes]
        # Between offers, every bit of the last byte is flipped, to catch one that was not stored.
        decoy = self._payloads[self._taken - 1, lanes] ^ 0xFF
        return {"data_payload": np.where(valid, offered, decoy), "data_valid": valid.astype(int)}

    def check(self, trial: int, seen: History) -> Mismatch | None:
        max_delay = 2 * self._divisor + 1
        waiting: deque[int] = deque()  # bytes that have been taken, and not yet begun
        levels: deque[int] = deque()  # what is left of the frame under way, clock by clock
        byte = 0  # the one in that frame
        delay = 0  # clocks for which the line has been idle with a byte to send
        pins = (seen[name] for name in ("data_payload", "data_valid", "data_ready", "tx"))
        for cycle, (payload, valid, ready, tx) in enumerate(zip(*pins, strict=True)):
            if valid and ready:
                waiting.append(payload)

            if not levels and tx == 0:  # a start bit begins
                if not waiting:
                    hint = (
                        "No byte has been taken that is still to send, so the line must idle high."
                    )
                    return Mismatch(cycle, "tx is 0, expected 1", hint)
                byte = waiting.popleft()
                for level in frame_of(byte, self._msb_first):
                    levels += [level] * self._divisor
            if levels and tx != levels.popleft():
                return self._wrong_level(cycle, tx, byte, clocks_left=len(levels))

            is_holding_back = not levels and (waiting or valid)
            delay = delay + 1 if is_holding_back else 0
            if delay > max_delay:
                hint = (
                    "A byte is waiting. data_ready must be high when, and only when, one is stored."
                )
                return Mismatch(cycle, "tx is 1, expected a start bit", hint)
        return None

    def _wrong_level(self, cycle: int, tx: int, byte: int, clocks_left: int) -> Mismatch:
        clocks_into_frame = FRAME_BITS * self._divisor - 1 - clocks_left
        bit, clock = divmod(clocks_into_frame, self._divisor)
        name = {0: "the start bit", 9: "the stop bit"}.get(bit, f"data bit {bit} of 8")
        what = f"tx is {tx}, expected {1 - tx}, {clock} clocks into {name} of 0x{byte:02X}"
        hint = (
            f"Each bit lasts exactly {self._divisor} clocks, the stop bit too. Check the order of "
            "the bits, and store the byte as it is taken: data_payload changes afterwards."
        )
        return Mismatch(cycle, what, hint)
