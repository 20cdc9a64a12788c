"""The process that marks one answer. It turns the answer into data, and then judges the data.

python -m tribit.labs.marker LAB STUDENT FILE... > VERDICT
"""

import json
import subprocess
import sys
import warnings
from importlib import import_module
from pathlib import Path

from ..netlist.errors import DesignError, MissingToolError, UnsupportedError
from ..netlist.readers import GateList, read_hdl
from .course import LABS
from .judges.wiring import Standalone
from .task import Lab, Part
from .verdict import Finding, Verdict

MAX_MESSAGE = 600
"""How many characters of an error's message a finding keeps."""


class _PythonAnswer:
    """Runs an answer in the runner's process, and holds the data that came back.

    ``parts`` has the parameters of each part that is wanted, by the part's name.
    """

    def __init__(self, files: list[Path], parts: dict[str, dict[str, int]]) -> None:
        job = {"files": [str(file) for file in files], "parts": parts}
        self._runner = subprocess.run(
            [sys.executable, "-B", "-P", "-m", f"{__package__}.runner"],
            input=json.dumps(job).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def data_for(self, part_name: str) -> bytes:
        """The JSON that came of one part. Raises DesignError if the answer gave none."""
        try:
            kind, text = json.loads(self._runner.stdout)[part_name]
        except (ValueError, KeyError, TypeError):
            raise DesignError(
                f"it crashed, or ended Python itself (status {self._runner.returncode})"
            ) from None
        if kind != "data":
            raise DesignError(str(text))
        return str(text).encode()


def mark(lab: Lab, student: str, files: list[Path]) -> Verdict:
    """Marks an answer with no limit on time or memory: ``checking.check`` adds those."""
    try:
        if lab.name == "fault-hunt":
            from . import fault_hunt

            text = files[0].read_text("utf-8-sig", "replace")
            return Verdict([fault_hunt.judge(text, lab.chance(student))])
        if lab.name == "opponent":
            from .judges import opponent

            moves = _PythonAnswer(files, {"opponent": {}}).data_for("opponent")
            return Verdict([opponent.judge(json.loads(moves))])
        return Verdict(_mark_circuits(lab, lab.parts(student), files))
    except (DesignError, MissingToolError) as error:
        return Verdict([_refusal(lab.name, error)])


def _refusal(name: str, error: DesignError | MissingToolError) -> Finding:
    """An answer fails only for a fault of its own, and not for one of our tools."""
    message = str(error)[:MAX_MESSAGE]
    if isinstance(error, UnsupportedError | MissingToolError):
        return Finding.review(name, message)
    return Finding(name, False, message)


def _mark_circuits(lab: Lab, parts: list[Part], files: list[Path]) -> list[Finding]:
    python = None
    if files[0].suffix.lower() == ".py":
        python = _PythonAnswer(files, {part.name: part.parameters for part in parts})

    findings = []
    working = None  # the gates of a part that passed
    for part in parts:
        try:
            if python:
                answer = GateList.from_json(python.data_for(part.name))
            else:
                answer = read_hdl(files, [part.name, f"{part.name}_1"], part.parameters)
            finding = _judge_part(part, answer)
            if finding.passed:
                working = answer
        except (DesignError, MissingToolError) as error:
            finding = _refusal(part.name, error)
        findings.append(finding)

    if lab.name == "board":
        findings.append(_judge_area(working))
    return findings


def _judge_part(part: Part, answer: GateList) -> Finding:
    _check_ports(part, answer)
    finding = import_module(f"{__package__}.judges.{part.judge}").judge(part, answer)
    finding.details.append(
        f"Size: {Standalone(answer).size}; the reference has {Standalone(part.gates).size}."
    )
    return finding


def _judge_area(working: GateList | None) -> Finding:
    from .judges import area

    if working is None:
        return Finding("area", False, "it must work first")
    return area.judge(working)


def _check_ports(part: Part, answer: GateList) -> None:
    """Raises DesignError unless the answer has just the part's ports. It may leave out ``rst``."""
    expected = _describe_ports(part.gates)
    actual = _describe_ports(answer)
    expected.pop("rst", None)
    reset = actual.pop("rst", None)

    faults = [f"{name} is missing" for name in expected if name not in actual]
    for name, description in actual.items():
        if name not in expected:
            faults.append(f"{name} is extra")
        elif description != expected[name]:
            faults.append(f"{name} is {description}, and must be {expected[name]}")
    if reset not in (None, "a 1-bit input"):
        faults.append("rst must be a 1-bit input")
    if faults:
        raise DesignError(f"wrong ports: {'; '.join(faults)}")
    answer.check_ports()


def _describe_ports(gates: GateList) -> dict[str, str]:
    """Each port in words, such as "a 4-bit output"."""
    return {
        name: f"a {len(nets)}-bit {direction}put" for name, (direction, nets) in gates.ports.items()
    }


def main() -> None:
    warnings.simplefilter("ignore")
    lab_name, student, *paths = sys.argv[1:]
    verdict = mark(LABS[lab_name], student, [Path(path) for path in paths])
    print(verdict.to_json())


if __name__ == "__main__":
    main()
