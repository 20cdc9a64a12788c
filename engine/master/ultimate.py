"""Ultimate, by Monte Carlo tree search, which also proves wins and losses as it meets them.

A field's marks are nine bits. A move is 9 × field + place, and a target of 9 is a free choice.
"""

import math
import time

import numpy as np

from ..games.names import built_in
from ..games.ultimate import UltimatePosition
from ..geometry import FIELDS, Geometry
from ..rules import SEATS, Position
from .compiled import WINNING, Record, compiled, new_record, stopping

NODES, FREE, ALL, EXPLORATION = 1 << 21, 9, 511, 0.6
OWNERS, DONE, TARGET, SIDE = 18, 20, 21, 22
"""Places in a state, after each side's nine fields."""
_LINES = [sum(1 << cell - 1 for cell in line) for line in built_in("3x3").lines]
HAS_LINE = np.array([any(marks & line == line for line in _LINES) for marks in range(512)])
COMPLETING = np.array(
    [sum(int(HAS_LINE[marks | 1 << n]) << n for n in range(9)) for marks in range(512)]
)
COUNT = np.array([marks.bit_count() for marks in range(512)])
NTH = np.array(
    [([n for n in range(9) if marks >> n & 1] + [0] * 9)[:9] for marks in range(512)], "i1"
)

TREE = np.dtype(
    [
        *((name, "i8") for name in ("stop", "closing", "used", "random")),
        ("root", "i8", 23),
        ("state", "i8", 23),
        ("path", "i8", 83),
        ("children", "i4", NODES),  # the first of them
        ("visits", "f4", NODES),
        ("points", "f4", NODES),  # for the side that made the move
        ("counts", "i1", NODES),
        ("moves", "i1", NODES),
        ("proved", "i1", NODES),  # 1 if the move wins, and -1 if it loses
    ],
    align=True,
)


@compiled(TREE, 1)
def below(t: Record, limit: int) -> int:
    t.random = t.random * 6364136223846793005 + 1442695040888963407
    return (t.random >> 33 & 0x7FFFFFFF) * limit >> 31


@compiled(TREE, 1)
def vacant(t: Record, field: int) -> int:
    """The places in a field that the next move may take."""
    if t.state[DONE] >> field & 1 or (t.state[TARGET] != FREE and t.state[TARGET] != field):
        return 0
    return ALL & ~(t.state[field] | t.state[9 + field])


@compiled(TREE, 2)
def play(t: Record, field: int, place: int) -> int:
    """Gives 1 if the move wins."""
    side = t.state[SIDE]
    t.state[9 * side + field] |= 1 << place
    if HAS_LINE[t.state[9 * side + field]] and not t.state[OWNERS + 1 - side] >> field & 1:
        t.state[OWNERS + side] |= 1 << field
        t.state[DONE] |= t.closing << field
    if t.state[field] | t.state[9 + field] == ALL:
        t.state[DONE] |= 1 << field
    t.state[TARGET] = FREE if t.state[DONE] >> place & 1 else place
    t.state[SIDE] = 1 - side
    return int(HAS_LINE[t.state[OWNERS + side]])


@compiled(TREE, 0)
def can_win(t: Record) -> int:
    side = t.state[SIDE]
    fields = COMPLETING[t.state[OWNERS + side]] & ~t.state[OWNERS + 1 - side]
    found = 0
    for index in range(COUNT[fields]):
        field = NTH[fields, index]
        found |= COMPLETING[t.state[9 * side + field]] & vacant(t, field)
    return found


@compiled(TREE, 0)
def play_out(t: Record) -> int:
    """At random, but taking any win and most fields. Gives the winner, or 2 for a draw."""
    while t.state[DONE] != ALL:
        side, field = t.state[SIDE], t.state[TARGET]
        if can_win(t):
            return side
        if field == FREE:
            fields = ALL & ~t.state[DONE]
            field = NTH[fields, below(t, COUNT[fields])]
        places = vacant(t, field)
        taking = places & COMPLETING[t.state[9 * side + field]]
        if taking and not (t.state[OWNERS] | t.state[OWNERS + 1]) >> field & 1 and below(t, 4):
            places = taking
        play(t, field, NTH[places, below(t, COUNT[places])])
    return 2


