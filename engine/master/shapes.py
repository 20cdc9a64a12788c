"""Five in a row, as tables: what a mark on an empty cell would make along one line, and in all
four.

A *code* is the five cells to each side, as digits of base 3. A *combination* is the four lines'
shapes, as digits of base 16.
"""

from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

FREE, OWN, BLOCKED = range(3)
CODES = 3**10
# A closed shape can become a four in one way fewer than an open one.
DEAD, OVERLINE, CLOSED_1, OPEN_1, CLOSED_2, OPEN_2, WIDE_2, WIDEST_2 = range(8)
CLOSED_3, OPEN_3, WIDE_3, CLOSED_4, OPEN_4, ROW_OF_5 = range(8, 14)
SHAPES = 14
# What a combination threatens. A FOUL may yet prove legal.
QUIET, THREE, TWO_THREES, FOUR, FOUR_AND_MORE, FOUR_THREE, OPEN_FOUR, FIVE, FOUL = range(9)
# The columns of a combination's row.
KIND, TO_MOVER, TO_WAITER, TO_TAKE, TO_DENY, NEAR_MARKS = range(6)

PAIRS = SHAPES * (SHAPES + 1) // 2
WEIGHTS = Path(__file__).with_name("five.txt")


@cache
def shape_table(exact: bool, fouls: bool) -> np.ndarray:
    """A shape is known by the best that one more mark makes of it, and in how many ways."""
    powers = 3 ** np.arange(10)
    digits = np.arange(CODES)[:, None] // powers % 3
    own = digits == OWN
    run = 1 + own[:, 4::-1].cumprod(axis=1).sum(axis=1) + own[:, 5:].cumprod(axis=1).sum(axis=1)
    shapes = np.where(run == 5 if exact else run >= 5, ROW_OF_5, OVERLINE * (fouls & (run > 5)))
    for marks in range(9, -1, -1):
        codes = np.flatnonzero((own.sum(axis=1) == marks) & (run < 5))
        free = digits[codes] == FREE
        after = np.where(free, shapes[codes[:, None] + powers * free], DEAD)
        best = after.max(axis=1)
        ways = (after == best[:, None]).sum(axis=1)
        threes = np.isin(after, (OPEN_3, WIDE_3)).sum(axis=1)
        # Two ends that are not those of one straight four make a double four.
        straight = ((after[:, :6] == ROW_OF_5) & (after[:, 4:] == ROW_OF_5)).any(axis=1)
        shapes[codes] = np.select(
            [
                best == ROW_OF_5,
                best == OPEN_4,
                best == CLOSED_4,
                threes > 0,
                best == CLOSED_3,
                best >= OPEN_2,
                best == CLOSED_2,
            ],
            [
                np.where(ways == 1, CLOSED_4, np.where(straight | (not fouls), OPEN_4, OVERLINE)),
                np.where(ways == 1, OPEN_3, WIDE_3),
                CLOSED_3,
                np.clip(OPEN_2 + threes - 2, OPEN_2, WIDEST_2),
                CLOSED_2,
                OPEN_1,
                CLOSED_1,
            ],
        )
    return shapes.astype(np.uint8)


@cache
def _four_shapes() -> np.ndarray:
    return np.minimum(np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15, SHAPES - 1)


@cache
def pair_numbers() -> np.ndarray:
    """A combination is valued as the sum of its six pairs of shapes. These are their numbers."""
    low, high = np.sort(_four_shapes()[:, [*combinations(range(4), 2)]], axis=2).transpose(2, 0, 1)
    return high * (high + 1) // 2 + low


def combination_table(fouls: bool, weights: np.ndarray) -> np.ndarray:
    """``weights`` has a row for each pair, and a column for each of the four that are weighed."""
    shapes, table = _four_shapes(), np.zeros((1 << 16, 8), np.int16)

    def count(*kinds: int) -> np.ndarray:
        return np.isin(shapes, kinds).sum(axis=1)

    fours, threes = count(CLOSED_4, OPEN_4), count(OPEN_3, WIDE_3)
    kinds = {
        FIVE: count(ROW_OF_5) > 0,
        FOUL: fouls & ((count(OVERLINE) > 0) | (fours > 1) | (threes > 1)),
        OPEN_FOUR: (count(OPEN_4) > 0) | (fours > 1),
        FOUR_THREE: (fours > 0) & (threes > 0),
        FOUR_AND_MORE: (fours > 0) & (count(OPEN_2, WIDE_2, WIDEST_2, CLOSED_3) > 0),
        FOUR: fours > 0,
        TWO_THREES: threes > 1,
        THREE: threes > 0,
    }
    table[:, KIND] = np.select([*kinds.values()], [*kinds])
    table[:, TO_MOVER:NEAR_MARKS] = weights[pair_numbers()].sum(axis=1)
    table[table[:, KIND] == FOUL, TO_MOVER:TO_TAKE] = 0
    table[:, NEAR_MARKS] = shapes.max(axis=1) >= CLOSED_2
    return table
