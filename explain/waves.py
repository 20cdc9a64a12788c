"""Chosen signals of a waveform, with serial bytes decoded and idle stretches folded.

Times are in seconds.
"""

import math
import re
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

from ..sim.captures.common import CaptureError, Notify, say_nothing
from ..sim.captures.vcd import VcdFile
from ..sim.captures.vcd_signals import Signal
from ..sim.captures.vcd_values import UNKNOWN, Value
from ..sim.models.uart import FRAME_BITS, Frame, frames_in
from .radix import bus_text
from .signal_names import choose, row_names
from .times import time_text

MAX_CHANGES = 200_000
CHARACTERS_A_CHANGE = 256
"""A long value counts towards that limit once more for each so many characters or bits."""
MAX_EARLIER_CHANGES = 10_000
MAX_TEXT_LENGTH = 40
MIN_CLOCK_PULSES = 16

SERIAL = re.compile(r"(^|[._])(rxd?|txd?|line(_\w)?)$", re.I)
"""The names of signals that are taken for serial lines."""
BAUD_RATES = 300, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600
MAX_BIT_TIME_ERROR = 0.15
"""How far the shortest pulse may be from one bit, as a fraction of it, for a baud rate to fit."""
FRAMING_ERROR = "error"
"""The text of a damaged frame."""

_LEVELS = {"0": 0, "1": 1}
_CHARACTER_NAMES = {"\n": "LF", "\r": "CR", " ": "space"}

Change = tuple[float, str]
"""A time, and the value from then on."""
V = TypeVar("V")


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
    earlier: list[Change] = field(default_factory=list)
    """A bit's last changes before the diagram starts, which tell where its frames begin."""
    firings: list[float] = field(default_factory=list)
    """When an event fires. Its row is a bit that stays at 0."""
    is_text: bool = False
    """Whether the values are strings or real numbers, in which an ``x`` is only a letter."""

    @property
    def times(self) -> list[float]:
        return [time for time, _ in self.changes]

    def is_unknown(self, value: str) -> bool:
        """Whether any part of one of its values is."""
        return value == "x" if self.is_text else "x" in value.lower()

    @property
    def pulses(self) -> list[float]:
        """How long each value lasts, but for the first and the last, which may be cut short."""
        return [end - start for start, end in pairwise(self.firings or self.times[1:])]

    @property
    def is_clock(self) -> bool:
        """Whether it is a bit with many pulses, all of much the same length."""
        pulses = self.pulses
        is_level = self.is_bit and not self.firings
        return is_level and len(pulses) >= MIN_CLOCK_PULSES and max(pulses) < 1.5 * min(pulses)


def record(changes: list[tuple[float, V]], time: float, value: V) -> bool:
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


def read_waves(
    file: Path,
    patterns: list[str],
    start: float,
    end: float | None,
    radix: str = "hex",
    notify: Notify = say_nothing,
) -> tuple[list[Wave], float]:
    """The waves in a VCD file, and where they end: sooner than asked, if they change too often.

    A wave changes at that very end only if the file ends there too.
    """
    dump = VcdFile(file, notify)
    signals = choose(file, dump.header.signals, patterns, notify)
    histories = [_History(signal, start) for signal in signals]
    end = _read_changes(dump, histories, start, math.inf if end is None else end, notify)
    if end < start:
        raise CaptureError(
            f"there is nothing from {time_text(start)} on: {file} ends at {time_text(end)}"
        )
    if end < dump.seconds(dump.tick):
        for history in histories:
            history.stop_before(end)
    if end == start:  # a single instant
        notify(f"{file} ends at {time_text(end)}, and its last values are drawn for one tick more.")
        end = max(start + dump.seconds(1), math.nextafter(start, math.inf))

    waves = [
        history.wave(name, radix, dump.header.is_amaranths)
        for history, name in zip(histories, row_names(signals), strict=True)
    ]
    return waves, end


