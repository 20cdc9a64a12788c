"""CSV as PulseView, sigrok-cli and Saleae Logic save it, or as a spreadsheet saves it again."""

import csv
import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path

from .common import CaptureError, Levels, hertz, lines_of, pick

MAX_HEAD_LINES = 100
_TIME = re.compile(r"(time|samples?|(milli|micro|nano|pico|femto)?seconds)\b.*", re.I)
_UNITS = {
    r"\bms\b|milli": 1e-3,
    r"\b[uµμ]s\b|micro": 1e-6,
    r"\bns\b|nano": 1e-9,
    r"\bps\b|pico": 1e-12,
    r"\bs\b|second": 1,
}


def levels(file: Path, channel: str | None, samplerate: float | None) -> Levels:
    lines = enumerate(lines_of(file), 1)
    head, first, delimiter = _read_head(file, lines)
    comments = "".join(head)
    if said := re.search(r"Samplerate: *([\d.]+ *\w+)", comments):
        samplerate = samplerate or hertz(said[1])

    width = len(start := _cells(first[1], delimiter))
    titles = [
        _cells(line, delimiter) for line in head if not line.lstrip('"').startswith((";", "#"))
    ]
    names = next((row for row in reversed(titles) if len(row) >= width), [""] * width)
    timed = bool(_TIME.fullmatch(names[0])) or start[0] not in ("0", "1")
    channels = names[timed:]
    if set(channels) <= {"logic", ""}:
        said = re.search(r"Channels \(\d+/\d+\): *(.*)", comments)
        listed = (
            [name for name in re.split(r'\s*[,;\t"]\s*', said[1].strip()) if name] if said else []
        )
        channels = listed or [str(number) for number in range(len(channels))]
    column = timed + pick(file, channels, channel)
    seconds_of = _clock(file, names[0] if timed else None, start[0], samplerate)

    count, last, level = 0, -math.inf, -1
    for number, line in chain([first], lines):
        cells = _cells(line, delimiter)
        if not cells or line.startswith((";", "#")):
            continue
        if len(cells) < max(width, column + 1):
            raise CaptureError(f"{file}:{number}: the row is short; is the file truncated?")
        try:
            time = seconds_of(cells[0], count)
            now = {"0": 0, "1": 1}[cells[column]]
        except (ValueError, KeyError, TypeError, OverflowError):
            raise CaptureError(f"{file}:{number}: expected a time, and levels of 0 or 1") from None
        if not last <= time < math.inf:
            raise CaptureError(f"{file}:{number}: the time goes backwards")
        if now != level:
            yield time, (level := now)
        count, last = count + 1, time
    yield last, level


def _cells(line: str, delimiter: str) -> list[str]:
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


def _read_head(
    file: Path, lines: Iterator[tuple[int, str]]
) -> tuple[list[str], tuple[int, str], str]:
    """The lines before the data; the first row of data; and its delimiter."""
    head: list[str] = []
    for number, line in lines:
        delimiter = next((each for each in "\t;|," if each in line), ",")
        cells = _cells(line, delimiter)
        if cells and re.match(r"[-+]?[.,]?\d", cells[0]) and {*cells[1:], cells[-1]} <= {"0", "1"}:
            return head, (number, line), delimiter
        head += [line] * bool(cells)
        if len(head) > MAX_HEAD_LINES:
            break
    raise CaptureError(f"{file} has no rows of levels, 0 or 1: export digital channels as CSV")


def _clock(
    file: Path, title: str | None, first: str, rate: float | None
) -> Callable[[str, int], float]:
    """From a row's first cell and its place among the rows, to seconds."""

    def number(text: str) -> float:
        return float(text.replace(",", "."))

    if title is not None and re.match(r"\d{4}-\d\d-\d\d", first):  # Saleae's ISO 8601 times

        def since_start(text: str, row: int) -> float:
            (whole, part), (start, offset) = _instant(text), _instant(first)
            return (whole - start).total_seconds() + part - offset

        return since_start

    title = None if title is None else title.lower()
    unit = next((unit for pattern, unit in _UNITS.items() if re.search(pattern, title or "")), None)
    if title is not None and rate and first.isdecimal() and not title.startswith("sample"):
        # sigrok counts in the coarsest unit that is finer than a sample. Version 0.5 rounds the
        # period down and adds it up, so its times can be far out, but are whole numbers of samples.
        unit = unit or 1000 ** -math.ceil(math.log10(rate) / 3 - 1e-9)
        if 0 < int(first) == math.floor(1 / (unit * rate) + 1e-9):
            unit = 1 / (rate * int(first))
    if title is not None and not title.startswith("sample") and (unit or not first.isdecimal()):
        return lambda text, row: number(text) * (unit or 1)
    if not rate:
        raise CaptureError(f"{file} gives no unit of time and no sample rate: add --samplerate")
    return lambda text, row: (row if title is None else number(text)) / rate


def _instant(text: str) -> tuple[datetime, float]:
    """A ``datetime`` holds no nanoseconds, so the fraction of a second comes apart."""
    fraction = re.search(r"\.\d+", text)
    whole = datetime.fromisoformat(re.sub(r"\.\d+", "", text))
    return whole, float(fraction[0]) if fraction else 0
