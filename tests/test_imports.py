"""What is imported where. `make lint` holds the layers, by the contracts in pyproject.toml."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = sorted(file.parent.name for file in ROOT.glob("*/__init__.py"))


def test_every_source_folder_has_a_layer():
    linter = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    layers = " | ".join(linter["contracts"][0]["layers"]).split(" | ")
    assert sorted(layers) == linter["root_packages"] == [f"tribit.{name}" for name in FOLDERS]


def test_one_file_touches_amaranths_private_modules():
    sources = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py")]
    touching = [
        file.name for file in sources if re.search(rb"amaranth\.\w+\.(_|pysim)", file.read_bytes())
    ]
    assert touching == ["private.py"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("engine", {"amaranth", "llvmlite"}), ("app.commands.cli", {"amaranth", "llvmlite", "numpy"})],
)
def test_what_is_not_loaded(module, unwanted):
    code = f"import sys, tribit.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted & set(loaded)
