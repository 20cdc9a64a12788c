import json

import pytest

from tribit.labs.classroom.gradescope import autograde
from tribit.labs.course import LABS


@pytest.fixture
def results(tmp_path, checked):
    def run(ids, *answers):
        users = [{"name": f"N{sid}", "email": "a@example.org", "sid": sid} for sid in ids]
        (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
        for number, words in enumerate(answers):
            file = tmp_path / "submission" / str(number) / "decoder.py"
            file.parent.mkdir(parents=True)
            file.write_text(f"# {words}\nclass Decoder: pass\n")
        autograde(tmp_path, LABS["decoder"], 10, variants=True)
        return json.loads((tmp_path / "results/results.json").read_text("utf-8"))

    return run


@pytest.mark.parametrize(
    ("ids", "answers", "score"),
    [
        (["007"], ["right for [7]"], 10),
        (["7"], ["wrong"], 0),
        (["7", "8"], ["Student ID: 8 right for [8]"], 10),
        ([None, "8"], ["right for [8]"], 10),
        (["7", "8"], ["Student ID: 8 wrong"], 0),
        (["7", "8"], ["Student ID: 7 right for [7]", "Student ID: 8 right for [8]"], 10),
        ([None], ["Student ID: a@example.org right for [a@example.org]"], 10),
    ],
)
def test_scores(results, ids, answers, score):
    assert [test["score"] for test in results(ids, *answers)["tests"]] == [score]


@pytest.mark.parametrize(
    ("ids", "answers", "reason"),
    [
        ([None], ["right for []"], "no student ID"),
        (["2.02E+11"], ["wrong"], "no student ID"),
        (["7", None], ["wrong"], "no student ID"),
        ([], ["wrong"], "names no student"),
        (["7"], ["Student ID: 8 right for [8]"], "written for the variant of the student ID 8"),
        (["7", "8"], ["Student ID: 7 right for [7]", "Student ID: 8 wrong"], "different marks"),
        (["7"], ["odd"], "it is odd"),
        (["7"], ["crash"], "a bug"),
        (["7"], [], "no answer"),
    ],
)
def test_review_has_no_score(results, ids, answers, reason):
    found = results(ids, *answers)
    (test,) = found["tests"]
    assert "no mark yet" in found["output"]
    assert reason in test["output"]
    assert {"score", "max_score", "status"}.isdisjoint([*found, *test])
