"""Positions and moves as people type them."""

import re

from .errors import InputError
from .geometry import Geometry
from .rules import EMPTY, SEATS, Position, Seat, other, results_of

_MARKS = (
    dict.fromkeys("xXхХ", "X") | dict.fromkeys("oO0оО", "O") | dict.fromkeys("._-", EMPTY)
)  # each second pair is Cyrillic


def parse_seat(text: str) -> Seat:
    mark = _MARKS.get(text.strip())
    if mark not in SEATS:
        raise InputError(f"unknown side {text!r}: write x or o")
    return mark


def parse_cell(text: str, geometry: Geometry) -> int:
    """Read a cell number, or a square such as ``h8`` (column letter, row 1 at the bottom).

    A number need not be on the field: refusing it is the referee's job.
    """
    word = text.strip().lower()
    if re.fullmatch(r"[0-9]{1,9}", word):
        return int(word)
    square = re.fullmatch(r"([a-z])([0-9]{1,9})", word)
    if not square:
        raise InputError(f"cannot read the move {text!r}: write a cell number, or a square like b2")
    column, rank = ord(square[1]) - ord("a"), int(square[2])
    if column >= geometry.columns or not 1 <= rank <= geometry.rows:
        raise InputError(f"there is no square {word} on a {geometry.rows}x{geometry.columns} field")
    return (geometry.rows - rank) * geometry.columns + column + 1


def parse_moves(text: str, game: str | Geometry = "3x3") -> list[int]:
    """Read moves separated by commas, semicolons or white space."""
    geometry = Geometry.parse(game)
    return [parse_cell(word, geometry) for word in re.findall(r"[^\s,;]+", text)]


def parse_position(text: str, game: str | Geometry = "3x3", to_move: str | None = None) -> Position:
    """Read the cells row by row.

    The side to move follows from the counts, and a position that no game reaches is refused,
    unless ``to_move`` sets a puzzle.
    """
    geometry = Geometry.parse(game)
    cells = _read_cells(text, geometry)
    result, *second_winner = results_of(geometry, cells)
    if second_winner:
        raise InputError("impossible position: both X and O have a line")

    if to_move is not None:
        seat = parse_seat(to_move)
    else:
        xs, os = cells.count("X"), cells.count("O")
        if xs - os not in (0, 1):
            raise InputError(
                f"impossible position: {xs} X and {os} O, though X starts and turns alternate "
                "(for a puzzle, say who is to move)"
            )
        seat = "X" if xs == os else "O"
        if seat == result:
            raise InputError(f"impossible position: {other(seat)} has moved after {seat} won")
    return Position(geometry, cells, seat, result)


def _read_cells(text: str, geometry: Geometry) -> str:
    typed = re.sub(r"[\s/|,;]", "", text)
    for character in typed:
        if character not in _MARKS:
            raise InputError(f"cannot read {character!r} in the position: cells are X, O or .")
    if len(typed) != geometry.cells:
        raise InputError(
            f"the position has {len(typed)} cells, but {geometry.name} has {geometry.cells}"
        )
    return "".join(_MARKS[character] for character in typed)
