"""Ultimate, by Monte Carlo tree search, which also proves wins and losses as it meets them.

Each round walks down the tree by the moves that look best or are least tried, plays the game out
at random from there, and credits the result to each move on the way. A move is proved to lose if
some answer is proved to win, and to win if every answer is proved to lose.

Sides are 0 for X and 1 for O. A set of a field's places, or of fields, is nine bits: 0b000_000_111
is the top row. A move is 9 × field + place.
"""

import math
import time
from collections.abc import Iterable

import numpy as np

from ..games.names import built_in
from ..games.ultimate import UltimatePosition
from ..geometry import FIELDS, Geometry
from ..rules import SEATS, Position
from .compiled import WINNING, Record, compiled, inlined, new_record, stopping

MAX_NODES = 1 << 21
MAX_MOVES = 81
ROOT = 0
EXPLORATION = 0.6
"""How strongly a move that has been tried little is preferred to one that has done well."""
ALL = 0b111_111_111
FREE = 9
"""The target, when any field may be chosen."""
DRAW = 2
"""In place of a winning side."""

# What is proved of a move.
WINS = 1
UNPROVED = 0
LOSES = -1

# Places in a state, which begins with X's marks in each of the nine fields, and then O's.
OWNERS = 18  # the fields that X has won, and then those that O has
DONE = 20  # the fields that take no more marks
TARGET = 21  # the field of the next move
SIDE = 22  # the side to move
STATE_SIZE = 23


def _set_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def _places_in(marks: int) -> list[int]:
    return [place for place in range(9) if (marks >> place) & 1]


def _completing(marks: int) -> int:
    return _set_of(place for place in range(9) if HAS_LINE[marks | (1 << place)])


def _padded(places: list[int]) -> list[int]:
    return places + [0] * (9 - len(places))


_SETS = range(ALL + 1)
_LINES = [_set_of(cell - 1 for cell in line) for line in built_in("3x3").lines]
HAS_LINE = np.array([any(marks & line == line for line in _LINES) for marks in _SETS])
"""For each set, whether it holds three in a row."""
COMPLETING = np.array([_completing(marks) for marks in _SETS])
"""For each set, the places with any one of which it holds three in a row."""
COUNT = np.array([marks.bit_count() for marks in _SETS])
NTH = np.array([_padded(_places_in(marks)) for marks in _SETS], "i1")
"""For each set, its places in order."""

TREE = np.dtype(
    [
        ("stop", "i8"),
        ("closing", "i8"),  # whether a field that is won takes no more marks
        ("used", "i8"),  # how many nodes there are
        ("random", "i8"),  # the generator's state
        ("root", "i8", STATE_SIZE),
        ("state", "i8", STATE_SIZE),  # where the present round has got to
        ("path", "i8", MAX_MOVES + 2),  # the nodes of the present round, from the root
        # For each node:
        ("children", "i4", MAX_NODES),  # the first of them
        ("visits", "f4", MAX_NODES),
        ("points", "f4", MAX_NODES),  # for the side that made the move
        ("counts", "i1", MAX_NODES),  # of its children
        ("moves", "i1", MAX_NODES),
        ("proved", "i1", MAX_NODES),
    ],
    align=True,
)


@compiled(TREE, 1)
def random_below(tree: Record, limit: int) -> int:
    """A number from 0 to ``limit`` - 1, by the top 31 bits of a linear congruential generator."""
    tree.random = tree.random * 6364136223846793005 + 1442695040888963407
    top_bits = (tree.random >> 33) & 0x7FFFFFFF
    return (top_bits * limit) >> 31


@inlined
def _random_one_of(tree: Record, places: int) -> int:
    return NTH[places, random_below(tree, COUNT[places])]


@inlined
def _holds(places: int, place: int) -> int:
    return (places >> place) & 1


