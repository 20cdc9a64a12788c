import os
import subprocess
import sys

import pytest

SUITE = """
import os, sys
from amaranth import Module, Signal
from amaranth.sim import *
from amaranth.sim.pysim import PySimEngine

def test_whose_simulator_it_is():
    assert Simulator.__module__.startswith(os.environ["WHOSE"])
    assert ("tribit.sim" in sys.modules) == (os.environ["WHOSE"] == "tribit")

def test_three_simulations():
    for engine in "pysim", "pysim", PySimEngine:
        m, count = Module(), Signal(8)
        m.d.sync += count.eq(count + 1)
        simulator = Simulator(m, engine=engine)
        simulator.add_clock(1e-6)
        simulator.run_until(5e-6)
"""


def run_suite(folder, whose, *flags):
    (folder / "test_suite.py").write_text(SUITE)
    environment = os.environ | {"WHOSE": whose, "TRIBIT_PATIENCE": "0", "PYTEST_ADDOPTS": ""}
    command = [sys.executable, "-m", "pytest", "-q", *flags]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("flags", [[], pytest.param(["-n", "2"], marks=pytest.mark.slow)])
def test_the_flag_swaps_the_simulator_and_counts_the_runs(flags, tmp_path):
    said = run_suite(tmp_path, "tribit", "--tribit", *flags)
    assert "2 of 3 simulations ran compiled\n" in said
    assert "1 ran on Amaranth's engine: it was given an engine of its own\n" in said


@pytest.mark.slow
def test_without_the_flag_nothing_changes(tmp_path):
    assert "simulations" not in run_suite(tmp_path, "amaranth")
