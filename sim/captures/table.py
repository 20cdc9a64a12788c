"""CSV as PulseView, sigrok-cli and Saleae Logic save it, or as a spreadsheet saves it again.

Nothing about the form is fixed, so it is worked out from the *head*: the lines before the first row
that looks like data. ::

    ; Samplerate: 9.6 kHz       comments may give the sample rate and the channels' names
    Time [s],TX,RX              titles may name the columns, and give the unit of time
    0.000104,1,0                a row has a time or a sample's number, or neither, and then levels

A first row with a bad cell is still a row, and not the titles: it is judged like any later one.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from .common import CaptureError, Levels, Notify, hertz, lines_of, pick_channel, quoted
from .table_rows import (
    cells_of,
    delimiter_of,
    is_bad_row,
    is_comment,
    is_data,
    is_number,
    is_time_title,
    is_title_of_seconds,
    is_units,
    level_of,
)
from .table_times import time_reader

MAX_HEAD_LINES = 100
ROWS_READ_AHEAD = 10
"""Enough to tell a first column of times, which may begin with 0 and 1, from one of levels."""


_NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class _Head:
    """The lines before the data, and the first rows of the data."""

    lines: list[str]
    delimiter: str
    first_lines: list[_NumberedLine]
    columns: int
    """Up to the last that holds a number. Remarks may follow in some rows."""

    def first_cells(self, column: int) -> list[str]:
        cells = []
        for _, line in self.first_lines:
            row = cells_of(line, self.delimiter)
            if row and not is_comment(line):
                cells.append(row[column] if column < len(row) else "")
        return cells

    def samplerate(self) -> float | None:
        match = re.search(r"Samplerate: *(?P<rate>[\d.]+ *\w+)", "".join(self.lines))
        return hertz(match["rate"]) if match else None

    def titles(self) -> list[str]:
        """The last line that has a cell for every column, or else blanks.

        A row of units below it gives its unit to the time's title.
        """
        rows = [cells_of(line, self.delimiter) for line in self.lines if not is_comment(line)]
        units = rows.pop() if len(rows) > 1 and is_units(rows[-1]) else []
        titles = next((row for row in reversed(rows) if len(row) >= self.columns), None)
        if titles is None:
            return self._titles_in_comment() or [""] * self.columns
        for column, (title, unit) in enumerate(zip(titles, units, strict=False)):
            if is_time_title(title):
                titles[column] = f"{title} {unit}"
        return titles

    def _titles_in_comment(self) -> list[str]:
        """NumPy writes its titles as a last comment, such as ``# time,rx``."""
        if not self.lines:
            return []
        cells = cells_of(self.lines[-1].removeprefix("#"), self.delimiter)
        if len(cells) == self.columns > 1 and any(map(is_time_title, cells)):
            return cells
        return []

    def time_column(self, titles: list[str]) -> int | None:
        """Times show by their title, or by not being levels. Past the first column, by both.

        Such a later column wins over a first that may only number the rows.
        """
        if not is_title_of_seconds(titles[0]):
            for column, title in enumerate(titles):
                if is_title_of_seconds(title) and self._has_times(column):
                    return column
        if is_time_title(titles[0]) or (self._has_times(0) and len(titles) > 1):
            return 0
        for column, title in enumerate(titles):
            if is_time_title(title) and self._has_times(column):
                return column
        return None

    def _has_times(self, column: int) -> bool:
        return any(is_number(cell) and level_of(cell) is None for cell in self.first_cells(column))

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
    time_column = head.time_column(titles)
    channels = [column for column in range(len(titles)) if column != time_column]
    names = head.channel_names([titles[column] for column in channels])[: len(channels)]
    column = channels[pick_channel(file, names, channel)]
    time_title = None if time_column is None else titles[time_column]
    time_cells = head.first_cells(time_column or 0)
    samplerate = samplerate or head.samplerate()
    seconds_of = time_reader(file, time_title, time_cells, samplerate, notify)
    min_cells = max(head.columns, column + 1, (time_column or 0) + 1)

    row = 0
    last_time = -math.inf
    last_level = -1  # neither 0 nor 1, so that the first row is a change
    for number, line in chain(head.first_lines, lines):
        cells = cells_of(line, head.delimiter)
        if not cells or is_comment(line):
            continue
        if len(cells) < min_cells:
            raise CaptureError(
                f"{file}:{number}: the row is short; is it cut off, or a cell empty?"
            )
        level = level_of(cells[column])
        if level is None:
            raise CaptureError(
                f"{file}:{number}: expected a digital level, 0 or 1, not {quoted(cells[column])}"
            )
        time_cell = cells[time_column or 0]
        try:
            time = seconds_of(time_cell, row)
        except (ValueError, TypeError, OverflowError):
            time = math.nan
        if not math.isfinite(time):
            raise CaptureError(f"{file}:{number}: expected a time, not {quoted(time_cell)}")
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
        delimiter = delimiter_of(line)
        cells = cells_of(line, delimiter)
        if not cells:
            continue
        if is_data(cells):
            length = _length_before_bad_rows([text for _, text in head], delimiter)
            rows = [*head[length:], (number, line), *islice(lines, ROWS_READ_AHEAD)]
            columns = 1 + max(column for column, cell in enumerate(cells) if is_number(cell))
            return _Head([text for _, text in head[:length]], delimiter, rows, columns)
        head.append((number, line))
        if len(head) > MAX_HEAD_LINES:
            break
    raise CaptureError(f"{file} has no rows of levels, 0 or 1: export digital channels as CSV")


def _length_before_bad_rows(head: list[str], delimiter: str) -> int:
    """How many of the lines before the first good row are comments, headings and titles."""
    rows = [index for index, line in enumerate(head) if not is_comment(line)]
    length = len(head)
    for index in reversed(rows):
        if not is_bad_row(cells_of(head[index], delimiter), is_first=index == rows[0]):
            break
        length = index
    return length
