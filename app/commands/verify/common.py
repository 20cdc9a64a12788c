"""What the subcommands of ``tribit verify`` share: where files go, and how they speak and end."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...terminal.progress import notice

Output = Annotated[
    Path, Option("--output", "-o", metavar="DIR", help="Where a failure's waveform goes.")
]
FOLDER = Path("build/verify")
Say = Callable[[str], None]


def printer(as_json: bool) -> Say:
    """What prints the text for people, which goes to standard error if the answer is JSON."""
    return notice if as_json else print


def finish(passed: bool, as_json: bool, answer: Mapping[str, object]) -> None:
    """Print the answer if JSON is asked for, and exit with status 1 unless the check passed."""
    if as_json:
        print(json.dumps(answer))
    if not passed:
        raise Exit(1)
