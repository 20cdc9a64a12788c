"""The process that marks one answer. It turns the answer into data, and then judges the data.

python -m tribit.labs.marker LAB STUDENT FILE... > VERDICT

It ends, with all that it has started, as soon as its standard input is closed. So nothing is left
running when the process that holds the other end is killed.
"""

import gc
import json
import os
import subprocess
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

import psutil

from ..engine.standard_input import take_standard_input
from ..netlist.errors import DesignError, MissingToolError, UnsupportedError
from ..netlist.readers import GateList, read_hdl
from .amaranth_answer import Wanted
from .course import LABS
from .judges.wiring import Standalone
from .task import Lab, Part
from .verdict import Finding, Verdict

MAX_MESSAGE = 600
"""How many characters of an error's message a finding keeps."""


class _PythonAnswer:
    """Runs an answer in the runner's process, and holds the data that came back.

    ``parts`` says what is wanted of each part, by the part's name.
    """

    def __init__(self, files: list[Path], parts: dict[str, dict[str, Any]]) -> None:
        job = {"files": [str(file) for file in files], "parts": parts}
        self._runner = subprocess.run(
            [sys.executable, "-B", "-P", "-m", f"{__package__}.runner"],
            input=json.dumps(job).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def result_for(self, part_name: str) -> dict[str, Any]:
        """The runner's result for one part, which has ``data``.

        Raises DesignError if the answer gave none.
        """
        result = None
        with suppress(ValueError, KeyError, TypeError):
            result = json.loads(self._runner.stdout)[part_name]
        match result:
            case {"data": str()}:
                return result
            case {"fail": str(message)}:
                raise DesignError(message)
            case {"review": str(message)}:
                raise UnsupportedError(message)
        raise UnsupportedError(
            f"it crashed, or ended Python itself (status {self._runner.returncode})"
        )

    def gates(self, part: Part) -> GateList:
        result = self.result_for(part.name)
        gates = GateList.from_json(result["data"].encode())
        gates.places = result["places"]
        gates.suspicions = result["suspicions"]
        if gates.flip_flops and not part.clocked:
            gates.suspicions.append(
                "each m.d.sync: it makes a flip-flop, where m.d.comb makes none"
            )
        return gates


def mark(lab: Lab, student: str, files: list[Path]) -> Verdict:
    """Marks an answer with no limit on time or memory: ``checking.check`` adds those."""
    try:
        if lab.name == "fault-hunt":
            from . import fault_hunt

            text = files[0].read_text("utf-8-sig", "replace")
            return Verdict([fault_hunt.judge(text, lab.chance(student))])
        if lab.name == "opponent":
            from .judges import opponent

            moves = _PythonAnswer(files, {"opponent": {}}).result_for("opponent")["data"]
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
        python = _PythonAnswer(files, {part.name: asdict(_wanted(part)) for part in parts})

    findings = []
    working = None  # the gates of a part that passed
    for part in parts:
        try:
            if python:
                answer = python.gates(part)
            else:
                answer = read_hdl(files, [part.name, f"{part.name}_1"], part.parameters)
            finding = _judge_part(part, answer)
            if finding.passed:
                working = answer
        except (DesignError, MissingToolError) as error:
            finding = _refusal(part.name, error)
        findings.append(finding)

    if lab.name == "board":
        findings.append(_judge_area(working, findings[-1]))
    return findings


def _wanted(part: Part) -> Wanted:
    directions = dict.fromkeys(part.ports("in"), "in") | dict.fromkeys(part.ports("out"), "out")
    if part.clocked:
        directions["rst"] = "in"
    return Wanted(part.parameters, directions, part.synchronous_reset)


def _judge_part(part: Part, answer: GateList) -> Finding:
    _check_ports(part, answer)
    if part.synchronous_reset and answer.asynchronous:
        raise DesignError(
            f"{min(answer.asynchronous.values())} has an asynchronous reset, and the sheet asks "
            "for a synchronous one: test rst at the clock's edge only"
        )
    finding = import_module(f"{__package__}.judges.{part.judge}").judge(part, answer)
    finding.details.append(
        f"Size: {Standalone(answer).size}; the reference has {Standalone(part.gates).size}."
    )
    return finding


def _judge_area(working: GateList | None, on_function: Finding) -> Finding:
    from .judges import area

    if on_function.needs_review:
        return Finding.review("area", "it is not known to work")
    if working is None:
        return Finding("area", False, "it must work first")
    try:
        return area.judge(working)
    except (DesignError, MissingToolError) as error:
        return Finding.review("area", str(error))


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


def _end_with(lifeline: int) -> None:
    os.read(lifeline, 1)
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    os._exit(1)


def main() -> None:
    Thread(target=_end_with, args=[take_standard_input()], daemon=True).start()
    warnings.simplefilter("ignore")
    gc.set_threshold(100_000)  # a netlist is many small objects, and few of them are garbage
    lab_name, student, *paths = sys.argv[1:]
    verdict = mark(LABS[lab_name], student, [Path(path) for path in paths])
    print(verdict.to_json(), flush=True)
    os._exit(0)  # taking its objects apart one by one would only take time


if __name__ == "__main__":
    main()
