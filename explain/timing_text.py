"""A timing diagram as lines of text. A ``~`` is a fold, and a ``^`` is an event::

       |0            |1 ms
valid  ____-----_~___----
data   |00=|4B=======|2B=
"""

from collections.abc import Iterator
from typing import NamedTuple

from .drawing import printable
from .strips import Strip, cut_into_strips, note_on_the_rest
from .waves import Axis, Wave

# In characters.
MIN_WIDTH = 30
MIN_STEP = 1
TICKS_APART = 14

_LEVELS = {"0": "_", "1": "-", "z": "."}


class _Mark(NamedTuple):
    """Text to write into a line, over whatever is there."""

    x: float
    text: str


def timing_text(waves: list[Wave], axis: Axis, columns: int) -> list[str]:
    """The diagram for a terminal that is ``columns`` wide."""
    margin = max(len(wave.name) for wave in waves) + 2
    width = max(MIN_WIDTH, columns - margin - 1)
    strips = cut_into_strips(waves, axis, width, MIN_STEP)
    lines: list[str] = []
    for strip in strips:
        if lines:
            lines.append("")
        for name, row in _rows(strip, waves, width):
            lines.append((printable(name).ljust(margin) + row).rstrip())
    if note := note_on_the_rest(strips):
        lines.append(note)
    return lines


def _rows(strip: Strip, waves: list[Wave], width: int) -> Iterator[tuple[str, str]]:
    """Each row of the strip, with the name that goes before it."""
    length = round(strip.high - strip.low)
    ticks = [_Mark(x, f"|{time}") for x, time in strip.ticks(TICKS_APART)]
    yield "", _written([_whole(tick, width + 1) for tick in ticks], width + 1)
    for wave in waves:
        if strip.frames(wave):
            yield "", _written(_frame_marks(strip, wave), length)
        marks = _value_marks(strip, wave, length)
        if wave.is_bit:
            marks += _fold_marks(strip)
        marks += [_Mark(min(x, length - 1), "^") for x in strip.firings(wave)]
        yield wave.name, _written(marks, length)


def _whole(tick: _Mark, length: int) -> _Mark:
    """A time that the line's end would cut into another number is left out."""
    if round(tick.x) + len(tick.text) > length:
        return _Mark(tick.x, "|")
    return tick


def _written(marks: list[_Mark], length: int) -> str:
    cells = [" "] * length
    for x, text in marks:
        start = round(x)
        cells[start : start + len(text)] = text
    return "".join(cells[:length])


def _frame_marks(strip: Strip, wave: Wave) -> list[_Mark]:
    """Each byte in brackets, if there is room for it."""
    marks = []
    for frame in strip.frames(wave):
        if frame.length >= len(frame.text) + 2:
            inside = round(frame.end) - round(frame.start) - 2
            marks.append(_Mark(frame.start, f"[{frame.text.center(inside)}]"))
    return marks


def _value_marks(strip: Strip, wave: Wave, length: int) -> list[_Mark]:
    """A value too short for a character of its own shows as ``|`` or ``#``, over its neighbour."""
    marks = []
    glitches = []
    for start, end, value in strip.values(wave):
        size = round(end) - round(start)
        if size == 0:
            glitches.append(_Mark(min(start, length - 1), "|" if wave.is_bit else "#"))
        elif wave.is_bit:
            marks.append(_Mark(start, _LEVELS.get(value, "x") * size))
        else:
            shown = printable(value) if len(value) < size else ""
            marks.append(_Mark(start, f"|{shown}".ljust(size, "=")))
    return marks + glitches


def _fold_marks(strip: Strip) -> list[_Mark]:
    marks = []
    for fold in strip.axis.folds:
        if strip.low <= fold * strip.scale < strip.high - 0.5:
            middle = (fold + Axis.FOLD / 2) * strip.scale - strip.low
            marks.append(_Mark(middle - 0.5, "~"))
    return marks
