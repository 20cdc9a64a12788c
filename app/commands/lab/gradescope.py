"""``tribit lab gradescope``"""

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import Name, Points, Variants


def gradescope(
    name: Name,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.zip")] = Path("autograder.zip"),
    variants: Variants = False,
    points: Points = 100,
) -> None:
    """Write an autograder to upload to Gradescope."""
    from ....labs.classroom.gradescope import write_zip
    from ....labs.course import find_lab

    write_zip(find_lab(name), points, variants, output)
    print(output)
