"""A user's own game, from a TOML file."""

import re
import tomllib
from math import isqrt
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..geometry import DIRECTIONS, MAX_IN_HARDWARE, Geometry, Line, Place

VERSION, MAX_BYTES, MAX_LINES, MAX_MARKS, MAX_DRAWN = 1, 200_000, 5000, 9, 500
EXAMPLES = {
    file.stem: file for file in sorted((Path(__file__).parents[1] / "examples").glob("*.toml"))
}
_KEYS = "version", "about", "cells", "straight", "lines", "marks"


def read_game(file: Path) -> Geometry:
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return game_from(file.read_text("utf-8-sig"), file.stem)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _table(text: str) -> dict[str, Any]:
    return {key.lower(): value for key, value in tomllib.loads(text).items()}


def about(geometry: Geometry) -> str:
    return str(_table(geometry.source).get("about", ""))


def game_from(text: str, stem: str) -> Geometry:
    table = _table(text)
    if (version := table.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise InputError(f"it is of version {version!r}, and this Tribit reads version {VERSION}")
    if unknown := set(table) - set(_KEYS):
        raise InputError(f"unknown key {min(unknown)!r}: the keys are {', '.join(_KEYS)}")
    layout = _layout(table.get("cells"))
    cells = len(layout)
    lines = [*_straight(layout, table.get("straight")), *_listed(table.get("lines", []), cells)]
    distinct = tuple({frozenset(line): line for line in lines}.values())
    if not 1 <= len(distinct) <= MAX_LINES:
        raise InputError(f"`lines` and `straight` must give from 1 to {MAX_LINES} winning sets")
    marks = table.get("marks", 1)
    marks = marks if isinstance(marks, list) else [marks] * 2
    if len(marks) != 2 or not all(_within(count, MAX_MARKS) for count in marks):
        raise InputError(
            f"`marks` is a number from 1 to {MAX_MARKS}, or two: the first turn's and the rest's"
        )

    rows = max(n for n in range(1, isqrt(cells) + 1) if cells % n == 0)  # of the circuit
    # The name goes down a serial line and into HDL.
    name = re.sub(r"[^A-Za-z0-9-]+", "-", stem)[:40].strip("-") or "own"
    geometry = Geometry(
        rows,
        cells // rows,
        0,
        f"{name}.toml",
        marks=(marks[0], marks[1]),
        layout=layout,
        source=text,
    )
    return geometry.with_lines(distinct)


def _within(value: object, most: int) -> bool:
    return type(value) is int and 1 <= value <= most


def _layout(picture: object) -> tuple[Place, ...]:
    if not isinstance(picture, str):
        raise InputError("`cells` must be a picture in quotes: the cells' numbers, and . for a gap")
    rows = [words for row in picture.splitlines() if (words := re.findall(r"[^\s,;|]+", row))]
    drawn = [
        (word, (r, c))
        for r, row in enumerate(rows)
        for c, word in enumerate(row)
        if word not in (".", "-", "_")
    ]
    if not 1 <= len(drawn) <= MAX_IN_HARDWARE or max(len(rows), *map(len, rows)) > MAX_DRAWN:
        raise InputError(
            f"`cells` must have from 1 to {MAX_IN_HARDWARE} cells, in up to {MAX_DRAWN} "
            "rows and columns"
        )
    places = {word.lstrip("0"): place for word, place in drawn}
    for number in range(1, len(drawn) + 1):
        if str(number) not in places:
            raise InputError(
                f"`cells` must have each number from 1 to {len(drawn)} once, and lacks {number}"
            )
    return tuple(places[str(number + 1)] for number in range(len(drawn)))


def _straight(layout: tuple[Place, ...], length: Any) -> list[Line]:
    if length is None:
        return []
    if not _within(length, len(layout)):
        raise InputError(f"`straight` must be a length from 1 to {len(layout)}")
    at = {place: cell for cell, place in enumerate(layout, 1)}
    runs = (
        tuple(at.get((row + down * n, column + across * n), 0) for n in range(length))
        for down, across in DIRECTIONS
        for row, column in layout
    )
    return [run for run in runs if all(run)]


def _listed(lines: object, cells: int) -> list[Line]:
    found = []
    for line in lines if isinstance(lines, list) else [lines]:
        if not (isinstance(line, list) and line and all(_within(cell, cells) for cell in line)):
            raise InputError(
                f"each of `lines` is a list of cells from 1 to {cells}, and {line!r:.60} is not"
            )
        if len(set(line)) < len(line):
            raise InputError(f"the line {line} has a cell twice")
        found.append(tuple(line))
    return found
