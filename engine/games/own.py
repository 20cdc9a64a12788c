"""A user's own game, from a TOML file; and our examples of such files."""

import re
import tomllib
from math import isqrt
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..geometry import DIRECTIONS, MAX_IN_HARDWARE, Geometry, Line, Place
from .entry import Entry

VERSION = 1
MAX_BYTES = 200_000
MAX_LINES = 5000
MAX_MARKS = 9
"""In one turn."""
MAX_DRAWN = 500
"""Rows, and columns, in the picture of the cells."""
MAX_NAME = 40
_EXAMPLES_FOLDER = Path(__file__).parents[1] / "examples"
EXAMPLES = {file.stem: file for file in sorted(_EXAMPLES_FOLDER.glob("*.toml"))}
_KEYS = "version", "about", "cells", "straight", "lines", "marks"
_GAPS = ".", "-", "_"


def read_game(file: Path) -> Geometry:
    """Any fault in the file is an :class:`InputError` that starts with its name."""
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return game_from(file.read_text("utf-8-sig"), file.stem)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def about(geometry: Geometry) -> str:
    """What the game's file says of it, if anything."""
    return str(_table(geometry.source).get("about", ""))


def game_from(text: str, stem: str) -> Geometry:
    """The game that a file with this text, and this name before ``.toml``, describes."""
    table = _table(text)
    version = table.get("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        raise InputError(f"it is of version {version!r}, and this Tribit reads version {VERSION}")
    if unknown := set(table) - set(_KEYS):
        raise InputError(f"unknown key {min(unknown)!r}: the keys are {', '.join(_KEYS)}")
    layout = _layout(table.get("cells"))
    lines = _winning_sets(table, layout)
    marks = _marks(table.get("marks", 1))

    # The circuit's rows and columns: as near to a square as the number of cells allows.
    cells = len(layout)
    rows = max(n for n in range(1, isqrt(cells) + 1) if cells % n == 0)
    # The name goes down a serial line and into HDL.
    name = re.sub(r"[^A-Za-z0-9-]+", "-", stem)[:MAX_NAME].strip("-") or "own"
    field = Geometry(
        rows, cells // rows, 0, f"{name}.toml", marks=marks, layout=layout, source=text
    )
    return field.with_lines(lines)


def _table(text: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise InputError("its brackets are nested too deeply") from None
    return {key.lower(): value for key, value in table.items()}


def _is_count(value: object, limit: int) -> bool:
    return type(value) is int and 1 <= value <= limit


def _marks(given: Any) -> tuple[int, int]:
    counts = given if isinstance(given, list) else [given, given]
    if len(counts) != 2 or not all(_is_count(count, MAX_MARKS) for count in counts):
        raise InputError(
            f"`marks` is a number from 1 to {MAX_MARKS}, or two: the first turn's and the rest's"
        )
    return counts[0], counts[1]


def _layout(picture: object) -> tuple[Place, ...]:
    if not isinstance(picture, str):
        raise InputError("`cells` must be a picture in quotes: the cells' numbers, and . for a gap")
    rows = [re.findall(r"[^\s,;|]+", line) for line in picture.splitlines()]
    rows = [words for words in rows if words]
    drawn: list[tuple[str, Place]] = []
    for row, words in enumerate(rows):
        drawn += [(word, (row, column)) for column, word in enumerate(words) if word not in _GAPS]
    if not 1 <= len(drawn) <= MAX_IN_HARDWARE or max(len(rows), *map(len, rows)) > MAX_DRAWN:
        raise InputError(
            f"`cells` must have from 1 to {MAX_IN_HARDWARE} cells, in up to {MAX_DRAWN} "
            "rows and columns"
        )
    places = {word.lstrip("0"): place for word, place in drawn}
    numbers = [str(number) for number in range(1, len(drawn) + 1)]
    for number in numbers:
        if number not in places:
            raise InputError(
                f"`cells` must have each number from 1 to {len(drawn)} once, and lacks {number}"
            )
    return tuple(places[number] for number in numbers)


def _winning_sets(table: dict[str, Any], layout: tuple[Place, ...]) -> tuple[Line, ...]:
    straight = _straight(layout, table.get("straight"))
    listed = _listed(table.get("lines", []), len(layout))
    distinct = {frozenset(line): line for line in straight + listed}
    if not 1 <= len(distinct) <= MAX_LINES:
        raise InputError(f"`lines` and `straight` must give from 1 to {MAX_LINES} winning sets")
    return tuple(distinct.values())


def _straight(layout: tuple[Place, ...], length: Any) -> list[Line]:
    """Every run of so many cells in the picture, with no gap in it."""
    if length is None:
        return []
    if not _is_count(length, len(layout)):
        raise InputError(f"`straight` must be a length from 1 to {len(layout)}")
    cell_at = {place: cell for cell, place in enumerate(layout, 1)}
    lines = []
    for down, across in DIRECTIONS:
        for row, column in layout:
            places = [(row + down * n, column + across * n) for n in range(length)]
            if all(place in cell_at for place in places):
                lines.append(tuple(cell_at[place] for place in places))
    return lines


def _listed(lines: object, cells: int) -> list[Line]:
    found = []
    for line in lines if isinstance(lines, list) else [lines]:
        if not (isinstance(line, list) and line and all(_is_count(cell, cells) for cell in line)):
            raise InputError(
                f"each of `lines` is a list of cells from 1 to {cells}, and {line!r:.60} is not"
            )
        if len(set(line)) < len(line):
            raise InputError(f"the line {line} has a cell twice")
        found.append(tuple(line))
    return found


def _read_example(name: str) -> Geometry | None:
    file = EXAMPLES.get(name.removesuffix(".toml"))
    return read_game(file) if file else None


GAME = Entry(_read_example, showcase=tuple(f"{name}.toml" for name in EXAMPLES))
