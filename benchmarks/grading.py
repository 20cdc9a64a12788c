"""How long the marker takes on one answer, on a class, and on a class that it has marked before.

The class is made up of the tests' answers to a lab, in all three languages and half of them wrong.
A comment makes each file differ from every other. Needs GHDL and the extra ``yosys``.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from tribit.app.main import run
from tribit.labs.checking import Limits, check
from tribit.labs.starters import COMMENT_MARKS
from tribit.labs.task import Lab
from tribit.labs.verdict import Verdict

TESTS = Path(__file__).parent.parent / "tests"
TRIBIT = [sys.executable, "-m", "tribit.app"]
REPEATS = 3
WRONG_ANSWERS = 3
"""How many kinds of wrong answer there are in each language."""


class Answer(NamedTuple):
    name: str
    text: str


def mixed_answers(lab: str, suffixes: list[str]) -> list[Answer]:
    """Right and wrong answers by turns."""
    sys.path.insert(0, str(TESTS))
    support = runpy.run_path(str(TESTS / "support" / "answers.py"))
    answers = []
    for number in range(WRONG_ANSWERS):
        for suffix in suffixes:
            name = lab.replace("-", "_") + suffix
            wrong = [text for text, _ in support["misses"](name)]
            answers.append(Answer(name, support["right"](name)))
            answers.append(Answer(name, wrong[number % len(wrong)]))
    return answers


def hand_in(folder: Path, number: int, answer: Answer) -> Path:
    """Adds a student's answer to the download, as Moodle names it."""
    file = folder / "download" / f"Student {number}_{number}_assignsubmission_file" / answer.name
    file.parent.mkdir(parents=True)
    file.write_text(f"{COMMENT_MARKS[file.suffix]} Student {number}\n{answer.text}", "utf-8")
    return file


def make_class(folder: Path, lab: str, answers: list[Answer], size: int) -> list[str]:
    """Writes a download and a worksheet, and gives the arguments that mark them."""
    rows = ["Identifier,Full name,Email address,Grade,Feedback comments"]
    for number in range(1, size + 1):
        hand_in(folder, number, answers[number % len(answers)])
        rows.append(f"Participant {number},Student {number},s{number}@example.org,,")
    (folder / "class.csv").write_text("\n".join(rows), "utf-8")
    options = "--roster", folder / "class.csv", "-o", folder / "marks", "--json"
    return ["lab", "grade", lab, *map(str, (folder / "download", *options))]


def timed(arguments: list[str]) -> tuple[float, str]:
    """The seconds that a command takes from start to end, and what it prints."""
    start = time.perf_counter()
    done = subprocess.run([*TRIBIT, *arguments], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def median_seconds(arguments: list[str]) -> float:
    return statistics.median(timed(arguments)[0] for _ in range(REPEATS))


def grade_by_kinds(arguments: list[str], verdicts: dict[bytes, Verdict]) -> None:
    """Fills the output folder as a first grading would, but checks each kind of answer once."""

    def check_once(lab: Lab, student: str, files: list[Path], limits: Limits) -> Verdict:
        _, _, kind = files[0].read_bytes().partition(b"\n")
        if kind not in verdicts:
            verdicts[kind] = check(lab, student, files, limits)
        return verdicts[kind]

    with patch("tribit.labs.classroom.grading.check", check_once), redirect_stdout(StringIO()):
        run([*arguments, "--jobs", "1"])


def time_checks(folder: Path, lab: str, answers: list[Answer]) -> None:
    for number, answer in enumerate(answers):
        arguments = ["lab", "check", lab, str(hand_in(folder, number, answer)), "-o", str(folder)]
        timed(arguments)
        print(f"A warm check of {answer.name}: {median_seconds(arguments):.1f} s", flush=True)


def time_first_grading(arguments: list[str], size: int) -> None:
    seconds, output = timed(arguments)
    found = json.loads(output)
    counts = ", ".join(f"{len(found[status])} {status}" for status in ("pass", "fail", "review"))
    print(f"A first grading of {size}: {seconds:.0f} s ({counts})", flush=True)


def time_regrades(folder: Path, arguments: list[str], size: int) -> None:
    resumed = json.loads(timed(arguments)[1])["resumed"]
    print(f"A regrade of {size}: {median_seconds(arguments):.1f} s ({resumed} resumed)", flush=True)
    file = min((folder / "download").glob("*/*"))
    file.write_bytes(file.read_bytes() + b"\n")
    print(f"The same with one answer changed: {timed(arguments)[0]:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", default="win-logic")
    parser.add_argument("--suffixes", nargs="+", default=[".py", ".v", ".vhd"])
    parser.add_argument("--first", type=int, default=200, help="The class to grade afresh, or 0.")
    parser.add_argument("--regrade", type=int, nargs="*", default=[200, 2000])
    options = parser.parse_args()
    answers = mixed_answers(options.lab, options.suffixes)
    right_answers = answers[: 2 * len(options.suffixes) : 2]

    with TemporaryDirectory(prefix="tribit-") as name:
        time_checks(Path(name, "checks"), options.lab, right_answers)
        if options.first:
            arguments = make_class(Path(name, "first"), options.lab, answers, options.first)
            time_first_grading(arguments, options.first)
        verdicts: dict[bytes, Verdict] = {}
        for size in options.regrade:
            folder = Path(name, str(size))
            arguments = make_class(folder, options.lab, answers, size)
            grade_by_kinds(arguments, verdicts)
            time_regrades(folder, arguments, size)


if __name__ == "__main__":
    main()
