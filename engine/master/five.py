"""Five in a row: a board that keeps every empty cell's shapes up to date, and its two searches.

Sides are 0 for X and 1 for O. A *point* is a place on a board with five walls around it. All of
this is one file because Numba's cache does not notice a change in a function from another.
"""

import numpy as np

from .compiled import WIN, WINNING, Record, compiled
from .shapes import (
    CLOSED_4,
    CODES,
    FIVE,
    FOUL,
    FOUR,
    FOUR_AND_MORE,
    FOUR_THREE,
    KIND,
    NEAR_MARKS,
    OPEN_3,
    OPEN_4,
    OPEN_FOUR,
    OVERLINE,
    TO_DENY,
    TO_MOVER,
    TO_TAKE,
    TO_WAITER,
    TWO_THREES,
    WIDE_3,
)  # fmt: skip

SIDE, MARGIN = 32, 5
WIDTH = SIDE + 2 * MARGIN
POINTS, STEPS = WIDTH * WIDTH, (1, WIDTH, WIDTH + 1, WIDTH - 1)
POWERS = tuple(3**n for n in range(10))
VACANT, WALL = 2, 3
PLY, DEEPEST, SLOTS = 8, 230, 1 << 20
"""Depth is counted in eighths of a ply."""
EXACT, AT_LEAST, AT_MOST = 1, 2, 3

BOARD = np.dtype(
    [
        *(
            (name, "i8")
            for name in (
                "stop",
                "nodes",
                "most_nodes",
                "best",
                "hash",
                "size",
                "vacant",
                "reach",
                "renju",
            )
        ),
        ("least", "i8"),  # the mildest kind of threat that `by_threats` may make
        ("threats", "i8", (2, 16)),  # for each side, how many vacant points are of each kind
        ("totals", "i8", (2, 2)),  # for each side, the points' worth as mover and as waiter
        ("bonus", "i8", (2, 16)),  # as mover and as waiter, for having any point of a kind
        ("keys", "i8", (POINTS, 2)),
        ("slots", "i8", (SLOTS, 2)),  # a hash; and a value, a depth, a bound and a move
        ("moves", "i8", (DEEPEST + 8, SIDE * SIDE)),  # each with its promise in the upper bits
        ("played", "i8", DEEPEST + 8),  # by ply, plus 2
        ("points", "i4", SIDE * SIDE),
        ("codes", "u2", (POINTS, 4, 2)),
        ("combinations", "u2", (POINTS, 2)),
        ("table", "i2", (2, 1 << 16, 8)),
        ("nearness", "i2", (2 * POINTS, 2)),  # to the last move, and to the one before
        ("shapes", "u1", (2, CODES)),
        ("kinds", "u1", (2, POINTS)),  # 0 where there is a mark
        ("stones", "u1", POINTS),
    ],
    align=True,
)


@compiled(BOARD, 3)
def account(b: Record, point: int, side: int, sign: int) -> int:
    """Adds a vacant point to one side's totals, or takes it away."""
    combination = b.combinations[point, side]
    kind = b.table[side, combination, KIND]
    b.kinds[side, point] = kind if sign > 0 else 0
    b.threats[side, kind] += sign
    b.totals[side, 0] += sign * b.table[side, combination, TO_MOVER]
    b.totals[side, 1] += sign * b.table[side, combination, TO_WAITER]
    return 0


@compiled(BOARD, 3)
def change(b: Record, point: int, side: int, sign: int) -> int:
    """Places a mark, or with a sign of -1 lifts it."""
    b.stones[point] = side if sign > 0 else VACANT
    b.hash ^= b.keys[point, side]
    b.vacant -= sign
    account(b, point, 0, -sign)
    account(b, point, 1, -sign)
    for way in range(4):
        for digit in range(5 - b.reach, 5 + b.reach):
            near = point - STEPS[way] * (digit - 5 if digit < 5 else digit - 4)
            stone = b.stones[near]
            if stone == WALL:
                continue
            for each in range(2):
                code = b.codes[near, way, each] + sign * POWERS[digit] * (1 if each == side else 2)
                b.codes[near, way, each] = code
                before = np.int64(b.combinations[near, each])
                after = before & ~(15 << 4 * way) | np.int64(b.shapes[each, code]) << 4 * way
                if after != before:
                    b.combinations[near, each] = after
                    if stone == VACANT:
                        kind = b.table[each, after, KIND]
                        b.threats[each, b.kinds[each, near]] -= 1
                        b.threats[each, kind] += 1
                        b.kinds[each, near] = kind
                        b.totals[each, 0] += (
                            b.table[each, after, TO_MOVER] - b.table[each, before, TO_MOVER]
                        )
                        b.totals[each, 1] += (
                            b.table[each, after, TO_WAITER] - b.table[each, before, TO_WAITER]
                        )
    return 0


