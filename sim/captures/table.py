"""CSV as PulseView, sigrok-cli and Saleae Logic save it, or as a spreadsheet saves it again.

Nothing about the form is fixed, so it is worked out from the *head*: the lines before the first row
that looks like data. ::

    ; Samplerate: 9.6 kHz       comments may give the sample rate and the channels' names
    Time [s],TX,RX              titles may name the columns, and give the unit of time
    0.000104,1,0                a row has a time or a sample's number, or neither, and then levels

A first row with a bad cell is still a row, and not the titles: it is judged like any later one.
"""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from .common import CaptureError, Levels, Notify, hertz, lines_of, pick_channel
from .table_times import time_reader

MAX_HEAD_LINES = 100
ROWS_READ_AHEAD = 10
"""Enough to tell a first column of times, which may begin with 0 and 1, from one of levels."""

_DELIMITERS = "\t;|,"
"""In order of preference. The comma is last, since it may also be a decimal point."""
_COMMENT_MARKS = (";", "#")
_LEVELS = {"0": 0, "1": 1}
_TIME_TITLE = re.compile(
    r"(time(stamp)?|samples?|(milli|micro|nano|pico|femto)?seconds)(\b|_).*", re.I
)
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?|\d{4}-\d\d-\d\d[T ]\d\d:\S+", re.I)
_NO_VALUE = re.compile(r"|[-?xz]+|n/?a|nan|null|none|#.*", re.I)
_ROW_WITHOUT_TIME = re.compile(r"(#N/A|#[A-Z/0]+[!?]|#{3,}|(?=;))(\s*[\t;|,]\s*[01])+[\s;,]*")
"""It begins like a comment, but with a spreadsheet's error, or with an empty cell."""

_NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class _Head:
    """The lines before the data, and the first rows of the data."""

    lines: list[str]
    delimiter: str
    first_lines: list[_NumberedLine]
    columns: int

    def first_column(self) -> list[str]:
        rows = [_cells(line, self.delimiter) for _, line in self.first_lines if _is_row(line)]
        return [cells[0] for cells in rows if cells]

    def samplerate(self) -> float | None:
        match = re.search(r"Samplerate: *(?P<rate>[\d.]+ *\w+)", "".join(self.lines))
        return hertz(match["rate"]) if match else None

    def titles(self) -> list[str]:
        """The last line that is no comment and has a cell for every column, or else blanks."""
        for line in reversed(self.lines):
            cells = _cells(line, self.delimiter)
            if _is_row(line) and len(cells) >= self.columns:
                return cells
        return [""] * self.columns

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


def levels(file: Path, channel: str | None, samplerate: float | None, notify: Notify) -> Levels:
    """The levels of one column. A ``samplerate`` that is given wins over the file's own."""
    lines = enumerate(lines_of(file), 1)
    head = _read_head(file, lines)
    titles = head.titles()
    first_column = head.first_column()
    has_times = any(_NUMBER.fullmatch(cell) and cell not in _LEVELS for cell in first_column)
    if _TIME_TITLE.fullmatch(titles[0]) or (has_times and len(titles) > 1):
        time_title = titles[0]
        column = 1 + pick_channel(file, head.channel_names(titles[1:]), channel)
    else:
        time_title = None
        column = pick_channel(file, head.channel_names(titles), channel)
    samplerate = samplerate or head.samplerate()
    seconds_of = time_reader(file, time_title, first_column, samplerate, notify)
    min_cells = max(head.columns, column + 1)

    row = 0
    last_time = -math.inf
    last_level = -1  # neither 0 nor 1, so that the first row is a change
    for number, line in chain(head.first_lines, lines):
        cells = _cells(line, head.delimiter)
        if not cells or not _is_row(line):
            continue
        if len(cells) < min_cells:
            raise CaptureError(f"{file}:{number}: the row is short; is the file truncated?")
        try:
            time = seconds_of(cells[0], row)
            level = _LEVELS[cells[column]]
        except (ValueError, KeyError, TypeError, OverflowError):
            raise CaptureError(f"{file}:{number}: expected a time, and levels of 0 or 1") from None
        if not math.isfinite(time):
            raise CaptureError(f"{file}:{number}: {cells[0]!r} is not a time")
        if time < last_time:
            raise CaptureError(f"{file}:{number}: the time goes backwards")
        if level != last_level:
            yield time, level
        row += 1
        last_time = time
        last_level = level
    yield last_time, last_level


def _read_head(file: Path, lines: Iterator[_NumberedLine]) -> _Head:
    """Take lines up to and including the first rows of data."""
    head: list[_NumberedLine] = []
    for number, line in lines:
        delimiter = next((each for each in _DELIMITERS if each in line), ",")
        cells = _cells(line, delimiter)
        if not cells:
            continue
        if _is_data(cells):
            length = _length_before_bad_rows([text for _, text in head], delimiter)
            rows = [*head[length:], (number, line), *islice(lines, ROWS_READ_AHEAD)]
            return _Head([text for _, text in head[:length]], delimiter, rows, len(cells))
        head.append((number, line))
        if len(head) > MAX_HEAD_LINES:
            break
    raise CaptureError(f"{file} has no rows of levels, 0 or 1: export digital channels as CSV")


def _length_before_bad_rows(head: list[str], delimiter: str) -> int:
    """How many of the lines before the first good row are comments, headings and titles."""
    rows = [index for index, line in enumerate(head) if _is_row(line)]
    length = len(head)
    for index in reversed(rows):
        if not _is_bad_row(_cells(head[index], delimiter), is_first=index == rows[0]):
            break
        length = index
    return length


def _is_bad_row(cells: list[str], is_first: bool) -> bool:
    """Whether a line that is not good data holds values, where titles would hold names."""
    if not cells or _TIME_TITLE.fullmatch(cells[0]):
        return False
    if cells == [str(channel) for channel in range(len(cells))]:  # sigrok's 0,1,2,3
        return False
    if _NUMBER.fullmatch(cells[0]) or _are_levels(cells[1:]):
        return True
    return not is_first and all(_NO_VALUE.fullmatch(cell) or cell in _LEVELS for cell in cells)


def _is_row(line: str) -> bool:
    """Whether a line is anything but a comment."""
    if line.lstrip('"').startswith(_COMMENT_MARKS):
        return _ROW_WITHOUT_TIME.fullmatch(line) is not None
    return True


def _are_levels(cells: list[str]) -> bool:
    return bool(cells) and all(cell in _LEVELS for cell in cells)


def _is_data(cells: list[str]) -> bool:
    """Whether a row is a level alone, or a number and then levels."""
    first, *others = cells
    if not others:
        return first in _LEVELS
    is_number = re.match(r"[-+]?[.,]?\d", first) is not None
    return is_number and _are_levels(others)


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
