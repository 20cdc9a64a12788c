"""What a check found, as plain data that can cross from one process to another."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

Rows = dict[str, tuple[int, list[int]]]
"""A waveform: for each name, its width and its value in each clock cycle."""


@dataclass
class Finding:
    """On one part of a lab."""

    part: str
    passed: bool
    summary: str
    details: list[str] = field(default_factory=list)
    waveform: Rows = field(default_factory=dict)


@dataclass
class Verdict:
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    @property
    def share(self) -> float:
        """Of the marks. Every part counts the same."""
        return sum(finding.passed for finding in self.findings) / len(self.findings)

    def to_json(self) -> str:
        return json.dumps([asdict(finding) for finding in self.findings])

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls([Finding(**finding) for finding in json.loads(text)])
