"""The process that marks one answer. It turns the answer into data, and then judges the data.

python -m tribit.labs.marker LAB STUDENT FILE... > VERDICT
"""

import json
import subprocess
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from ..netlist.errors import DesignError
from ..netlist.readers import GateList, read_hdl
from .course import LABS
from .judges.wiring import Alone
from .task import Lab, Part
from .verdict import Finding, Verdict

MAX_MESSAGE = 600


def run_python(files: list[Path], parts: dict[str, dict[str, int]]) -> Callable[[str], bytes]:
    """Runs the answer, and gives a function from a part's name to what came of it."""
    job = json.dumps({"files": [*map(str, files)], "parts": parts}).encode()
    command = [sys.executable, "-B", "-P", "-m", f"{__package__}.runner"]
    done = subprocess.run(command, input=job, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def result(name: str) -> bytes:
        try:
            kind, text = json.loads(done.stdout)[name]
        except (ValueError, KeyError, TypeError):
            raise DesignError(
                f"it crashed, or ended Python itself (status {done.returncode})"
            ) from None
        if kind != "data":
            raise DesignError(str(text))
        return str(text).encode()

    return result


def _check_ports(part: Part, answer: GateList) -> None:
    ours, theirs = (
        {
            name: f"a {len(nets)}-bit {way}put"
            for name, (way, nets) in gates.ports.items()
            if name != "rst"
        }
        for gates in (part.gates, answer)
    )
    faults = [f"{name} is missing" for name in ours if name not in theirs]
    for name, port in theirs.items():
        if port != ours.get(name):
            faults.append(
                f"{name} is {port}, and must be {ours[name]}"
                if name in ours
                else f"{name} is extra"
            )
    if "rst" in answer.ports and (answer.ports["rst"][0], len(answer.ports["rst"][1])) != ("in", 1):
        faults.append("rst must be a 1-bit input")
    if faults:
        raise DesignError(f"wrong ports: {'; '.join(faults)}")
    answer.check_ports()


def _circuits(lab: Lab, parts: list[Part], files: list[Path]) -> list[Finding]:
    python = (
        run_python(files, {p.name: p.parameters for p in parts})
        if files[0].suffix.lower() == ".py"
        else None
    )
    findings, answer = [], None
    for part in parts:
        try:
            names = [part.name, f"{part.name}_1"]
            answer = (
                GateList.from_json(python(part.name))
                if python
                else read_hdl(files, names, part.parameters)
            )
            _check_ports(part, answer)
            finding = import_module(f"{__package__}.judges.{part.judge}").judge(part, answer)
            finding.details.append(
                f"Size: {Alone(answer).size}; the reference has {Alone(part.gates).size}."
            )
        except DesignError as error:
            finding = Finding(part.name, False, str(error)[:MAX_MESSAGE])
        findings.append(finding)
    if lab.name == "board":
        from .judges import area

        working = answer if findings[0].passed else None
        findings.append(
            area.judge(working) if working else Finding("area", False, "it must work first")
        )
    return findings


def mark(lab: Lab, student: str, files: list[Path]) -> Verdict:
    try:
        if lab.name == "fault-hunt":
            from . import fault_hunt

            text = files[0].read_text("utf-8-sig", "replace")
            return Verdict([fault_hunt.judge(text, lab.chance(student))])
        if lab.name == "opponent":
            from .judges import opponent

            return Verdict(
                [opponent.judge(json.loads(run_python(files, {"opponent": {}})("opponent")))]
            )
        return Verdict(_circuits(lab, lab.parts(student), files))
    except DesignError as error:
        return Verdict([Finding(lab.name, False, str(error)[:MAX_MESSAGE])])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(mark(LABS[sys.argv[1]], sys.argv[2], [*map(Path, sys.argv[3:])]).to_json())
