import re

import pytest

from tribit.labs.verdict import Verdict


@pytest.fixture
def checked(monkeypatch):
    """Puts a quick marker in the real one's place, and gives the answers that it is asked about.

    It passes an answer that says ``right for [VARIANT]``, and cannot judge one that says ``odd``.
    """
    texts = []

    def check(lab, student, files, limits):
        text = files[0].read_text("utf-8")
        texts.append(text)
        if "crash" in text:
            raise ValueError("a bug")
        if "odd" in text:
            return Verdict.review(lab.name, "it is odd")
        verdict = Verdict.failure(lab.name, "as found")
        verdict.findings[0].passed = student in re.findall(r"right for \[(.*?)\]", text)
        return verdict

    for module in "grading", "gradescope":
        monkeypatch.setattr(f"tribit.labs.classroom.{module}.check", check)
    monkeypatch.setattr(
        "tribit.labs.classroom.grading.near_copies", lambda _, found: dict.fromkeys(found, ())
    )
    monkeypatch.setattr("tribit.labs.classroom.verdict_store.marker_files", dict)
    return texts