@compiled(BOARD, 1)
def is_foul(b: Record, point: int) -> int:
    """For X. A three counts only if it can be made a straight four by a legal move."""
    if b.kinds[0, point] != FOUL:
        return 0
    combination, fours, threes = np.int64(b.combinations[point, 0]), 0, 0
    for way in range(4):
        shape = combination >> 4 * way & 15
        fours += 2 if shape == OVERLINE else shape >= CLOSED_4
    if fours > 1:
        return 1
    change(b, point, 0, 1)
    for way in range(4):
        if OPEN_3 <= combination >> 4 * way & 15 <= WIDE_3:
            for distance in range(-4, 5):
                near = point + distance * STEPS[way]
                straight = (
                    b.stones[near] == VACANT and b.combinations[near, 0] >> 4 * way & 15 == OPEN_4
                )
                if straight and b.kinds[0, near] != FIVE and not is_foul(b, near):
                    threes += 1
                    break
    change(b, point, 0, -1)
    return threes > 1


@compiled(BOARD, 2)
def five_point(b: Record, side: int, near: int) -> int:
    """Where a side would make five. It is nearly always in line with its last move."""
    if near:
        for way in range(4):
            for distance in range(-4, 5):
                if b.kinds[side, near + distance * STEPS[way]] == FIVE:
                    return near + distance * STEPS[way]
    for index in range(b.size):
        if b.kinds[side, b.points[index]] == FIVE:
            return b.points[index]
    return 0


@compiled(BOARD, 2)
def outcome(b: Record, side: int, ply: int) -> int:
    """The mover's value if the threats on the board settle it, and else 0."""
    other = 1 - side
    if b.threats[side, FIVE]:
        return WIN - ply - 1
    if b.threats[other, FIVE]:
        return ply + 2 - WIN if b.threats[other, FIVE] > 1 else 0
    if b.threats[side, OPEN_FOUR]:
        return WIN - ply - 3
    if (b.threats[side, FOUR_THREE] or b.threats[side, TWO_THREES]) and not (b.renju and side == 0):
        for kind in range(FOUR, FOUL + 1):
            if b.threats[other, kind]:
                return 0
        return WIN - ply - 5
    return 0


@compiled(BOARD, 1)
def evaluate(b: Record, side: int) -> int:
    value = b.totals[side, 0] + b.totals[1 - side, 1]
    for kind in range(FIVE):
        value += b.bonus[0, kind] * (b.threats[side, kind] > 0)
        value += b.bonus[1, kind] * (b.threats[1 - side, kind] > 0)
    return max(-9000, min(9000, value))


