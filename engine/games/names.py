"""From what is typed after ``--game`` to a geometry."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import product
from pathlib import Path

from ..errors import InputError
from ..geometry import FIELDS, MAX_DENSE, Geometry, Line, Rule
from .own import EXAMPLES, read_game

MAX_SIDE, MAX_LINE, MAX_SPARSE_LINE = 65_536, 400, 20
NAMES = (
    "3x3, RxC, RxCkK, gomoku, renju, connect6, 3x3x3, 4x4x4, ultimate, ultimate-closed, infinite"
)
_RULES: dict[str, Rule] = {"anyline": "anyline", "wild": "wild", "crazy": "crazy", "count": "count"}
_SUFFIXES = "torus", "cylinder", "nodiag", *_RULES


def parse_game(text: str) -> Geometry:
    file = Path(text.strip())
    if file.suffix.lower() == ".toml" and (file.exists() or file.name != text.strip()):
        return read_game(file)
    return built_in(text)


@lru_cache(maxsize=16)
def built_in(text: str) -> Geometry:
    """Reads no file of a user's, so the text may come from a device or a page."""
    base, *suffixes = "".join(text.lower().split()).replace("_", "-").split("+")
    if match := re.fullmatch(r"([0-9]{1,9})[xх×*]([0-9]{1,9})(?:[kк]([0-9]{1,9}))?", base):
        return _with_suffixes(_field(*(int(n) for n in match.groups() if n)), suffixes)
    geometry = _named(base)
    if geometry is None:
        raise InputError(
            f"unknown game {text!r}: write one of {NAMES}, or name a .toml file that exists"
        )
    if suffixes:
        raise InputError(f"+{suffixes[0]} goes with RxC and RxCkK only, and not with {base}")
    return geometry


def _named(name: str) -> Geometry | None:
    if match := re.fullmatch(r"(gomoku|renju)(?::([0-9]{1,9}))?", name):
        if not 5 <= (side := int(match[2] or 15)) <= 100:
            raise InputError(f"{match[1]} takes a size from 5 to 100, not {side}")
        return Geometry(side, side, 5, name, "renju" if match[1] == "renju" else "line", exact=True)
    if match := re.fullmatch(r"([2-7])[xх×*]\1[xх×*]\1", name):
        return _cube(int(match[1]))
    if name == "connect6":
        return Geometry(19, 19, 6, name, marks=(1, 2))
    if name == "infinite":
        return Geometry(MAX_SIDE, MAX_SIDE, 5, name)
    if name in ("ultimate", "ultimate-closed"):
        lines = tuple(
            tuple(cells[n - 1] for n in line) for cells in FIELDS for line in built_in("3x3").lines
        )
        layout = tuple(
            (row + row // 3, column + column // 3) for row, column in product(range(9), repeat=2)
        )
        return Geometry(9, 9, 3, name, name, sets=lines, layout=layout)
    example = EXAMPLES.get(name.removesuffix(".toml"))
    return read_game(example) if example else None


def _field(rows: int, columns: int, given: int | None = None) -> Geometry:
    k = min(rows, columns, 5) if given is None else given
    name = f"{rows}x{columns}" + f"k{k}" * (given is not None)
    if min(rows, columns, k) < 1:
        raise InputError(f"game {name}: rows, columns and line length must be at least 1")
    if max(rows, columns) > MAX_SIDE:
        raise InputError(f"game {name}: the limit is {MAX_SIDE} rows and columns")
    if k > max(rows, columns):
        raise InputError(f"game {name}: a line of {k} does not fit on the field")
    if k > (longest := MAX_SPARSE_LINE if rows * columns > MAX_DENSE else MAX_LINE):
        raise InputError(f"game {name}: a line may be at most {longest} long")
    return Geometry(rows, columns, k, name)


def _with_suffixes(geometry: Geometry, suffixes: list[str]) -> Geometry:
    if not suffixes:
        return geometry
    if unknown := set(suffixes) - set(_SUFFIXES):
        raise InputError(f"unknown suffix +{min(unknown)}: they are +{', +'.join(_SUFFIXES)}")
    if geometry.sparse:
        raise InputError(f"suffixes take fields of up to {MAX_DENSE:,} cells")
    chosen = [suffix for suffix in _SUFFIXES if suffix in suffixes]
    for group in ("torus", "cylinder"), _RULES:
        if len(clash := [suffix for suffix in chosen if suffix in group]) > 1:
            raise InputError(f"+{clash[0]} and +{clash[1]} do not go together")
    return replace(
        geometry,
        name="+".join([geometry.name, *chosen]),
        rule=_RULES.get(chosen[-1], "line"),
        glued=("torus" in chosen, "torus" in chosen or "cylinder" in chosen),
        diagonals="nodiag" not in chosen,
    )


def cube_lines(side: int, dimensions: int) -> tuple[Line, ...]:
    """Along a line, each coordinate stays as it is, counts up or counts down."""
    up = tuple(range(side))
    courses = [*((n,) * side for n in up), up, up[::-1]]
    found = {
        tuple(sorted(1 + sum(c[n] * side**power for power, c in enumerate(each)) for n in up))
        for each in product(courses, repeat=dimensions)
    }
    return tuple(sorted(line for line in found if line[0] != line[1]))


def _cube(side: int) -> Geometry:
    """Its layers are drawn side by side."""
    layout = tuple(
        (row, layer * (side + 1) + column) for layer, row, column in product(range(side), repeat=3)
    )
    return Geometry(
        side * side, side, side, f"{side}x{side}x{side}", sets=cube_lines(side, 3), layout=layout
    )
