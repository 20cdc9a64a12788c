"""What the two printers share: comments, long lines, and items set apart by blank lines."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from .tree import Process, Set

WIDTH, INDENT = 100, "    "
SPACE = "\0"
"""Stands for a space at which a line may not be broken."""
_PLAIN = {"×": "x", "…": "...", "‾": "-"}


def comment(text: str, marker: str) -> list[str]:
    """In ASCII, which is all that older VHDL tools take, even in a comment."""
    text = re.sub(r" \([^()]*[^\x00-\x7f×…][^()]*\)", "", text.replace("``", ""))
    text = text.translate(str.maketrans(_PLAIN)).encode("ascii", "replace").decode()
    # Tools obey comments that start with certain words.
    lines = (
        re.sub(
            r"(?i)^(\s*)(verilator|synopsys|synthesis|pragma|psl|altera|rtl_synthesis)\b",
            r"\1(\2)",
            line,
        )
        for line in text.splitlines()
    )
    return [f"{marker} {''.join(filter(str.isprintable, line))}".rstrip(" \\") for line in lines]


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else "" for line in lines]


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Cells padded to line up. A column with nothing in it takes no room."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        " ".join(c.ljust(w) for c, w in zip(row, widths, strict=True) if w).rstrip() for row in rows
    ]


def listed(lines: Sequence[str], separator: str) -> list[str]:
    return [line + separator for line in lines[:-1]] + list(lines[-1:])


def paragraphs(blocks: Iterable[list[str]]) -> list[str]:
    return [line for block in blocks if block for line in ["", *block]][1:]


def grouped(logic: Sequence[Set | Process]) -> list[list[Set | Process]]:
    """Runs of plain assignments, and each process alone."""
    groups: list[list[Set | Process]] = []
    for item in logic:
        if isinstance(item, Set) and groups and isinstance(groups[-1][0], Set):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def finished(lines: Iterable[str]) -> str:
    text = []
    for line in lines:
        if len(line) > WIDTH and not line.lstrip().startswith(("//", "--")):
            margin = " " * (len(line) - len(line.lstrip())) + 2 * INDENT
            # Break before an operator that joins large parts, where there is one.
            whole = r"""' '|"[^"]*"|\([^()]{1,60}\)"""
            glued = re.sub(whole, lambda found: found[0].replace(" ", SPACE), line)
            glued = re.sub(r"(?<= )([&|^+?:]+|and|or|xor|else) ", rf"\1{SPACE}", glued)
            text += textwrap.wrap(
                glued,
                WIDTH,
                subsequent_indent=margin,
                break_long_words=False,
                break_on_hyphens=False,
            )
        else:
            text.append(line)
    return "\n".join(text).replace(SPACE, " ") + "\n"
