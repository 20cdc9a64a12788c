"""Any game of cells and lines, with any number of marks a turn: alpha-beta, one mark a ply.

A line is *open* to a side while the other has no mark on it, and it is worth the more, the fewer
marks it lacks. In six in a row, ``XX.X..`` is open to X and lacks three. The board keeps count of
each side's open lines by what they lack, and of each cell's *promise*: what a mark there would add
to their worth.

Sides are 0 for X and 1 for O, and cells are numbered from 0. Values are for the side to move.
"""

import time

import numpy as np

from ..geometry import MAX_DENSE, Geometry
from ..rules import EMPTY, SEATS, Position
from .compiled import (
    LIFT,
    MAX_ESTIMATE,
    PLACE,
    WIN,
    WINNING,
    Record,
    compiled,
    inlined,
    new_record,
    stopping,
)

MAX_CELLS = MAX_DENSE
MAX_LINES = 4 * MAX_DENSE
MAX_LENGTH = 20
"""The most cells that a line can have."""
MAX_PLY = 100
MAX_DEPTH = 60
MIN_DEPTH = -5
"""Down to this depth, a side may go on making threats."""
MAX_BREADTH = 32
"""The most moves that are tried in one position."""
VACANT = 2
NO_CELL = -1
KEYS = MAX_CELLS + 20
"""For hashing: one for each cell, and then one for each number of marks left in a turn."""

# A listed move is its promise, above its cell.
CELL_BITS = 16
CELL_MASK = (1 << CELL_BITS) - 1
TOP_PROMISE = 1 << 40

# The transposition table, and the two columns of a slot.
SLOTS = 1 << 18
KEY = 0
ENTRY = 1

# An entry is, from the top: a value, a depth, a bit for each bound that the value is, and a cell.
VALUE_SHIFT = 32
DEPTH_SHIFT = 18
DEPTH_MASK = 0x3FFF
DEPTH_BIAS = 64  # since a depth may be below 0
AT_MOST = 1 << 17
AT_LEAST = 1 << 16

BOARD = np.dtype(
    [
        ("stop", "i8"),
        ("best", "i8"),  # the cell that the last search chose
        ("hash", "i8"),
        ("cells", "i8"),  # how many there are
        ("lines", "i8"),  # likewise
        ("vacant", "i8"),  # likewise
        ("marks", "i8"),  # how many make a turn
        ("cut_short", "i8"),  # whether a deeper search might find another value
        ("worth", "i8", MAX_LENGTH + 1),  # of an open line, by how many marks it lacks
        ("lacking", "i8", (2, MAX_LENGTH + 1)),  # for each side, how many open lines lack so many
        ("promise", "i8", (2, MAX_CELLS)),  # for each side
        ("keys", "i8", (KEYS, 2)),
        ("slots", "i8", (SLOTS, 2)),
        ("moves", "i8", (MAX_PLY + 1, MAX_BREADTH + 1)),  # those listed at each ply
        ("starts", "i4", MAX_CELLS + 1),  # of each cell's share of `through`
        ("through", "i4", MAX_LINES * MAX_LENGTH),  # the lines through each cell in turn
        ("members", "i2", (MAX_LINES, MAX_LENGTH)),  # each line's cells
        ("lengths", "i1", MAX_LINES),
        ("counts", "i1", (MAX_LINES, 2)),  # of each side's marks on each line
        ("stones", "i1", MAX_CELLS),  # a side, or VACANT
    ],
    align=True,
)


@compiled(BOARD, 3)
def account(board: Record, line: int, side: int, sign: int) -> int:
    """Adds a line to a side's counts if it is open, or with a sign of -1 takes it away."""
    if board.counts[line, 1 - side] == 0:
        lacks = board.lengths[line] - board.counts[line, side]
        board.lacking[side, lacks] += sign
        gain = sign * (board.worth[max(0, lacks - 1)] - board.worth[lacks])
        for place in range(board.lengths[line]):
            board.promise[side, board.members[line, place]] += gain
    return 0


@compiled(BOARD, 3)
def change(board: Record, cell: int, side: int, sign: int) -> int:
    """Places a mark or lifts it, by the sign ``PLACE`` or ``LIFT``."""
    board.stones[cell] = side if sign > 0 else VACANT
    board.hash ^= board.keys[cell, side]
    board.vacant -= sign
    for index in range(board.starts[cell], board.starts[cell + 1]):
        line = board.through[index]
        account(board, line, 0, -1)
        account(board, line, 1, -1)
        board.counts[line, side] += sign
        account(board, line, 0, 1)
        account(board, line, 1, 1)
    return 0


@compiled(BOARD, 2)
def can_fill(board: Record, side: int, marks: int) -> int:
    """Whether so many marks would fill one of this side's lines."""
    lines = 0
    for lacks in range(1, marks + 1):
        lines += board.lacking[side, lacks]
    return lines > 0


