"""Truth tables and minimal equations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .functions import Bit, Functions
from .minimise import Cube, TooLarge, binary, everything, minimal
from .report import ELSE, Equation, Literal, Table, literals

MAX_VARIABLES_IN_FULL = 6
"""Up to so many, a table has a row for every minterm."""
MAX_ROWS = 120
MAX_TERMS = 40
MAX_RESULTS = 40


def truth_tables(functions: Functions) -> list[Table]:
    """One whole table if it is short. Raises ``TooLarge`` if no table would be of use.

    A longer one is split by wire and by the variables that its results depend on, and has ``-`` for
    those that do not matter.
    """
    if len(functions.results) > MAX_RESULTS:
        raise TooLarge
    if len(functions.variables) <= MAX_VARIABLES_IN_FULL:
        return [_full_table(functions)]

    tables = [
        _short_table(functions, results, variables) for results, variables in _groups(functions)
    ]
    if sum(len(table.rows) for table in tables) > MAX_ROWS:
        raise TooLarge
    if len(tables) == 1:
        return tables
    return [replace(table, name=f"table_{number}") for number, table in enumerate(tables, 1)]


def _full_table(functions: Functions) -> Table:
    count = len(functions.variables)
    columns = functions.tables(functions.results, functions.variables)
    rows = []
    for minterm in range(1 << count):
        outputs = [str(column >> minterm & 1) for column in columns]
        rows.append([*binary(minterm, count), *outputs])
    return Table("table", _names(functions.variables + functions.results), rows, count)


def _groups(functions: Functions) -> Iterator[tuple[list[Bit], list[Bit]]]:
    """Results that are of one wire and depend on the same variables, with those variables."""
    by_support: dict[tuple[Bit, ...], list[Bit]] = defaultdict(list)
    for result in functions.results:
        by_support[tuple(functions.support(result))].append(result)
    for variables, results in by_support.items():
        for path in dict.fromkeys(bit.path for bit in results):
            yield [bit for bit in results if bit.path == path], list(variables)


def _short_table(functions: Functions, results: list[Bit], variables: list[Bit]) -> Table:
    """Each value of the results gets a row for each cube of its minimal cover.

    The value that would need the most rows gets just one, the last: ``else``.
    """
    count = len(variables)
    columns = functions.tables(results, variables)  # refuses too many variables
    covers = {
        outputs: _cover_if_found(where, count) for outputs, where in _cases(columns, count).items()
    }

    def rows_needed(outputs: str) -> float:
        cover = covers[outputs]
        return float("inf") if cover is None else len(cover)

    otherwise = max(covers, key=rows_needed)
    del covers[otherwise]
    rows = []
    for outputs, cover in covers.items():
        if cover is None:
            raise TooLarge
        rows += ([*cube.pattern(count), *outputs] for cube in cover)

    any_other_inputs = [""] * count
    if count:
        any_other_inputs[-1] = ELSE
    rows.append([*any_other_inputs, *otherwise])
    return Table("table", _names(variables + results), rows, count)


def _cases(columns: list[int], count: int) -> dict[str, int]:
    """Each value that the columns take together, such as ``01``, with the minterms that give it."""
    cases = {"": everything(count)}
    for column in columns:
        split = {}
        for outputs, where in cases.items():
            split[outputs + "0"] = where & ~column
            split[outputs + "1"] = where & column
        cases = {outputs: where for outputs, where in split.items() if where}
        if len(cases) > MAX_ROWS:
            raise TooLarge
    return cases


def _cover_if_found(function: int, count: int) -> list[Cube] | None:
    try:
        return minimal(function, count)
    except TooLarge:
        return None


def _names(bits: list[Bit]) -> list[str]:
    return [bit.name for bit in bits]


def equations(functions: Functions, of_sums: bool) -> Iterator[Equation | str]:
    """A minimal equation for each result. A sentence stands in for one that is too long."""
    if len(functions.results) > MAX_RESULTS:
        raise TooLarge
    for result in functions.results:
        try:
            yield _equation(functions, result, of_sums)
        except TooLarge:
            yield f"{result.name} is too long to be of use in this form."


def _equation(functions: Functions, result: Bit, of_sums: bool) -> Equation:
    """By De Morgan, a product of sums is the complement's sum of products, each literal negated."""
    variables = functions.support(result)
    count = len(variables)
    (function,) = functions.tables([result], variables)
    if of_sums:
        function ^= everything(count)
    cubes = minimal(function, count)
    if len(cubes) > MAX_TERMS:
        raise TooLarge
    terms = [literals(cube.pattern(count), _names(variables)) for cube in cubes]
    if of_sums:
        terms = [[Literal(name, not is_positive) for name, is_positive in term] for term in terms]
    return Equation(result.name, terms, of_sums)
