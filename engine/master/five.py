"""Five in a row: a board that keeps every empty cell's shapes up to date, and its searches.

A *point* is a place on a board with five walls around it, so point 0 can stand for no point. A
mark changes only the codes of the points in line with it (see ``shapes.py``), and the board
adjusts its counts of threats as they change. So "can X make an open four?" is one look-up:
``board.threats[SIDE_X, OPEN_FOUR]``.

``by_fours`` and ``by_threats`` look for a win in which every move forces its answer. ``search``
is alpha-beta, and calls ``by_fours`` at its leaves. Values are for the side to move, and ``ply``
counts moves from the root.

All of this is one file because Numba's cache does not notice a change in a function from another.
"""

import numpy as np

from .compiled import LIFT, MAX_ESTIMATE, PLACE, WIN, WINNING, Record, compiled, inlined
from .shapes import (
    BLOCKED,
    CLOSED_4,
    CODES,
    COLUMNS,
    COMBINATIONS,
    DIGITS,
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
    OWN,
    QUIET,
    REACH,
    SHAPE_BITS,
    SHAPE_MASK,
    TO_DENY,
    TO_MOVER,
    TO_TAKE,
    TO_WAITER,
    TWO_THREES,
    WAYS,
    WIDE_3,
)

MAX_SIDE = 32
"""The most rows or columns that a field can have."""
MARGIN = REACH
WIDTH = MAX_SIDE + 2 * MARGIN
POINTS = WIDTH * WIDTH
NO_POINT = 0
STEPS = (1, WIDTH, WIDTH + 1, WIDTH - 1)
"""From a point to the next, along each of the four ways."""
POWERS = tuple(3**digit for digit in range(DIGITS))

# What stands on a point.
SIDE_X = 0
SIDE_O = 1
VACANT = 2
WALL = 3

# The two roles that a side can have.
MOVER = 0
WAITER = 1

PLY = 8
"""Depth is counted in eighths of a ply."""
MAX_PLY = 230

# A listed move is its promise, above its point.
POINT_BITS = 16
POINT_MASK = (1 << POINT_BITS) - 1
TOP_PROMISE = 30_000

# The transposition table, and the two columns of a slot.
SLOTS = 1 << 20
KEY = 0
ENTRY = 1

# An entry of `search` is, from the top: a value, a depth, a bound and a point.
VALUE_SHIFT = 32
DEPTH_SHIFT = 18
DEPTH_MASK = 0x3FFF
DEPTH_BIAS = 64  # since a depth may be below 0
BOUND_SHIFT = 16
BOUND_MASK = 3
EXACT = 1
AT_LEAST = 2
AT_MOST = 3

BOARD = np.dtype(
    [
        ("stop", "i8"),
        ("nodes", "i8"),
        ("max_nodes", "i8"),  # after which `search` stops itself
        ("best", "i8"),  # the point that the last search chose
        ("hash", "i8"),
        ("size", "i8"),  # how many points are on the field
        ("vacant", "i8"),  # how many of those have no mark
        ("reach", "i8"),  # how far along a line a mark can change a shape
        ("renju", "i8"),
        ("min_kind", "i8"),  # the mildest kind of threat that `by_threats` may make
        ("threats", "i8", (2, 16)),  # for each side, how many vacant points are of each kind
        ("totals", "i8", (2, 2)),  # for each side, the points' worth as mover and as waiter
        ("bonus", "i8", (2, 16)),  # as mover and as waiter, for having any point of a kind
        ("keys", "i8", (POINTS, 2)),  # for hashing; those of walls tell the searches apart
        ("slots", "i8", (SLOTS, 2)),
        ("moves", "i8", (MAX_PLY + 8, MAX_SIDE * MAX_SIDE)),  # those listed at each ply
        ("played", "i8", MAX_PLY + 8),  # by ply, plus 2: the game's last two moves come first
        ("points", "i4", MAX_SIDE * MAX_SIDE),  # those on the field
        ("codes", "u2", (POINTS, WAYS, 2)),  # as each side sees them
        ("combinations", "u2", (POINTS, 2)),
        ("table", "i2", (2, COMBINATIONS, COLUMNS)),  # each side's `combination_table`
        ("nearness", "i2", (2 * POINTS, 2)),  # to the last move, and to the one before
        ("shapes", "u1", (2, CODES)),  # each side's `shape_table`
        ("kinds", "u1", (2, POINTS)),  # QUIET where there is a mark
        ("stones", "u1", POINTS),
    ],
    align=True,
)


