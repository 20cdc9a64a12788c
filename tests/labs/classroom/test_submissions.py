import pytest

from support.hand_ins import tarred, written, zipped
from tribit.labs.classroom.submissions import collect


def collected(folder, files):
    """The name, the number and the files of each submission, by its label."""
    written(folder, {"all.zip": zipped(files)})
    found = {}
    for each in collect(folder / "all.zip", folder / "out", []):
        paths = [file.relative_to(each.folder).as_posix() for file in each.files]
        found[each.label] = (each.name, each.number, *paths)
    return found


@pytest.mark.parametrize(
    ("path", "label", "expected"),
    [
        ("A B_11_assignsubmission_file_/c.v", "A B_11", ("A B", "11", "c.v")),
        ("Я Ю_11_assignsubmission_file/src/c.v", "Я Ю_11", ("Я Ю", "11", "src/c.v")),
        ("A B_11_assignsubmission_file_lab_2_c.v", "A B_11", ("A B", "11", "lab_2_c.v")),
        ("A_1_assignsubmission_file_B_2_3_c.v", "A_1", ("A", "1", "B_2_3_c.v")),
        ("A_11_assignsubmission_onlinetext/text.html", "A_11", ("A", "11", "text.html")),
        ("Default group_assignsubmission_file/c.v", "Default group", ("Default group", "", "c.v")),
        ("down/loads/A_11_assignsubmission_file/c.v", "A_11", ("A", "11", "c.v")),
        ("ab_501_9001_decoder-1.v", "ab_501", ("ab", "501", "decoder.v")),
        ("ab_LATE_501_9001_lab_2_3_c.v", "ab_501", ("ab", "501", "lab_2_3_c.v")),
        ("a_5_9_c-1b4e28ba-2fa1-41d2-883f-0016d3cca427.v", "a_5", ("a", "5", "c.v")),
        ("team_a_501_9001_c.v", "team_a_501", ("team_a", "501", "c.v")),
        ("ab_501_text.html", "ab_501", ("ab", "501", "text.html")),
        ("LATE_anon_x7Kq2_9001_c.v", "anon_x7Kq2", ("", "", "c.v")),
        ("submissions/ab_501_9001_c.v", "ab_501", ("ab", "501", "c.v")),
        ("1001.v.txt", "1001", ("1001", "", "1001.v")),
        ("a.gen/c.v", "a.gen", ("a.gen", "", "c.v")),
    ],
)
def test_whose_a_file_is(path, label, expected, tmp_path):
    assert collected(tmp_path, {path: "x"}) == {label: expected}


def test_a_folder_of_all_sorts(tmp_path):
    files = {
        "class/1.v": "x",
        "class/1_tb.v": "x",
        "class/2.tar.gz": tarred({"c.v": "x"}),
        "class/3/p.runs/c.v": "x",
        "class/Thumbs.db": "",
        "__MACOSX/class/._1.v": "",
    }
    assert collected(tmp_path, files) == {
        "1": ("1", "", "1.v", "1_tb.v"),
        "2": ("2", "", "2.tar.gz/c.v"),
        "3": ("3", ""),
    }


def test_a_class_of_one(tmp_path):
    files = {"7/decoder.v": "x", "7/testbench.v": "x"}
    assert collected(tmp_path, files) == {"7": ("7", "", "decoder.v", "testbench.v")}


def test_what_is_left_out(tmp_path):
    files = {"a.v": "x", "b.7z": "7z", "class.csv": "", "marks/grades.csv": ""}
    source = written(tmp_path / "in", files)
    first, second = collect(source, tmp_path / "out", [source / "marks", source / "class.csv"])
    assert (first.label, first.problem) == ("a", "")
    assert second.problem == "b.7z cannot be read: it is not a whole .zip, .tar or .tar.gz"
