"""Exact figures for a game: leaves of its tree, games, positions, and two players' chances."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import perm
from operator import itemgetter

from .errors import InputError
from .geometry import Geometry
from .players import Player
from .rules import Position, Result, Seat, cell_of

MAX_STEPS = 50_000_000
Symmetry = tuple[int, ...]
"""Where each cell goes. It starts with a 0, so that cells index it."""


@cache
def symmetries(geometry: Geometry) -> list[Symmetry]:
    """The turns and reflections of the drawn field that take lines to lines."""
    places = [geometry.place(cell) for cell in range(1, geometry.cells + 1)]
    lines, found = set(map(frozenset, geometry.lines)), []
    for swap, down, across in product((False, True), (1, -1), (1, -1)):
        moved = [(down * c, across * r) if swap else (down * r, across * c) for r, c in places]
        top, left, first_row, first_column = (
            min(p[n] for p in each) for each in (moved, places) for n in (0, 1)
        )
        cells = {(r - first_row, c - first_column): cell for cell, (r, c) in enumerate(places, 1)}
        to = (0, *(cells.get((r - top, c - left), 0) for r, c in moved))
        if all(to[1:]) and all(frozenset(to[cell] for cell in line) in lines for line in lines):
            found.append(to)
    return list(dict.fromkeys(found))


def perft(position: Position, depth: int, on_progress: Callable[[int], object] = int) -> int:
    """How many sequences of exactly ``depth`` legal moves there are."""
    if depth < 0:
        raise InputError(f"the depth must be 0 or more, not {depth}")
    if depth == 0 or position.over:
        return int(depth == 0)
    if position.geometry.sparse:
        return _sparse_perft(position, depth)
    group = symmetries(position.geometry) if not position.marked() else []
    _check_reach(position, depth, len(group) or 1)
    found = 0

    def count(now: Position, depth: int, group: list[Symmetry], weight: int) -> None:
        """``group`` leaves every move so far in place, so moves that it swaps lead to equal
        counts."""
        nonlocal found
        moves = now.legal_moves()
        if depth == 1:
            found += weight * len(moves)
            return
        on_progress(found)
        for move in moves:
            cell = cell_of(move)
            images = {to[cell] for to in group} or {cell}
            if cell == min(images):
                count(
                    now.play(move),
                    depth - 1,
                    [to for to in group if to[cell] == cell],
                    weight * len(images),
                )

    count(position, depth, group, 1)
    return found


def _check_reach(position: Position, depth: int, saving: int) -> None:
    """Estimates the work from a few games, in each of which moves are spread over the field."""
    work = 0
    for stride in 1, 7, 31, 101:
        now, nodes = position, 1
        for ply in range(depth - 1):
            if not (moves := now.legal_moves()) or nodes > MAX_STEPS * 1000:
                break
            now, nodes = now.play(moves[stride * (ply + 3) % len(moves)]), nodes * len(moves)
            work += (
                nodes
                * (1 + position.geometry.cells // 100)
                * (1 + 30 * (now.geometry.rule == "renju"))
            )
    if work // (4 * saving) > MAX_STEPS:
        raise InputError(
            f"a depth of {depth} is out of reach here: the limit is some {MAX_STEPS:,} positions"
        )


def _sparse_perft(position: Position, depth: int) -> int:
    """So long as no game can end early, it is a matter of counting free cells."""
    from .games.sparse import lines_at

    geometry, marks = position.geometry, position.marked()
    nearest = dict.fromkeys("XO", geometry.k)
    for cell, mark in marks.items():
        for line in lines_at(geometry, cell):
            held = [marks[each] for each in line if each in marks]
            if len(set(held)) == 1:
                nearest[mark] = min(nearest[mark], geometry.k - len(held))
    soonest = min(2 * lacks - (seat == position.to_move) for seat, lacks in nearest.items())
    if depth > soonest:
        raise InputError(
            "on a sparse field, perft reaches the first move that can win: a depth of "
            f"{soonest} here"
        )
    return perm(geometry.cells - len(marks), depth)


@dataclass(frozen=True)
class Census:
    """Of everything that can follow a position, itself included."""

    games: Counter[Result]
    lengths: Counter[int]
    """Of the games."""
    nodes: int
    positions: int
    moves: int
    """Between different positions."""
    finals: Counter[Result]


def census(
    start: Position, group: list[Symmetry], on_progress: Callable[[int], object] = int
) -> Census:
    """Positions that one of the symmetries takes to each other count as one."""
    if start.geometry.rule == "renju" or start.geometry.ultimate or start.geometry.sparse:
        raise InputError(f"counting {start.geometry.name} is out of reach")
    turned = [itemgetter(*(cell - 1 for cell in to[1:])) for to in group]

    def usual(position: Position) -> Position:
        if len(turned) < 2:
            return position
        return replace(position, cells="".join(min(turn(position.cells) for turn in turned)))

    games, lengths, finals = Counter[Result](), Counter[int](), Counter[Result]()
    level, length, nodes, positions, moves = Counter({usual(start): 1}), 0, 0, 0, 0
    while level:
        following = Counter[Position]()
        for position, ways in level.items():
            nodes, positions = nodes + ways, positions + 1
            on_progress(positions)
            if position.over:
                games[position.result] += ways
                lengths[length] += ways
                finals[position.result] += 1
            for after in {usual(position.play(move)) for move in position.legal_moves()}:
                following[after] += ways
                moves += 1
        level, length = following, length + 1
    return Census(games, lengths, nodes, positions, moves, finals)


def chances(
    start: Position, players: Mapping[Seat, Player], names: Mapping[Seat, str]
) -> dict[Result, Fraction]:
    """Of each result, over every choice that the players could make."""
    known: dict[tuple[Position, int], dict[Result, Fraction]] = {}

    def of(position: Position) -> dict[Result, Fraction]:
        if position.over:
            return {end: Fraction(position.result == end) for end in ("X", "O", "draw")}
        if (key := (position, position.last)) not in known:
            if not (moves := players[position.to_move].choose(position).among):
                raise InputError(
                    f"the chances of {names[position.to_move]} cannot be listed: measure "
                    "them with match"
                )
            after = [of(position.play(move)) for move in moves]
            known[key] = {
                end: sum((each[end] for each in after), Fraction()) / len(after) for end in after[0]
            }
        return known[key]

    return of(start)