# Keeping the board up to date


@compiled(BOARD, 3)
def account(board: Record, point: int, side: int, sign: int) -> int:
    """Adds a vacant point to one side's totals, or with a sign of -1 takes it away."""
    combination = board.combinations[point, side]
    kind = board.table[side, combination, KIND]
    board.kinds[side, point] = kind if sign > 0 else QUIET
    board.threats[side, kind] += sign
    board.totals[side, MOVER] += sign * board.table[side, combination, TO_MOVER]
    board.totals[side, WAITER] += sign * board.table[side, combination, TO_WAITER]
    return 0


@inlined
def _account_anew(board: Record, point: int, side: int, before: int, after: int) -> None:
    """Corrects one side's totals for a vacant point whose combination has changed."""
    table = board.table
    kind = table[side, after, KIND]
    board.threats[side, board.kinds[side, point]] -= 1
    board.threats[side, kind] += 1
    board.kinds[side, point] = kind
    board.totals[side, MOVER] += table[side, after, TO_MOVER] - table[side, before, TO_MOVER]
    board.totals[side, WAITER] += table[side, after, TO_WAITER] - table[side, before, TO_WAITER]


@inlined
def _shape_along(combination: int, way: int) -> int:
    return (combination >> (SHAPE_BITS * way)) & SHAPE_MASK


@inlined
def _with_shape(combination: int, way: int, shape: int) -> int:
    shift = SHAPE_BITS * way
    return (combination & ~(SHAPE_MASK << shift)) | (shape << shift)


@compiled(BOARD, 3)
def change(board: Record, point: int, side: int, sign: int) -> int:
    """Places a mark or lifts it, by the sign ``PLACE`` or ``LIFT``."""
    board.stones[point] = side if sign > 0 else VACANT
    board.hash ^= board.keys[point, side]
    board.vacant -= sign
    account(board, point, SIDE_X, -sign)
    account(board, point, SIDE_O, -sign)
    for way in range(WAYS):
        for digit in range(REACH - board.reach, REACH + board.reach):
            # The point in whose code the mark is this digit. A code has no digit for its middle.
            distance = digit - REACH if digit < REACH else digit - REACH + 1
            near = point - STEPS[way] * distance
            stone = board.stones[near]
            if stone == WALL:
                continue
            for viewer in range(2):
                seen_as = OWN if viewer == side else BLOCKED
                code = board.codes[near, way, viewer] + sign * POWERS[digit] * seen_as
                board.codes[near, way, viewer] = code
                before = np.int64(board.combinations[near, viewer])
                after = _with_shape(before, way, board.shapes[viewer, code])
                if after != before:
                    board.combinations[near, viewer] = after
                    if stone == VACANT:
                        _account_anew(board, near, viewer, before, after)
    return 0


# Reading the board


