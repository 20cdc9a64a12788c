"""Sections as one LaTeX document, with its figures in TikZ."""

import re

from .drawing import Drawing, Label, Outline
from .report import Equation, Figure, Item, Literal, Section, Table

MAX_SCALE = 0.6
"""The size of a pixel in points, unless the figure would then not fit a page."""
PAGE_WIDTH = 450  # in points
PAGE_HEIGHT = 620
FONT_SIZE = 10
MAX_ROWS_AT_FULL_SIZE = 40
MAX_COLUMNS_AT_FULL_SIZE = 12

_PREAMBLE = (
    r"\documentclass{article}",
    r"\usepackage{amsmath, tikz}",
    r"\usepackage[margin=2.5cm]{geometry}",
    r"\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}",
)
_ESCAPES = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "]": "{]}",
    '"': r'\texttt{"}',
    "≥": r"$\geq$",
    "×": r"$\times$",
    "µ": r"$\mu$",
    "…": r"\dots{}",
}


def as_latex(name: str, sections: list[Section]) -> str:
    lines = [*_PREAMBLE, r"\begin{document}", rf"\section*{{{_escape(name)}}}"]
    for section in sections:
        lines.append(rf"\subsection*{{{section.title}}}")
        for item in section.items:
            lines += [_item(item), ""]
    lines += [r"\end{document}", ""]
    return "\n".join(lines)


def _item(item: Item) -> str:
    match item:
        case str():
            return _escape(item)
        case Equation():
            return _equation(item)
        case Table():
            return _table(item)
        case Figure():
            return tikz(item.drawing)


def _escape(text: str) -> str:
    """A character that plain LaTeX cannot set becomes a question mark."""
    escaped = "".join(_ESCAPES.get(character, character) for character in text)
    return escaped.encode("ascii", errors="replace").decode()


def _equation(equation: Equation) -> str:
    terms = [
        [Literal(_escape(name), is_positive) for name, is_positive in term]
        for term in equation.terms
    ]
    spelled = Equation("", terms, equation.of_sums).spelled(
        literal=r"\textit{{{}}}", complement=r"\overline{{\textit{{{}}}}}", times=r" \cdot "
    )
    formula = rf"\textit{{{_escape(equation.name)}}} = {' '.join(spelled)}"
    return rf"{{\raggedright\hangindent2em ${formula}$\par}}"


def _table(table: Table) -> str:
    if table.inputs:
        columns = "c" * table.inputs + "|" + "c" * (len(table.headings) - table.inputs)
    else:
        columns = "rllp{9cm}"  # a table of transitions: number, from, to and when

    is_long = len(table.rows) > MAX_ROWS_AT_FULL_SIZE
    is_wide = len(table.headings) > MAX_COLUMNS_AT_FULL_SIZE
    size = r"\scriptsize\setlength{\tabcolsep}{3pt}" if is_long or is_wide else ""

    lines = [rf"{{{size}\begin{{tabular}}{{{columns}}}", _row(_headings(table))]
    if any(table.bit_numbers()):
        lines.append(_row(table.bit_numbers()))
    lines.append(r"\hline")
    for row in table.rows:
        lines.append(_row([_escape(cell) for cell in row]))
    lines.append(r"\end{tabular}}")
    return "\n".join(lines)


def _headings(table: Table) -> list[str]:
    cells = []
    for name, columns in table.merged_headings():
        alignment = "c" if table.inputs else "l"
        if columns.stop == table.inputs:
            alignment += "|"
        cells.append(rf"\multicolumn{{{len(columns)}}}{{{alignment}}}{{{_escape(name)}}}")
    return cells


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def tikz(drawing: Drawing) -> str:
    """The drawing as a picture that fits a page."""
    bounds = drawing.bounds()
    scale = min(MAX_SCALE, PAGE_WIDTH / bounds.width, PAGE_HEIGHT / bounds.height)
    lines = [
        rf"\begin{{tikzpicture}}[x={scale:.4f}pt, y=-{scale:.4f}pt, line join=round]",
        *(_path(outline, scale) for outline in drawing.outlines),
        *(_node(label, scale) for label in drawing.labels),
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)


def _path(outline: Outline, scale: float) -> str:
    options = [f"line width={outline.width * scale:.2f}pt"]
    if outline.dashed:
        options.append("dashed")
    if outline.stroke:
        options.append(f"draw={_colour(outline.stroke)}")
    if outline.fill:
        options.append(f"fill={_colour(outline.fill)}")

    # SVG's "M 0 1 L 2 3 Z" is TikZ's "(0,1) -- (2,3) -- cycle".
    data = re.sub(r"([-\d.]+) ([-\d.]+)", r"(\1,\2)", outline.data)
    data = re.sub(r"C (\S+) (\S+)", r".. controls \1 and \2 ..", data)
    data = data.replace("M ", "").replace("L", "--").replace("Z", "-- cycle")
    return rf"\path[{', '.join(options)}] {data};"


def _node(label: Label, scale: float) -> str:
    anchor = {"start": "mid west", "middle": "mid", "end": "mid east"}[label.anchor]
    font = r"\sffamily\bfseries" if label.bold else r"\sffamily"
    options = [
        f"anchor={anchor}",
        "inner sep=0",
        f"scale={label.size * scale / FONT_SIZE:.3f}",
        f"text={_colour(label.colour)}",
        f"font={font}",
    ]
    position = f"({label.x:g},{label.y + 1:g})"
    return rf"\node[{', '.join(options)}] at {position} {{{_escape(label.text)}}};"


def _colour(hexadecimal: str) -> str:
    red, green, blue = bytes.fromhex(hexadecimal.removeprefix("#"))
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"
