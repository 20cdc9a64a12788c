"""Exactly minimal sums of products: the fewest terms, and among those the fewest literals.

A function of *n* variables is a number of 2^n bits, in which bit *m* is its value at minterm *m*.
Over ``a b``, the function ``a`` is 0b1100 and ``b`` is 0b1010, so ``a | b`` is 0b1110.

There are two steps. The first finds the prime implicants: the cubes that lie within the function
and within no larger such cube. For 0b1110 they are ``1-`` and ``-1``. The second has a MaxSAT
solver choose the cheapest set of them that covers every minterm: here both, which is ``a + b``.
"""

from functools import cache
from typing import NamedTuple

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

MAX_VARIABLES = 20
MAX_PRIMES = 600
MAX_COFACTORS = 60_000
"""How many smaller functions the search for primes may visit."""
MAX_ROUNDS = 300
"""How often the solver may be asked."""
TERM_COST = MAX_PRIMES * MAX_VARIABLES
"""A literal costs 1, so one term fewer outweighs any number of literals."""


class TooLarge(Exception):
    """The answer is too long to be worth reading, or to find."""


class Cube(NamedTuple):
    """A product term, as two masks over the variables: those that it fixes, and their values."""

    fixed: int
    values: int

    @property
    def literal_count(self) -> int:
        return self.fixed.bit_count()

    def holds(self, minterm: int) -> bool:
        """Whether the minterm lies within the cube."""
        return minterm & self.fixed == self.values

    def pattern(self, count: int) -> str:
        """As in ``1-0``: the most significant variable first, and a dash for one that is free."""
        return "".join(
            str(self.values >> place & 1) if self.fixed >> place & 1 else "-"
            for place in reversed(range(count))
        )


def binary(number: int, count: int) -> str:
    """The lowest ``count`` bits, most significant first. For a count of 0 there are none."""
    return "".join(str(number >> place & 1) for place in reversed(range(count)))


def everything(count: int) -> int:
    """The function of ``count`` variables that is always 1."""
    return (1 << (1 << count)) - 1


@cache
def variable(place: int, count: int) -> int:
    """The function of ``count`` variables that is bit ``place`` of the minterm's number."""
    run = 1 << place
    pattern = everything(place) << run  # a run of zeros, and above it a run of ones
    length = 2 * run
    while length < 1 << count:
        pattern |= pattern << length
        length *= 2
    return pattern


def variables_of(count: int) -> list[int]:
    """Each of ``count`` variables as a function, the most significant first."""
    return [variable(place, count) for place in reversed(range(count))]


def minterms(cube: Cube, count: int) -> int:
    """The function of ``count`` variables that is 1 within the cube."""
    function = everything(count)
    for place in range(count):
        if cube.fixed >> place & 1:
            high = variable(place, count)
            function &= high if cube.values >> place & 1 else ~high
    return function


def primes(function: int, count: int) -> set[Cube]:
    """All prime implicants, found by splitting the function on its top variable.

    The primes of what both halves share leave that variable free. Any other prime of a half fixes
    it. Raises ``TooLarge`` past the limits.
    """
    # The search keeps its cubes as bare pairs, which are several times quicker to make.
    known: dict[tuple[int, int], set[tuple[int, int]]] = {}

    def search(function: int, count: int) -> set[tuple[int, int]]:
        if not function:
            return set()
        if function == everything(count):
            return {(0, 0)}
        key = function, count
        if key not in known:
            top = 1 << (count - 1)  # the variable's mask, and also the length of each half
            low = function & everything(count - 1)
            high = function >> top
            shared = search(low & high, count - 1)
            only_low = search(low, count - 1) - shared
            only_high = search(high, count - 1) - shared
            known[key] = shared.union(
                ((fixed | top, values) for fixed, values in only_low),
                ((fixed | top, values | top) for fixed, values in only_high),
            )
            if len(known[key]) > MAX_PRIMES or len(known) > MAX_COFACTORS:
                raise TooLarge
        return known[key]

    return {Cube(fixed, values) for fixed, values in search(function, count)}


def minimal(function: int, count: int) -> list[Cube]:
    """A cheapest cover of the function, shortest terms first. Raises ``TooLarge`` past the limits.

    The solver is not told of every minterm. It gives the cheapest choice for those met so far, and
    learns of some that this choice misses, until one happens to cover them all.
    """
    cubes = sorted(primes(function, count), key=_reading_order)
    covers = [minterms(cube, count) for cube in cubes]
    essential = _essential(covers)

    problem = WCNF()  # its variable n + 1 says that cube n is chosen
    for number, cube in enumerate(cubes):
        problem.append([-(number + 1)], weight=TERM_COST + cube.literal_count)

    chosen = essential
    with RC2(problem) as solver:
        for _ in range(MAX_ROUNDS):
            missed = function
            for number in chosen:
                missed &= ~covers[number]
            if not missed:
                return [cubes[number] for number in sorted(chosen)]
            _demand_some(solver, missed, covers)
            model = solver.compute() or ()
            chosen = essential | {literal - 1 for literal in model if literal > 0}
    raise TooLarge


def _reading_order(cube: Cube) -> tuple[int, int, int]:
    return cube.literal_count, -cube.fixed, cube.values


def _essential(covers: list[int]) -> set[int]:
    """The numbers of the cubes that hold a minterm which no other does."""
    once = 0
    twice = 0
    for cover in covers:
        twice |= once & cover
        once |= cover
    return {number for number, cover in enumerate(covers) if cover & ~twice}


def _demand_some(solver: RC2, missed: int, covers: list[int]) -> None:
    """Tells the solver of missed minterms, but skips those in an earlier one's first cube."""
    while missed:
        lowest = missed & -missed
        holders = [number for number, cover in enumerate(covers) if cover & lowest]
        solver.add_clause([number + 1 for number in holders])
        missed &= ~covers[holders[0]]