@compiled(BOARD, 1)
def is_foul(board: Record, point: int) -> int:
    """Whether X may not play there, under renju.

    A three counts only if it can be made a straight four by a legal move.
    """
    if board.kinds[SIDE_X, point] != FOUL:
        return 0
    combination = board.combinations[point, SIDE_X]
    fours = 0
    for way in range(WAYS):
        shape = _shape_along(combination, way)
        if shape == OVERLINE:
            return 1
        if shape >= CLOSED_4:
            fours += 1
    if fours > 1:
        return 1

    change(board, point, SIDE_X, PLACE)
    threes = 0
    for way in range(WAYS):
        if not OPEN_3 <= _shape_along(combination, way) <= WIDE_3:
            continue
        for distance in range(-4, 5):
            near = point + distance * STEPS[way]
            if board.stones[near] != VACANT:
                continue
            straight = _shape_along(board.combinations[near, SIDE_X], way) == OPEN_4
            if straight and board.kinds[SIDE_X, near] != FIVE and not is_foul(board, near):
                threes += 1
                break
    change(board, point, SIDE_X, LIFT)
    return int(threes > 1)


@compiled(BOARD, 2)
def five_point(board: Record, side: int, last: int) -> int:
    """Where a side would make five, or ``NO_POINT``.

    It is nearly always in line with that side's ``last`` move, so those points are tried first.
    """
    if last != NO_POINT:
        for way in range(WAYS):
            for distance in range(-4, 5):
                point = last + distance * STEPS[way]
                if board.kinds[side, point] == FIVE:
                    return point
    for index in range(board.size):
        if board.kinds[side, board.points[index]] == FIVE:
            return board.points[index]
    return NO_POINT


@compiled(BOARD, 2)
def outcome(board: Record, side: int, ply: int) -> int:
    """The mover's value if the threats on the board settle it, and else 0."""
    other = 1 - side
    if board.threats[side, FIVE]:
        return WIN - ply - 1
    if board.threats[other, FIVE] > 1:  # only one of them can be blocked
        return ply + 2 - WIN
    if board.threats[other, FIVE]:
        return 0
    if board.threats[side, OPEN_FOUR]:
        return WIN - ply - 3
    has_double_threat = board.threats[side, FOUR_THREE] or board.threats[side, TWO_THREES]
    may_foul = board.renju and side == SIDE_X
    if has_double_threat and not may_foul:
        for kind in range(FOUR, FOUL + 1):
            if board.threats[other, kind]:  # a four could upset it
                return 0
        return WIN - ply - 5
    return 0


@compiled(BOARD, 1)
def evaluate(board: Record, side: int) -> int:
    """An estimate of the mover's value, from the fitted weights."""
    other = 1 - side
    value = board.totals[side, MOVER] + board.totals[other, WAITER]
    for kind in range(FIVE):
        # Multiplying by the condition saves a branch that the processor could not predict.
        value += board.bonus[MOVER, kind] * (board.threats[side, kind] > 0)
        value += board.bonus[WAITER, kind] * (board.threats[other, kind] > 0)
    return max(-MAX_ESTIMATE, min(MAX_ESTIMATE, value))


# Listing moves, into `board.moves[ply]`


@inlined
def _list_fours(board: Record, side: int, ply: int, last: int, min_kind: int) -> int:
    """Lists the points of ``min_kind`` or above, and gives how many. If there is a ``last``
    move, it takes only those in line with that."""
    count = 0
    if last == NO_POINT:
        for index in range(board.size):
            point = board.points[index]
            if min_kind <= board.kinds[side, point] < FOUL:
                board.moves[ply, count] = point
                count += 1
        return count
    for way in range(WAYS):
        for distance in range(-4, 5):
            near = last + distance * STEPS[way]
            if min_kind <= board.kinds[side, near] < FOUL:
                board.moves[ply, count] = near
                count += 1
    return count