@inlined
def _marked(tree: Record, field: int) -> int:
    """The places in a field that hold either side's mark."""
    marks_x: int = tree.state[field]
    marks_o: int = tree.state[9 + field]
    return marks_x | marks_o


@compiled(TREE, 1)
def vacant(tree: Record, field: int) -> int:
    """The places in a field that the next move may take."""
    target = tree.state[TARGET]
    if _holds(tree.state[DONE], field) or (target != FREE and target != field):
        return 0
    return ALL & ~_marked(tree, field)


@compiled(TREE, 2)
def play(tree: Record, field: int, place: int) -> int:
    """Makes a move, and tells whether it wins the game."""
    side = tree.state[SIDE]
    other = 1 - side
    tree.state[9 * side + field] |= 1 << place
    if HAS_LINE[tree.state[9 * side + field]] and not _holds(tree.state[OWNERS + other], field):
        tree.state[OWNERS + side] |= 1 << field
        if tree.closing:
            tree.state[DONE] |= 1 << field
    if _marked(tree, field) == ALL:
        tree.state[DONE] |= 1 << field
    tree.state[TARGET] = FREE if _holds(tree.state[DONE], place) else place
    tree.state[SIDE] = other
    return int(HAS_LINE[tree.state[OWNERS + side]])


@compiled(TREE, 0)
def can_win(tree: Record) -> int:
    """Whether the mover has a move that wins the game."""
    side = tree.state[SIDE]
    deciding_fields = COMPLETING[tree.state[OWNERS + side]] & ~tree.state[OWNERS + 1 - side]
    winning_places = 0
    for index in range(COUNT[deciding_fields]):
        field = NTH[deciding_fields, index]
        winning_places |= COMPLETING[tree.state[9 * side + field]] & vacant(tree, field)
    return winning_places != 0


@compiled(TREE, 0)
def play_out(tree: Record) -> int:
    """Finishes the game, and gives the winner or ``DRAW``.

    Moves are at random, but any win is taken, and a field is taken three times in four.
    """
    while tree.state[DONE] != ALL:
        side = tree.state[SIDE]
        if can_win(tree):
            return side
        field = tree.state[TARGET]
        if field == FREE:
            field = _random_one_of(tree, ALL & ~tree.state[DONE])
        places = vacant(tree, field)
        taking = places & COMPLETING[tree.state[9 * side + field]]
        owned_fields = tree.state[OWNERS] | tree.state[OWNERS + 1]
        if taking and not _holds(owned_fields, field) and random_below(tree, 4) > 0:
            places = taking
        play(tree, field, _random_one_of(tree, places))
    return DRAW


@compiled(TREE, 1)
def expand(tree: Record, node: int) -> int:
    """Gives a node a child for each move from the present state."""
    first = tree.used
    for field in range(9):
        places = vacant(tree, field)
        for index in range(COUNT[places]):
            child = tree.used
            tree.moves[child] = 9 * field + NTH[places, index]
            tree.counts[child] = 0
            tree.proved[child] = UNPROVED
            tree.visits[child] = 0
            tree.points[child] = 0
            tree.used += 1
    tree.children[node] = first
    tree.counts[node] = tree.used - first
    return 0


@compiled(TREE, 1)
def select(tree: Record, node: int) -> int:
    """The child to try next, by its upper confidence bound.

    If the children prove the node, that is noted, and 0 is given.
    """
    best_child = 0
    best_bound = -1.0
    spread = EXPLORATION * math.sqrt(math.log(tree.visits[node] + 1))
    for child in range(tree.children[node], tree.children[node] + tree.counts[node]):
        if tree.proved[child] == WINS:
            tree.proved[node] = LOSES
            return 0
        if tree.proved[child] == UNPROVED:
            visits = tree.visits[child]
            if visits:
                bound = tree.points[child] / visits + spread / math.sqrt(visits)
            else:
                bound = 9.0 + random_below(tree, 99)  # above any real one, in a random order
            if bound > best_bound:
                best_child = child
                best_bound = bound
    tree.proved[node] = UNPROVED if best_child else WINS
    return best_child


