"""The times of a CSV capture's rows, which each program writes in its own way."""

import math
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from .common import CaptureError, Notify

TimeReader = Callable[[str, int], float]
"""Gives seconds, from a row's first cell and the number of rows before it."""

_UNITS = {
    r"\bms(ec)?\b|milli": 1e-3,
    r"(\b[uµμ]|\ufffd)s(ec)?\b|micro": 1e-6,  # a µ that was not saved as UTF-8 is read as U+FFFD
    r"\bns(ec)?\b|nano": 1e-9,
    r"\bps(ec)?\b|pico": 1e-12,
    r"\bfs(ec)?\b|femto": 1e-15,
    r"\bs(ec)?\b|second": 1,
}
"""The seconds in each unit, by the pattern that finds it in a column's title."""
_MARGIN = 1e-9
"""Keeps a whole number whole when it is rounded up or down after floating-point arithmetic."""


def time_reader(
    file: Path, title: str | None, first_cells: list[str], samplerate: float | None, notify: Notify
) -> TimeReader:
    """Work out how a file gives its times, from its time column's title and first cells.

    ``title`` is ``None`` if there is no such column, so that each row is one sample.
    """
    first_cell = first_cells[0]
    if title is not None:
        if re.match(r"\d{4}-\d\d-\d\d", first_cell):  # Saleae's ISO 8601 times
            return lambda cell, row: _seconds_between(first_cell, cell)
        words = title.lower().replace("_", " ")
        if unit := _unit_of(words, first_cells, samplerate):
            if not _unit_named_in(words):
                notify(f"{file} names no unit of time: it is guessed to be {unit:g} s.")
            return lambda cell, row: _number(cell) * unit
    if not samplerate:
        raise CaptureError(f"{file} gives no unit of time and no sample rate: add --samplerate")
    if title is None:
        return lambda cell, row: row / samplerate
    return lambda cell, row: _number(cell) / samplerate


def _unit_of(title: str, first_cells: list[str], samplerate: float | None) -> float | None:
    """The seconds in one unit of the time column. ``None`` if it counts samples, or is unknown."""
    if title.startswith("sample"):
        return None
    named_unit = _unit_named_in(title)
    if not all(re.fullmatch(r"\d{1,30}", cell) for cell in first_cells):
        return named_unit or 1
    if samplerate:
        return _sigrok_unit(named_unit, int(first_cells[0]), samplerate)
    return named_unit


def _unit_named_in(title: str) -> float | None:
    for pattern, seconds in _UNITS.items():
        if re.search(pattern, title):
            return seconds
    return None


def _sigrok_unit(named_unit: float | None, first_time: int, samplerate: float) -> float:
    """sigrok writes whole numbers, in the coarsest unit that is finer than a sample.

    Version 0.5 rounds the period down and adds it up, so its times can be far out, but are whole
    numbers of samples. Its first time is that rounded period.
    """
    if named_unit:
        unit = named_unit
    else:
        powers_of_1000 = math.ceil(math.log10(samplerate) / 3 - _MARGIN)
        unit = 1000**-powers_of_1000
    if first_time > 0:
        rounded_period = math.floor(1 / (unit * samplerate) + _MARGIN)
        if first_time == rounded_period:
            return 1 / (samplerate * rounded_period)
    return unit


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _seconds_between(start_text: str, end_text: str) -> float:
    end, end_fraction = _instant(end_text)
    start, start_fraction = _instant(start_text)
    return (end - start).total_seconds() + end_fraction - start_fraction


def _instant(text: str) -> tuple[datetime, float]:
    """A ``datetime`` holds no nanoseconds, so the fraction of a second comes apart."""
    fraction = re.search(r"\.\d+", text)
    whole = datetime.fromisoformat(re.sub(r"\.\d+", "", text))
    return whole, float(fraction.group()) if fraction else 0
