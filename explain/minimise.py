"""Exactly minimal sums of products: the fewest terms, and among those the fewest literals.

A function of *n* variables is a number of 2^n bits, in which bit *m* is its value at minterm *m*.
A cube is a pair of masks over the variables: those that it fixes, and their values.
"""

from functools import cache

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

MAX_VARIABLES = 20
MAX_PRIMES, MAX_STEPS, MAX_ROUNDS = 600, 60_000, 300
Cube = tuple[int, int]


class TooLarge(Exception):
    """Too long to be worth reading, or to find."""


def everything(count: int) -> int:
    return (1 << (1 << count)) - 1


@cache
def variable(place: int, count: int) -> int:
    pattern, length = (1 << (1 << place)) - 1 << (1 << place), 2 << place
    while length < 1 << count:
        pattern, length = pattern | pattern << length, 2 * length
    return pattern


def minterms(cube: Cube, count: int) -> int:
    result = everything(count)
    for place in range(count):
        if cube[0] >> place & 1:
            result &= variable(place, count) if cube[1] >> place & 1 else ~variable(place, count)
    return result


def primes(function: int, count: int) -> set[Cube]:
    found: dict[tuple[int, int], set[Cube]] = {}

    def of(f: int, n: int) -> set[Cube]:
        if not f or f == everything(n):
            return {(0, 0)} if f else set()
        if (f, n) not in found:
            top, low, high = 1 << n - 1, f & everything(n - 1), f >> (1 << n - 1)
            either = of(low & high, n - 1)
            found[f, n] = either.union(
                ((fixed | top, values) for fixed, values in of(low, n - 1) - either),
                ((fixed | top, values | top) for fixed, values in of(high, n - 1) - either),
            )
            if len(found[f, n]) > MAX_PRIMES or len(found) > MAX_STEPS:
                raise TooLarge
        return found[f, n]

    return of(function, count)


def minimal(function: int, count: int) -> list[Cube]:
    cubes = sorted(
        primes(function, count), key=lambda cube: (cube[0].bit_count(), -cube[0], cube[1])
    )
    covers = [minterms(cube, count) for cube in cubes]
    once = twice = 0
    for cover in covers:
        once, twice = once | cover, twice | once & cover
    chosen = essential = {n for n, cover in enumerate(covers) if cover & ~twice}

    # The cheapest choice for the minterms met so far, until it happens to cover them all.
    problem = WCNF()
    for n, cube in enumerate(cubes):
        problem.append([-n - 1], weight=MAX_PRIMES * MAX_VARIABLES + cube[0].bit_count())
    with RC2(problem) as solver:
        for _ in range(MAX_ROUNDS):
            left = function
            for n in chosen:
                left &= ~covers[n]
            if not left:
                return [cubes[n] for n in sorted(chosen)]
            while left:
                holders = [n for n, cover in enumerate(covers) if cover & left & -left]
                solver.add_clause([n + 1 for n in holders])
                left &= ~covers[holders[0]]
            chosen = essential | {literal - 1 for literal in solver.compute() or () if literal > 0}
    raise TooLarge


def literals(cube: Cube, names: list[str]) -> list[tuple[str, bool]]:
    """The first name is the most significant variable. ``False`` is a complemented one."""
    places = zip(reversed(range(len(names))), names, strict=True)
    return [(name, bool(cube[1] >> place & 1)) for place, name in places if cube[0] >> place & 1]
