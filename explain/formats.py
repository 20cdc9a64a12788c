"""Sections as text for a terminal, and as Markdown, LaTeX, CSV, SVG and PNG files."""

import re
import textwrap
from collections.abc import Collection, Iterator
from itertools import groupby

from .latex import as_latex
from .report import ELSE, Equation, Figure, Item, Section, Table
from .spreadsheet import csv_bytes

FORMATS = "svg", "png", "csv", "md", "tex"
WIDTH = 100
"""Paragraphs and equations are wrapped at so many characters."""
INDENT = "  "


def files_of(
    name: str, doc: str, sections: list[Section], formats: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. Markdown brings the SVG figures that it shows."""
    for section in sections:
        for item in section.items:
            yield from _files_of_item(name, item, formats)
    if "md" in formats:
        yield f"{name}.md", as_markdown(name, doc, sections).encode("utf-8")
    if "tex" in formats:
        yield f"{name}.tex", as_latex(name, sections).encode("utf-8")


def _files_of_item(name: str, item: Item, formats: Collection[str]) -> Iterator[tuple[str, bytes]]:
    if isinstance(item, Table) and "csv" in formats:
        yield f"{name}_{item.name}.csv", csv_bytes([item.headings, *item.rows])
    if isinstance(item, Figure):
        if "svg" in formats or "md" in formats:
            yield f"{name}_{item.name}.svg", item.drawing.svg().encode("utf-8")
        if "png" in formats:
            yield f"{name}_{item.name}.png", item.drawing.png()


def as_text(sections: list[Section]) -> str:
    lines: list[str] = []
    for section in sections:
        lines += ["", section.title, "-" * len(section.title)]
        for item in section.items:
            lines += _text_lines(item)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def _text_lines(item: Item) -> list[str]:
    match item:
        case str():
            return textwrap.wrap(item, WIDTH)
        case Equation():
            return _equation_lines(item)
        case Table():
            return [*_table_lines(item), ""]
        case Figure():
            return [*item.text, ""] if item.text else ["(A figure: -o DIR writes it.)"]


def _equation_lines(equation: Equation) -> list[str]:
    start = f"{equation.name} ="
    first, *others = equation.spelled()
    lines = [f"{start} {first}"]
    for term in others:
        if len(lines[-1]) + len(term) >= WIDTH:
            lines.append(" " * len(start))
        lines[-1] += f" {term}"
    return lines


def _table_lines(table: Table) -> list[str]:
    """A vector's name goes once, above the numbers of its bits."""
    numbers = table.bit_numbers()
    rows = [["" if cell == ELSE else cell for cell in row] for row in table.rows]
    widths = [max(1, *map(len, column)) for column in zip(numbers, *rows, strict=True)]

    names = []
    for name, columns in table.merged_headings():
        room = sum(widths[column] for column in columns) + len(columns) - 1
        widths[columns[-1]] += max(0, len(name) - room)
        names.append(name.ljust(room))
        if columns.stop == table.inputs:
            names.append("|")

    def padded(cells: list[str], rule: str = "|") -> list[str]:
        cells = [cell.ljust(width) for cell, width in zip(cells, widths, strict=True)]
        if table.inputs:
            cells.insert(table.inputs, rule)
        return cells

    lines = [" ".join(names)]
    if any(numbers):
        lines.append(" ".join(padded(numbers)))
    lines.append("-".join(padded(["-" * width for width in widths], rule="+")))
    lines += (" ".join(padded(row)) for row in rows)
    if table.has_else_row:  # the word goes at the left, and may run over several columns
        inputs, _, outputs = lines[-1].partition("|")
        lines[-1] = ELSE.ljust(len(inputs)) + "|" + outputs
    return [(INDENT + line).rstrip() for line in lines]


def as_markdown(name: str, doc: str, sections: list[Section]) -> str:
    blocks = [f"# {_code(name)}"]
    if doc:
        blocks.append(textwrap.indent(doc, "    "))
    for section in sections:
        blocks.append(f"## {section.title}")
        blocks += markdown_items(name, section)
    return "\n\n".join(blocks) + "\n"


def markdown_items(name: str, section: Section) -> Iterator[str]:
    """The section's blocks, without its title. Figures link to the files of ``files_of(name)``."""
    for kind, items in groupby(section.items, type):
        texts = [_markdown(name, section.title, item) for item in items]
        if kind is Equation:  # neighbours share one block of code
            yield "\n".join(["```text", *texts, "```"])
        else:
            yield from texts


def _markdown(name: str, title: str, item: Item) -> str:
    match item:
        case str():
            return item
        case Equation():
            return "\n".join(_equation_lines(item))
        case Table():
            return _markdown_table(item)
        case Figure():
            return f"![{title}]({name}_{item.name}.svg)"


def _markdown_table(table: Table) -> str:
    rows = [[_code(cell) for cell in row] for row in (table.headings, *table.rows)]
    rows.insert(1, ["---"] * len(table.headings))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _code(text: str) -> str:
    """Names and conditions are set as code; numbers, single characters and ``else`` are not."""
    escaped = text.replace("`", "'").replace("|", "\\|")
    is_plain = len(text) <= 1 or text == ELSE or text.isdigit()
    return escaped if is_plain else f"`{escaped}`"