@compiled(BOARD, 3)
def list_gaps(board: Record, side: int, marks: int, ply: int) -> int:
    """Lists the vacant cells of one line that so many marks would fill, and gives how many."""
    count = 0
    for line in range(board.lines):
        lacks = board.lengths[line] - board.counts[line, side]
        if lacks <= marks and board.counts[line, 1 - side] == 0:
            for place in range(board.lengths[line]):
                cell = board.members[line, place]
                if board.stones[cell] == VACANT:
                    board.moves[ply, count] = cell
                    count += 1
            break
    return count


@compiled(BOARD, 5)
def list_best(
    board: Record, side: int, ply: int, max_count: int, first: int, min_promise: int
) -> int:
    """Lists the best cells in order, starting with ``first``, and gives how many.

    Only cells with ``min_promise`` for the mover count. Denying one to the other side weighs a
    little less than taking it.
    """
    count = 0
    for cell in range(board.cells):
        if board.stones[cell] != VACANT or board.promise[side, cell] < min_promise:
            continue
        if cell == first:
            promise = TOP_PROMISE
        else:
            promise = 5 * board.promise[side, cell] + 4 * board.promise[1 - side, cell]
        move = (promise << CELL_BITS) | cell
        place = count
        while place and board.moves[ply, place - 1] < move:
            board.moves[ply, place] = board.moves[ply, place - 1]
            place -= 1
        board.moves[ply, place] = move
        count = min(max_count, count + 1)
    return count


@inlined
def _list_blocks(board: Record, attacker: int, ply: int, first: int) -> int:
    """Lists the cells that stop one of the attacker's lines, and gives how many."""
    count = list_gaps(board, attacker, board.marks, ply)
    for index in range(count):  # time may run out, so the best so far goes first
        if board.moves[ply, index] == first:
            board.moves[ply, index] = board.moves[ply, 0]
            board.moves[ply, 0] = first
    return count


@inlined
def _list_threats(board: Record, side: int, ply: int) -> int:
    """Lists up to two cells that go towards a line for the next turn to fill. Gives how many."""
    two_turns = 2 * board.marks
    if not can_fill(board, side, two_turns):
        return 0
    min_promise = board.worth[two_turns - 1] * 2 // 3
    return list_best(board, side, ply, 2, NO_CELL, min_promise)


@inlined
def _breadth(board: Record, depth: int, ply: int) -> int:
    """How many moves to try: all of them near the end, and many in the first turn."""
    if board.vacant <= MAX_BREADTH:
        return MAX_BREADTH
    if ply < board.marks:
        return 20
    return min(16, 6 + depth)


