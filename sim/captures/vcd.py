"""Value change dumps, as simulators and logic analysers write them.

A dump is words with white space between them. Its header gives each variable a short code::

    $timescale 1 us $end
    $var wire 1 ! tx $end   $var wire 4 " count $end
    $enddefinitions $end
    #0   1!   b0000 "       at tick 0, tx is 1 and count is 0
    #52  0!                 at 52 µs, tx falls
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from .common import CaptureError, Levels, lines_of, pick_channel

MAX_VARIABLES = 1_000_000
MAX_TIME_DIGITS = 30
MAX_CHARACTERS_QUOTED = 20

_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ps": 1e-12, "fs": 1e-15}
_BITS = frozenset("01xzuwlh-XZUWLH")  # u, w, l, h and - are VHDL's
_LOW_BITS = ("0", "l", "L")
_VALUE_PREFIXES = frozenset("bBrRsS")  # of a vector, a real number and a string
_TEXT_KINDS = ("string", "real", "realtime")


@dataclass(frozen=True)
class Variable:
    """One name in a dump's header. Several may have one ``code``, and so the same changes."""

    path: str
    code: str
    width: int
    is_text: bool


class VcdFile:
    """Reads the header at once, and the changes once, as they are asked for."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._words = _words_of(file)
        self.variables: list[Variable] = []
        self.seconds = 1e-9
        """The length of one tick."""
        self.time = 0
        """The last tick read."""
        self._read_header()

    def changes(self, codes: Collection[str]) -> Iterator[tuple[int, str, str]]:
        """The changes of these variables, each as a tick, a code and a value.

        A value is bits with the highest first, or text.
        """
        known_codes = {variable.code for variable in self.variables}
        words = self._words
        for word in words:
            first = word[0]
            rest = word[1:]
            if first == "#":
                if not rest.isdecimal() or len(rest) > MAX_TIME_DIGITS or int(rest) < self.time:
                    raise self._damaged(word)
                self.time = int(rest)
                continue
            if first == "$":
                if word == "$comment":
                    self._skip_to_end()
                continue

            if first in _BITS:
                value = first
                code = rest
            elif first in _VALUE_PREFIXES:
                value = rest
                code = next(words, "")
            else:
                raise self._damaged(word)
            if code not in known_codes:
                raise self._damaged(word)
            if code in codes:
                yield self.time, code, value

    def _read_header(self) -> None:
        scope: list[str] = []
        for keyword in self._words:
            if not keyword.startswith("$"):
                continue
            words = list(takewhile(lambda word: word != "$end", self._words))
            match keyword, words:
                case "$enddefinitions", _:
                    return
                case "$scope", [*_, name]:
                    scope.append(name)
                case "$upscope", _ if scope:
                    scope.pop()
                case "$timescale", _:
                    self.seconds = self._timescale("".join(words))
                case "$var", [kind, width, code, *name] if width.isdecimal() and name:
                    path = ".".join([*scope, _plain_name("".join(name))])
                    self._add(Variable(path, code, int(width), is_text=kind in _TEXT_KINDS))
        raise CaptureError(f"{self._file} is truncated, or not a VCD: it has no $enddefinitions")

    def _add(self, variable: Variable) -> None:
        self.variables.append(variable)
        if len(self.variables) > MAX_VARIABLES:
            raise CaptureError(f"{self._file} has more than the limit of {MAX_VARIABLES} signals")

    def _skip_to_end(self) -> None:
        for word in self._words:
            if word == "$end":
                return

    def _timescale(self, text: str) -> float:
        match = re.fullmatch(r"([1-9]\d{0,8})([munpf]?s)", text.lower())
        if not match:
            raise CaptureError(f"{self._file} has an unreadable timescale, {text!r}")
        number, unit = match.groups()
        return int(number) * _UNITS[unit]

    def _damaged(self, word: str) -> CaptureError:
        quoted = repr(word[:MAX_CHARACTERS_QUOTED])
        return CaptureError(f"{self._file} is truncated or damaged at {quoted}, after #{self.time}")


def levels(file: Path, channel: str | None) -> Levels:
    """The levels of a one-bit variable. An unknown or floating line counts as idle, which is 1."""
    dump = VcdFile(file)
    wire = _pick_wire(file, dump.variables, channel)
    level = None
    for tick, _, value in dump.changes({wire.code}):
        level = 0 if value in _LOW_BITS else 1
        yield tick * dump.seconds, level
    if level is not None:
        yield dump.time * dump.seconds, level


def _pick_wire(file: Path, variables: list[Variable], channel: str | None) -> Variable:
    wires = [variable for variable in variables if variable.width == 1 and not variable.is_text]
    # One wire often appears in several scopes. Any of its names will do.
    named = [wire for wire in wires if f".{wire.path}".endswith(f".{channel}")]
    if len({wire.code for wire in named}) == 1:
        return named[0]
    names = _without_common_scope([wire.path for wire in wires])
    return wires[pick_channel(file, names, channel)]


def _without_common_scope(paths: list[str]) -> list[str]:
    """Bare names if all the paths are in one scope, and else the paths as they are."""
    scopes = set()
    names = []
    for path in paths:
        scope, _, name = path.rpartition(".")
        scopes.add(scope)
        names.append(name)
    return names if len(scopes) == 1 else paths


def _plain_name(name: str) -> str:
    """A name without its range of bits, such as ``[7:0]``, or the backslash that escapes it."""
    return re.sub(r"\[\d+:\d+\]$", "", name).removeprefix("\\")


def _words_of(file: Path) -> Iterator[str]:
    for line in lines_of(file):
        yield from line.split()
