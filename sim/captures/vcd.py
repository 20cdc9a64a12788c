"""Value change dumps, as simulators and logic analysers write them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from .common import CaptureError, Levels, lines_of, pick

MAX_VARIABLES = 1_000_000
_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ps": 1e-12, "fs": 1e-15}
_BITS = frozenset("01xzuwlh-XZUWLH")  # the last five are VHDL's


@dataclass(frozen=True)
class Variable:
    path: str
    code: str
    width: int
    is_text: bool


class VcdFile:
    """Reads the header at once, and the changes once, as they are asked for."""

    def __init__(self, file: Path) -> None:
        self._file, self._words = file, self._read(file)
        self.variables: list[Variable] = []
        self.seconds = 1e-9
        """The length of one tick."""
        self.time = 0
        """The last tick read."""
        scope: list[str] = []
        for keyword in self._words:
            if not keyword.startswith("$"):
                continue
            words = list(takewhile("$end".__ne__, self._words))
            match keyword, words:
                case "$enddefinitions", _:
                    return
                case "$scope", [*_, name]:
                    scope.append(name)
                case "$upscope", _:
                    del scope[-1:]
                case "$timescale", _:
                    self.seconds = self._timescale("".join(words))
                case "$var", [kind, width, code, *name] if width.isdecimal() and name:
                    plain = re.sub(r"\[\d+:\d+\]$", "", "".join(name)).removeprefix("\\")
                    is_text = kind in ("string", "real", "realtime")
                    self.variables.append(
                        Variable(".".join([*scope, plain]), code, int(width), is_text)
                    )
            if len(self.variables) > MAX_VARIABLES:
                raise CaptureError(f"{file} has more than the limit of {MAX_VARIABLES} signals")
        raise CaptureError(f"{file} is truncated, or not a VCD: it has no $enddefinitions")

    def changes(self, codes: Collection[str]) -> Iterator[tuple[int, str, str]]:
        """Tick, code and value: bits with the highest first, or text."""
        known, words = {variable.code for variable in self.variables}, self._words
        for word in words:
            first, value = word[0], word[1:]
            if first == "#":
                if not value.isdecimal() or len(value) > 30 or int(value) < self.time:
                    raise self._damaged(word)
                self.time = int(value)
                continue
            if first == "$":
                if word == "$comment":
                    next((each for each in words if each == "$end"), None)
                continue
            code, value = (value, first) if first in _BITS else (next(words, ""), value)
            if code not in known or (first not in _BITS and first not in "bBrRsS"):
                raise self._damaged(word)
            if code in codes:
                yield self.time, code, value

    def _read(self, file: Path) -> Iterator[str]:
        for line in lines_of(file):
            yield from line.split()

    def _timescale(self, text: str) -> float:
        match = re.fullmatch(r"([1-9]\d{0,8})([munpf]?s)", text.lower())
        if not match:
            raise CaptureError(f"{self._file} has an unreadable timescale, {text!r}")
        return int(match[1]) * _UNITS[match[2]]

    def _damaged(self, word: str) -> CaptureError:
        return CaptureError(
            f"{self._file} is truncated or damaged at {word[:20]!r}, after #{self.time}"
        )


def levels(file: Path, channel: str | None) -> Levels:
    """An unknown or floating line counts as idle."""
    dump = VcdFile(file)
    wires = [each for each in dump.variables if each.width == 1 and not each.is_text]
    scopes = {wire.path.rpartition(".")[0] for wire in wires}
    names = [wire.path.rpartition(".")[2] if len(scopes) == 1 else wire.path for wire in wires]
    # One wire often appears in several scopes. Any of its names will do.
    named = [wire for wire in wires if f".{wire.path}".endswith(f".{channel}")]
    one = len({wire.code for wire in named}) == 1
    code, level = (named[0] if one else wires[pick(file, names, channel)]).code, None
    for time, _, value in dump.changes({code}):
        yield time * dump.seconds, (level := int(value not in ("0", "l", "L")))
    if level is not None:
        yield dump.time * dump.seconds, level
