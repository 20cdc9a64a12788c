"""Positions and moves as people type them."""

import re
from dataclasses import replace

from .errors import IllegalMoveError, InputError
from .geometry import Geometry
from .rules import EMPTY, FREE_MARKS, PASS, SEATS, Move, Position, Seat, other, results_of

MAX_MOVES = 20_000
_MARKS = (
    dict.fromkeys("xXхХ", "X") | dict.fromkeys("oO0оО", "O") | dict.fromkeys("._-", EMPTY)
)  # each second pair is Cyrillic


def parse_seat(text: str) -> Seat:
    mark = _MARKS.get(text.strip())
    if mark not in SEATS:
        raise InputError(f"unknown side {text!r}: write x or o")
    return mark


def parse_move(text: str, geometry: Geometry) -> Move:
    """Read a cell, with a mark after it where the game allows that, or ``pass``."""
    word = text.strip().lower()
    if word == PASS:
        if geometry.rule != "renju":
            raise InputError(f"there is no pass in {geometry.name}")
        return PASS
    if match := re.fullmatch(r"(.*[0-9]) ?([xoхо])", word):
        if geometry.rule not in FREE_MARKS:
            raise InputError(
                f"cannot read the move {text!r}: {geometry.name} gives no choice of mark"
            )
        return f"{_parse_cell(match[1], geometry)}{_MARKS[match[2]].lower()}"
    return _parse_cell(word, geometry)


def _parse_cell(word: str, geometry: Geometry) -> int:
    """A number; ``row:column``; or a square such as ``h8`` (column letter, row 1 at the bottom).

    A number need not be on the field: refusing it is the referee's job.
    """
    if re.fullmatch(r"[0-9]{1,9}", word) and not geometry.sparse:
        return int(word)
    if pair := re.fullmatch(r"([0-9]{1,9}) ?: ?([0-9]{1,9})", word):
        row, column = int(pair[1]) - 1, int(pair[2]) - 1
    elif geometry.sparse:
        raise InputError(f"cannot read the move {word!r}: on {geometry.name}, write row:column")
    elif square := re.fullmatch(r"([a-z])([0-9]{1,9})", word):
        row, column = geometry.rows - int(square[2]), ord(square[1]) - ord("a")
    else:
        raise InputError(f"cannot read the move {word!r}: write a cell number, or a square like b2")
    if geometry.layout and not geometry.ultimate:
        raise InputError(f"on {geometry.name}, write cells by their numbers, and not as {word}")
    if not (0 <= row < geometry.rows and 0 <= column < geometry.columns):
        raise InputError(f"there is no square {word} on a {geometry.rows}x{geometry.columns} field")
    return row * geometry.columns + column + 1


def spell_move(move: Move, geometry: Geometry) -> Move:
    """As it is typed, and as it stands in JSON."""
    if geometry.sparse and isinstance(move, int):
        return "{}:{}".format(*(n + 1 for n in geometry.place(move)))
    return move


def spell_moves(moves: list[Move], geometry: Geometry) -> str:
    return ",".join(str(spell_move(move, geometry)) for move in moves)


def parse_moves(text: str, game: str | Geometry = "3x3") -> list[Move]:
    """Read moves separated by commas, semicolons or white space."""
    geometry, words = Geometry.parse(game), re.findall(r"[^\s,;]+", re.sub(r" ?: ?", ":", text))
    if len(words) > MAX_MOVES:
        raise InputError(f"the limit is {MAX_MOVES:,} moves")
    return [parse_move(word, geometry) for word in words]


def replay(moves: list[Move], geometry: Geometry) -> Position:
    position = Position.start(geometry)
    for move in moves:
        try:
            position = position.play(move)
        except IllegalMoveError as error:
            spelled = str(error).replace(f"cell {move}", f"cell {spell_move(move, geometry)}")
            raise IllegalMoveError(spelled, error.reason) from None
    return position


def parse_position(text: str, game: str | Geometry = "3x3", to_move: str | None = None) -> Position:
    """Read the cells row by row.

    The side to move follows from the counts, and a position that no game reaches is refused,
    unless ``to_move`` sets a puzzle.
    """
    geometry = Geometry.parse(game)
    if geometry.ultimate or geometry.sparse:
        raise InputError(f"{geometry.name} takes a list of moves, and not a position")
    cells = _read_cells(text, geometry)
    xs, os = cells.count("X"), cells.count("O")
    o_next, left = geometry.turn_after(xs + os)
    seat, mover = SEATS[o_next], SEATS[geometry.turn_after(xs + os - 1)[0]]
    possible = geometry.rule in FREE_MARKS or os == sum(
        geometry.turn_after(n)[0] for n in range(xs + os)
    )
    if to_move is not None and not (parse_seat(to_move) == seat and possible):
        seat, left = parse_seat(to_move), geometry.marks[1]
        mover = other(seat)

    result, *second_winner = results_of(geometry, cells, mover)
    if second_winner:
        raise InputError("impossible position: both X and O have a line")
    if to_move is None and not possible:
        raise InputError(
            f"impossible position: {xs} X and {os} O, though X starts and turns alternate "
            "(for a puzzle, say who is to move)"
        )
    if to_move is None and geometry.rule in ("line", "renju") and result == other(mover):
        raise InputError(f"impossible position: {mover} has moved after {result} won")
    return replace(Position.start(geometry), cells=cells, to_move=seat, result=result, left=left)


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
