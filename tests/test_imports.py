"""Which folder may import which."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "engine": [],
    "hdl": ["engine.geometry"],
    "netlist": [],
    "sim": ["netlist", "hdl", "engine"],
    "boards": ["hdl", "netlist", "engine"],
    "explain": ["netlist", "sim", "hdl"],
    "labs": ["engine", "hdl", "netlist", "sim", "boards", "explain"],
    "app": ["engine", "hdl", "netlist", "sim", "boards", "explain", "labs"],
}
KNOW_NO_GAME = ["backend", "jit", "keys", "reference", "serial", "simulation", "testbench", "trace"]


def imports_of(file):
    package = ".".join(["tribit", *file.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def offences(files, allowed):
    assert files
    prefixes = tuple(f"tribit.{name}." for name in allowed)
    return [
        f"{file.relative_to(ROOT)} imports {name}"
        for file in files
        for name in imports_of(file)
        if name.startswith("tribit.") and not f"{name}.".startswith(prefixes)
    ]


def test_every_source_folder_has_a_rule():
    assert {file.parent.name for file in ROOT.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_directions(folder):
    assert offences(list((ROOT / folder).rglob("*.py")), [folder, *MAY_IMPORT[folder]]) == []


def test_the_back_ends_know_no_game():
    files = [
        f for n in KNOW_NO_GAME for end in (".py", "/*.py") for f in ROOT.glob(f"sim/{n}{end}")
    ]
    assert offences(files, ["netlist", *(f"sim.{name}" for name in KNOW_NO_GAME)]) == []


def test_one_file_touches_amaranths_private_modules():
    sources = [file for folder in MAY_IMPORT for file in (ROOT / folder).rglob("*.py")]
    touching = [
        file.name for file in sources if re.search(rb"amaranth\.\w+\.(_|pysim)", file.read_bytes())
    ]
    assert touching == ["from_amaranth.py"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("engine", {"amaranth", "llvmlite"}), ("app.main", {"amaranth", "llvmlite", "numpy"})],
)
def test_what_is_not_loaded(module, unwanted):
    code = f"import sys, tribit.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted & set(loaded)
