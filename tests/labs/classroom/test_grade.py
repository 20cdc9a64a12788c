import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.answers import ROOT, misses, right
from support.commands import as_json, assert_refused, tribit
from tribit.labs.classroom.roster import Roster
from tribit.labs.classroom.submissions import Submission, collect

RIGHT = right("decoder.py")
WRONG, _ = next(misses("decoder.py"))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def grade(folder, files, roster, *options, lab="decoder"):
    """Marks a download of these files. Gives the command's JSON, and the rows of the grades."""
    (folder / "all.zip").write_bytes(zipped(files))
    (folder / "class.csv").write_bytes(roster.encode("utf-8-sig"))
    arguments = folder / "all.zip", "--roster", folder / "class.csv", "-o", folder / "marks"
    found = as_json("lab", "grade", lab, *arguments, *options)
    grades = (folder / "marks/grades.csv").read_text("utf-8-sig")
    return found, list(csv.reader(io.StringIO(grades)))


@pytest.mark.slow
def test_moodle(tmp_path):
    files = {
        "Студент А_11_assignsubmission_file_/my decoder.py": RIGHT,
        "Student B_12_assignsubmission_file_/work.zip": zipped(
            {"lab/decoder.py": WRONG, "lab/report.pdf": ""}
        ),
        "Student C_13_assignsubmission_file_/decoder.py": "import os; os.abort()",
        "Student E_15_assignsubmission_file_/notes.docx": "",
    }
    roster = (
        "Identifier,Full name,Email address,Grade,Feedback comments\r\n"
        "Participant 11,Студент А,a@example.org,,\r\nParticipant 12,=1+1,b@example.org,,\r\n"
        "Participant 13,Student C,c@example.org,,\r\nParticipant 14,Student D,d@example.org,,\r\n"
    )
    found, rows = grade(tmp_path, files, roster)
    assert found["pass"] == ["Студент А_11"]
    assert found["review"] == ["Student C_13"]
    assert found["missing"] == ["Student D d@example.org"]
    assert found["unmatched"] == ["Student E_15"]
    assert [(row[1], row[3]) for row in rows[1:]] == [
        ("Студент А", "100"),
        ("'=1+1", "0"),
        ("Student C", ""),
        ("Student D", ""),
    ]
    assert "all four inputs" in (tmp_path / "marks/feedback/Student B_12/feedback.txt").read_text(
        "utf-8"
    )

    min((tmp_path / "marks/verdicts").iterdir()).write_text('{"version": 1, "find')
    again, same = grade(tmp_path, files, roster)
    assert (again["resumed"], same) == (1, rows)


@pytest.mark.slow
def test_canvas_and_variants(tmp_path):
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Decoder (77)\n"
        "    Points Possible,,,,,10\n"
        '"A, Student",501,007,a,1,\n'
    )
    files = {"astudent_LATE_501_9001_decoder.py": RIGHT}
    assert grade(tmp_path, files, roster, "--points", 10)[1][1:] == [
        ["Points Possible", "", "", "", "", "10"],
        ["A, Student", "501", "007", "a", "1", "10"],
    ]
    assert grade(tmp_path, files, roster, "--variants")[1][2][-1] == "0"
    assert "perhaps for the plain task" in (tmp_path / "marks/report.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "Student ID,Name\n007,Student A\n8,Student B\n",
        "Group 3;\r\n\r\nSTUDENT ID;name\r\n7;Student A\r\n\r\n8;Student B",
        "First name\tSurname\tID number\rStudent\tA\t7\rStudent\tB\t8\r",
    ],
)
def test_rosters_as_they_are_saved(text, tmp_path):
    file = tmp_path / "class.csv"
    file.write_bytes(text.encode())
    roster = Roster.read(file)
    for label in "7", "0007_decoder", "a student", "Student_A lab 2":
        owners = roster.owners(Submission(label, tmp_path, name=label))
        assert [student.name for student in owners] == ["Student A"]
    assert roster.owners(Submission("9", tmp_path, name="9")) == []


def test_archives_stay_inside_and_bounded(tmp_path):
    files = {
        "a/../../../out.v": "x",
        "/b/decoder.v": "x",
        "c/big.v": " " * 2_000_000,
        "d/broken.zip": "x",
    }
    source = tmp_path / "all.zip"
    source.write_bytes(zipped(files))
    found = {each.label: each for each in collect(source, tmp_path / "in" / "side", [])}
    written = sorted(f.relative_to(tmp_path).as_posix() for f in tmp_path.rglob("*.v"))
    assert written == ["in/side/0/out.v", "in/side/1/decoder.v"]
    assert "too large" in found["c"].problem
    assert "cannot be read" in found["d"].problem
    source.write_bytes(source.read_bytes()[:-30])
    assert_refused(tribit("lab", "grade", "decoder", source), "whole zip")


@pytest.mark.slow
def test_near_copies(tmp_path):
    own = right("debounce.py")
    answers = {
        "a": own,
        "b": "# all my own\n" + own.replace("first", "s1").replace("age", "counter"),
        "c": (ROOT / "hdl/debounce.py").read_text("utf-8").replace("timer", "t"),
    }
    for name, text in answers.items():
        (tmp_path / f"{name}.py").write_text(text, "utf-8")
    found = as_json("lab", "grade", "debounce", tmp_path, "-o", tmp_path / "marks")
    assert found["near_copies"] == {
        "a": ["b (100%)"],
        "b": ["a (100%)"],
        "c": ["Tribit's own source (100%)"],
    }


@pytest.mark.slow
def test_the_gradescope_zip_marks_with_its_own_copy(tool, tmp_path):
    tribit("lab", "gradescope", "decoder", "--points", 10, "-o", tmp_path / "a.zip")
    source = tmp_path / "source"
    zipfile.ZipFile(tmp_path / "a.zip").extractall(source)
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission/decoder.py").write_text(RIGHT)
    judge = source / "tribit/labs/judges/equivalence.py"
    judge.write_text(judge.read_text("utf-8").replace("proved equal", "proved in the zip"), "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([tool("bash"), "-n", source / "setup.sh"], check=True)
    subprocess.run(
        [tool("bash"), source / "run_autograder"],
        env=os.environ | {"AUTOGRADER": str(tmp_path), "PATH": path},
        check=True,
    )
    (test,) = json.loads((tmp_path / "results/results.json").read_text("utf-8"))["tests"]
    assert (test["score"], test["status"]) == (10, "passed")
    assert "proved in the zip" in test["output"]


def test_an_id_that_was_saved_as_a_number():
    (student,) = Roster(["ID", "Name"], [["1001.0", "Student\xa0 One"]]).students
    assert (student.id, student.name) == ("1001", "Student One")
