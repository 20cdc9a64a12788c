"""The 8N1 frame, and the one decoder of it.

    idle  start  d0  d1  d2  d3  d4  d5  d6  d7  stop  idle
    ‾‾‾‾‾|_____|═══|═══|═══|═══|═══|═══|═══|═══|‾‾‾‾‾‾‾‾‾‾‾
         ↑  ^    ^   ^   ^   ^   ^   ^   ^   ^    ^

A falling edge (↑) on an idle line starts a frame, and each bit is then sampled once, in its middle
(^). Times are in any one unit: nanoseconds, cycles or seconds.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

FRAME_BITS = 10
Level = int | None
"""0 or 1; or ``None`` where a waveform has ``x`` or ``z``."""


def frame_bits(byte: int) -> list[int]:
    """Start bit, data from the least significant bit, stop bit."""
    data = [byte >> bit & 1 for bit in range(8)]
    return [0, *data, 1]


@dataclass(frozen=True)
class Frame:
    """One frame as it was received."""

    start: float
    end: float
    data: int
    """The data bits as sampled, even in a damaged frame."""
    intact: bool
    """Whether every bit was 0 or 1, and the stop bit 1."""

    @property
    def byte(self) -> int | None:
        """The data of an intact frame, and else ``None``."""
        return self.data if self.intact else None


class FrameDecoder:
    """Is told of a line's changes, in order of time, and gathers its frames.

    ``is_misread`` is asked at each sample, and inverts that sample by answering ``True``.
    """

    def __init__(
        self, bit_time: float, level: Level, is_misread: Callable[[], bool] = lambda: False
    ) -> None:
        self._bit_time = bit_time
        self._level = level
        self._is_misread = is_misread
        self._start: float | None = None
        self._samples: list[Level] = []
        self._frames: list[Frame] = []

    @property
    def busy_until(self) -> float | None:
        """When the frame under way will have its last sample; ``None`` if there is no frame."""
        if self._start is None:
            return None
        return self._start + (FRAME_BITS - 0.5) * self._bit_time

    def change(self, time: float, level: Level) -> None:
        """The line has this level from ``time`` on."""
        self._sample_before(time)
        is_falling = self._level == 1 and level == 0
        if is_falling and self._start is None:
            self._start = time
        self._level = level

    def take(self, time: float) -> list[Frame]:
        """The frames whose last sample was before ``time``. Each is given once."""
        self._sample_before(time)
        frames = self._frames
        self._frames = []
        return frames

    def _sample_before(self, time: float) -> None:
        while self._start is not None:
            middle = self._start + (len(self._samples) + 0.5) * self._bit_time
            if middle >= time:
                return
            self._samples.append(self._sample())
            if self._samples[0] != 0:  # a start bit that did not last
                self._fall_idle()
            elif len(self._samples) == FRAME_BITS:
                self._frames.append(self._frame(self._start))
                self._fall_idle()

    def _sample(self) -> Level:
        if self._level is None:
            return None
        return self._level ^ self._is_misread()

    def _frame(self, start: float) -> Frame:
        _, *data_bits, stop_bit = self._samples
        data = sum(1 << place for place, bit in enumerate(data_bits) if bit)
        intact = stop_bit == 1 and None not in data_bits
        return Frame(start, start + FRAME_BITS * self._bit_time, data, intact)

    def _fall_idle(self) -> None:
        self._start = None
        self._samples = []


def frames_in(
    changes: Iterable[tuple[float, Level]], bit_time: float, end: float, level: Level = 1
) -> list[Frame]:
    """The frames of a recorded line, which had ``level`` before its first change."""
    decoder = FrameDecoder(bit_time, level)
    for time, changed_to in changes:
        if time >= end:
            break
        decoder.change(time, changed_to)
    return decoder.take(end)
