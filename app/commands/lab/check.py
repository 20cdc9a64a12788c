"""``tribit lab check``"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ...terminal.progress import working
from ..shared import options as opt
from .options import Memory, Name, Seconds


def check(
    name: Name,
    places: Annotated[list[Path], Argument(metavar="FILE...", help="Your answer, or its folder.")],
    student: Annotated[
        str | None, Option("--student", "--id", metavar="ID", help="Default: the one in the file.")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="For waveforms.")] = Path(
        "build"
    ),
    seconds: Seconds = 60,
    memory: Memory = 1500,
    as_json: opt.Json = False,
) -> None:
    """Mark an answer. The exit status is 0 only if it is right."""
    from ....labs import checking, hand_in
    from ....labs.course import find_lab
    from ....labs.feedback import feedback
    from ....labs.task import student_id

    chosen = find_lab(name)
    found = []
    for place in places:
        found += sorted(place.iterdir()) if place.is_dir() else [place]
    files = hand_in.answer_files(chosen, found)
    variant = hand_in.student_in(files) if student is None else student_id(student)
    with working(lambda: f"Checking {', '.join(file.name for file in files)}"):
        checking.get_ready(chosen, files)
        verdict = checking.check(chosen, variant, files, checking.Limits(seconds, memory))
    lines = list(feedback(verdict, output))
    if as_json:
        parts = [
            {
                "part": each.part,
                "passed": each.passed,
                "status": each.status,
                "summary": each.summary,
                "details": each.details,
            }
            for each in verdict.findings
        ]
        answer = {
            "lab": chosen.name,
            "student": variant or None,
            "passed": verdict.passed,
            "status": verdict.status,
            "parts": parts,
        }
        print(json.dumps(answer))
    else:
        if variant:
            print(f"The variant for {variant}:")
        print("\n".join(lines))
    raise Exit(0 if verdict.passed else 1)