@compiled(BOARD, 4)
def by_fours(b: Record, side: int, ply: int, last: int, least: int) -> int:
    """The value of a win by one four after another, or 0. Each is in line with the ``last``."""
    other, count = 1 - side, 0
    if ply >= DEEPEST or b.stop:
        return 0
    if b.threats[other, FIVE]:  # the answer to the last four was a four
        point = five_point(b, other, 0)
        b.moves[ply, 0], count = point, np.int64(FOUR <= b.kinds[side, point] < FOUL)
    elif (
        b.threats[side, FOUR_AND_MORE]
        or b.threats[side, FOUR_THREE]
        or (least == FOUR and b.threats[side, FOUR])
    ):
        for index in range(36 if last else b.size):
            point = last + (index % 9 - 4) * STEPS[index // 9] if last else b.points[index]
            if least <= b.kinds[side, point] < FOUL:
                b.moves[ply, count] = point
                count += 1
    for index in range(count):
        point, value = b.moves[ply, index], 0
        b.nodes += 1
        change(b, point, side, 1)
        answer = five_point(b, side, point)
        if b.threats[side, FIVE] > 1 or (other == 0 and is_foul(b, answer)):
            value = WIN - ply - 3
        elif answer:
            change(b, answer, other, 1)
            value = outcome(b, side, ply + 2) or by_fours(b, side, ply + 2, point, least)
            change(b, answer, other, -1)
        change(b, point, side, -1)
        if value > 0:
            return value
    return 0


@compiled(BOARD, 4)
def list_moves(b: Record, side: int, ply: int, least: int, first: int) -> int:
    """Those near a mark, of the kind ``least`` or above; but against an open three, only the blocks
    and the fours. Gives how many."""
    other, count = 1 - side, 0
    pressed = b.threats[other, OPEN_FOUR] > 0
    last, before = POINTS - b.played[ply + 1], POINTS - b.played[ply]
    for index in range(b.size):
        point = b.points[index]
        if b.stones[point] != VACANT or b.kinds[side, point] < least:
            continue
        if pressed and b.kinds[side, point] < FOUR and b.kinds[other, point] < FOUR:
            continue
        mine, theirs = b.combinations[point, side], b.combinations[point, other]
        if not (b.table[side, mine, NEAR_MARKS] or b.table[other, theirs, NEAR_MARKS]):
            continue
        if b.kinds[side, point] == FOUL and is_foul(b, point):
            continue
        promise = b.table[side, mine, TO_TAKE] + b.table[other, theirs, TO_DENY]
        promise += b.nearness[point + last, 0] + b.nearness[point + before, 1]
        b.moves[ply, count] = (30_000 if point == first else promise) << 16 | point
        count += 1
    return count


@compiled(BOARD, 3)
def pick(b: Record, ply: int, index: int, count: int) -> int:
    """Brings the most promising of the moves that are left to ``index``, and gives it."""
    best, top = index, b.moves[ply, index]
    for later in range(index + 1, count):
        if b.moves[ply, later] > top:
            best, top = later, b.moves[ply, later]
    b.moves[ply, best], b.moves[ply, index] = b.moves[ply, index], top
    return top & 0xFFFF


@compiled(BOARD, 4)
def by_threats(b: Record, attacker: int, side: int, depth: int, ply: int) -> int:
    """Whether the attacker wins by fours and threes, making ``depth`` of them and then only
    fours."""
    b.nodes += 1
    attacking, other = side == attacker, 1 - side
    value = outcome(b, side, ply)
    if ply and value:
        return (value > 0) == attacking
    if b.stop or ply >= DEEPEST:
        return 0
    key = b.hash ^ b.keys[2 * b.least + attacker, side]
    slot = key & SLOTS - 1
    if (
        ply
        and b.slots[slot, 0] == key
        and b.slots[slot, 1] >> 1 >= depth * (1 - (b.slots[slot, 1] & 1))
    ):
        return b.slots[slot, 1] & 1
    if b.threats[other, FIVE]:
        b.moves[ply, 0] = point = five_point(b, other, b.played[ply + 1])
        count = 0 if side == 0 and is_foul(b, point) else 1
    elif attacking and depth <= 0:
        return by_fours(b, side, ply, 0, FOUR if b.renju else FOUR_AND_MORE) > 0
    elif attacking or b.threats[attacker, OPEN_FOUR]:
        count = list_moves(b, side, ply, b.least if attacking else 0, 0)
    else:
        return 0  # the defender has a free move

    wins, cost = not attacking, attacking and not b.threats[other, FIVE]
    for index in range(count):
        point = b.played[ply + 2] = pick(b, ply, index, count)
        change(b, point, side, 1)
        found = by_threats(b, attacker, other, depth - cost, ply + 1) > 0
        change(b, point, side, -1)
        if found == attacking:
            wins = found
            if ply == 0:
                b.best = point
            break
    if not b.stop:
        b.slots[slot, 0], b.slots[slot, 1] = key, max(depth, 0) << 1 | wins
    return wins


@compiled(BOARD, 5)
def search(b: Record, side: int, depth: int, alpha: int, beta: int, ply: int) -> int:
    """Alpha-beta. The first move is searched in full, and later ones briefly unless they
    impress."""
    b.nodes += 1
    other, narrow = 1 - side, beta - alpha == 1
    if b.nodes > b.most_nodes:
        b.stop = 1
    value = outcome(b, side, ply)
    if ply and value:
        return value
    if b.stop or not b.vacant or ply >= DEEPEST:
        return 0
    if ply and b.threats[other, FIVE]:
        point = b.played[ply + 2] = five_point(b, other, b.played[ply + 1])
        if side == 0 and is_foul(b, point):
            return ply + 2 - WIN
        change(b, point, side, 1)
        value = -search(b, other, depth, -beta, -alpha, ply + 1)
        change(b, point, side, -1)
        return value
    if alpha >= WIN - ply - 1:
        return alpha

    pressed, standing = b.threats[other, OPEN_FOUR] > 0, evaluate(b, side)
    if depth <= (-2 * PLY if pressed else 0):
        return (
            standing
            if standing >= beta and not pressed
            else by_fours(b, side, ply, 0, FOUR_AND_MORE) or standing
        )

    key = b.hash ^ b.keys[0, side]
    slot, first = key & SLOTS - 1, 0
    if b.slots[slot, 0] == key:
        entry = b.slots[slot, 1]
        value, bound, first = entry >> 32, entry >> 16 & 3, entry & 0xFFFF
        value -= ply * ((value > WINNING) - (value < -WINNING))
        deep_enough = (entry >> 18 & 0x3FFF) - 64 >= depth or abs(value) > WINNING
        if narrow and ply and deep_enough and bound != (AT_MOST if value >= beta else AT_LEAST):
            return value
    if narrow and not pressed and abs(beta) < WINNING:
        if standing - 60 - 12 * depth >= beta and not b.threats[other, FOUR_THREE]:
            return standing
        if standing + 100 + 20 * depth <= alpha:
            return by_fours(b, side, ply, 0, FOUR_AND_MORE) or standing
    if not first and depth >= 4 * PLY:
        depth -= PLY

    count = list_moves(b, side, ply, 0, first)
    if not count:
        return ply + 4 - WIN if pressed else 0
    best, chosen, floor = -WIN, 0, alpha
    for index in range(count):
        point = b.played[ply + 2] = pick(b, ply, index, count)
        # How far its promise falls short of the best move's, the remembered one aside.
        leader = min(index, np.int64(b.moves[ply, 0] & 0xFFFF == first))
        behind = (b.moves[ply, leader] >> 16) - (b.moves[ply, index] >> 16)
        if ply and best > -WINNING and (behind > 130 + 7 * depth or index > 3 + max(0, depth) // 2):
            break
        left = depth - (PLY // 2 if pressed else PLY)
        change(b, point, side, 1)
        value = beta
        if index:
            less = (
                min(behind // 20 + min(index, 8) // 2, depth // 2)
                if depth > PLY and best > -WINNING
                else 0
            )
            value = -search(b, other, left - less, -alpha - 1, -alpha, ply + 1)
            if value > alpha and less:
                value = -search(b, other, left, -alpha - 1, -alpha, ply + 1)
        if not index or (value > alpha and not narrow):
            value = -search(b, other, left, -beta, -alpha, ply + 1)
        change(b, point, side, -1)
        if b.stop:
            return 0
        if value > best:
            best, chosen = value, point
            if ply == 0 and (value > alpha or not index):
                b.best = point
            alpha = max(alpha, value)
            if alpha >= beta:
                break
    bound = AT_LEAST if best >= beta else EXACT if best > floor else AT_MOST
    kept = best + ply * ((best > WINNING) - (best < -WINNING))
    b.slots[slot, 0] = key
    b.slots[slot, 1] = (
        kept << 32 | depth + 64 << 18 | bound << 16 | (chosen if best > floor else first)
    )
    return best
