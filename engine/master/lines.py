"""Any game of cells and lines, with any number of marks a turn: alpha-beta, one mark a ply."""

import time

import numpy as np

from ..geometry import MAX_DENSE, Geometry
from ..rules import EMPTY, SEATS, Position
from .compiled import WIN, WINNING, Record, compiled, new_record, stopping

CELLS, LINES, LONGEST, DEEPEST, SLOTS = MAX_DENSE, 4 * MAX_DENSE, 20, 100, 1 << 18
BREADTH, VACANT = 32, 2
BOARD = np.dtype(
    [
        *(
            (name, "i8")
            for name in ("stop", "best", "hash", "cells", "lines", "vacant", "marks", "cut_short")
        ),
        ("worth", "i8", LONGEST + 1),  # of an open line, by how many marks it lacks
        ("lacking", "i8", (2, LONGEST + 1)),  # for each side, how many open lines lack so many
        ("promise", "i8", (2, CELLS)),  # for each side, what a mark there would add to its lines
        ("keys", "i8", (CELLS + 20, 2)),
        ("slots", "i8", (SLOTS, 2)),
        ("moves", "i8", (DEEPEST + 1, BREADTH + 1)),
        ("starts", "i4", CELLS + 1),  # of each cell's share of `through`
        ("through", "i4", LINES * LONGEST),
        ("members", "i2", (LINES, LONGEST)),
        ("lengths", "i1", LINES),
        ("counts", "i1", (LINES, 2)),
        ("stones", "i1", CELLS),
    ],
    align=True,
)


@compiled(BOARD, 3)
def account(b: Record, line: int, side: int, sign: int) -> int:
    if not b.counts[line, 1 - side]:
        lacks = b.lengths[line] - b.counts[line, side]
        b.lacking[side, lacks] += sign
        gain = sign * (b.worth[max(0, lacks - 1)] - b.worth[lacks])
        for place in range(b.lengths[line]):
            b.promise[side, b.members[line, place]] += gain
    return 0


@compiled(BOARD, 3)
def change(b: Record, cell: int, side: int, sign: int) -> int:
    """Places a mark, or with a sign of -1 lifts it."""
    b.stones[cell] = side if sign > 0 else VACANT
    b.hash ^= b.keys[cell, side]
    b.vacant -= sign
    for index in range(b.starts[cell], b.starts[cell + 1]):
        line = b.through[index]
        account(b, line, 0, -1)
        account(b, line, 1, -1)
        b.counts[line, side] += sign
        account(b, line, 0, 1)
        account(b, line, 1, 1)
    return 0


@compiled(BOARD, 2)
def is_within(b: Record, side: int, marks: int) -> int:
    """Whether so many marks would fill one of this side's lines."""
    found = 0
    for lacks in range(1, marks + 1):
        found += b.lacking[side, lacks]
    return found


@compiled(BOARD, 3)
def list_gaps(b: Record, side: int, marks: int, ply: int) -> int:
    """The vacant cells of one such line."""
    count = 0
    for line in range(b.lines):
        if b.lengths[line] - b.counts[line, side] <= marks and not b.counts[line, 1 - side]:
            for place in range(b.lengths[line]):
                if b.stones[b.members[line, place]] == VACANT:
                    b.moves[ply, count] = b.members[line, place]
                    count += 1
            break
    return count


@compiled(BOARD, 5)
def list_best(b: Record, side: int, ply: int, most: int, first: int, least: int) -> int:
    """The most promising cells, in order, of those that add at least ``least`` to its lines."""
    count = 0
    for cell in range(b.cells):
        if b.stones[cell] == VACANT and b.promise[side, cell] >= least:
            promise = (
                1 << 40
                if cell == first
                else 5 * b.promise[side, cell] + 4 * b.promise[1 - side, cell]
            )
            move, place = promise << 16 | cell, count
            while place and b.moves[ply, place - 1] < move:
                b.moves[ply, place] = b.moves[ply, place - 1]
                place -= 1
            b.moves[ply, place] = move
            count = min(most, count + 1)
    return count


