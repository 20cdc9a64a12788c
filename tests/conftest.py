import os
import shutil
from pathlib import Path

import pytest


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def tool():
    """Finds a system program, or skips the test."""

    def find(name):
        return shutil.which(name) or missing(f"install {name} to run this test")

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
