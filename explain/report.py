"""What ``explain`` has to say, before it is given a format."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from .drawing import Drawing

ELSE = "else"
"""Marks the last row of a truth table as the one for all inputs that no other row lists."""


class Heading(NamedTuple):
    """A name that stands once above several columns, such as the bits of a vector."""

    name: str
    columns: range


@dataclass(frozen=True)
class Table:
    name: str
    """Goes into the name of its file."""
    headings: list[str]
    rows: list[list[str]]
    inputs: int
    """How many columns stand left of the rule. With none, there is no rule."""

    @property
    def has_else_row(self) -> bool:
        return bool(self.rows) and ELSE in self.rows[-1]

    def merged_headings(self) -> list[Heading]:
        """Gives ``a[1] a[0] b`` as ``a`` over two columns and ``b`` over one.

        No heading reaches across the rule.
        """
        names = [name for name, _ in map(_name_and_bit, self.headings)]
        merged = []
        first = 0
        for side in names[: self.inputs], names[self.inputs :]:
            for name, run in groupby(side):
                count = len(list(run))
                merged.append(Heading(name, range(first, first + count)))
                first += count
        return merged

    def bit_numbers(self) -> list[str]:
        """Each column's number within its vector, or an empty string if it is of no vector."""
        return [bit for _, bit in map(_name_and_bit, self.headings)]


def _name_and_bit(heading: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*)\[(\d+)\]", heading)
    return (match[1], match[2]) if match else (heading, "")


class Literal(NamedTuple):
    """A variable, or its complement."""

    name: str
    is_positive: bool


def literals(pattern: str, names: list[str]) -> list[Literal]:
    """The literals of a cube's pattern: ``1-0`` over ``a b c`` is ``a c'``."""
    return [
        Literal(name, level == "1")
        for name, level in zip(names, pattern, strict=True)
        if level != "-"
    ]


@dataclass(frozen=True)
class Equation:
    """A sum of products or, with ``of_sums``, a product of sums."""

    name: str
    terms: list[list[Literal]]
    of_sums: bool = False

    def spelled(self, literal: str = "{}", complement: str = "{}'", times: str = " ") -> list[str]:
        """The terms, each but the first with the operator before it, so a line can break there.

        ``literal`` and ``complement`` are format strings for a variable's name.
        """
        if not self.terms:
            return ["1" if self.of_sums else "0"]
        if not self.terms[0]:
            return ["0" if self.of_sums else "1"]

        def spell(term: list[Literal]) -> str:
            words = [
                (literal if each.is_positive else complement).format(each.name) for each in term
            ]
            if not self.of_sums:
                return times.join(words)
            needs_brackets = len(words) > 1 and len(self.terms) > 1
            total = " + ".join(words)
            return f"({total})" if needs_brackets else total

        operator = times.lstrip() if self.of_sums else "+ "
        first, *others = map(spell, self.terms)
        return [first, *(operator + term for term in others)]


@dataclass(frozen=True)
class Figure:
    name: str
    """Goes into the name of its file."""
    drawing: Drawing
    text: list[str] = field(default_factory=list)
    """The same figure as lines for a terminal, where there is a way."""


Item = str | Table | Equation | Figure
"""A string is a paragraph."""


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]
