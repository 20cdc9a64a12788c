"""The signals of a value change dump, as its ``$var`` lines declare them.

Some simulators declare a vector a bit or a slice at a time. Such variables are joined, so that
``d [0]``, ``d [1]`` and ``d [3:2]`` are the one signal ``d[3:0]``.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

_TEXT_KINDS = ("string", "real", "realtime", "shortreal", "real_parameter")
_SELECTION = re.compile(r"(?P<name>.+)\[(?P<left>-?\d{1,18})(?::(?P<right>-?\d{1,18}))?\]")


@dataclass(frozen=True)
class Variable:
    """One ``$var``. Several may have one ``code``, and so the same changes."""

    kind: str
    code: str
    indices: range
    """The number of each bit, from the left of a value. A string or a real number has none."""


@dataclass(frozen=True)
class Signal:
    """What a user can ask for: a variable, several that were joined, or some bits of either."""

    scope: tuple[str, ...]
    name: str
    variables: tuple[Variable, ...]
    indices: range
    shows_indices: bool = False

    @property
    def label(self) -> str:
        """The name, with the bits where the name alone would not say which, or in what order."""
        if not self.shows_indices:
            return self.name
        if self.width == 1:
            return f"{self.name}[{self.indices[0]}]"
        return f"{self.name}[{self.indices[0]}:{self.indices[-1]}]"

    @property
    def path(self) -> str:
        return ".".join([*self.scope, self.label])

    @property
    def bare_path(self) -> str:
        """The path, without any indices."""
        return ".".join([*self.scope, self.name])

    @property
    def width(self) -> int:
        return len(self.indices)

    @property
    def is_event(self) -> bool:
        return self.variables[0].kind == "event"

    @property
    def is_signed(self) -> bool:
        """Only the kind ``integer`` says so: a dump does not mark a signed vector."""
        return self.variables[0].kind == "integer" and self.width >= 32 and not self.shows_indices

    def select(self, indices: range) -> "Signal | None":
        """These bits of the signal, if it has them."""
        if indices[0] not in self.indices or indices[-1] not in self.indices:
            return None
        variables = tuple(each for each in self.variables if _overlap(each.indices, indices))
        return replace(self, variables=variables, indices=indices, shows_indices=True)


def split_selection(text: str) -> tuple[str, range | None]:
    """``d[7:4]`` is the name ``d`` and the indices 7, 6, 5, 4. Plain ``d`` has no indices."""
    match = _SELECTION.fullmatch(text)
    if not match:
        return text, None
    left = int(match["left"])
    right = int(match["right"] or left)
    return match["name"], _from_to(left, right)


def declared(scope: tuple[str, ...], kind: str, width: int, code: str, words: list[str]) -> Signal:
    """The signal of one ``$var``, whose last ``words`` are a name and perhaps its bits."""
    reference = "".join(words)
    name, indices = split_selection(reference)
    has_range = indices is not None and ":" in reference[len(name) :]
    is_escaped = len(words) == 1 and reference.startswith("\\")
    if kind in _TEXT_KINDS:
        width = 0
    if kind == "event":
        width = 1

    is_bit_of_vector = width == 1 and not has_range and not is_escaped and kind != "event"
    if not has_range and not is_bit_of_vector:  # the brackets of `memory[3]` belong to its name
        name = reference
        indices = None
    shows_indices = indices is not None and not has_range
    if indices is None or len(indices) != width:
        indices = range(width - 1, -1, -1)
    variable = Variable(kind, code, indices)
    return Signal(scope, unescaped(name), (variable,), indices, shows_indices)


def unescaped(name: str) -> str:
    """A name without Verilog's backslash before it, or VHDL's two around it."""
    if name.startswith("\\"):
        return name[1:].removesuffix("\\")
    return name


def joined(signals: list[Signal]) -> list[Signal]:
    """The signals without repeats, and with the pieces of each vector made one."""
    by_name: dict[tuple[tuple[str, ...], str], list[Signal]] = defaultdict(list)
    for signal in dict.fromkeys(signals):
        by_name[signal.scope, signal.name].append(signal)
    return [signal for pieces in by_name.values() for signal in _join(pieces)]


def _join(pieces: list[Signal]) -> list[Signal]:
    """Pieces that overlap or leave a gap stay apart."""
    if len(pieces) == 1 or any(piece.is_event or not piece.width for piece in pieces):
        return pieces
    extents = sorted(_extent(piece.indices) for piece in pieces)
    if any(low != high + 1 for (_, high), (low, _) in pairwise(extents)):
        return [_told_apart(piece) for piece in pieces]

    lowest, _ = extents[0]
    _, highest = extents[-1]
    directions = {piece.indices.step for piece in pieces if piece.width > 1}
    indices = _from_to(lowest, highest) if directions == {1} else _from_to(highest, lowest)
    variables = tuple(variable for piece in pieces for variable in piece.variables)
    return [replace(pieces[0], variables=variables, indices=indices, shows_indices=True)]


def _told_apart(piece: Signal) -> Signal:
    if piece.width == 1:
        return piece
    return replace(piece, shows_indices=True)


def _from_to(left: int, right: int) -> range:
    step = 1 if left < right else -1
    return range(left, right + step, step)


def _extent(indices: range) -> tuple[int, int]:
    """The lowest index and the highest."""
    ends = indices[0], indices[-1]
    return min(ends), max(ends)


def _overlap(first: range, second: range) -> bool:
    first_low, first_high = _extent(first)
    second_low, second_high = _extent(second)
    return first_low <= second_high and second_low <= first_high
