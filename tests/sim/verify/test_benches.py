import re

import pytest

from support.commands import tribit
from support.copies import edited


def benches(folder, *options):
    return tribit("verify", "benches", "-o", folder, *options)


@pytest.mark.slow
@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_the_exported_verilog(simulator, tool, tmp_path):
    if simulator == "icarus":
        tool("iverilog")
    else:
        tool("verilator", 5.036)
    outcome = benches(tmp_path, "--simulator", simulator)
    assert (outcome.status, outcome.out.count("passed")) == (0, 5), outcome


@pytest.mark.slow
@pytest.mark.parametrize("clocks", [8, 16, 104])
def test_the_tolerance_is_as_the_manual_derives_it(clocks, tool, tmp_path):
    tool("iverilog")
    out = benches(tmp_path, "--only", "tolerance", "--clocks-a-bit", clocks).out
    slow, fast = (abs(float(text)) for text in re.findall(r"([-+][\d.]+)%", out))
    middle = (clocks - 1) // 2
    gap = max(1, round(clocks / 16))
    assert slow == pytest.approx(100 * (1 - 9 * clocks / (9 * clocks + middle)), abs=0.3)
    assert fast == pytest.approx(100 * (10 * clocks / (9 * clocks + middle + gap + 1) - 1), abs=0.3)


@pytest.mark.slow
def test_a_failure_leaves_a_waveform(tool, tmp_path):
    tool("iverilog")
    outcome = benches(tmp_path, *edited(tmp_path, "command_queue", "DEPTH = 12", "DEPTH = 4"))
    assert (outcome.status, re.findall(r"FAILED +(\w+)", outcome.out)) == (1, ["a_pasted_burst"])
    assert list(tmp_path.glob("icarus/*.fst"))
