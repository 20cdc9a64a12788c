"""Chosen signals of a waveform, with serial bytes decoded and idle stretches folded.

Times are in seconds.
"""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ..sim.captures.common import CaptureError, listed
from ..sim.captures.vcd import Variable, VcdFile
from ..sim.models.uart import FRAME_BITS, frames_in

MAX_SIGNALS = 40
MAX_CHANGES = 200_000
MAX_TEXT_LENGTH = 40
MAX_DECIMAL_BITS = 1000
"""A wider bus is shown in hexadecimal, even if decimal was asked for."""
MIN_CLOCK_PULSES = 16
MAX_TIME_DIGITS = 6

SERIAL = re.compile(r"(^|[._])(rxd?|txd?|line(_\w)?)$", re.I)
"""The names of signals that are taken for serial lines."""
BAUD_RATES = 300, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600
MAX_BIT_TIME_ERROR = 0.15
"""How far the shortest pulse may be from one bit, as a fraction of it, for a baud rate to fit."""
FRAMING_ERROR = "error"
"""The text of a damaged frame."""

_LEVELS = {"0": 0, "1": 1}
_VHDL_LEVELS = str.maketrans("lhuw-", "01xxx")
_CHARACTER_NAMES = {"\n": "LF", "\r": "CR", " ": "space"}
_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "ps": 1e-12}

Change = tuple[float, str]
"""A time, and the value from then on."""


class Span(NamedTuple):
    """A text that applies from ``start`` to ``end``: times, or positions in a figure."""

    start: float
    end: float
    text: str

    @property
    def length(self) -> float:
        return self.end - self.start


@dataclass
class Wave:
    """One row of a timing diagram."""

    name: str
    is_bit: bool
    changes: list[Change]
    """A bit is ``0``, ``1``, ``x`` or ``z``, and a bus has its value as text."""
    frames: list[Span] = field(default_factory=list)
    """The bytes on a serial line, once it has been decoded."""

    @property
    def times(self) -> list[float]:
        return [time for time, _ in self.changes]

    @property
    def pulses(self) -> list[float]:
        """How long each value lasts, but for the first and the last, which may be cut short."""
        return [end - start for start, end in pairwise(self.times[1:])]

    @property
    def is_clock(self) -> bool:
        """Whether it is a bit with many pulses, all of much the same length."""
        pulses = self.pulses
        return self.is_bit and len(pulses) >= MIN_CLOCK_PULSES and max(pulses) < 1.5 * min(pulses)


def record(changes: list[Change], time: float, value: str) -> bool:
    """Adds a value if it is new, and says whether it was. It replaces one at the same time."""
    if changes:
        last_time, _ = changes[-1]
        if last_time == time:
            changes.pop()
    if changes:
        _, last_value = changes[-1]
        if last_value == value:
            return False
    changes.append((time, value))
    return True


def seconds(text: str) -> float:
    """Reads a time such as ``1.5ms`` or ``0,026 s``. Only zero may go without a unit."""
    spelled = text.strip().lower().replace("μ", "µ")  # the Greek letter, and the micro sign
    match = re.fullmatch(r"(\d*[.,]?\d+)\s*([muµnp]?s)?", spelled)
    if match:
        digits, unit = match.groups()
        number = float(digits.replace(",", "."))
        if unit or number == 0:
            return number * _UNITS[unit or "s"]
    raise CaptureError(f"cannot read the time {text!r}: write it with a unit, as in 1.5ms")


def time_text(time: float, step: float = 0) -> str:
    """A time with its unit, and enough digits to tell apart times that are ``step`` apart."""
    if not time:
        return "0"
    unit = next((unit for unit in ("s", "ms", "us", "ns") if abs(time) >= _UNITS[unit]), "ps")
    digits = _digits_to_resolve(step, unit) if step else 3
    number = f"{time / _UNITS[unit]:.{digits}f}"
    if digits:
        number = number.rstrip("0").rstrip(".")
    return f"{number} {unit}"


def _digits_to_resolve(step: float, unit: str) -> int:
    for digits in range(MAX_TIME_DIGITS):
        if 10**-digits * _UNITS[unit] <= step:
            return digits
    return MAX_TIME_DIGITS


