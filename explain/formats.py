"""Sections as text for a terminal, and as Markdown, LaTeX, CSV, SVG and PNG files."""

import re
import textwrap
from collections.abc import Collection, Iterator
from itertools import groupby

from .drawing import latex
from .report import Equation, Figure, Section, Table
from .spreadsheet import csv_bytes

FORMATS = "svg", "png", "csv", "md", "tex"
WIDTH = 100


def as_text(sections: list[Section]) -> str:
    lines: list[str] = []
    for section in sections:
        lines += ["", section.title, "-" * len(section.title)]
        for item in section.items:
            match item:
                case str():
                    lines += textwrap.wrap(item, WIDTH)
                case Equation():
                    lines += _equation_lines(item)
                case Table():
                    lines += [*_table_lines(item), ""]
                case Figure():
                    lines += [*item.text, ""] if item.text else ["(A figure: -o DIR writes it.)"]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def _equation_lines(equation: Equation) -> list[str]:
    lines = [f"{equation.name} ="]
    for term in equation.spelled():
        if len(lines[-1]) + len(term) >= WIDTH and not lines[-1].endswith("="):
            lines.append(" " * len(equation.name) + "  ")
        lines[-1] += f" {term}"
    return lines


def _split_headings(table: Table) -> tuple[list[tuple[str, int]], list[str]]:
    """A vector's name goes once, above its bits' numbers: names with their spans, and numbers."""
    parts = [re.fullmatch(r"(.*?)(?:\[(\d+)\])?", heading) for heading in table.headings]
    keys = [(found[1], n >= table.inputs) for n, found in enumerate(parts) if found]
    return [(name, len(list(run))) for (name, _), run in groupby(keys)], [
        f[2] or "" for f in parts if f
    ]


def _table_lines(table: Table) -> list[str]:
    spans, numbers = _split_headings(table)
    rows = [["" if cell == "else" else cell for cell in row] for row in [numbers, *table.rows]]
    widths, first = [max(1, *map(len, column)) for column in zip(*rows, strict=True)], 0
    heads = []
    for name, span in spans:
        room = sum(widths[first : first + span]) + span - 1
        widths[first + span - 1] += max(0, len(name) - room)
        heads += [name.ljust(room), *[None] * (span - 1)]
        first += span

    def line(cells: list[str | None], rule: str = "|") -> str:
        padded = [
            cell if cell is None else cell.ljust(w) for cell, w in zip(cells, widths, strict=True)
        ]
        padded[table.inputs : table.inputs] = [rule] * bool(table.inputs)
        return ("  " + " ".join(cell for cell in padded if cell is not None)).rstrip()

    body = [line([*row]) for row in rows[1:]]
    if table.rows and "else" in table.rows[-1]:
        left, _, right = body[-1].partition("|")
        body[-1] = "  else".ljust(len(left)) + "|" + right
    rule = line(["-" * width for width in widths], "+")
    return [
        line(heads),
        *[line([*numbers])] * any(numbers),
        "  " + rule[2:].replace(" ", "-"),
        *body,
    ]


def as_markdown(name: str, doc: str, sections: list[Section]) -> str:
    blocks = [f"# {_code(name)}", *[textwrap.indent(doc, "    ")] * bool(doc)]
    for section in sections:
        blocks.append(f"## {section.title}")
        blocks += markdown_items(name, section)
    return "\n\n".join(blocks) + "\n"


def markdown_items(name: str, section: Section) -> Iterator[str]:
    for is_equation, items in groupby(section.items, lambda item: isinstance(item, Equation)):
        if is_equation:
            lines = (
                line
                for each in items
                if isinstance(each, Equation)
                for line in _equation_lines(each)
            )
            yield "\n".join(["```text", *lines, "```"])
            continue
        for item in items:
            if isinstance(item, Table):
                rows = [
                    list(map(_code, item.headings)),
                    ["---"] * len(item.headings),
                    *([*map(_code, r)] for r in item.rows),
                ]
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
            else:
                yield (
                    f"![{section.title}]({name}_{item.name}.svg)"
                    if isinstance(item, Figure)
                    else str(item)
                )


def _code(text: str) -> str:
    plain = text.replace("`", "'").replace("|", "\\|")
    return f"`{plain}`" if len(text) > 1 and text != "else" and not text.isdigit() else plain


def as_latex(name: str, sections: list[Section]) -> str:
    lines = [
        r"\documentclass{article}",
        r"\usepackage{amsmath, tikz}",
        r"\usepackage[margin=2.5cm]{geometry}",
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}",
        r"\begin{document}",
        rf"\section*{{{latex(name)}}}",
    ]
    for section in sections:
        lines.append(rf"\subsection*{{{section.title}}}")
        for item in section.items:
            match item:
                case str():
                    lines.append(latex(item))
                case Equation():
                    terms = [[(latex(name), true) for name, true in term] for term in item.terms]
                    spelled = Equation("", terms, item.of_sums).spelled(
                        r"\textit{{{}}}", r"\overline{{\textit{{{}}}}}", r" \cdot "
                    )
                    lines.append(
                        rf"{{\raggedright\hangindent2em $\textit{{{latex(item.name)}}} = "
                        rf"{' '.join(spelled)}$\par}}"
                    )
                case Table():
                    lines += _latex_table(item)
                case Figure():
                    lines.append(item.drawing.tikz())
            lines.append("")
    return "\n".join([*lines, r"\end{document}", ""])


def _latex_table(table: Table) -> list[str]:
    spans, numbers = _split_headings(table)
    columns = (
        "c" * table.inputs + "|" + "c" * (len(numbers) - table.inputs)
        if table.inputs
        else "rllp{9cm}"
    )
    heads, first = [], 0
    for name, span in spans:
        first += span
        heads.append(
            rf"\multicolumn{{"
            rf"{span}}}{{{'c' if table.inputs else 'l'}{'|' * (first == table.inputs)}}}{{"
            rf"{latex(name)}}}"
        )
    rows = [
        " & ".join(row) + r" \\"
        for row in (heads, *[numbers] * any(numbers), *([*map(latex, r)] for r in table.rows))
    ]
    rows.insert(1 + any(numbers), r"\hline")
    size = (
        r"\scriptsize\setlength{\tabcolsep}{3pt}"
        if len(table.rows) > 40 or len(numbers) > 12
        else ""
    )
    return [rf"{{{size}\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}}"]


def files_of(
    name: str, doc: str, sections: list[Section], formats: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """Markdown brings the SVG figures that it shows."""
    for item in (item for section in sections for item in section.items):
        if isinstance(item, Table) and "csv" in formats:
            yield f"{name}_{item.name}.csv", csv_bytes([item.headings, *item.rows])
        if isinstance(item, Figure) and {"svg", "md"} & set(formats):
            yield f"{name}_{item.name}.svg", item.drawing.svg().encode("utf-8")
        if isinstance(item, Figure) and "png" in formats:
            yield f"{name}_{item.name}.png", item.drawing.png()
    if "md" in formats:
        yield f"{name}.md", as_markdown(name, doc, sections).encode("utf-8")
    if "tex" in formats:
        yield f"{name}.tex", as_latex(name, sections).encode("utf-8")
