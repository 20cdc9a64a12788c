"""The package as users get it, away from the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.slow


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(source, tmp_path, tool):
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, ROOT], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        tool("git")
        requirement = f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")

    def run(program, *arguments):
        return subprocess.check_output([scripts / program, *arguments], cwd=tmp_path)

    run("python", "-m", "pip", "install", requirement)
    game = json.loads(run("tribit", "sim", "--json", "--vcd", "game.vcd"))
    assert game["result"] != "unfinished"
    assert "[markername]" in (tmp_path / "game.gtkw").read_text()
    run("tribit", "export", "verilog", "-o", "out")
    assert "module tribit(" in (tmp_path / "out" / "tribit.v").read_text()
