"""Cuts VHDL files into design units, and picks those that one entity needs, in a legal order.

A testbench beside the entity is thus never read, and the order of the files does not matter.
Text is held as Latin-1, which is VHDL's own character set and keeps every byte as it is.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from .sources import Sources

COMMENTS = (
    rb"(?!(?<=\w)'\('.')'.'"  # a character, but not the '(' in bit'('1')
    rb'|"[^"\n]*"|%[^%\n]*%|\\[^\\\n]*\\'
    rb"|--[^\n\r\v\f]*|(?s:/\*.*?\*/)"
)
"""Matches a character, a string, an extended identifier or a comment."""
MAX_UNITS = 400

_HEAD = re.compile(
    r"\b(?P<kind>entity|package\s+body|package|context)\s+(?P<name>\w+)\s+"
    r"(?=is\b|port\s*\(|generic\s*\()"
    r"|\barchitecture\s+\w+\s+of\s+(?P<entity>\w+)"
    r"|\bconfiguration\s+(?P<configuration>\w+)\s+of\b"
)
_CONTEXT_CLAUSE = re.compile(r"\s*(?:library|use|context)\b")
_MENTION = re.compile(
    r"\.\s*(\w+)"  # work.NAME
    r"|\b(?:entity|of)\s+(?!\w+\s*\.)(\w+)"
    r"|:\s*(?:component\s+)?(\w+)\s+(?:port|generic)\s+map\b"
)

Edit = tuple[int, int, str]
"""A start, an end, and what to put in place of the text between them."""


@dataclass(frozen=True)
class Unit:
    """One design unit, with the library and use clauses before it."""

    kind: str
    """``entity``, ``architecture``, ``package``, ``body``, ``context`` or ``configuration``."""
    name: str
    """In lower case. An architecture goes by its entity's name."""
    file: str
    first_line: int
    text: str

    @cached_property
    def code(self) -> str:
        """The text in lower case, with its comments, strings and characters blanked out."""
        return _code_of(self.text)

    @cached_property
    def code_with_literals(self) -> str:
        """As ``code``, but with the strings and characters."""

        def without_comment(found: re.Match[str]) -> str:
            return _blank(found) if found[0].startswith(("--", "/*")) else found[0]

        return re.sub(COMMENTS.decode(), without_comment, self.text).lower()

    def place(self, position: int) -> str:
        """``FILE:LINE`` for a position in the text, with the name of the file's copy."""
        line = self.first_line + self.text.count("\n", 0, position)
        return f"{self.file}:{line}"

    def edited(self, edits: Sequence[Edit]) -> Self:
        """The unit with these edits, which are in order. Every line keeps its number."""
        pieces = []
        done = 0
        for start, end, new in edits:
            line_ends = "\n" * self.text.count("\n", start, end)
            pieces += [self.text[done:start], new.replace("\n", " "), line_ends]
            done = end
        return replace(self, text="".join(pieces) + self.text[done:])


def units_of(sources: Sources) -> list[Unit]:
    """Every unit, in the order of the files."""
    units = []
    for file in sources.code:
        text = (sources.folder / file).read_bytes().decode("latin-1")
        code = _code_of(text)
        heads = list(_HEAD.finditer(code))
        if len(units) + len(heads) > MAX_UNITS:
            raise sources.unsupported(f"a design may have up to {MAX_UNITS} design units")
        starts = [0] + [_start(code, before.end(), head) for before, head in pairwise(heads)]
        for head, start, end in zip(heads, starts, [*starts[1:], len(text)], strict=False):
            first_line = text.count("\n", 0, start) + 1
            units.append(Unit(*_kind_and_name(head), file, first_line, text[start:end]))
    return units


def needed_by(top: str, units: list[Unit], sources: Sources) -> list[Unit]:
    """The units that the entity ``top`` needs, each after those that it mentions."""
    ordered: list[Unit] = []
    bodies: list[Unit] = []  # a package's body may use a package that uses that package
    unvisited = {unit.name for unit in units}

    def visit(name: str) -> None:
        if name not in unvisited:
            return
        unvisited.remove(name)
        for unit in _called(name, units, sources):
            if unit.kind == "body":
                bodies.append(unit)
            else:
                add(unit)

    def add(unit: Unit) -> None:
        for groups in _MENTION.findall(unit.code):
            visit("".join(groups))
        ordered.append(unit)

    visit(top)
    while bodies:
        add(bodies.pop(0))
    return ordered


def search(pattern: str, units: Sequence[Unit]) -> Iterator[tuple[Unit, re.Match[str]]]:
    """Each match in the units' code."""
    for unit in units:
        for found in re.finditer(pattern, unit.code):
            yield unit, found


def closing_bracket(code: str, opening: int) -> int:
    """The position of the bracket that closes the one at ``opening``, or else the code's end."""
    depth = 0
    for bracket in re.compile(r"[()]").finditer(code, opening):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.start()
    return len(code)


def _called(name: str, units: list[Unit], sources: Sources) -> list[Unit]:
    """The units of one name, with the declaration first. Of two that are alike, one is kept."""
    distinct: dict[str, Unit] = {}
    for unit in units:
        if unit.name == name:
            distinct.setdefault("".join(unit.code_with_literals.split()), unit)
    later = [unit for unit in distinct.values() if unit.kind in ("architecture", "body")]
    declarations = [unit for unit in distinct.values() if unit not in later]
    if len(declarations) > 1:
        rivals = declarations
    else:
        rivals = list({unit.file: unit for unit in later}.values())
    if len(rivals) > 1:
        places = " and at ".join(_place_of_head(unit) for unit in rivals[:2])
        raise sources.unsupported(f"{name} is defined twice, at {places}: keep only one")
    return declarations + later


def _place_of_head(unit: Unit) -> str:
    head = _HEAD.search(unit.code)
    return unit.place(head.start() if head else 0)


def _start(code: str, earliest: int, head: re.Match[str]) -> int:
    """Where a unit starts: at the first of the library and use clauses before its head."""
    *statements, unfinished = code[earliest : head.start()].split(";")
    if unfinished.strip() and not _CONTEXT_CLAUSE.match(unfinished):
        return head.start()
    start = head.start() - len(unfinished)
    while statements and _CONTEXT_CLAUSE.match(statements[-1]):
        start -= len(statements.pop()) + 1
    return start


def _kind_and_name(head: re.Match[str]) -> tuple[str, str]:
    if head["entity"]:
        return "architecture", head["entity"]
    if head["configuration"]:
        return "configuration", head["configuration"]
    return head["kind"].split()[-1], head["name"]


def _code_of(text: str) -> str:
    return re.sub(COMMENTS.decode(), _blank, text).lower()


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])