@inlined
def _descend(tree: Record) -> int:
    """Walks from the root to a new or proved node, and gives that node's place in ``path``."""
    for index in range(STATE_SIZE):  # which is faster than assigning a slice
        tree.state[index] = tree.root[index]
    node = ROOT
    length = 0
    while tree.counts[node]:
        child = select(tree, node)
        if not child:
            break
        node = child
        length += 1
        tree.path[length] = node
        if play(tree, tree.moves[node] // 9, tree.moves[node] % 9):
            tree.proved[node] = WINS
        elif not tree.visits[node]:
            tree.proved[node] = LOSES if can_win(tree) else UNPROVED
        elif not tree.counts[node] and tree.used < MAX_NODES - MAX_MOVES:
            expand(tree, node)
    return length


@inlined
def _credit(tree: Record, length: int, mover: int, winner: int) -> None:
    """Counts a result for each node of the path, the last of which is the ``mover``'s move."""
    for index in range(length, -1, -1):
        node = tree.path[index]
        tree.visits[node] += 1
        # A win adds its condition as 1, to save a branch that the processor could not predict.
        tree.points[node] += 0.5 if winner == DRAW else winner == mover
        mover = 1 - mover


@compiled(TREE, 0)
def grow(tree: Record) -> int:
    """Builds a new tree from ``root``, until it is stopped or the root is proved."""
    tree.used = 1
    tree.proved[ROOT] = UNPROVED
    tree.visits[ROOT] = 0
    tree.state[:] = tree.root
    expand(tree, ROOT)
    while not tree.stop and tree.proved[ROOT] == UNPROVED:
        length = _descend(tree)
        proved = tree.proved[tree.path[length]]
        mover = 1 - tree.state[SIDE]
        if proved == WINS:
            winner = mover
        elif proved == LOSES:
            winner = 1 - mover
        else:
            winner = play_out(tree)
        _credit(tree, length, mover, winner)
    return 0


def _where(signs: Iterable[str], seat: str) -> int:
    """The set of the places at which these signs are the seat's."""
    return _set_of(place for place, sign in enumerate(signs) if sign == seat)


class UltimatePlayer:
    """Master's search for Ultimate."""

    def __init__(self, geometry: Geometry, seed: int) -> None:
        self.tree = new_record(TREE)
        self.tree["closing"] = geometry.closes_won_fields
        self.tree["random"] = seed

    def load(self, position: Position) -> None:
        """Make a position the root."""
        assert isinstance(position, UltimatePosition)
        fields = [[position.at(cell) for cell in cells] for cells in FIELDS]
        marks_x = [_where(field, "X") for field in fields]
        marks_o = [_where(field, "O") for field in fields]
        won_x = _where(position.owners, "X")
        won_o = _where(position.owners, "O")
        done = _set_of(field for field in range(9) if marks_x[field] | marks_o[field] == ALL)
        if self.tree["closing"]:
            done |= won_x | won_o
        target = position.targets[0] if len(position.targets) == 1 else FREE
        side = SEATS.index(position.to_move)
        self.tree["root"] = [*marks_x, *marks_o, won_x, won_o, done, target, side]

    def think(self, position: Position, deadline: float) -> tuple[int, int]:
        """A cell, and a value that is 0 unless its result is proved. The deadline is by
        ``time.monotonic``."""
        tree = self.tree
        self.load(position)
        with stopping(tree, deadline - time.monotonic()):
            grow(tree)
        first = tree["children"][ROOT]
        children = range(first, first + tree["counts"][ROOT])
        best = max(children, key=lambda child: (tree["proved"][child], tree["visits"][child]))
        field, place = divmod(int(tree["moves"][best]), 9)
        return FIELDS[field][place], int(tree["proved"][best]) * (WINNING + 1)