@compiled(TREE, 1)
def expand(t: Record, node: int) -> int:
    t.children[node] = first = t.used
    for field in range(9):
        places = vacant(t, field)
        for index in range(COUNT[places]):
            child = t.used
            t.moves[child] = 9 * field + NTH[places, index]
            t.counts[child] = t.proved[child] = t.visits[child] = t.points[child] = 0
            t.used += 1
    t.counts[node] = t.used - first
    return 0


@compiled(TREE, 1)
def select(t: Record, node: int) -> int:
    """The child to try next. If the children prove the node, that is noted, and 0 is given."""
    best, top = 0, -1.0
    spread = EXPLORATION * math.sqrt(math.log(t.visits[node] + 1))
    for child in range(t.children[node], t.children[node] + t.counts[node]):
        if t.proved[child] > 0:
            t.proved[node] = -1
            return 0
        if not t.proved[child]:
            visits = t.visits[child]
            urge = (
                t.points[child] / visits + spread / math.sqrt(visits)
                if visits
                else 9.0 + below(t, 99)
            )
            if urge > top:
                best, top = child, urge
    t.proved[node] = not best
    return best


@compiled(TREE, 0)
def grow(t: Record) -> int:
    """Until it is stopped, or the root is proved."""
    t.used, t.proved[0], t.visits[0] = 1, 0, 0
    t.state[:] = t.root
    expand(t, 0)
    while not (t.stop or t.proved[0]):
        for index in range(23):
            t.state[index] = t.root[index]
        node = length = 0
        while t.counts[node]:
            child = select(t, node)
            if not child:
                break
            length += 1
            node = t.path[length] = child
            if play(t, t.moves[node] // 9, t.moves[node] % 9):
                t.proved[node] = 1
            elif not t.visits[node]:
                t.proved[node] = -1 if can_win(t) else 0
            elif not t.counts[node] and t.used < NODES - 81:
                expand(t, node)
        mover = 1 - t.state[SIDE]
        winner = play_out(t) if not t.proved[node] else mover if t.proved[node] > 0 else 1 - mover
        for index in range(length, -1, -1):
            t.visits[t.path[index]] += 1
            t.points[t.path[index]] += 0.5 if winner == 2 else winner == mover
            mover = 1 - mover
    return 0


class UltimatePlayer:
    def __init__(self, geometry: Geometry, seed: int) -> None:
        self.tree = new_record(TREE)
        self.tree["closing"], self.tree["random"] = geometry.rule == "ultimate-closed", seed

    def load(self, position: Position) -> None:
        assert isinstance(position, UltimatePosition)
        marks = [
            sum((position.at(c) == seat) << n for n, c in enumerate(cells))
            for seat in SEATS
            for cells in FIELDS
        ]
        owners = [
            sum((owner == seat) << n for n, owner in enumerate(position.owners)) for seat in SEATS
        ]
        done = sum((marks[n] | marks[9 + n] == ALL) << n for n in range(9)) | sum(owners) * int(
            self.tree["closing"]
        )
        target = position.targets[0] if len(position.targets) == 1 else FREE
        self.tree["root"] = [*marks, *owners, done, target, SEATS.index(position.to_move)]

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        t = self.tree
        self.load(position)
        with stopping(t, deadline - time.monotonic()):
            grow(t)
        best = max(
            range(1, 1 + t["counts"][0]), key=lambda child: (t["proved"][child], t["visits"][child])
        )
        field, place = divmod(int(t["moves"][best]), 9)
        return FIELDS[field][place], int(t["proved"][best]) * (WINNING + 1)