@compiled(BOARD, 6)
def search(b: Record, side: int, left: int, depth: int, alpha: int, beta: int, ply: int) -> int:
    """A block costs no depth. Past the last depth, a side may rest or go on making threats."""
    other = 1 - side
    if is_within(b, side, left):
        if ply == 0:
            list_gaps(b, side, 1 if b.lacking[side, 1] else left, 0)
            b.best = b.moves[0, 0]
        return WIN - ply - 1
    if b.stop or not b.vacant or ply >= DEEPEST:
        return 0
    key = b.hash ^ b.keys[CELLS + left, side]
    slot, first, floor, best = key & SLOTS - 1, -1, alpha, -WIN
    if b.slots[slot, 0] == key:
        entry = b.slots[slot, 1]
        value, first = entry >> 32, entry & 0xFFFF
        value -= ply * ((value > WINNING) - (value < -WINNING))
        decides = (value >= beta and entry >> 16 & 1) or (value <= alpha and entry >> 17 & 1)
        if ply and (entry >> 18 & 0x3FFF) - 64 >= depth and decides:
            b.cut_short = 1
            return value

    pressed = is_within(b, other, b.marks)
    if pressed:
        count = list_gaps(b, other, b.marks, ply)
        for index in range(count):  # time may run out, so the best so far goes first
            if b.moves[ply, index] == first:
                b.moves[ply, index], b.moves[ply, 0] = b.moves[ply, 0], first
    elif depth > 0:
        most = BREADTH if b.vacant <= BREADTH else 20 if ply < b.marks else min(16, 6 + depth)
        count = list_best(b, side, ply, most, first, 0)
    elif left < b.marks:
        count = list_best(b, side, ply, 1, first, 0)
    else:
        b.cut_short, best = 1, 0
        for lacks in range(1, LONGEST + 1):
            best += b.worth[lacks] * (3 * b.lacking[side, lacks] - 2 * b.lacking[other, lacks])
        best = max(-9000, min(9000, best // 8))
        if best >= beta or depth < -5:
            return best
        alpha = max(alpha, best)
        count = (
            list_best(b, side, ply, 2, -1, b.worth[2 * b.marks - 1] * 2 // 3)
            if is_within(b, side, 2 * b.marks)
            else 0
        )

    chosen = first
    for index in range(count):
        cell, deeper = b.moves[ply, index] & 0xFFFF, depth - (not pressed)
        change(b, cell, side, 1)
        if left > 1:
            value = search(b, side, left - 1, deeper, alpha, beta, ply + 1)
        else:
            value = -search(b, other, b.marks, deeper, -beta, -alpha, ply + 1)
        change(b, cell, side, -1)
        if b.stop:
            return 0
        if value > best:
            best, chosen, alpha = value, cell, max(alpha, value)
            if ply == 0:
                b.best = cell
            if alpha >= beta:
                break
    kept = best + ply * ((best > WINNING) - (best < -WINNING))
    b.slots[slot, 0] = key
    b.slots[slot, 1] = (
        kept << 32 | depth + 64 << 18 | (best < beta) << 17 | (best > floor) << 16 | chosen & 0xFFFF
    )
    return best


class LinesPlayer:
    def __init__(self, geometry: Geometry, seed: int) -> None:
        self.board = b = new_record(BOARD)
        self._cells, marks = EMPTY * geometry.cells, geometry.marks[1]
        b["cells"] = b["vacant"] = geometry.cells
        b["lines"], b["marks"], b["stones"] = len(geometry.lines), marks, VACANT
        b["keys"] = np.random.default_rng(seed).integers(0, 2**63, (CELLS + 20, 2))
        # Lines that can be filled within a turn are all about as pressing.
        b["worth"] = [
            400 + 20 * (marks - n) if n <= marks else int(400 / 3.5 ** (n - marks))
            for n in range(LONGEST + 1)
        ]
        numbers = {line: number for number, line in enumerate(geometry.lines)}
        through = [[numbers[line] for line in lines] for lines in geometry.lines_through.values()]
        b["starts"][1 : geometry.cells + 1] = ends = np.cumsum([*map(len, through)])
        b["through"][: ends[-1]] = [number for each in through for number in each]
        for line, number in numbers.items():
            b["lengths"][number], b["members"][number, : len(line)] = len(line), np.array(line) - 1
            account(b, number, 0, 1)
            account(b, number, 1, 1)

    def load(self, position: Position) -> int:
        for cell, (was, now) in enumerate(zip(self._cells, position.cells, strict=True)):
            for mark, sign in ((was, -1), (now, 1)) if was != now else ():
                if mark != EMPTY:
                    change(self.board, cell, SEATS.index(mark), sign)
        self._cells = position.cells
        return SEATS.index(position.to_move)

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        b, side, value = self.board, self.load(position), 0
        b["best"] = -1
        with stopping(b, deadline - time.monotonic()):
            for depth in range(1, min(b["vacant"], 60) + 1):
                b["cut_short"], before = 0, b["best"]
                found = search(b, side, position.left, depth, -WIN, WIN, 0)
                if b["stop"]:
                    break
                value = found
                if found < -WINNING and before >= 0:
                    b["best"] = before  # at least it hides the loss best
                if abs(value) > WINNING or not b["cut_short"]:
                    break
        return int(b["best"]) + 1, value
