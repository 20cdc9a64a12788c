"""CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"(?!-[\d.]*$)\s*[=+@-]|[\t\r]")


def csv_bytes(rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> bytes:
    """A spreadsheet would take a cell that starts with = or the like for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        ["'" * bool(_FORMULA.match(cell)) + cell for cell in map(str, row)] for row in rows
    )
    return text.getvalue().encode(encoding)
