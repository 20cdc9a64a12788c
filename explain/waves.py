"""Chosen signals of a waveform, with serial bytes decoded and idle stretches folded."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path
from statistics import median

from ..sim.captures.common import CaptureError, listed
from ..sim.captures.vcd import Variable, VcdFile
from ..sim.models.uart import frames_in

MAX_SIGNALS, MAX_CHANGES = 40, 200_000
SERIAL = re.compile(r"(^|[._])(rxd?|txd?|line(_\w)?)$", re.I)
BAUD_RATES = 300, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600
_LEVELS = {"0": 0, "1": 1}
_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "ps": 1e-12}


@dataclass
class Wave:
    name: str
    is_bit: bool
    changes: list[tuple[float, str]]
    """Seconds, and ``0``, ``1``, ``x`` or ``z``; or for a bus, its value as text."""
    frames: list[tuple[float, float, str]] = field(default_factory=list)

    def at(self, time: float) -> str:
        return self.changes[max(0, bisect_right(self.changes, time, key=lambda c: c[0]) - 1)][1]

    @property
    def is_clock(self) -> bool:
        gaps = [b - a for (a, _), (b, _) in pairwise(self.changes[1:])]
        return self.is_bit and len(gaps) > 15 and max(gaps) < 1.5 * min(gaps)


def seconds(text: str) -> float:
    match = re.fullmatch(r"(\d*[.,]?\d+)\s*([muµnp]?s)?", text.strip().lower().replace("μ", "µ"))
    if not match or not (match[2] or not float(match[1].replace(",", "."))):
        raise CaptureError(f"cannot read the time {text!r}: write it with a unit, as in 1.5ms")
    return float(match[1].replace(",", ".")) * _UNITS[match[2] or "s"]


def read_waves(
    file: Path, patterns: list[str], start: float, end: float | None, radix: str = "hex"
) -> tuple[list[Wave], float]:
    """The waves, and where they end: sooner than asked, if they change too often."""
    dump = VcdFile(file)
    chosen = _choose(file, dump.variables, patterns)
    changes: dict[str, list[tuple[float, str]]] = {each.code: [(start, "x")] for each in chosen}
    count = 0
    for tick, code, value in dump.changes(changes):
        if (end is not None and tick * dump.seconds > end) or count > MAX_CHANGES:
            break
        time, seen = max(tick * dump.seconds, start), changes[code]
        if seen[-1][0] == time:
            seen.pop()
        if not seen or seen[-1][1] != value:
            seen.append((time, value))
            count += time > start
    stop = min(dump.time * dump.seconds, float("inf") if end is None else end)
    if stop <= start:
        raise CaptureError(
            f"there is nothing from {time_text(start)} on: {file} is shorter, or --end is sooner"
        )

    short = Counter(each.path.rpartition(".")[2] for each in chosen)
    waves = []
    for each in chosen:
        *scope, name = each.path.split(".")
        name = ".".join([*scope[-1:], name]) if short[name] > 1 else name
        is_bit = each.width == 1 and not each.is_text
        waves.append(
            Wave(name, is_bit, [(t, _shown(each, v, radix)) for t, v in changes[each.code]])
        )
    return waves, stop


def _choose(file: Path, variables: list[Variable], patterns: list[str]) -> list[Variable]:
    """With no pattern, the signals of the highest scope that has any."""
    if not variables:
        raise CaptureError(f"{file} holds no signals")
    top = min(each.path.count(".") for each in variables)
    chosen = (
        []
        if patterns
        else [each for each in variables if each.path.count(".") == top][:MAX_SIGNALS]
    )
    for pattern in patterns:
        text = pattern.lower().replace("/", ".").replace("[", "[[]")
        found = [v for v in variables if fnmatchcase(f".{v.path.lower()}", f"*.{text}")]
        found = found or [
            v
            for v in variables
            if fnmatchcase(f".{v.path.lower().rpartition('.')[0]}", f"*.{text}")
        ]
        if not found:
            names = [each.path for each in sorted(variables, key=lambda each: each.path.count("."))]
            raise CaptureError(f"no signal matches {pattern!r}; {file} has {listed(names)}")
        highest = min(each.path.count(".") for each in found)
        chosen += (each for each in found if "*" in text or each.path.count(".") == highest)
    if len(chosen := list(dict.fromkeys(chosen))) > MAX_SIGNALS:
        raise CaptureError(f"{len(chosen)} signals match, and a figure takes up to {MAX_SIGNALS}")
    return chosen


def _shown(variable: Variable, value: str, radix: str) -> str:
    if variable.is_text:
        return re.sub(r"/\d+$", "", value)[:40]  # Amaranth adds a state's number
    bits = value.lower().translate(str.maketrans("lhuw-", "01xxx"))
    if not bits or bits.strip("01"):
        return "z" if set(bits) == {"z"} else "x"
    if radix == "bin" or variable.width == 1:
        return bits.zfill(variable.width)
    return f"{int(bits, 2):X}" if radix == "hex" or len(bits) > 1000 else str(int(bits, 2))


def decode_serial(wave: Wave, end: float, baud: float | None) -> None:
    """As 8N1. With no baud rate given, the usual one that fits the shortest pulse is tried, and
    kept only if it gives no framing error."""
    pulses = [b - a for (a, _), (b, _) in pairwise(wave.changes[1:])]
    rates = (
        [baud] if baud else [r for r in BAUD_RATES if pulses and abs(min(pulses) * r - 1) < 0.15]
    )
    levels = [(time, _LEVELS.get(value)) for time, value in wave.changes]
    for rate in rates:
        frames = frames_in(levels, 1 / rate, end, level=None)
        if baud or all(frame.intact for frame in frames):
            wave.frames = [(frame.start, frame.end, _byte(frame.byte)) for frame in frames]


def _byte(value: int | None) -> str:
    if value is None:
        return "error"
    return {10: "LF", 13: "CR", 32: "space"}.get(
        value, chr(value) if 32 < value < 127 else f"0x{value:02X}"
    )


def time_text(time: float, step: float = 0) -> str:
    """With enough digits to tell apart times that are ``step`` apart."""
    unit = next((u for u in ("s", "ms", "us", "ns") if abs(time) >= _UNITS[u]), "ps")
    digits = next((n for n in range(7) if 10**-n * _UNITS[unit] <= step), 6) if step else 3
    number = f"{time / _UNITS[unit]:.{digits}f}"
    return f"{number.rstrip('0').rstrip('.') if digits else number} {unit}" if time else "0"


class Axis:
    """Time against position, in *steps*: one is the usual time between two changes."""

    FOLD = 3

    def __init__(self, waves: list[Wave], start: float, end: float, fold: bool) -> None:
        busy = [wave for wave in waves if not wave.is_clock] or waves
        moments = {start, end, *(t for wave in busy for t, _ in wave.changes)}
        moments |= {min(stop, end) for wave in waves for _, stop, _ in wave.frames}
        times = sorted(moments)
        own = [b - a for wave in busy for (a, _), (b, _) in pairwise(wave.changes[1:])]
        frames = [(stop - begin) / 10 for wave in waves for begin, stop, _ in wave.frames]
        self.step = min(frames) if frames else min(median(own or [end - start]), (end - start) / 20)
        idle = 15 * max([self.step, *frames])

        self.stretches: list[tuple[float, float, float]] = []
        """Those that are drawn to scale: from when, until when, and at what position."""
        begin, position, margin = start, 0.0, 1.5 * self.step
        for before, after in pairwise(times):
            if fold and after - before > idle:
                self.stretches.append((begin, before + margin, position))
                position += (before + margin - begin) / self.step + self.FOLD
                begin = after - margin
        self.stretches.append((begin, end, position))
        self.length = self.position(end)

    def position(self, time: float) -> float:
        begin, end, position = self.stretches[
            max(0, bisect_right(self.stretches, time, key=lambda s: s[0]) - 1)
        ]
        return position + (min(time, end) - begin) / self.step + self.FOLD / 2 * (time > end)

    def time(self, position: float) -> float:
        begin, end, first = self.stretches[
            max(0, bisect_right(self.stretches, position, key=lambda s: s[2]) - 1)
        ]
        return min(end, begin + (position - first) * self.step)

    @property
    def folds(self) -> list[float]:
        """Where each begins."""
        return [position - self.FOLD for *_, position in self.stretches[1:]]