@inlined
def _evaluate(board: Record, side: int) -> int:
    """An estimate of the mover's value, in which its own lines weigh half as much again."""
    total = 0
    for lacks in range(1, MAX_LENGTH + 1):
        lead = 3 * board.lacking[side, lacks] - 2 * board.lacking[1 - side, lacks]
        total += board.worth[lacks] * lead
    return max(-MAX_ESTIMATE, min(MAX_ESTIMATE, total // 8))


@inlined
def _brought_nearer(value: int, plies: int) -> int:
    """The value of a win or a loss, if it came so many plies sooner. Other values stay."""
    if value > WINNING:
        return value + plies
    if value < -WINNING:
        return value - plies
    return value


@inlined
def _entry(value: int, depth: int, alpha: int, beta: int, cell: int, ply: int) -> int:
    """The entry for a value found between alpha and beta. It counts a win from its own position."""
    entry = _brought_nearer(value, ply) << VALUE_SHIFT
    entry |= (depth + DEPTH_BIAS) << DEPTH_SHIFT
    if value < beta:
        entry |= AT_MOST
    if value > alpha:
        entry |= AT_LEAST
    return entry | (cell & CELL_MASK)


@inlined
def _settles(entry: int, value: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether an entry with this value shows that a search would end outside alpha and beta."""
    searched_depth = ((entry >> DEPTH_SHIFT) & DEPTH_MASK) - DEPTH_BIAS
    too_good = value >= beta and (entry & AT_LEAST) != 0
    too_bad = value <= alpha and (entry & AT_MOST) != 0
    return searched_depth >= depth and (too_good or too_bad)


@compiled(BOARD, 6)
def search(board: Record, side: int, left: int, depth: int, alpha: int, beta: int, ply: int) -> int:
    """The value for a mover with ``left`` marks to make. At the root, ``board.best`` is its move.

    A block costs no depth. Past the last depth, a side may rest or go on making threats.
    """
    other = 1 - side
    if can_fill(board, side, left):
        if ply == 0:
            marks = 1 if board.lacking[side, 1] else left
            list_gaps(board, side, marks, ply)
            board.best = board.moves[ply, 0]
        return WIN - ply - 1
    if board.stop or not board.vacant or ply >= MAX_PLY:
        return 0

    key = board.hash ^ board.keys[MAX_CELLS + left, side]
    slot = key & (SLOTS - 1)
    first = NO_CELL
    if board.slots[slot, KEY] == key:
        entry = board.slots[slot, ENTRY]
        first = entry & CELL_MASK
        value = _brought_nearer(entry >> VALUE_SHIFT, -ply)
        if ply and _settles(entry, value, depth, alpha, beta):
            board.cut_short = 1
            return value

    first_alpha = alpha
    best = -WIN
    next_depth = depth - 1
    if can_fill(board, other, board.marks):
        count = _list_blocks(board, other, ply, first)
        next_depth = depth
    elif depth > 0:
        count = list_best(board, side, ply, _breadth(board, depth, ply), first, 0)
    elif left < board.marks:  # a turn is finished before it is judged
        count = list_best(board, side, ply, 1, first, 0)
    else:
        board.cut_short = 1
        best = _evaluate(board, side)
        if best >= beta or depth < MIN_DEPTH:
            return best
        alpha = max(alpha, best)
        count = _list_threats(board, side, ply)

    best_cell = first
    for index in range(count):
        cell = board.moves[ply, index] & CELL_MASK
        change(board, cell, side, PLACE)
        if left > 1:
            value = search(board, side, left - 1, next_depth, alpha, beta, ply + 1)
        else:
            value = -search(board, other, board.marks, next_depth, -beta, -alpha, ply + 1)
        change(board, cell, side, LIFT)
        if board.stop:
            return 0
        if value > best:
            best = value
            best_cell = cell
            if ply == 0:
                board.best = cell
            alpha = max(alpha, value)
            if alpha >= beta:
                break
    board.slots[slot, KEY] = key
    board.slots[slot, ENTRY] = _entry(best, depth, first_alpha, beta, best_cell, ply)
    return best


def _worth(lacks: int, marks: int) -> int:
    """The worth of an open line. Those that a turn's marks can fill are all about as pressing."""
    if lacks <= marks:
        return 400 + 20 * (marks - lacks)
    return int(400 / 3.5 ** (lacks - marks))


class LinesPlayer:
    """Master's search for a game that has none of its own."""

    def __init__(self, geometry: Geometry, seed: int) -> None:
        _, marks = geometry.marks
        self._cells = EMPTY * geometry.cells
        self.board = board = new_record(BOARD)
        board["cells"] = geometry.cells
        board["vacant"] = geometry.cells
        board["stones"] = VACANT
        board["marks"] = marks
        board["keys"] = np.random.default_rng(seed).integers(0, 2**63, (KEYS, 2))
        board["worth"] = [_worth(lacks, marks) for lacks in range(MAX_LENGTH + 1)]
        self._set_up_lines(geometry)

    def load(self, position: Position) -> int:
        """Bring the board to a position, by changing the marks that differ. Gives the mover."""
        for cell, (was, now) in enumerate(zip(self._cells, position.cells, strict=True)):
            if was == now:
                continue
            if was != EMPTY:
                change(self.board, cell, SEATS.index(was), LIFT)
            if now != EMPTY:
                change(self.board, cell, SEATS.index(now), PLACE)
        self._cells = position.cells
        return SEATS.index(position.to_move)

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        """A cell from 1, or 0 if it has no view; and its value. The deadline is by
        ``time.monotonic``."""
        board = self.board
        side = self.load(position)
        board["best"] = NO_CELL
        value = 0
        with stopping(board, deadline - time.monotonic()):
            for depth in range(1, min(board["vacant"], MAX_DEPTH) + 1):
                board["cut_short"] = 0
                best_before = board["best"]
                found = search(board, side, position.left, depth, -WIN, WIN, 0)
                if board["stop"]:
                    break
                value = found
                if value < -WINNING and best_before != NO_CELL:
                    board["best"] = best_before  # at least it hides the loss best
                if abs(value) > WINNING or not board["cut_short"]:
                    break
        return int(board["best"]) + 1, value

    def _set_up_lines(self, geometry: Geometry) -> None:
        board = self.board
        board["lines"] = len(geometry.lines)
        numbers = {line: number for number, line in enumerate(geometry.lines)}
        for line, number in numbers.items():
            board["lengths"][number] = len(line)
            board["members"][number, : len(line)] = np.array(line) - 1
            account(board, number, 0, 1)
            account(board, number, 1, 1)

        through: list[int] = []
        starts = [0]
        for lines in geometry.lines_through.values():
            through += [numbers[line] for line in lines]
            starts.append(len(through))
        board["through"][: len(through)] = through
        board["starts"][: len(starts)] = starts
