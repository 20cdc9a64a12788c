"""Proves each property, reaches its cover, and sees its planted bug caught."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from amaranth import Module, Signal

from ...hdl.messages import Action
from ...hdl.reporter import SIGNS
from ...netlist.formal.gates import Gates, is_gate
from ...netlist.formal.induction import Undecided, prove
from ...netlist.formal.sat import Inputs, Question, shortest
from ...netlist.from_amaranth import Design
from ..core.simulation import Simulation
from ..core.trace import Trace
from ..device.circuit import Circuit
from .properties import Property

Stimulus = list[dict[str, int]]
"""For each cycle, the value of each input."""
_COMMANDS = dict(zip(Action, ["!", "X", "O", "N", "?", "I", "AX", "AO", "A-"], strict=True))


@dataclass(frozen=True)
class Proof:
    decided: bool
    failure: Stimulus | None = None
    cover_cycles: int | None = None
    bug_cycles: int | None = None
    """How long the shortest run is that shows the planted bug, in our own circuit."""

    @property
    def verdict(self) -> str:
        if self.failure or not self.decided:
            return "failed" if self.failure else "undecided"
        return "proved" if self.cover_cycles and self.bug_cycles else "vacuous"


def harness(circuit: Circuit, claim: Property) -> Design:
    m = Module()
    broken = Signal()
    covered = Signal()
    violated, tested = claim.watch(m, circuit)
    m.d.comb += [broken.eq(violated), covered.eq(tested)]
    return circuit.read(m)


def check(circuit: Circuit, claim: Property, seconds: float) -> Proof:
    depth = claim.frames * 10 * circuit.timing.divisor or 4
    gates = Gates(harness(circuit, claim), claim.tied)
    try:
        if failure := prove(ask(gates, "broken"), seconds, depth):
            return Proof(True, by_name(gates, failure))
    except Undecided:
        return Proof(False)
    reach = max(depth, 8 * circuit.geometry.cells)
    cover = shortest(ask(gates, "covered"), reach)
    ours = Circuit(circuit.geometry, circuit.timing, circuit.chip_player)
    bug = shortest(ask(Gates(harness(ours, claim), claim.tied | claim.bug), "broken"), reach)
    return Proof(True, None, len(cover) if cover else None, len(bug) if bug else None)


def ask(gates: Gates, path: str) -> Question:
    (goal,) = gates.wire(path)
    named = (gates.wire(path)[0] for path, wire in gates.paths.items() if wire.width == 1)
    return Question(goal, gates.flip_flops([goal]), list(dict.fromkeys(filter(is_gate, named))))


def by_name(gates: Gates, inputs: Inputs) -> Stimulus:
    return [
        {
            path: sum(cycle.get(bit, int(bit.detail)) << place for place, bit in enumerate(bits))
            for path, bits in gates.inputs.items()
        }
        for cycle in inputs
    ]


def show_failure(circuit: Circuit, claim: Property, stimulus: Stimulus, file: Path) -> list[str]:
    """Run the failure into a waveform, on the simulator, and tell what happens in it."""
    simulation = Simulation(harness(circuit, claim), clock_hz=circuit.timing.clock_hz)
    story: list[str] = []
    with Trace(simulation, file, simulation.paths(), top="proof", clock=True):
        for cycle, inputs in enumerate(stimulus):
            simulation.tick(cycle > 0)
            for path, value in inputs.items():
                simulation.set(path, value)
            story += (f"cycle {cycle}: {event}" for event in _events(simulation, inputs))
        assert simulation.get("broken"), "the simulator does not see the prover's failure"
        story.append(f"cycle {simulation.cycle}: broken, with {_outputs(simulation, circuit)}")
        simulation.tick()
    return story


def _events(simulation: Simulation, inputs: Mapping[str, int]) -> Iterator[str]:
    get = simulation.get
    for path in "rst", "controller.key_new", "controller.auto_x", "controller.auto_o":
        if inputs.get(path):
            yield f"{path.removeprefix('controller.')} is high"
    if inputs.get("controller.command_valid") and get("controller.command_ready"):
        cell, action = divmod(get("controller.command_payload"), 16)
        letters = _COMMANDS[Action(action)] if action < len(Action) else "!"
        yield f"the host asks {letters}{cell if letters in 'XO' else ''}"
    if inputs.get("controller.outcome_ready") and get("controller.outcome_valid"):
        verdict, source = divmod(get("controller.outcome_payload"), 4)
        sign = next((sign for known, sign in SIGNS.items() if known.value == verdict), "I")
        yield f"the outcome is {'HKC?'[source]}{sign}"
    if inputs.get("serial_tx.data_valid") and get("serial_tx.data_ready"):
        yield f"0x{get('serial_tx.data_payload'):02X} is sent"


def _outputs(simulation: Simulation, circuit: Circuit) -> str:
    get, block = simulation.get, simulation.paths("*.*")[0].partition(".")[0]
    if block.startswith("serial"):
        return ", ".join(f"{p}={get(f'serial_rx.{p}'):#x}" for p in ("valid", "data", "error"))
    x, o = get(f"{block}.cells_x"), get(f"{block}.cells_o")
    field = "".join(".XO#"[(x >> n & 1) + 2 * (o >> n & 1)] for n in range(circuit.geometry.cells))
    flags = ["turn_o" if block == "controller" else "full", "x_wins", "o_wins", "draw"]
    return ", ".join(
        [f"the field {field}", *(f"{flag}={get(f'{block}.{flag}')}" for flag in flags)]
    )
