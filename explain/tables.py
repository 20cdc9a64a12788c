"""Truth tables and minimal equations."""

from collections.abc import Iterator
from contextlib import suppress

from .functions import Bit, Functions
from .minimise import Cube, TooLarge, everything, literals, minimal
from .report import Equation, Table

IN_FULL, MAX_ROWS, MAX_TERMS, MAX_RESULTS = 6, 120, 40, 40


def truth_tables(functions: Functions) -> list[Table]:
    """One whole table if it is short. Else one for each set of results that depend on the same
    variables, with ``-`` for those that do not matter."""
    variables, results = functions.variables, functions.results
    if len(results) > MAX_RESULTS:
        raise TooLarge
    if len(variables) <= IN_FULL:
        columns = functions.tables(results, variables)
        rows = [
            [*f"{m:0{len(variables)}b}"[: len(variables)], *(str(c >> m & 1) for c in columns)]
            for m in range(1 << len(variables))
        ]
        return [Table("table", _names(variables + results), rows, len(variables))]

    groups: dict[tuple[Bit, ...], list[Bit]] = {}
    for result in results:
        groups.setdefault(tuple(functions.support([result])), []).append(result)
    found = [
        each for used, group in groups.items() for each in _short(functions, group, list(used))
    ]
    if sum(len(rows) for _, _, rows in found) > MAX_ROWS:
        raise TooLarge
    return [
        Table("table" + f"_{n}" * (len(found) > 1), _names(used + group), rows, len(used))
        for n, (used, group, rows) in enumerate(found, 1)
    ]


def _short(
    functions: Functions, results: list[Bit], variables: list[Bit]
) -> Iterator[tuple[list[Bit], list[Bit], list[list[str]]]]:
    if len({bit.path for bit in results}) > 1:
        for path in dict.fromkeys(bit.path for bit in results):
            yield from _short(functions, [bit for bit in results if bit.path == path], variables)
        return
    count = len(variables)
    columns = functions.tables(results, variables)  # refuses too many variables
    cases = {"": everything(count)}
    for column in columns:
        split = (
            (key + bit, where & (column if bit == "1" else ~column))
            for key, where in cases.items()
            for bit in "01"
        )
        cases = {key: where for key, where in split if where}
        if len(cases) > MAX_ROWS:
            raise TooLarge
    covers: dict[str, list[Cube] | None] = dict.fromkeys(cases)
    for key, where in cases.items():
        with suppress(TooLarge):
            covers[key] = minimal(where, count)
    rest = max(covers, key=lambda key: len(cover) if (cover := covers[key]) else 10**9)
    rows = []
    for key, cover in covers.items():
        if key != rest and cover is None:
            raise TooLarge
        rows += ([*_cells(cube, count), *key] for cube in (cover or [] if key != rest else []))
    yield (
        variables,
        results,
        [*rows, [*["else" if n == count - 1 else "" for n in range(count)], *rest]],
    )


def _cells(cube: Cube, count: int) -> list[str]:
    return [str(cube[1] >> n & 1) if cube[0] >> n & 1 else "-" for n in reversed(range(count))]


def _names(bits: list[Bit]) -> list[str]:
    return [bit.name for bit in bits]


def equations(functions: Functions, of_sums: bool) -> Iterator[Equation | str]:
    """A sentence stands in for an equation that is too long."""
    if len(functions.results) > MAX_RESULTS:
        raise TooLarge
    for result in functions.results:
        variables = functions.support([result])
        try:
            (column,) = functions.tables([result], variables)
            cubes = minimal(column ^ everything(len(variables)) * of_sums, len(variables))
            if len(cubes) > MAX_TERMS:
                raise TooLarge
        except TooLarge:
            yield f"{result.name} is too long to be of use in this form."
            continue
        terms = [
            [(n, true != of_sums) for n, true in literals(c, _names(variables))] for c in cubes
        ]
        yield Equation(result.name, terms, of_sums)