@compiled(BOARD, 4)
def list_moves(board: Record, side: int, ply: int, min_kind: int, first: int) -> int:
    """Lists the points near a mark, of ``min_kind`` or above, and gives how many.

    Against an open three it takes only the blocks and the fours. The point ``first`` is given
    more promise than any other.
    """
    other = 1 - side
    pressed = board.threats[other, OPEN_FOUR] > 0
    # Added to a point, these give its places in `nearness`.
    from_last = POINTS - board.played[ply + 1]
    from_before = POINTS - board.played[ply]
    count = 0
    for index in range(board.size):
        point = board.points[index]
        if board.stones[point] != VACANT or board.kinds[side, point] < min_kind:
            continue
        if pressed and board.kinds[side, point] < FOUR and board.kinds[other, point] < FOUR:
            continue
        mine = board.combinations[point, side]
        theirs = board.combinations[point, other]
        if not (board.table[side, mine, NEAR_MARKS] or board.table[other, theirs, NEAR_MARKS]):
            continue
        if board.kinds[side, point] == FOUL and is_foul(board, point):
            continue
        promise = board.table[side, mine, TO_TAKE] + board.table[other, theirs, TO_DENY]
        promise += board.nearness[point + from_last, 0] + board.nearness[point + from_before, 1]
        if point == first:
            promise = TOP_PROMISE
        board.moves[ply, count] = (promise << POINT_BITS) | point
        count += 1
    return count


@compiled(BOARD, 3)
def pick(board: Record, ply: int, index: int, count: int) -> int:
    """Brings the most promising of the moves that are left to ``index``, and gives its point."""
    best_index = index
    best_move = board.moves[ply, index]
    for later in range(index + 1, count):
        if board.moves[ply, later] > best_move:
            best_index = later
            best_move = board.moves[ply, later]
    board.moves[ply, best_index] = board.moves[ply, index]
    board.moves[ply, index] = best_move
    return best_move & POINT_MASK


# The searches for a forced win


@compiled(BOARD, 4)
def by_fours(board: Record, side: int, ply: int, last: int, min_kind: int) -> int:
    """The value of a win by one four after another, or 0.

    Each four is of ``min_kind`` or above, and in line with the ``last`` if there is one.
    """
    if ply >= MAX_PLY or board.stop:
        return 0
    other = 1 - side
    count = 0
    if board.threats[other, FIVE]:  # the answer to the last four was a four
        block = five_point(board, other, NO_POINT)
        board.moves[ply, 0] = block
        if FOUR <= board.kinds[side, block] < FOUL:
            count = 1
    else:
        has_strong_four = board.threats[side, FOUR_AND_MORE] or board.threats[side, FOUR_THREE]
        if has_strong_four or (min_kind == FOUR and board.threats[side, FOUR]):
            count = _list_fours(board, side, ply, last, min_kind)

    for index in range(count):
        point = board.moves[ply, index]
        board.nodes += 1
        change(board, point, side, PLACE)
        answer = five_point(board, side, point)
        value = 0
        if board.threats[side, FIVE] > 1 or (other == SIDE_X and is_foul(board, answer)):
            value = WIN - ply - 3
        elif answer != NO_POINT:
            change(board, answer, other, PLACE)
            value = outcome(board, side, ply + 2) or by_fours(board, side, ply + 2, point, min_kind)
            change(board, answer, other, LIFT)
        change(board, point, side, LIFT)
        if value > 0:
            return value
    return 0


