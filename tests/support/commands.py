"""Runs the command line, in this process for speed or in its own for realism."""

import io
import json
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from tribit.app.main import run

TRIBIT = [sys.executable, "-m", "tribit.app"]


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def tribit(*arguments, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO(typed)):
        status = run([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())


def as_json(*arguments):
    outcome = tribit(*arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def start(*arguments, **environment):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*TRIBIT, *map(str, arguments)], env=os.environ | environment, **pipes)


@contextmanager
def emulator(*options):
    with start("emulate", *options) as process:
        try:
            yield process.stdout.readline().decode().strip(), process
        finally:
            process.terminate()


def assert_refused(outcome, words, status=2):
    """One line that names the cause, apart from any signs of life on a slow machine."""
    lines = [line for line in outcome.err.splitlines() if not line.startswith("[")]
    assert (outcome.status, len(lines)) == (status, 1), outcome
    assert words in lines[0]
