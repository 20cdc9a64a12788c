"""What ``explain`` has to say, before it is given a format."""

from dataclasses import dataclass, field

from .drawing import Drawing

Product = list[tuple[str, bool]]
"""Names, each with ``False`` if it is complemented."""


@dataclass(frozen=True)
class Table:
    name: str
    """Of its file."""
    headings: list[str]
    rows: list[list[str]]
    inputs: int
    """How many columns stand left of the rule."""


@dataclass(frozen=True)
class Equation:
    name: str
    terms: list[Product]
    of_sums: bool = False

    def spelled(self, literal: str = "{}", complement: str = "{}'", times: str = " ") -> list[str]:
        """The terms, each but the first with the operator before it."""
        terms = [
            [(literal if true else complement).format(name) for name, true in t] for t in self.terms
        ]
        if not terms or not terms[0]:
            return [str(int(bool(terms) != self.of_sums))]
        if not self.of_sums:
            return ["+ " * bool(n) + times.join(term) for n, term in enumerate(terms)]
        sums = [f"({' + '.join(t)})" if len(t) > 1 < len(terms) else " + ".join(t) for t in terms]
        return [times.lstrip() * bool(n) + text for n, text in enumerate(sums)]


@dataclass(frozen=True)
class Figure:
    name: str
    drawing: Drawing
    text: list[str] = field(default_factory=list)
    """The same for a terminal, where there is a way."""


@dataclass(frozen=True)
class Section:
    title: str
    items: list[str | Table | Equation | Figure]
