"""Proves that an answer and the reference give the same outputs, for ever.

The two are built side by side on the same inputs, as a miter, with one more net that is high when
their outputs differ. Either that net is proved never to rise, or the shortest run that raises it
is the counterexample that the student is shown. If the reference is ``a & b`` and the answer is
``a | b``, that run is a single cycle, such as a = 1, b = 0.
"""

from ...netlist.formal.gates import evaluate
from ...netlist.formal.induction import Undecided, prove
from ...netlist.formal.logic import Bits, Logic
from ...netlist.formal.sat import Inputs, Question
from ...netlist.graph import Node, cone
from ...netlist.readers import GateList
from ..task import Part
from ..verdict import Finding, Trace, Waveform
from .causes import causes, unknown_origins
from .wiring import Wired, all_bits

MAX_SECONDS = 30
"""How long a proof may take."""


def judge(part: Part, answer: GateList) -> Finding:
    """Passes an answer that is proved equal, and otherwise shows the shortest counterexample.

    A clocked block is reset in the first cycle, and not compared while ``rst`` is high.
    """
    miter = _Miter(part, answer)
    try:
        counterexample = prove(Question(miter.differs, miter.flip_flops), MAX_SECONDS)
    except Undecided:
        reason = f"no proof in {MAX_SECONDS} s: it holds far more state than it needs"
        return Finding.review(part.name, reason)
    if counterexample is None:
        return Finding(part.name, True, "proved equal to the specification")
    return _explain(part, answer, miter, counterexample)


class _Miter:
    """The reference and the answer on the same inputs."""

    inputs: dict[str, Bits]
    """The inputs that they share, with ``rst`` first if the part is clocked."""
    differs: Node
    """High when any output differs, outside a reset."""
    flip_flops: dict[Node, Node]

    def __init__(self, part: Part, answer: GateList) -> None:
        logic = Logic()
        inputs = {
            name: logic.sources("input", width, part.inversion_mask(name))
            for name, width in part.ports("in").items()
        }
        (started,) = logic.sources("register", 1)  # low in the first cycle alone
        (later_reset,) = logic.sources("input", 1)
        if part.clocked:
            reset = logic.gate("or", logic.invert(started), later_reset)
            self.inputs = {"rst": [reset]} | inputs
        else:
            reset = logic.low
            self.inputs = inputs

        self.reference = Wired(part.gates, logic, inputs | {"rst": [reset]}, started)
        self.answer = Wired(answer, logic, inputs | {"rst": [reset]}, started)
        same = logic.every(
            logic.equal(bits, self.answer.outputs[name])
            for name, bits in self.reference.outputs.items()
        )
        self.differs = logic.invert(logic.gate("or", same, reset))

        self.flip_flops = {}
        if part.clocked or self.answer.flip_flops:
            self.flip_flops = {started: logic.high}
            self.flip_flops |= self.reference.flip_flops | self.answer.flip_flops

    def replay(self, run: Inputs) -> Waveform:
        """The inputs in a run, and each output as ``NAME_expected`` and as the answer's NAME."""
        ports = dict(self.inputs)
        for name, bits in self.reference.outputs.items():
            ports[f"{name}_expected"] = bits
            ports[name] = self.answer.outputs[name]
        nodes = cone([*all_bits(ports), *self.flip_flops.values()])

        waveform = {name: Trace(len(bits), []) for name, bits in ports.items()}
        state: dict[Node, int] = {}
        for inputs in run:
            values = evaluate(nodes, state | inputs)
            for name, bits in ports.items():
                number = sum(values[bit] << place for place, bit in enumerate(bits))
                waveform[name].values.append(number)
            state = {register: values[node] for register, node in self.flip_flops.items()}
        return waveform


def _explain(part: Part, answer: GateList, miter: _Miter, counterexample: Inputs) -> Finding:
    waveform = miter.replay(counterexample)
    last = _last_cycle(waveform)
    given = {name: last[name] ^ part.inversion_mask(name) for name in part.ports("in")}
    expected = {name: last[f"{name}_expected"] for name in miter.reference.outputs}
    actual = {name: last[name] for name in miter.reference.outputs}
    wrong = [name for name in expected if expected[name] != actual[name]]

    unknowns = unknown_origins(answer, waveform, wrong)
    hint = None
    if unknowns:
        hint = (
            "The output is unknown here: an x, a wire with no driver, or a flip-flop with no reset."
        )
    elif miter.answer.flip_flops and not part.clocked:
        hint = "This block must have no flip-flops: its outputs follow its inputs at once."
    elif part.hint:
        hint = part.hint(given, expected, actual)

    cycles = len(counterexample)
    details = _table(waveform, cycles, list(miter.inputs), wrong)
    details += causes(answer, unknowns, wrong)
    if hint:
        details.append(f"Hint: {hint}")
    where = f"in cycle {cycles - 1} of this run" if cycles > 1 else "for this input"
    return Finding(part.name, False, f"wrong {', '.join(wrong)} {where}", details, waveform)


def _last_cycle(waveform: Waveform) -> dict[str, int]:
    return {name: trace.values[-1] for name, trace in waveform.items()}


def _table(waveform: Waveform, cycles: int, inputs: list[str], wrong: list[str]) -> list[str]:
    """The inputs and the wrong outputs in binary, a line for each cycle.

    Outputs are left out during a reset, when they do not count.
    """
    resets = waveform["rst"].values if "rst" in waveform else [0] * cycles

    def binary(name: str) -> list[str]:
        width, values = waveform[name]
        return [f"{value:0{width}b}" for value in values]

    def outside_reset(name: str) -> list[str]:
        return ["-" if reset else cell for cell, reset in zip(binary(name), resets, strict=True)]

    columns = []
    if cycles > 1:
        columns.append(["cycle", *map(str, range(cycles))])
    for name in inputs:
        columns.append([name, *binary(name)])
    columns.append(["|"] * (cycles + 1))
    for name in wrong:
        columns.append([f"{name} expected", *outside_reset(f"{name}_expected")])
        columns.append([f"{name} actual", *outside_reset(name)])

    padded = []
    for column in columns:
        width = max(len(cell) for cell in column)
        padded.append([cell.ljust(width) for cell in column])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
