"""What a check found, as plain data that can cross from one process to another."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self


class Trace(NamedTuple):
    """One signal of a waveform: its width in bits, and its value in each clock cycle."""

    width: int
    values: list[int]


Waveform = dict[str, Trace]
"""Traces by the names of their signals."""
Status = Literal["pass", "fail", "review"]
"""``review`` is for what the marker cannot judge. A person must, and it is never a zero."""


@dataclass
class Finding:
    """Whether one part of a lab passed, and what to tell the student about it."""

    part: str
    passed: bool
    summary: str
    details: list[str] = field(default_factory=list)
    waveform: Waveform = field(default_factory=dict)
    """The run that went wrong, if there is one to show."""
    needs_review: bool = False
    """Whether it is not known to be wrong either. ``summary`` then says what stood in the way."""

    @classmethod
    def review(cls, part: str, reason: str) -> Self:
        """The finding on a part that the marker cannot judge."""
        return cls(part, False, reason, needs_review=True)

    @property
    def status(self) -> Status:
        if self.needs_review:
            return "review"
        return "pass" if self.passed else "fail"


@dataclass
class Verdict:
    """The findings on all the parts of one answer."""

    findings: list[Finding]

    @classmethod
    def failure(cls, lab_name: str, reason: str) -> Self:
        """The verdict on an answer that fails as a whole, with no finding on any one part."""
        return cls([Finding(lab_name, False, reason)])

    @classmethod
    def review(cls, lab_name: str, reason: str) -> Self:
        """The verdict on an answer that the marker cannot judge at all."""
        return cls([Finding.review(lab_name, reason)])

    @property
    def status(self) -> Status:
        """``review`` if any part is, since the mark is then not known."""
        if any(finding.needs_review for finding in self.findings):
            return "review"
        return "pass" if self.passed else "fail"

    @property
    def passed(self) -> bool:
        """Whether every part passed."""
        return all(finding.passed for finding in self.findings)

    @property
    def share(self) -> float:
        """The share of the marks that is earned, from 0 to 1. Every part counts the same."""
        passes = [finding for finding in self.findings if finding.passed]
        return len(passes) / len(self.findings)

    def to_records(self) -> list[dict[str, Any]]:
        """The findings in the form in which they are stored, ready for ``json.dumps``."""
        return [asdict(finding) for finding in self.findings]

    @classmethod
    def from_records(cls, records: list[dict[str, Any]]) -> Self:
        """Undoes ``to_records``. Anything of another shape raises TypeError or ValueError."""
        findings = [Finding(**record) for record in records]
        for finding in findings:
            stored = dict(finding.waveform)
            finding.waveform = {name: Trace(*trace) for name, trace in stored.items()}
        return cls(findings)

    def to_json(self) -> str:
        return json.dumps(self.to_records())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.from_records(json.loads(text))
