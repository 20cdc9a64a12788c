"""What the two printers share: comments, long lines, and items set apart by blank lines."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from .tree import Process, Set

MAX_LINE_LENGTH = 100
INDENT = "    "

_ASCII_STAND_INS = str.maketrans({"×": "x", "…": "...", "‾": "-"})
_NON_ASCII_ASIDE = re.compile(r" \([^()]*[^\x00-\x7f×…][^()]*\)")
"""Brackets around what ASCII cannot show, such as a block's name in Cyrillic."""
_DIRECTIVE = re.compile(
    r"(?i)^(\s*)(verilator|synopsys|synthesis|pragma|psl|altera|rtl_synthesis)\b"
)
"""Tools obey comments that start with these words."""

_NO_BREAK = "\0"
"""Stands for a space at which a line may not be broken."""
_UNBREAKABLE = re.compile(r"""' '|"[^"]*"|\([^()]{1,60}\)""")
"""The space character, a string, or a short bracket."""
_OPERATOR = re.compile(r"(?<= )([&|^+?:]+|and|or|xor|else) ")


def comment(text: str, marker: str) -> list[str]:
    """The text as comment lines, in ASCII: older VHDL tools take no more, even in a comment."""
    text = _NON_ASCII_ASIDE.sub("", text.replace("``", ""))
    text = text.translate(_ASCII_STAND_INS).encode("ascii", "replace").decode()
    lines = []
    for line in text.splitlines():
        harmless = _DIRECTIVE.sub(r"\1(\2)", line)
        printable = "".join(filter(str.isprintable, harmless))
        lines.append(f"{marker} {printable}".rstrip(" \\"))  # a backslash would join the next line
    return lines


def unbroken(text: str) -> str:
    """The text, marked so that a long line is not broken within it."""
    return text.replace(" ", _NO_BREAK)


def indented(lines: Iterable[str]) -> list[str]:
    """The lines one level deeper. Blank ones stay blank."""
    return [INDENT + line if line else "" for line in lines]


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with cells padded to line up. An empty column takes no room."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width]
        lines.append(" ".join(cells).rstrip())
    return lines


def separated(lines: Sequence[str], separator: str) -> list[str]:
    """The lines with a separator after each but the last."""
    return [line + separator for line in lines[:-1]] + list(lines[-1:])


def paragraphs(blocks: Iterable[list[str]]) -> list[str]:
    """The blocks' lines, with a blank line between blocks. Empty blocks are skipped."""
    lines: list[str] = []
    for block in blocks:
        if lines and block:
            lines.append("")
        lines += block
    return lines


def grouped(logic: Sequence[Set | Process]) -> list[list[Set | Process]]:
    """Groups the logic into paragraphs: each run of continuous assignments, and each process."""
    groups: list[list[Set | Process]] = []
    previous = None
    for item in logic:
        if isinstance(item, Set) and isinstance(previous, Set):
            groups[-1].append(item)
        else:
            groups.append([item])
        previous = item
    return groups


def file_text(lines: Iterable[str]) -> str:
    """Joins the lines into a file's text, and wraps the long ones that are not comments."""
    wrapped = []
    for line in lines:
        is_comment = line.lstrip().startswith(("//", "--"))
        if len(line) > MAX_LINE_LENGTH and not is_comment:
            wrapped += _wrap(line)
        else:
            wrapped.append(line)
    return "\n".join(wrapped).replace(_NO_BREAK, " ") + "\n"


def _wrap(line: str) -> list[str]:
    """Breaks before an operator that joins large parts, where there is one."""
    margin = " " * (len(line) - len(line.lstrip()))
    glued = _UNBREAKABLE.sub(lambda found: found[0].replace(" ", _NO_BREAK), line)
    glued = _OPERATOR.sub(rf"\1{_NO_BREAK}", glued)
    return textwrap.wrap(
        glued,
        MAX_LINE_LENGTH,
        subsequent_indent=margin + 2 * INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )
