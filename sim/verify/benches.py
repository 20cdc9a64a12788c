"""Runs the cocotb benches on Amaranth's Verilog, in Icarus or Verilator."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from ...netlist.errors import MissingToolError
from ...netlist.export import to_raw
from ..device.circuit import Circuit

PROGRAMS = {"icarus": "iverilog", "verilator": "verilator"}
# Under cocotb's usual -g2012, Icarus gives x for Amaranth's Verilog.
BUILD_ARGUMENTS = {"icarus": ["-g2005"], "verilator": ["-Wno-fatal", "-Wno-lint"]}
DUMP = 'module dump; initial begin $dumpfile("dump.fst"); $dumpvars(0, tribit); end endmodule\n'
OLDEST_VERILATOR = 5.036


@dataclass(frozen=True)
class Bench:
    name: str
    failure: str | None


def require(simulator: str) -> None:
    if not (find_spec("cocotb") and find_spec("cocotbext")):
        raise MissingToolError(
            'cocotb is not installed: in Tribit\'s folder, run pip install ".[cocotb]"'
        )
    if not (program := shutil.which(PROGRAMS[simulator])):
        raise MissingToolError(f"{PROGRAMS[simulator]} is not on the PATH: install {simulator}")
    if simulator == "verilator":
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        if (version := re.search(r"\d+\.\d+", said)) and float(version[0]) < OLDEST_VERILATOR:
            raise MissingToolError(
                f"cocotb needs Verilator {OLDEST_VERILATOR} or later, and this is {version[0]}"
            )


def run_benches(
    circuit: Circuit, simulator: str, folder: Path, only: str | None = None, waves: bool = False
) -> Iterator[Bench]:
    """The simulator's output is left in ``cocotb.log``."""
    from cocotb_tools.runner import get_runner

    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    (source := folder / "tribit.v").write_text(
        to_raw(circuit.device(), "tribit", "verilog"), "utf-8"
    )
    (results := folder / "results.xml").unlink(missing_ok=True)
    runner, timing = get_runner(simulator), circuit.timing
    runner.log.disabled = True
    sources, arguments = [source], BUILD_ARGUMENTS[simulator]
    if waves and simulator == "icarus":  # cocotb's own way needs -g2012
        (folder / "dump.v").write_text(DUMP, encoding="utf-8")
        sources, arguments = [source, folder / "dump.v"], [*arguments, "-s", "dump"]
    with suppress(SystemExit, RuntimeError, subprocess.CalledProcessError):  # the results tell
        runner.build(
            sources=sources,
            hdl_toplevel="tribit",
            build_args=arguments,
            build_dir=folder,
            always=True,
            timescale=("1ns", "1ps"),
            waves=waves and simulator != "icarus",
            log_file=folder / "cocotb.log",
        )
        runner.test(
            f"{__package__}.cocotb_bench",
            "tribit",
            extra_env={
                "TRIBIT_CLOCK_HZ": str(timing.clock_hz),
                "TRIBIT_DEBOUNCE_US": str(timing.debounce_us),
            },
            results_xml=str(results),
            test_filter=only and re.escape(only),
            waves=waves,
            log_file=folder / "cocotb.log",
        )
    cases = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
    if not cases:
        yield Bench("starting the simulator", f"see {folder / 'cocotb.log'}")
    for case in cases:
        if case.find("skipped") is None:
            failures = [*case.iter("failure"), *case.iter("error")]
            said = (each.get("message") or each.get("error_msg") or "failed" for each in failures)
            yield Bench(case.get("name", ""), next((text.splitlines()[0] for text in said), None))
