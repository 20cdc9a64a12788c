"""What goes to review, what is checked again, and what a second run keeps."""

import csv
from pathlib import Path

import pytest

from support.commands import as_json, assert_refused, tribit

pytestmark = pytest.mark.slow

GRADE = "lab", "grade", "decoder", "work", "--roster", "class.csv"
GRADES = Path("marks/grades.csv")
RIGHT, WRONG = "right for []", "wrong"


@pytest.fixture(autouse=True)
def _a_class(tmp_path, monkeypatch, checked):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text("ID,Name\n007,Red Oak\n202400000008,Grey Elm\n9,Blue Fir\n")
    hand_in("Red Oak", RIGHT)
    hand_in("Grey Elm", WRONG)


def hand_in(student, words, name="decoder.py"):
    Path("work", student).mkdir(parents=True, exist_ok=True)
    Path("work", student, name).write_text(f"class Decoder: pass\n# {words}\n")


def rows():
    return list(csv.reader(GRADES.read_text("utf-8-sig").splitlines()))


def marks():
    return [row[2] for row in rows()[1:]]


@pytest.mark.parametrize(("words", "reason"), [("odd", "it is odd"), ("crash", "a bug")])
def test_review_is_blank_explained_and_never_saved(words, reason, checked):
    hand_in("Blue Fir", words)
    (line,) = [line for line in tribit(*GRADE).out.splitlines() if line.startswith("Review")]
    assert "Blue Fir" in line and reason in line
    assert marks() == ["100", "0", ""]
    assert "by a teacher" in Path("marks/feedback/Blue Fir/feedback.txt").read_text("utf-8")
    found = as_json(*GRADE)
    assert (found["review"], found["resumed"], len(checked)) == (["Blue Fir"], 2, 4)


@pytest.mark.parametrize("name", ["report.pdf", "work.zip"])
def test_a_submission_with_no_answer_to_be_found_is_review(name):
    hand_in("Blue Fir", "", name)
    assert as_json(*GRADE)["review"] == ["Blue Fir"]


def test_a_fail_names_the_version_that_was_not_marked():
    for student in "Grey Elm", "Red Oak":
        for name in "decoder_final.py", "decoder_old.py":
            Path("work", student, name).write_text("class Decoder:\n    mended = True\n")
    (line,) = [line for line in tribit(*GRADE).out.splitlines() if line.startswith("Note")]
    assert "Grey Elm" in line and "decoder_final.py" in line and "decoder_old.py" not in line
    assert marks() == ["100", "0", ""]


def test_answers_for_another_variant():
    hand_in("Red Oak", "Student ID: 9\n# right for [9]")
    hand_in("Grey Elm", "Tribit lab: decoder\n# right for []")
    hand_in("Blue Fir", "Student ID: 7\n# wrong for both")
    found = as_json(*GRADE, "--variants")
    assert "student ID 9, but is marked on the variant of" in found["reasons"]["Red Oak"]
    assert marks() == ["", "", "0"]
    assert "Blue Fir is written for the student ID 7" in tribit(*GRADE, "--variants").out
    assert as_json(*GRADE)["review"] == ["Red Oak"]


def test_a_student_with_no_id_has_no_variant():
    Path("class.csv").write_text("ID,Name\n,Red Oak\n8,Grey Elm\n")
    assert as_json(*GRADE, "--variants")["review"] == ["Red Oak"]


def test_a_verdict_lasts_as_long_as_what_it_depends_on(monkeypatch):
    tribit(*GRADE)
    assert as_json(*GRADE, "--time", 300)["resumed"] == 2
    hand_in("Red Oak", "imported", "test_helper.py")
    assert as_json(*GRADE)["resumed"] == 1
    store = "tribit.labs.classroom.verdict_store"
    monkeypatch.setattr(f"{store}.marker_files", lambda: {"judge.py": Path("class.csv")})
    assert as_json(*GRADE)["resumed"] == 0
    monkeypatch.setattr(f"{store}.version", lambda library: "99")
    assert as_json(*GRADE)["resumed"] == 0


