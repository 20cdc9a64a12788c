"""A receiver may sample where it likes, so long as it copes with what a real line does."""

import random
from dataclasses import dataclass

import numpy as np

from ...netlist.readers import GateList
from ..task import Part
from ..verdict import Finding
from .serial_tx import BYTES, frame_of
from .trials import Fault, try_out, unsynchronised

BITS, ERROR = 38, "a framing error"


@dataclass(frozen=True)
class _Trial:
    what: str
    hint: str
    frames: list[int | None]
    """``None`` is a frame with a low stop bit, after which the line stays low for a time."""
    skew: float = 0
    phase: float = 0
    spike: int | None = None


def _trials(divisor: int) -> list[_Trial]:
    chance = random.Random(0)
    trials = [
        _Trial("", "Check the order of the bits, and sample each in its middle.", [b])
        for b in BYTES
    ]
    for skew in 0, 0.025, -0.025:
        what = (
            f", from a sender 2.5% {'fast' if skew > 0 else 'slow'}" if skew else ", back to back"
        )
        hint = "Sample mid-bit, and listen again from the middle of the stop bit, not its end."
        trials += [
            _Trial(what, hint, [*chance.choices(BYTES, k=3)], skew, n / 40) for n in range(40)
        ]
    hint = "A low stop bit gives error, and not valid. Then wait for the line to rise."
    trials += [_Trial(", around a broken frame", hint, [None, byte]) for byte in BYTES[:8]]
    hint = "Look at the start bit again in its middle, and forget it if it has gone."
    trials.append(_Trial(", after a spike on the idle line", hint, [], spike=divisor))
    hint = "Take three samples around the middle of each bit, and let them vote."
    for byte in 0x4B, 0xB4:
        trials += [
            _Trial(", with a spike in it", hint, [byte], spike=at)
            for at in range(2 * divisor, 10 * divisor)
        ]
    return trials


def _line(trial: _Trial, part: Part) -> tuple[np.ndarray, list[int]]:
    """The level in each cycle, and the cycle by which each frame must have been reported."""
    divisor, bits, ends = part.parameters["divisor"], [1], []
    bit_time = divisor / (1 + trial.skew)
    for byte in trial.frames:
        bits += [*frame_of(0x4B, False)[:-1], 0] if byte is None else frame_of(byte, part.msb_first)
        ends.append(round((len(bits) + 1) * bit_time))
        bits += [0] * 12 + [1] * 2 if byte is None else []
    places = ((np.arange(BITS * divisor) + trial.phase) / bit_time).astype(int)
    levels = np.array(bits + [1] * 2 * BITS)[places]
    if trial.spike is not None:
        levels[trial.spike] ^= 1
    return levels, ends


def judge(part: Part, answer: GateList) -> Finding:
    trials = _trials(part.parameters["divisor"])
    lines = [_line(trial, part) for trial in trials]
    rx = np.array([levels for levels, _ in lines] * 2).T

    def check(number: int, seen: dict[str, list[int]]) -> Fault | None:
        trial, ends = trials[number], lines[number][1]
        wanted = [ERROR if byte is None else f"the byte 0x{byte:02X}" for byte in trial.frames]
        events = [
            (c, f"the byte 0x{seen['data'][c]:02X}") for c, high in enumerate(seen["valid"]) if high
        ]
        events = sorted(
            events + [(cycle, ERROR) for cycle, high in enumerate(seen["error"]) if high]
        )
        for place, expected in enumerate([*wanted, "nothing"]):
            cycle, got = events[place] if place < len(events) else (len(rx), "nothing")
            if place < len(ends) and cycle > ends[place]:
                cycle, got = ends[place], "nothing"
            if got != expected:
                repeated = place and cycle == events[place - 1][0] + 1
                hint = "valid and error are high for one clock only." if repeated else trial.hint
                return cycle, f"it gives {got}, expected {expected}{trial.what}", hint
        return None

    finding = try_out(
        part, answer, len(trials), len(rx), {"rx": 1}, lambda cycle, _: {"rx": rx[cycle]}, check
    )
    return (finding.passed and unsynchronised(part, answer, "rx")) or finding
