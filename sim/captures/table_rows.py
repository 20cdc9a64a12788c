"""What a line of a CSV capture is: a comment, titles, units, data, or data with a bad cell."""

import csv
import re

_DELIMITERS = "\t;|,"
"""In order of preference. The comma is last, since it may also be a decimal point."""
_COMMENT_MARKS = (";", "#")
_LEVELS = {"0": 0, "1": 1}
_TIME_TITLE = re.compile(
    r"(time(stamp)?|samples?|(milli|micro|nano|pico|femto)?seconds)(\b|_).*|t *[(\[].?s[)\]]", re.I
)
_UNIT = re.compile(r"[(\[]?(|-|[muµμ\ufffdnpf]?s|seconds?|v|volts?)[)\]]?", re.I)
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?|\d{4}-\d\d-\d\d[T ]\d\d:\S+", re.I)
_NO_VALUE = re.compile(r"|[-?xz]+|n/?a|nan|null|none|#.*", re.I)
_ROW_WITHOUT_TIME = re.compile(r"(#N/A|#[A-Z/0]+[!?]|#{3,}|(?=;))(\s*[\t;|,]\s*[01])+[\s;,]*")
"""It begins like a comment, but with a spreadsheet's error, or with an empty cell."""


def delimiter_of(line: str) -> str:
    return next((each for each in _DELIMITERS if each in line), ",")


def cells_of(line: str, delimiter: str) -> list[str]:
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


def level_of(cell: str) -> int | None:
    """0 or 1, even if it is written as ``1.0``, and ``None`` for anything else."""
    if cell in _LEVELS:
        return _LEVELS[cell]
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number in (0, 1) else None


def is_number(cell: str) -> bool:
    """A date with its time counts as one."""
    return _NUMBER.fullmatch(cell) is not None


def is_time_title(cell: str) -> bool:
    return _TIME_TITLE.fullmatch(cell) is not None


def is_title_of_seconds(cell: str) -> bool:
    """Whether it is the title of times proper, in any unit, and not of samples' numbers."""
    return is_time_title(cell) and not cell.lower().startswith("sample")


def is_comment(line: str) -> bool:
    return line.lstrip('"').startswith(_COMMENT_MARKS) and not _ROW_WITHOUT_TIME.fullmatch(line)


def is_units(cells: list[str]) -> bool:
    return all(_UNIT.fullmatch(cell) for cell in cells)


def is_data(cells: list[str]) -> bool:
    """Whether a row begins with a number, and has a level."""
    has_level = any(level_of(cell) is not None for cell in cells)
    return is_number(cells[0]) and has_level and not _numbers_channels(cells)


def is_bad_row(cells: list[str], is_first: bool) -> bool:
    """Whether a line that is not good data holds values, where titles would hold names.

    ``is_first`` says that no line above it could be the titles.
    """
    if not cells or is_time_title(cells[0]) or _numbers_channels(cells):
        return False
    first, *others = cells
    if is_number(first) or (others and all(level_of(cell) is not None for cell in others)):
        return True
    return not is_first and all(_NO_VALUE.fullmatch(cell) or is_number(cell) for cell in cells)


def _numbers_channels(cells: list[str]) -> bool:
    """Whether they are titles such as 0,1,2,3. Two would be levels."""
    return len(cells) > 2 and cells == [str(channel) for channel in range(len(cells))]
