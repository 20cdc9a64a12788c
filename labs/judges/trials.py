"""What the judges share whose specifications leave the timing free: runs, and synchronisers."""

from collections.abc import Callable, Mapping

import numpy as np

from ...netlist.graph import Node, cone
from ...netlist.readers import GateList
from ..task import Part
from ..verdict import Finding
from .wiring import Alone, Runs

RESET = 4
"""Clocks of reset, enough to flush a synchroniser that has none."""
Signals = dict[str, np.ndarray]
Drive = Callable[[int, Signals], Signals]
"""Given the cycle, and the inputs and outputs in the one before, the inputs of every trial."""
Fault = tuple[int, str, str]
"""A cycle, what went wrong in it, and a hint."""
Check = Callable[[int, dict[str, list[int]]], Fault | None]


def try_out(
    part: Part,
    answer: GateList,
    trials: int,
    cycles: int,
    idle: Mapping[str, int],
    drive: Drive,
    check: Check,
) -> Finding:
    """Trials come simplest first. Each is run twice: from power-up, and after a reset that cut
    into random activity. ``drive`` is given arrays that hold both runs, one after the other."""
    lanes, chance, widths = 2 * trials, np.random.default_rng(0), part.ports("in")
    runs, fresh = Runs(answer, lanes), np.arange(lanes) < trials
    resting = {name: np.full(lanes, value) for name, value in idle.items()}
    inputs, stirring = dict(resting), 3 * max(part.parameters.values())
    for cycle in range(RESET + stirring):
        for name, width in widths.items():
            changes = ~fresh & (chance.random(lanes) < 2 / stirring)
            inputs[name] = np.where(changes, chance.integers(0, 1 << width, lanes), inputs[name])
        runs.step(inputs | {"rst": (fresh | (cycle < RESET)) * 1})
    last: Signals = {}
    for _ in range(RESET):
        last = resting | runs.step(resting | {"rst": np.ones(lanes, int)})

    history = []
    for cycle in range(cycles):
        inputs = drive(cycle, last)
        history.append(last := inputs | runs.step(inputs | {"rst": np.zeros(lanes, int)}))
    widths |= part.ports("out")
    traces = {name: np.array([each[name] for each in history]).T for name in widths}
    for lane in range(lanes):
        seen = {name: trace[lane].tolist() for name, trace in traces.items()}
        if fault := check(lane % trials, seen):
            cycle, what, hint = fault
            if lane >= trials:
                what, hint = (
                    f"{what}, after a reset in mid-activity",
                    "rst must clear every register.",
                )
            rows = {name: (width, seen[name][: cycle + 4]) for name, width in widths.items()}
            return Finding(part.name, False, f"in cycle {cycle}, {what}", [f"Hint: {hint}"], rows)
    return Finding(part.name, True, f"right in all {lanes} trials")


def unsynchronised(part: Part, answer: GateList, port: str) -> Finding | None:
    """Simulation cannot show metastability, so this looks at the gates."""
    wired = Alone(answer)

    def sources(*roots: Node) -> set[Node]:
        return {node for node in cone(roots) if node.op in ("input", "register")}

    needs = {now: sources(then) for now, then in wired.flip_flops.items()}
    shown = sources(*(bit for bits in wired.outputs.values() for bit in bits))
    for stage in wired.inputs[port]:
        for _ in range(2):
            readers = [node for node, needed in needs.items() if stage in needed]
            if stage in shown or len(readers) > 1 or any(len(needs[node]) > 1 for node in readers):
                hint = f"Hint: Write first <= {port}; second <= first; and use only second."
                return Finding(
                    part.name, False, f"{port} is used before it has passed two flip-flops", [hint]
                )
            stage = readers[0] if readers else stage
    return None