def read_waves(
    file: Path, patterns: list[str], start: float, end: float | None, radix: str = "hex"
) -> tuple[list[Wave], float]:
    """The waves in a VCD file, and where they end: sooner than asked, if they change too often."""
    dump = VcdFile(file)
    chosen = _choose(file, dump.variables, patterns)
    if end is None:
        end = float("inf")
    changes = _read_changes(dump, chosen, start, end)
    end = min(dump.time * dump.seconds, end)
    if end <= start:
        raise CaptureError(
            f"there is nothing from {time_text(start)} on: {file} is shorter, or --end is sooner"
        )

    waves = []
    for variable, name in zip(chosen, _short_names(chosen), strict=True):
        is_bit = variable.width == 1 and not variable.is_text
        shown = [(time, _shown(variable, value, radix)) for time, value in changes[variable.code]]
        waves.append(Wave(name, is_bit, shown))
    return waves, end


def _read_changes(
    dump: VcdFile, chosen: list[Variable], start: float, end: float
) -> dict[str, list[Change]]:
    """The changes by each variable's code. The first is always at ``start``."""
    changes = {variable.code: [(start, "x")] for variable in chosen}
    count = 0
    for tick, code, value in dump.changes(changes):
        time = tick * dump.seconds
        if time > end or count > MAX_CHANGES:
            break
        is_new = record(changes[code], max(time, start), value)
        if is_new and time > start:
            count += 1
    return changes


def _short_names(variables: list[Variable]) -> list[str]:
    """Each one's own name, with its block's before it where two have the same."""
    paths = [variable.path.split(".") for variable in variables]
    uses = Counter(path[-1] for path in paths)
    return [".".join(path[-2:]) if uses[path[-1]] > 1 else path[-1] for path in paths]


def _choose(file: Path, variables: list[Variable], patterns: list[str]) -> list[Variable]:
    """With no pattern, the signals of the highest scope that has any."""
    if not variables:
        raise CaptureError(f"{file} holds no signals")
    chosen = [] if patterns else _highest(variables)[:MAX_SIGNALS]
    for pattern in patterns:
        found = _matching(variables, pattern)
        if not found:
            paths = [variable.path for variable in sorted(variables, key=_depth)]
            raise CaptureError(f"no signal matches {pattern!r}; {file} has {listed(paths)}")
        chosen += found if "*" in pattern else _highest(found)
    chosen = list(dict.fromkeys(chosen))
    if len(chosen) > MAX_SIGNALS:
        raise CaptureError(f"{len(chosen)} signals match, and a figure takes up to {MAX_SIGNALS}")
    return chosen


def _matching(variables: list[Variable], pattern: str) -> list[Variable]:
    """The signals whose paths end in the pattern; failing those, the signals of such blocks."""
    glob = "*." + pattern.lower().replace("/", ".").replace("[", "[[]")  # a bracket is literal

    def matches(path: str) -> bool:
        return fnmatchcase(f".{path.lower()}", glob)

    signals = [variable for variable in variables if matches(variable.path)]
    return signals or [variable for variable in variables if matches(_scope(variable))]


def _scope(variable: Variable) -> str:
    scope, _, _ = variable.path.rpartition(".")
    return scope


def _depth(variable: Variable) -> int:
    return variable.path.count(".")


def _highest(variables: list[Variable]) -> list[Variable]:
    depth = min(map(_depth, variables))
    return [variable for variable in variables if _depth(variable) == depth]


def _shown(variable: Variable, value: str, radix: str) -> str:
    if variable.is_text:
        return re.sub(r"/\d+$", "", value)[:MAX_TEXT_LENGTH]  # Amaranth adds a state's number
    bits = value.lower().translate(_VHDL_LEVELS)
    is_number = bits and not bits.strip("01")
    if not is_number:
        return "z" if set(bits) == {"z"} else "x"
    if radix == "bin" or variable.width == 1:
        return bits.zfill(variable.width)
    if radix == "hex" or len(bits) > MAX_DECIMAL_BITS:
        return f"{int(bits, 2):X}"
    return str(int(bits, 2))


