"""Five in a row, as tables: what a mark on an empty cell would make along one line, and in all
four.

A *code* is the five cells to each side, as digits of base 3. Its *shape* is what the mark would
make there. A *combination* is the four lines' shapes, as digits of base 16, and its *kind* is the
threat that they make together. For X, with the new mark at ``*``:

    ...XX*.....    one more mark makes an open four, so this is an open three
    ..OXX*.....    one more makes only a closed four, so this is a closed three
    .OXXX*.....    a closed four; with an open three along another line, a FOUR_THREE
"""

from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

# The digits of a code.
FREE = 0
OWN = 1
BLOCKED = 2

REACH = 5
"""How many cells to each side a code holds."""
DIGITS = 2 * REACH
CODES = 3**DIGITS

# Shapes, from the weakest. A closed shape can become a four in one way fewer than an open one.
DEAD = 0
OVERLINE = 1  # or two fours in one line; only for a side that can foul
CLOSED_1 = 2
OPEN_1 = 3
CLOSED_2 = 4
OPEN_2 = 5
WIDE_2 = 6
WIDEST_2 = 7
CLOSED_3 = 8
OPEN_3 = 9
WIDE_3 = 10
CLOSED_4 = 11
OPEN_4 = 12
ROW_OF_5 = 13
SHAPES = 14

WAYS = 4
"""The lines through a cell: its row, its column and two diagonals."""
SHAPE_BITS = 4
SHAPE_MASK = (1 << SHAPE_BITS) - 1
COMBINATIONS = 1 << (WAYS * SHAPE_BITS)

# Kinds: what a combination threatens, from the mildest.
QUIET = 0
THREE = 1
TWO_THREES = 2
FOUR = 3
FOUR_AND_MORE = 4
FOUR_THREE = 5
OPEN_FOUR = 6
FIVE = 7
FOUL = 8  # which may yet prove legal

# The columns of a combination's row.
KIND = 0
TO_MOVER = 1  # its worth, if its side is to move
TO_WAITER = 2  # its worth, if the other side is
TO_TAKE = 3  # the promise of a move there by its side
TO_DENY = 4  # the promise of a move there by the other side
NEAR_MARKS = 5  # whether its side has a mark near enough to build on
COLUMNS = 8  # a power of two, so that a row is quick to find

PAIRS = SHAPES * (SHAPES + 1) // 2
EXTRA_ROWS = 8
WEIGHTS = Path(__file__).with_name("five.txt")
"""A row for each of the ``PAIRS`` of shapes, then the ``EXTRA_ROWS`` that its header explains."""


@cache
def shape_table(exact: bool, fouls: bool) -> np.ndarray:
    """The shape of each code. With ``exact``, a row longer than five does not win.

    A shape is known by the best that one more mark makes of it, and in how many ways. So the
    codes are worked out from the fullest down.
    """
    powers = 3 ** np.arange(DIGITS)
    digits = np.arange(CODES)[:, None] // powers % 3
    own = digits == OWN
    run_before = np.flip(own[:, :REACH], axis=1).cumprod(axis=1).sum(axis=1)
    run_after = own[:, REACH:].cumprod(axis=1).sum(axis=1)
    run = run_before + 1 + run_after

    shapes = np.full(CODES, DEAD)
    if fouls:
        shapes[run > 5] = OVERLINE
    wins = run == 5 if exact else run >= 5
    shapes[wins] = ROW_OF_5
    for marks in reversed(range(DIGITS)):
        codes = np.flatnonzero((own.sum(axis=1) == marks) & (run < 5))
        free = digits[codes] == FREE
        with_one_more = codes[:, None] + np.where(free, OWN * powers, 0)
        shapes[codes] = _shapes_leading_to(np.where(free, shapes[with_one_more], DEAD), fouls)
    return shapes.astype(np.uint8)


def _shapes_leading_to(after: np.ndarray, fouls: bool) -> np.ndarray:
    """A shape for each row of ``after``, which has the shape that a mark on each digit makes."""
    best = after.max(axis=1)
    only_one_way = (after == best[:, None]).sum(axis=1) == 1
    threes = np.isin(after, (OPEN_3, WIDE_3)).sum(axis=1)

    two_ended = OPEN_4
    if fouls:
        # Two ends that are not those of one straight four make a double four. The ends of a
        # straight one are four digits apart, since the mark itself has no digit.
        fives = after == ROW_OF_5
        straight = (fives[:, :-4] & fives[:, 4:]).any(axis=1)
        two_ended = np.where(straight, OPEN_4, OVERLINE)

    rules = [  # the first that holds
        (best == ROW_OF_5, np.where(only_one_way, CLOSED_4, two_ended)),
        (best == OPEN_4, np.where(only_one_way, OPEN_3, WIDE_3)),
        (best == CLOSED_4, CLOSED_3),
        (threes > 0, np.clip(OPEN_2 + threes - 2, OPEN_2, WIDEST_2)),
        (best == CLOSED_3, CLOSED_2),
        (best >= OPEN_2, OPEN_1),
        (best == CLOSED_2, CLOSED_1),
    ]
    return np.select([holds for holds, _ in rules], [shape for _, shape in rules], default=DEAD)


@cache
def _four_shapes() -> np.ndarray:
    """A row of its four shapes for each combination. A digit that is no shape never occurs."""
    shifts = SHAPE_BITS * np.arange(WAYS)
    digits = (np.arange(COMBINATIONS)[:, None] >> shifts) & SHAPE_MASK
    return np.minimum(digits, SHAPES - 1)


@cache
def pair_numbers() -> np.ndarray:
    """A combination is valued as the sum of its six pairs of shapes. These are their numbers."""
    pairs = _four_shapes()[:, list(combinations(range(WAYS), 2))]
    low = pairs.min(axis=2)
    high = pairs.max(axis=2)
    return high * (high + 1) // 2 + low


def combination_table(fouls: bool, weights: np.ndarray) -> np.ndarray:
    """A row for each combination, with the columns from ``KIND`` to ``NEAR_MARKS``.

    ``weights`` has a row for each pair, and a column for each of the four that are weighed.
    """
    table = np.zeros((COMBINATIONS, COLUMNS), np.int16)
    table[:, KIND] = _kinds(fouls)
    table[:, [TO_MOVER, TO_WAITER, TO_TAKE, TO_DENY]] = weights[pair_numbers()].sum(axis=1)
    is_foul = table[:, KIND] == FOUL
    table[is_foul, TO_MOVER] = 0
    table[is_foul, TO_WAITER] = 0
    table[:, NEAR_MARKS] = _four_shapes().max(axis=1) >= CLOSED_2
    return table


def _kinds(fouls: bool) -> np.ndarray:
    def count(*shapes: int) -> np.ndarray:
        return np.isin(_four_shapes(), shapes).sum(axis=1)

    fours = count(CLOSED_4, OPEN_4)
    threes = count(OPEN_3, WIDE_3)
    rules = {  # the first that holds
        FIVE: count(ROW_OF_5) > 0,
        FOUL: fouls & ((count(OVERLINE) > 0) | (fours > 1) | (threes > 1)),
        OPEN_FOUR: (count(OPEN_4) > 0) | (fours > 1),
        FOUR_THREE: (fours > 0) & (threes > 0),
        FOUR_AND_MORE: (fours > 0) & (count(OPEN_2, WIDE_2, WIDEST_2, CLOSED_3) > 0),
        FOUR: fours > 0,
        TWO_THREES: threes > 1,
        THREE: threes > 0,
    }
    return np.select(list(rules.values()), list(rules), default=QUIET)
