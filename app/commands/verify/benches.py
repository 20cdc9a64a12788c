"""``tribit verify benches``"""

from enum import StrEnum
from typing import Annotated

from typer import Option

from ...terminal.progress import working
from ..shared import options as opt
from .common import FOLDER, Output, finish, printer

BAUD = 115_200
"""The baud rate that the benches use."""
DEBOUNCE_US = 50


class SimulatorName(StrEnum):
    icarus = "icarus"
    verilator = "verilator"


def benches(
    simulator: Annotated[SimulatorName, Option(case_sensitive=False)] = SimulatorName.icarus,
    use: opt.Use = None,
    copy: opt.Copy = None,
    only: Annotated[str | None, Option(metavar="NAME", help="Part of a bench's name.")] = None,
    clocks_a_bit: Annotated[int, Option(min=6, max=1000, help="The clock, in serial bits.")] = 16,
    output: Output = FOLDER,
    as_json: opt.Json = False,
) -> None:
    """Run cocotb benches on the exported Verilog, with a serial line that is not ours."""
    from ....hdl import Timing
    from ....sim.device.circuit import Circuit
    from ....sim.verify.benches import measured_tolerances, require, run_benches
    from ..shared.inputs import inputs_of

    require(simulator)
    say = printer(as_json)
    folder = output / simulator
    timing = Timing(BAUD * clocks_a_bit, BAUD, DEBOUNCE_US)
    uses = opt.uses(use, copy)
    circuit = Circuit("3x3", timing, uses=uses)
    with working(lambda: f"Running cocotb in {simulator}"):
        results = run_benches(circuit, simulator, folder, only, inputs=inputs_of(uses=uses))
    for bench in results:
        if bench.failure:
            say(f"FAILED  {bench.name}: {bench.failure}")
        else:
            say(f"passed  {bench.name}")
    for tolerance in measured_tolerances(folder):
        say(f"The receiver took a sender from {tolerance}.")

    failed = [bench.name for bench in results if bench.failure]
    if failed:
        with working(lambda: "Running the first failure again, for its waveform"):
            run_benches(circuit, simulator, folder, only=failed[0], waves=True)
        say(f"Waveform and log: {folder}")
    finish(not failed, as_json, {"benches": {bench.name: not bench.failure for bench in results}})