@compiled(BOARD, 4)
def by_threats(board: Record, attacker: int, side: int, depth: int, ply: int) -> int:
    """Whether the attacker wins by fours and threes, making ``depth`` of them and then only fours.

    If so, ``board.best`` is the first of them. Its entries in the table are a depth, above one
    bit for a win.
    """
    board.nodes += 1
    attacking = side == attacker
    other = 1 - side
    value = outcome(board, side, ply)
    if ply and value:
        mover_wins = value > 0
        return int(mover_wins == attacking)
    if board.stop or ply >= MAX_PLY:
        return 0

    key = board.hash ^ board.keys[2 * board.min_kind + attacker, side]
    slot = key & (SLOTS - 1)
    if ply and board.slots[slot, KEY] == key:
        was_win = board.slots[slot, ENTRY] & 1
        searched_depth = board.slots[slot, ENTRY] >> 1
        if was_win or searched_depth >= depth:
            return was_win

    next_depth = depth
    if board.threats[other, FIVE]:
        block = five_point(board, other, board.played[ply + 1])
        board.moves[ply, 0] = block
        count = 0 if side == SIDE_X and is_foul(board, block) else 1
    elif attacking and depth <= 0:
        min_kind = FOUR if board.renju else FOUR_AND_MORE
        return int(by_fours(board, side, ply, NO_POINT, min_kind) > 0)
    elif attacking:
        count = list_moves(board, side, ply, board.min_kind, NO_POINT)
        next_depth = depth - 1
    elif board.threats[attacker, OPEN_FOUR]:
        count = list_moves(board, side, ply, QUIET, NO_POINT)
    else:
        return 0  # the defender has a free move

    attacker_wins = not attacking  # unless the mover finds a move that serves
    for index in range(count):
        point = pick(board, ply, index, count)
        board.played[ply + 2] = point
        change(board, point, side, PLACE)
        wins_after = by_threats(board, attacker, other, next_depth, ply + 1) > 0
        change(board, point, side, LIFT)
        if wins_after == attacking:
            attacker_wins = wins_after
            if ply == 0:
                board.best = point
            break
    if not board.stop:
        board.slots[slot, KEY] = key
        board.slots[slot, ENTRY] = (max(depth, 0) << 1) | attacker_wins
    return int(attacker_wins)


# Alpha-beta. Its margins are in points of value or of promise, and grow with the depth.


@inlined
def _brought_nearer(value: int, plies: int) -> int:
    """The value of a win or a loss, if it came so many plies sooner. Other values stay."""
    if value > WINNING:
        return value + plies
    if value < -WINNING:
        return value - plies
    return value


@inlined
def _entry(value: int, depth: int, alpha: int, beta: int, point: int, ply: int) -> int:
    """The entry for a value found between alpha and beta. It counts a win from its own position."""
    if value >= beta:
        bound = AT_LEAST
    elif value > alpha:
        bound = EXACT
    else:
        bound = AT_MOST
    entry = _brought_nearer(value, ply) << VALUE_SHIFT
    entry |= (depth + DEPTH_BIAS) << DEPTH_SHIFT
    return entry | (bound << BOUND_SHIFT) | point


@inlined
def _settles(entry: int, value: int, depth: int, beta: int) -> bool:
    """Whether an entry with this value shows on which side of beta a search would end."""
    searched_depth = ((entry >> DEPTH_SHIFT) & DEPTH_MASK) - DEPTH_BIAS
    bound = (entry >> BOUND_SHIFT) & BOUND_MASK
    useless_bound = AT_MOST if value >= beta else AT_LEAST
    deep_enough = searched_depth >= depth or abs(value) > WINNING
    return deep_enough and bound != useless_bound


@inlined
def _is_far_above(estimate: int, beta: int, depth: int) -> bool:
    return estimate - beta >= 60 + 12 * depth


@inlined
def _is_far_below(estimate: int, alpha: int, depth: int) -> bool:
    return alpha - estimate >= 100 + 20 * depth


@inlined
def _shortfall(board: Record, ply: int, index: int, first: int) -> int:
    """How far a move's promise falls short of the best move's, the remembered ``first`` aside."""
    starts_with_first = (board.moves[ply, 0] & POINT_MASK) == first
    leader = 1 if index > 0 and starts_with_first else 0
    return (board.moves[ply, leader] >> POINT_BITS) - (board.moves[ply, index] >> POINT_BITS)


@inlined
def _is_not_worth_trying(index: int, shortfall: int, depth: int) -> bool:
    return shortfall > 130 + 7 * depth or index > 3 + max(0, depth) // 2


