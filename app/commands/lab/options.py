"""The options that several ``lab`` commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..shared.options import not_nan

Name = Annotated[str, Argument(metavar="LAB", help="As `tribit lab list` names it.")]
Student = Annotated[
    str | None, Option("--student", "--id", metavar="ID", help="Sets that student's own variant.")
]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Points = Annotated[float, Option(min=0, max=1e6, callback=not_nan, help="The full mark.")]
Variants = Annotated[bool, Option("--variants", help="Each student has the variant of their ID.")]
Seconds = Annotated[
    float,
    Option("--time", min=1, callback=not_nan, metavar="SECONDS", help="The limit for one answer."),
]
Memory = Annotated[int, Option("--memory", min=100, metavar="MB", help="The limit for one answer.")]
