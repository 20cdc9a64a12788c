import gc
import os
import re
import shutil
import signal
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

# Compiled designs are shared by the tests and kept for their next run, apart from the user's own.
os.environ["TRIBIT_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "compiled")

# A shell's background job ignores Ctrl-C, and so would every command that the tests send one to.
signal.signal(signal.SIGINT, signal.default_int_handler)


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def missing_tool(reason):
    """Debian and conda-forge have few of the system tools for Windows, so CI has none there."""
    if sys.platform == "win32":
        pytest.skip(reason)
    missing(reason)


@pytest.fixture(scope="session")
def tool():
    """Finds a system program, or skips the test."""

    def find(name, at_least=None):
        path = shutil.which(name) or missing_tool(f"install {name} to run this test")
        if at_least:
            said = subprocess.run([path, "-V"], capture_output=True, text=True).stdout
            if float(re.search(r"\d+\.\d+", said)[0]) < at_least:
                missing_tool(f"this test needs {name} {at_least} or later, which conda-forge has")
        return path

    return find


@pytest.fixture(params=[2, 5], ids=["ghdl2", "ghdl5"])
def ghdl(request, monkeypatch):
    """Puts each major version of GHDL first on the PATH in turn, or skips the test."""
    for folder in None, Path(__file__).parents[1] / ".tools" / f"ghdl{request.param}" / "bin":
        path = shutil.which("ghdl", path=folder)
        if path and ghdl_version(path) == request.param:
            monkeypatch.setenv("PATH", str(Path(path).parent), prepend=os.pathsep)
            return path
    return missing_tool(f"this test needs GHDL {request.param}, which .ci/run installs")


@cache
def ghdl_version(path):
    said = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
    return int(re.search(r"GHDL (\d+)", said)[1])


@pytest.fixture(scope="session")
def module():
    """Imports a package of one of the extras, or skips the test."""

    def find(name):
        try:
            return import_module(name)
        except ImportError:
            return missing(f"this test needs {name}, which `make test` installs")

    return find


@pytest.fixture
def outside_data():
    """Finds a public data file, or skips the test."""

    def find(name):
        folder = os.environ.get("TRIBIT_TEST_DATA")
        if not folder or not Path(folder, name).exists():
            missing(f"set TRIBIT_TEST_DATA to a folder that holds {name}")
        return Path(folder, name)

    return find


@pytest.fixture(scope="session", autouse=True)
def _own_record_of_output(tmp_path_factory):
    """Where the system heeds this variable, tests leave no hashes in the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


def pytest_collection_finish():
    """Elaboration makes millions of objects, and each full collection would go through pytest's."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