@inlined
def _reduction(index: int, shortfall: int, depth: int) -> int:
    """How much less deeply a later move is searched at first."""
    if depth <= PLY:
        return 0
    return min(shortfall // 20 + min(index, 8) // 2, depth // 2)


@compiled(BOARD, 5)
def search(board: Record, side: int, depth: int, alpha: int, beta: int, ply: int) -> int:
    """The mover's value by alpha-beta. At the root, ``board.best`` becomes its move.

    The first move is searched in full, and later ones briefly unless they impress. The recursive
    calls all stand here, since Numba cannot compile functions that call each other.
    """
    board.nodes += 1
    if board.nodes > board.max_nodes:
        board.stop = 1
    other = 1 - side
    value = outcome(board, side, ply)
    if ply and value:
        return value
    if board.stop or not board.vacant or ply >= MAX_PLY:
        return 0

    # A four must be blocked, which costs no depth.
    if ply and board.threats[other, FIVE]:
        block = five_point(board, other, board.played[ply + 1])
        board.played[ply + 2] = block
        if side == SIDE_X and is_foul(board, block):
            return ply + 2 - WIN
        change(board, block, side, PLACE)
        value = -search(board, other, depth, -beta, -alpha, ply + 1)
        change(board, block, side, LIFT)
        return value
    if alpha >= WIN - ply - 1:  # no win from here could be quicker than one that is known
        return alpha

    # A leaf. Against an open three, the search goes on a little further.
    pressed = board.threats[other, OPEN_FOUR] > 0
    estimate = evaluate(board, side)
    leaf_depth = -2 * PLY if pressed else 0
    if depth <= leaf_depth:
        if estimate >= beta and not pressed:
            return estimate
        return by_fours(board, side, ply, NO_POINT, FOUR_AND_MORE) or estimate

    # In a null window, the table or the estimate may make a search needless.
    null_window = beta - alpha == 1
    key = board.hash ^ board.keys[0, side]
    slot = key & (SLOTS - 1)
    first = NO_POINT
    if board.slots[slot, KEY] == key:
        entry = board.slots[slot, ENTRY]
        first = entry & POINT_MASK
        value = _brought_nearer(entry >> VALUE_SHIFT, -ply)
        if null_window and ply and _settles(entry, value, depth, beta):
            return value
    if null_window and not pressed and abs(beta) < WINNING:
        if _is_far_above(estimate, beta, depth) and not board.threats[other, FOUR_THREE]:
            return estimate
        if _is_far_below(estimate, alpha, depth):
            return by_fours(board, side, ply, NO_POINT, FOUR_AND_MORE) or estimate
    if first == NO_POINT and depth >= 4 * PLY:  # with no move to try first, go less deep
        depth -= PLY

    count = list_moves(board, side, ply, QUIET, first)
    if not count:
        return ply + 4 - WIN if pressed else 0
    next_depth = depth - PLY // 2 if pressed else depth - PLY
    first_alpha = alpha
    best = -WIN
    best_point = first
    for index in range(count):
        point = pick(board, ply, index, count)
        board.played[ply + 2] = point
        shortfall = _shortfall(board, ply, index, first)
        has_defence = best > -WINNING  # until then, every move is tried to the full depth
        if ply and has_defence and _is_not_worth_trying(index, shortfall, depth):
            break

        change(board, point, side, PLACE)
        if index > 0:
            reduction = _reduction(index, shortfall, depth) if has_defence else 0
            value = -search(board, other, next_depth - reduction, -alpha - 1, -alpha, ply + 1)
            if value > alpha and reduction:
                value = -search(board, other, next_depth, -alpha - 1, -alpha, ply + 1)
        if index == 0 or (value > alpha and not null_window):
            value = -search(board, other, next_depth, -beta, -alpha, ply + 1)
        change(board, point, side, LIFT)
        if board.stop:
            return 0

        best = max(best, value)
        if ply == 0 and (value > alpha or index == 0):
            board.best = point
        if value > alpha:
            alpha = value
            best_point = point
            if alpha >= beta:
                break
    board.slots[slot, KEY] = key
    board.slots[slot, ENTRY] = _entry(best, depth, first_alpha, beta, best_point, ply)
    return best
