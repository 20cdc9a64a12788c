"""``tribit lab``"""

import json
import os
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ..terminal.progress import notice, working
from .shared import options as opt

lab = Typer(help="A course of ten labs that marks itself.", no_args_is_help=True)


class Language(StrEnum):
    amaranth = "amaranth"
    verilog = "verilog"
    vhdl = "vhdl"


Name = Annotated[str, Argument(metavar="LAB", help="As `tribit lab list` names it.")]
Student = Annotated[
    str | None, Option("--student", "--id", metavar="ID", help="Sets that student's own variant.")
]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Points = Annotated[float, Option(min=0, max=1e6, help="The full mark.")]
Variants = Annotated[bool, Option("--variants", help="Each student has the variant of their ID.")]
Seconds = Annotated[
    float, Option("--time", min=1, metavar="SECONDS", help="The limit for one answer.")
]
Memory = Annotated[int, Option("--memory", min=100, metavar="MB", help="The limit for one answer.")]


@lab.command("list")
def list_labs(as_json: opt.Json = False) -> None:
    """The labs, in order."""
    from ...labs.course import LABS
    from ..terminal.tables import print_table

    if as_json:
        print(
            json.dumps(
                {"labs": [{"name": each.name, "title": each.title} for each in LABS.values()]}
            )
        )
    else:
        print_table(["lab", "topic"], ((each.name, each.title) for each in LABS.values()))


@lab.command()
def start(
    name: Name,
    language: Annotated[Language, Option("--lang", case_sensitive=False)] = Language.amaranth,
    student: Student = None,
    output: Folder = Path(),
) -> None:
    """Write a lab's sheet and a starter. A file that exists is left as it is."""
    from ...labs.course import find_lab
    from ...labs.handout import handout
    from ...labs.task import student_id

    with working(lambda: "Drawing the figures"):
        files = handout(find_lab(name), student_id(student), language)
    (output / "figures").mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        try:
            with (output / file).open("xb") as stream:
                stream.write(content)
        except FileExistsError:
            if (output / file).read_bytes() != content:
                notice(f"{output / file} exists already, and is left as it is.")
    starter, sheet, *_ = files
    print(f"Read {output / sheet}, and write your answer in {output / starter}.")


@lab.command()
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
    from ...labs import checking
    from ...labs.course import find_lab
    from ...labs.feedback import feedback
    from ...labs.task import student_id

    chosen = find_lab(name)
    found = [
        file
        for place in places
        for file in (sorted(place.iterdir()) if place.is_dir() else [place])
    ]
    files = checking.answer_files(chosen, found)
    variant = checking.student_in(files) if student is None else student_id(student)
    with working(lambda: f"Checking {', '.join(file.name for file in files)}"):
        checking.get_ready(chosen, files)
        verdict = checking.check(chosen, variant, files, checking.Limits(seconds, memory))
    lines = list(feedback(verdict, output))
    if as_json:
        parts = [
            {"part": f.part, "passed": f.passed, "summary": f.summary, "details": f.details}
            for f in verdict.findings
        ]
        print(
            json.dumps(
                {
                    "lab": chosen.name,
                    "student": variant or None,
                    "passed": verdict.passed,
                    "parts": parts,
                }
            )
        )
    else:
        print("\n".join([*[f"The variant for {variant}:"] * bool(variant), *lines]))
    raise Exit(0 if verdict.passed else 1)


@lab.command()
def hunt(
    moves: Annotated[str, Option(metavar="5,o1,n", help="Keys to press; n is the new-game key.")],
    student: Student = None,
    vcd: opt.Vcd = None,
    view: opt.Open = False,
) -> None:
    """Press keys on the faulty device of the fault-hunt lab, and see its pins."""
    from ...engine import Geometry
    from ...labs import fault_hunt
    from ...labs.course import LABS
    from ...labs.task import student_id
    from .shared.device import Recording, bench

    presses = fault_hunt.parse_presses(moves)
    fault = fault_hunt.planted(LABS["fault-hunt"].chance(student_id(student)))
    with bench(
        Geometry.parse("3x3"), "lab", "jit", {}, 0, Recording(vcd, view=view), False, debug=True
    ) as device:
        fault.plant(device)
        print("key  cells, and the other pins that are high")
        for press, pins in fault_hunt.press_all(device, presses):
            print(f"{press:<4} {fault_hunt.describe(pins)}", flush=True)