@pytest.mark.parametrize("has_record", [True, False])
def test_changes_outlast_a_spreadsheet_and_late_work(has_record):
    tribit(*GRADE)
    if not has_record:
        Path("marks/records/written.json").unlink()
    saved = "ID;Name;Grade;Why\n9;Blue Fir;;\n2,024E+11;Grey Elm;37,5;near\n7;Red Oak;100,00;\n"
    GRADES.write_text(saved)
    hand_in("Red Oak", WRONG)
    hand_in("Blue Fir", RIGHT)
    for _ in range(2):
        assert "Kept: your 37.5 for Grey Elm 202400000008; the marker gives 0" in tribit(*GRADE).out
        assert rows()[1:] == [
            ["007", "Red Oak", "0", ""],
            ["202400000008", "Grey Elm", "37.5", "near"],
            ["9", "Blue Fir", "100", ""],
        ]
    assert [file.read_text("utf-8") for file in Path("marks").glob("grades.earlier*")] == [saved]


def test_without_a_record_a_mark_that_was_changed_in_the_report_too_stays():
    tribit(*GRADE)
    Path("marks/records/written.json").unlink()
    for file in GRADES, Path("marks/report.csv"):
        file.write_bytes(file.read_bytes().replace(b",100", b",90"))
    tribit(*GRADE)
    assert marks() == ["90", "0", ""]


def test_comments_stay():
    Path("class.csv").write_text(
        "Identifier,Full name,Grade,Feedback comments\n1,Red Oak,,Neat\n2,Grey Elm,,\n"
    )
    tribit(*GRADE)
    GRADES.write_bytes(GRADES.read_bytes().replace(b"decoder: as found", b"See me"))
    tribit(*GRADE)
    assert [row[3] for row in rows()[1:]] == ["Neat", "See me"]


def test_a_remark_in_the_feedback_stays():
    tribit(*GRADE)
    file = Path("marks/feedback/Grey Elm/feedback.txt")
    file.write_text("A remark")
    assert "Kept: your changes" in tribit(*GRADE).out
    assert file.read_text("utf-8") == "A remark"
    hand_in("Grey Elm", RIGHT)
    assert "feedback.earlier-1.txt" in tribit(*GRADE).out
    assert file.with_name("feedback.earlier-1.txt").read_text("utf-8") == "A remark"
    assert "100 of 100" in file.read_text("utf-8")


def test_the_next_lab_keeps_the_last_ones_marks_apart():
    tribit(*GRADE)
    GRADES.write_bytes(GRADES.read_bytes().replace(b"Elm,0", b"Elm,37.5"))
    tribit(*GRADE)
    tribit("lab", "grade", "opponent", *GRADE[3:])
    assert "37.5" not in marks()
    assert b"37.5" in Path("marks/grades.earlier-1.csv").read_bytes()


def test_a_mark_whose_submission_has_gone_is_not_lost():
    tribit(*GRADE)
    Path("work/Red Oak").rename("work/Blue Fir")
    assert "Left out: the earlier 100 of Red Oak" in tribit(*GRADE).out
    assert b"Red Oak,100" in Path("marks/grades.earlier-1.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("marks", b"", "cannot be written to"),
        ("marks/grades.csv/file", b"", "Is it open in a spreadsheet?"),
        ("marks/.~lock.grades.csv#", b"", "is open in a spreadsheet"),
        ("marks/grades.csv", b"ID,Name,Grade\n7,\xc9,5", "may hold your changes"),
    ],
)
def test_what_stops_the_writing_is_found_first(name, content, words, checked):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    assert_refused(tribit(*GRADE), words)
    assert (checked, Path(name).read_bytes()) == ([], content)


def test_a_file_that_is_locked_during_the_run_loses_nothing(monkeypatch):
    tribit(*GRADE)
    before = GRADES.read_bytes()
    hand_in("Blue Fir", "also right for []")

    real_replace = Path.replace

    def replace(draft, file):
        if file == GRADES:
            raise PermissionError(13, "Access is denied")
        real_replace(draft, file)

    with monkeypatch.context() as locked:
        locked.setattr(Path, "replace", replace)
        assert_refused(tribit(*GRADE), "Access is denied")
    assert (GRADES.read_bytes(), list(Path("marks").glob(".*"))) == (before, [])
    assert as_json(*GRADE)["resumed"] == 3


def test_the_grades_are_not_taken_as_their_own_roster():
    tribit(*GRADE)
    assert_refused(tribit(*GRADE[:-1], GRADES), "would be written over")


def test_any_name_will_do_without_a_roster():
    for name in "Points Possible", "-", "=1", "2.02E+11":
        hand_in(name, RIGHT)
    for _ in range(2):
        outcome = tribit(*GRADE[:4])
        assert outcome.out.startswith("5 passed and 1 failed")
        assert "Kept" not in outcome.out
