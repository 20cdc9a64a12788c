import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.mark.slow
def test_the_peers_agree_with_us(tool):
    """On a short run. The speeds are not tested: `make bench` reports them."""
    tool("verilator"), tool("g++")
    options = "--cases", "board", "--scale", "0.05", "--repeats", "1"
    report = subprocess.check_output([sys.executable, BENCHMARKS / "speed.py", *options], text=True)
    assert "all agree" in report
    assert all(f"\n{peer} " in report for peer in ("verilator", "cxxrtl", "amaranth"))


@pytest.mark.slow
def test_the_device_is_small_enough():
    command = [sys.executable, BENCHMARKS / "boards.py", "--no-large", "--boards", "icestick"]
    assert "`icestick`" in subprocess.check_output(command, encoding="utf-8")


@pytest.mark.slow
def test_verilator_agrees_on_every_game(tool):
    tool("verilator"), tool("g++")
    assert "both agree" in subprocess.check_output(
        [sys.executable, BENCHMARKS / "games.py"], text=True
    )