@lab.command(rich_help_panel="For teachers")
def grade(
    name: Name,
    source: Annotated[
        Path, Argument(metavar="SUBMISSIONS", help="A folder, or a zip from Moodle or Canvas.")
    ],
    roster: Annotated[Path | None, Option(metavar="FILE.csv", help="The class list.")] = None,
    output: Folder = Path("marks"),
    variants: Variants = False,
    points: Points = 100,
    column: Annotated[
        str | None, Option(metavar="HEADING", help="The roster's column for the marks.")
    ] = None,
    seconds: Seconds = 60,
    memory: Memory = 1500,
    jobs: Annotated[
        int | None, Option(min=1, help="Answers at a time. Default: one a core.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Mark a class. Run it again to carry on after an interruption."""
    from ...engine import InputError
    from ...labs.checking import Limits
    from ...labs.classroom.grading import Grading
    from ...labs.classroom.roster import Roster
    from ...labs.classroom.submissions import collect
    from ...labs.course import find_lab

    chosen, students, counts = find_lab(name), Roster.read(roster) if roster else None, [0, 0]
    if output.resolve() == source.resolve():
        raise InputError("-o must name a folder other than that of the submissions")
    with (
        TemporaryDirectory(prefix="tribit-") as folder,
        working(lambda: "Marked {} of {}".format(*counts)),
    ):
        submissions = collect(source, Path(folder), [output, *[roster or output]])
        grading = Grading(chosen, submissions, students, variants, output)
        resumed = grading.mark(
            Limits(seconds, memory),
            jobs or os.cpu_count() or 1,
            lambda *now: counts.__setitem__(slice(2), now),
        )
        grading.write(points, column)
    lists = {
        s: [e.label for e in grading.entries if e.status == s]
        for s in ("pass", "fail", "missing", "unmatched")
    }
    alike = {entry.label: entry.resembles for entry in grading.entries if entry.resembles}
    if as_json:
        print(json.dumps(lists | {"near_copies": alike, "resumed": resumed}))
        return
    print(
        f"{len(lists['pass'])} passed and {len(lists['fail'])} failed."
        + f" {resumed} were marked already." * bool(resumed)
    )
    lines = [
        f"{status.title()}: {label}"
        for status in ("missing", "unmatched")
        for label in lists[status]
    ]
    lines += [f"Note: {entry.label} is {note}" for entry in grading.entries for note in entry.notes]
    lines += [
        f"Near-copy: {label} resembles {', '.join(others[:3])}" + " and more" * (len(others) > 3)
        for label, others in alike.items()
    ]
    for line in lines:
        print("".join(c if c.isprintable() else "?" for c in line))
    print(f"Upload {output / 'grades.csv'}. The details are in report.csv and feedback, beside it.")


@lab.command(rich_help_panel="For teachers")
def vectors(name: Name, student: Student = None, output: Folder = Path()) -> None:
    """Write test vectors for Digital and Logisim-evolution."""
    from ...labs import vectors
    from ...labs.course import find_lab
    from ...labs.task import student_id

    files = vectors.vectors(find_lab(name), student_id(student))
    output.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        (output / file).write_text(text, "ascii")
        print(output / file)


@lab.command(rich_help_panel="For teachers")
def gradescope(
    name: Name,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.zip")] = Path("autograder.zip"),
    variants: Variants = False,
    points: Points = 100,
) -> None:
    """Write an autograder to upload to Gradescope."""
    from ...labs.classroom.gradescope import write_zip
    from ...labs.course import find_lab

    write_zip(find_lab(name), points, variants, output)
    print(output)
