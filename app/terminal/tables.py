"""Tables in the terminal, as plain columns that survive a pipe."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text


def printable(text: str) -> str:
    """Somebody else's text, with nothing left in it that a terminal would obey."""
    return "".join(character if character.isprintable() else "?" for character in text)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], numbers_from: int | None = None
) -> None:
    """Columns from ``numbers_from`` on are set to the right."""
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        right = numbers_from is not None and index >= numbers_from
        table.add_column(Text(heading), justify="right" if right else "left")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console(width=100_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
