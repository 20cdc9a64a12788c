"""A tool that never finishes. One that sleeps stands in for it."""

import os
import subprocess
import sys

import pytest

from support.processes import assert_all_end, process_in
from tribit.netlist import yowasp

ENDLESS = """
import os, pathlib, time
def run(arguments):
    pathlib.Path("pid").write_text(str(os.getpid()))
    time.sleep(600)
"""
CALLER = """
from tribit.netlist import yowasp
yowasp._TOOLS["yosys"] = yowasp._Tool("endless", "run", "yosys")
yowasp.run("yosys", [], ".")
"""


@pytest.fixture(autouse=True)
def _endless_tool(tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text(ENDLESS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.slow
def test_it_is_stopped_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setitem(yowasp._TOOLS, "yosys", yowasp._Tool("endless", "run", "yosys"))
    monkeypatch.setattr(yowasp, "MAX_SECONDS", 0.1)
    done = yowasp.run("yosys", [], tmp_path)
    assert done.returncode == 1
    assert "ERROR: stopped after 0.1 s" in done.stdout


@pytest.mark.slow
def test_it_ends_when_its_caller_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", CALLER], cwd=tmp_path) as caller:
        tool = process_in(tmp_path / "pid")
        caller.kill()
    assert tool
    assert_all_end(tool)