class _History:
    """One signal's values as they are read. The first is always at ``start``."""

    def __init__(self, signal: Signal, start: float) -> None:
        self.signal = signal
        self._start = start
        self._changes = [(start, UNKNOWN)]
        self._earlier: deque[Change] = deque(maxlen=MAX_EARLIER_CHANGES)
        self._firings: list[float] = []

    def add(self, time: float, value: Value) -> bool:
        """Says whether there is now more to draw."""
        if self.signal.is_event:
            if time >= self._start:
                self._firings.append(time)
            return time >= self._start
        if time < self._start and self.signal.width == 1:
            self._earlier.append((time, value.text))
        if value == Value("x" * self.signal.width):
            value = UNKNOWN
        is_new = record(self._changes, max(time, self._start), value)
        return is_new and time > self._start

    def stop_before(self, end: float) -> None:
        first, *later = self._changes
        self._changes = [first, *((time, value) for time, value in later if time < end)]
        self._firings = [time for time in self._firings if time < end]

    def wave(self, name: str, radix: str, is_amaranths: bool) -> Wave:
        if self.signal.is_event:
            return Wave(name, True, [(self._start, "0")], firings=self._firings)
        changes = []
        for time, value in self._changes:
            if value.is_bits:
                changes.append((time, bus_text(value.text, radix, self.signal.is_signed)))
            else:
                changes.append((time, _shown_text(value.text, is_amaranths)))
        is_text = not all(value.is_bits for _, value in self._changes)
        is_bit = self.signal.width == 1 and not is_text
        return Wave(name, is_bit, changes, earlier=list(self._earlier), is_text=is_text)


def _read_changes(
    dump: VcdFile, histories: list[_History], start: float, end: float, notify: Notify
) -> float:
    """Fills the histories, and gives the time up to which they are whole."""
    count = 0
    last_tick = None
    last_time = None
    for tick, index, value in dump.changes([history.signal for history in histories], end):
        time = dump.seconds(tick)
        if tick != last_tick and time == last_time and time >= start:
            raise CaptureError(f"the changes near {time_text(time)} are too close to tell apart")
        if tick != last_tick and count > MAX_CHANGES:
            notify(f"Reading stopped at {time_text(time)}, at the limit on changes: use --start.")
            return math.nextafter(time, 0)
        if histories[index].add(time, value):
            count += 1 + len(value.text) // CHARACTERS_A_CHANGE
        last_tick = tick
        last_time = time
    return min(dump.seconds(dump.tick), end)


def _shown_text(text: str, is_amaranths: bool) -> str:
    if is_amaranths:
        text = re.sub(r"/-?\d+$", "", text)  # a state's number, after its name
    text = text.rstrip(" ")  # VHDL's strings are padded
    if len(text) > MAX_TEXT_LENGTH:
        return text[: MAX_TEXT_LENGTH - 3] + "..."
    return text


def decode_serial(wave: Wave, end: float, baud: float | None, notify: Notify = say_nothing) -> None:
    """Sets the wave's frames, reading it as 8N1.

    With no baud rate given, the usual one that fits the shortest pulse is tried, and kept only if
    it gives no framing error. ``notify`` is told how that went.
    """
    rates = [baud] if baud else _rates_that_fit(wave.pulses)
    for rate in rates:
        frames = _frames_of(wave, end, 1 / rate)
        if baud or all(frame.intact for frame in frames):
            wave.frames = [Span(frame.start, frame.end, _byte_text(frame.byte)) for frame in frames]
            if frames and not baud:
                notify(f"{wave.name} is decoded at a guessed {rate} baud: --baud sets the rate.")
            return
    if wave.pulses:
        notify(f"{wave.name} fits no usual baud rate, and is not decoded: --baud sets the rate.")


def _frames_of(wave: Wave, end: float, bit_time: float) -> list[Frame]:
    """The frames that reach into the diagram. The last need only have begun its stop bit."""
    levels = [(time, _LEVELS.get(value)) for time, value in wave.earlier + wave.changes]
    _, last_level = levels[-1]
    if last_level == 1:
        end += 0.75 * bit_time  # its middle is then in reach, with no data bit made up
    start, _ = wave.changes[0]
    return [frame for frame in frames_in(levels, bit_time, end, level=None) if frame.end > start]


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
    STEPS_A_CHARACTER = 2
    """Enough for a character of a value, where steps are at their shortest."""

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
            events.update(time for wave in busy for time in wave.times + wave.firings)
            events.update(min(frame.end, end) for frame in frames)
            longest = self.MAX_IDLE * max(bit_times, default=self.step)  # so no byte is folded
            idle_times = [(a, b) for a, b in pairwise(sorted(events)) if b - a > longest]
        self.stretches = self._stretches_around(idle_times, start, end)
        self.end = end
        self.overhang = self._room_after(waves, end)
        """The steps that are drawn after the end, and stand for no time."""
        self.length = self.position(end) + self.overhang

    def _room_after(self, waves: list[Wave], end: float) -> float:
        """The steps to add, so that what happens at the very end can be seen and read."""
        texts = []
        for wave in waves:
            time, value = wave.changes[-1]
            if time == end or end in wave.firings[-1:]:
                texts.append(value)
        if not texts:
            return 0
        needed = self.STEPS_A_CHARACTER * (max(map(len, texts)) + 2)
        return min(needed, self.position(end) / 2)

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