def decode_serial(wave: Wave, end: float, baud: float | None) -> None:
    """Sets the wave's frames, reading it as 8N1.

    With no baud rate given, the usual one that fits the shortest pulse is tried, and kept only if
    it gives no framing error.
    """
    levels = [(time, _LEVELS.get(value)) for time, value in wave.changes]
    rates = [baud] if baud else _rates_that_fit(wave.pulses)
    for rate in rates:
        frames = frames_in(levels, 1 / rate, end, level=None)
        if baud or all(frame.intact for frame in frames):
            wave.frames = [Span(frame.start, frame.end, _byte_text(frame.byte)) for frame in frames]


def _rates_that_fit(pulses: list[float]) -> list[int]:
    if not pulses:
        return []
    shortest = min(pulses)
    return [rate for rate in BAUD_RATES if abs(shortest * rate - 1) < MAX_BIT_TIME_ERROR]


def _byte_text(byte: int | None) -> str:
    if byte is None:
        return FRAMING_ERROR
    character = chr(byte)
    if character in _CHARACTER_NAMES:
        return _CHARACTER_NAMES[character]
    if character.isascii() and character.isprintable():
        return character
    return f"0x{byte:02X}"


class Stretch(NamedTuple):
    """A part of the time axis that is drawn to scale, and the position at which it starts."""

    start: float
    end: float
    position: float


class Axis:
    """Time against position, in *steps*: one is the usual time between two changes.

    With ``fold``, a long time in which only clocks change is cut out, and a fold stands in its
    place. If a bit changes once a second from 0 to 5 s and next at 100 s, a step is a second. The
    stretch up to 6.5 s is drawn to scale, a fold takes three steps, and 98.5 s is at position 9.5.
    """

    # In steps.
    FOLD = 3
    """The width of a fold."""
    MARGIN = 1.5
    """How much of an idle time is kept on each side of its fold."""
    MAX_IDLE = 15
    """An idle time that is any longer is folded."""
    MIN_LENGTH = 20
    """The whole axis is at least so long before folding, unless it has serial frames."""

    def __init__(self, waves: list[Wave], start: float, end: float, fold: bool) -> None:
        busy = [wave for wave in waves if not wave.is_clock] or waves
        frames = [frame for wave in waves for frame in wave.frames]
        bit_times = [frame.length / FRAME_BITS for frame in frames]
        if bit_times:
            self.step = min(bit_times)
        else:
            pulses = [pulse for wave in busy for pulse in wave.pulses]
            self.step = min(median(pulses or [end - start]), (end - start) / self.MIN_LENGTH)

        idle_times = []
        if fold:
            events = {start, end}
            events.update(time for wave in busy for time in wave.times)
            events.update(min(frame.end, end) for frame in frames)
            longest = self.MAX_IDLE * max(bit_times, default=self.step)  # so no byte is folded
            idle_times = [(a, b) for a, b in pairwise(sorted(events)) if b - a > longest]
        self.stretches = self._stretches_around(idle_times, start, end)
        self.length = self.position(end)

    def _stretches_around(
        self, idle_times: list[tuple[float, float]], start: float, end: float
    ) -> list[Stretch]:
        stretches = []
        position = 0.0
        margin = self.MARGIN * self.step
        for idle_from, idle_until in idle_times:
            stretches.append(Stretch(start, idle_from + margin, position))
            position += (idle_from + margin - start) / self.step + self.FOLD
            start = idle_until - margin
        stretches.append(Stretch(start, end, position))
        return stretches

    def position(self, time: float) -> float:
        """A time that was folded away is in the middle of its fold."""
        begun = bisect_right(self.stretches, time, key=lambda stretch: stretch.start)
        stretch = self.stretches[max(0, begun - 1)]
        position = stretch.position + (min(time, stretch.end) - stretch.start) / self.step
        if time > stretch.end:
            position += self.FOLD / 2
        return position

    def time(self, position: float) -> float:
        """A position within a fold gives the time at which the fold begins."""
        begun = bisect_right(self.stretches, position, key=lambda stretch: stretch.position)
        stretch = self.stretches[max(0, begun - 1)]
        return min(stretch.end, stretch.start + (position - stretch.position) * self.step)

    @property
    def folds(self) -> list[float]:
        """The position at which each fold begins."""
        return [stretch.position - self.FOLD for stretch in self.stretches[1:]]
