"""A receiver may sample where it likes, so long as it copes with what a real line does."""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...netlist.readers import GateList
from ..task import Part
from ..verdict import Finding
from .serial_tx import BYTES, frame_of
from .trials import History, Mismatch, Signals, Testbench, in_both_lanes, try_out_synchronised

TRIAL_BITS = 38
"""The length of a trial, in bit times."""
PHASES = 40
"""At how many fractions of a clock the sender's edges are tried."""
BROKEN_FRAME = [*frame_of(0x4B, msb_first=False)[:-1], 0]
"""A frame with a low stop bit."""
AFTER_BROKEN_FRAME = [0] * 12 + [1] * 2
"""The line stays low for longer than a frame, and then rises."""
FRAMING_ERROR = "a framing error"
NOTHING = "nothing"


@dataclass(frozen=True)
class _Trial:
    circumstance: str
    """How a message about this trial ends."""
    hint: str
    frames: list[int | None]
    """The bytes that are sent. ``None`` stands for a broken frame."""
    skew: float = 0
    """The share by which the sender is fast."""
    phase: float = 0
    """The fraction of a clock by which its edges are early."""
    spike: int | None = None
    """A cycle in which the line is inverted."""


class _Line(NamedTuple):
    levels: np.ndarray
    """The level of ``rx`` in each cycle."""
    deadlines: list[int]
    """The cycle by which each frame must have been reported."""


class _Report(NamedTuple):
    """A pulse of ``valid`` or ``error``, in the words of a message."""

    cycle: int
    what: str


def judge(part: Part, answer: GateList) -> Finding:
    """Tries the answer on clean, skewed, broken and noisy frames, and looks for a synchroniser."""
    return try_out_synchronised(part, answer, _ReceiverBench(part), "rx")


def _trials(divisor: int) -> list[_Trial]:
    hint = "Check the order of the bits, and sample each in its middle."
    trials = [_Trial("", hint, [byte]) for byte in BYTES]

    chance = random.Random(0)
    hint = "Sample mid-bit, and listen again from the middle of the stop bit, not its end."
    for skew, circumstance in (
        (0, ", back to back"),
        (0.025, ", from a sender 2.5% fast"),
        (-0.025, ", from a sender 2.5% slow"),
    ):
        for step in range(PHASES):
            frames: list[int | None] = list(chance.choices(BYTES, k=3))
            trials.append(_Trial(circumstance, hint, frames, skew, phase=step / PHASES))

    hint = "A low stop bit gives error, and not valid. Then wait for the line to rise."
    trials += [_Trial(", around a broken frame", hint, [None, byte]) for byte in BYTES[:8]]

    hint = "Look at the start bit again in its middle, and forget it if it has gone."
    trials.append(_Trial(", after a spike on the idle line", hint, [], spike=divisor))

    hint = "Take three samples around the middle of each bit, and let them vote."
    data_cycles = range(2 * divisor, 10 * divisor)  # after an idle bit and the start bit
    for byte in 0x4B, 0xB4:
        trials += [_Trial(", with a spike in it", hint, [byte], spike=at) for at in data_cycles]
    return trials


def _line(trial: _Trial, part: Part) -> _Line:
    divisor = part.parameters["divisor"]
    bit_time = divisor / (1 + trial.skew)
    bits = [1]
    deadlines = []
    for byte in trial.frames:
        bits += BROKEN_FRAME if byte is None else frame_of(byte, part.msb_first)
        deadlines.append(round((len(bits) + 1) * bit_time))
        if byte is None:
            bits += AFTER_BROKEN_FRAME
    bits += [1] * (2 * TRIAL_BITS)  # idle to the end, however fast the sender is

    times = np.arange(TRIAL_BITS * divisor) + trial.phase
    bit_numbers = (times / bit_time).astype(int)
    levels = np.array(bits)[bit_numbers]
    if trial.spike is not None:
        levels[trial.spike] ^= 1
    return _Line(levels, deadlines)


def _describe(frame: int | None) -> str:
    return FRAMING_ERROR if frame is None else f"the byte 0x{frame:02X}"


def _reports(seen: History) -> list[_Report]:
    """All that the receiver reported, in order of time."""
    received = [
        _Report(cycle, _describe(seen["data"][cycle]))
        for cycle, valid in enumerate(seen["valid"])
        if valid
    ]
    errors = [_Report(cycle, FRAMING_ERROR) for cycle, error in enumerate(seen["error"]) if error]
    return sorted(received + errors)


class _ReceiverBench(Testbench):
    may_be_unknown = ("data",)

    def __init__(self, part: Part) -> None:
        self._trials = _trials(part.parameters["divisor"])
        self._lines = [_line(trial, part) for trial in self._trials]
        self._rx = in_both_lanes(np.array([line.levels for line in self._lines]).T)
        self.trial_count = len(self._trials)
        self.cycles = len(self._rx)
        self.idle = {"rx": 1}

    def drive(self, cycle: int, previous: Signals) -> Signals:
        return {"rx": self._rx[cycle]}

    def check(self, trial: int, seen: History) -> Mismatch | None:
        sent = self._trials[trial]
        deadlines = self._lines[trial].deadlines
        reports = _reports(seen)
        wanted = [_describe(frame) for frame in sent.frames]
        for place, expected in enumerate([*wanted, NOTHING]):
            report = reports[place] if place < len(reports) else _Report(self.cycles, NOTHING)
            if place < len(deadlines) and report.cycle > deadlines[place]:
                report = _Report(deadlines[place], NOTHING)
            if report.what != expected:
                is_repeat = place > 0 and report.cycle == reports[place - 1].cycle + 1
                hint = "valid and error are high for one clock only." if is_repeat else sent.hint
                what = f"it gives {report.what}, expected {expected}{sent.circumstance}"
                return Mismatch(report.cycle, what, hint)
        return None
