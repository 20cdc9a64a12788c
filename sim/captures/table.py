"""CSV as PulseView, sigrok-cli and Saleae Logic save it, or as a spreadsheet saves it again.

Nothing about the form is fixed, so it is worked out from the *head*: the lines before the first row
that looks like data. ::

    ; Samplerate: 9.6 kHz       comments may give the sample rate and the channels' names
    Time [s],TX,RX              titles may name the columns, and give the unit of time
    0.000104,1,0                a row has a time or a sample's number, or neither, and then levels
"""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from .common import CaptureError, Levels, hertz, lines_of, pick_channel
from .table_times import time_reader

MAX_HEAD_LINES = 100

_DELIMITERS = "\t;|,"
"""In order of preference. The comma is last, since it may also be a decimal point."""
_COMMENT_MARKS = (";", "#")
_LEVELS = {"0": 0, "1": 1}
_TIME_TITLE = re.compile(r"(time|samples?|(milli|micro|nano|pico|femto)?seconds)\b.*", re.I)

_NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class _Head:
    """The lines before the data, and the first row of the data."""

    lines: list[str]
    delimiter: str
    first_line: _NumberedLine
    first_row: list[str]

    def samplerate(self) -> float | None:
        match = re.search(r"Samplerate: *(?P<rate>[\d.]+ *\w+)", "".join(self.lines))
        return hertz(match["rate"]) if match else None

    def titles(self) -> list[str]:
        """The last line that is no comment and has a cell for every column, or else blanks."""
        for line in reversed(self.lines):
            is_comment = line.lstrip('"').startswith(_COMMENT_MARKS)
            cells = _cells(line, self.delimiter)
            if not is_comment and len(cells) >= len(self.first_row):
                return cells
        return ["" for _ in self.first_row]

    def channel_names(self, titles: list[str]) -> list[str]:
        """The channels' titles if they tell anything, or else sigrok's list, or else numbers."""
        if not set(titles) <= {"logic", ""}:
            return titles
        return self._listed_channels() or [str(number) for number in range(len(titles))]

    def _listed_channels(self) -> list[str]:
        match = re.search(r"Channels \(\d+/\d+\): *(?P<names>.*)", "".join(self.lines))
        if not match:
            return []
        return [name for name in re.split(r'\s*[,;\t"]\s*', match["names"].strip()) if name]


def levels(file: Path, channel: str | None, samplerate: float | None) -> Levels:
    """The levels of one column. A ``samplerate`` that is given wins over the file's own."""
    lines = enumerate(lines_of(file), 1)
    head = _read_head(file, lines)
    titles = head.titles()
    first_cell = head.first_row[0]
    if _TIME_TITLE.fullmatch(titles[0]) or first_cell not in _LEVELS:
        time_title = titles[0]
        column = 1 + pick_channel(file, head.channel_names(titles[1:]), channel)
    else:
        time_title = None
        column = pick_channel(file, head.channel_names(titles), channel)
    seconds_of = time_reader(file, time_title, first_cell, samplerate or head.samplerate())
    min_cells = max(len(head.first_row), column + 1)

    row = 0
    last_time = -math.inf
    last_level = -1  # neither 0 nor 1, so that the first row is a change
    for number, line in chain([head.first_line], lines):
        cells = _cells(line, head.delimiter)
        if not cells or line.startswith(_COMMENT_MARKS):
            continue
        if len(cells) < min_cells:
            raise CaptureError(f"{file}:{number}: the row is short; is the file truncated?")
        try:
            time = seconds_of(cells[0], row)
            level = _LEVELS[cells[column]]
        except (ValueError, KeyError, TypeError, OverflowError):
            raise CaptureError(f"{file}:{number}: expected a time, and levels of 0 or 1") from None
        if not last_time <= time < math.inf:
            raise CaptureError(f"{file}:{number}: the time goes backwards")
        if level != last_level:
            yield time, level
        row += 1
        last_time = time
        last_level = level
    yield last_time, last_level


def _read_head(file: Path, lines: Iterator[_NumberedLine]) -> _Head:
    """Take lines up to and including the first row of data."""
    head: list[str] = []
    for number, line in lines:
        delimiter = next((each for each in _DELIMITERS if each in line), ",")
        cells = _cells(line, delimiter)
        if not cells:
            continue
        if _is_data(cells):
            return _Head(head, delimiter, (number, line), cells)
        head.append(line)
        if len(head) > MAX_HEAD_LINES:
            break
    raise CaptureError(f"{file} has no rows of levels, 0 or 1: export digital channels as CSV")


def _is_data(cells: list[str]) -> bool:
    """Whether a row is a level alone, or a number and then levels."""
    first, *others = cells
    if not others:
        return first in _LEVELS
    is_number = re.match(r"[-+]?[.,]?\d", first) is not None
    return is_number and all(cell in _LEVELS for cell in others)


def _cells(line: str, delimiter: str) -> list[str]:
    """A line's cells, without their quotes and spaces, and without the empty ones at its end."""
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            cells = [line]
    else:
        cells = line.split(delimiter)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
