"""Proves that an answer and the reference give the same outputs, for ever."""

from ...netlist.formal.gates import evaluate
from ...netlist.formal.induction import Undecided, prove
from ...netlist.formal.logic import Bits, Logic
from ...netlist.formal.sat import Inputs, Question
from ...netlist.graph import Node, cone
from ...netlist.readers import GateList
from ..task import Part
from ..verdict import Finding, Rows
from .wiring import Wired

SECONDS = 30


def judge(part: Part, answer: GateList) -> Finding:
    """A clocked block is reset in the first cycle, and not compared while ``rst`` is high."""
    logic = Logic()
    inputs = {
        name: logic.sources("input", width, -(name in part.inverted))
        for name, width in part.ports("in").items()
    }
    (started,), (later,) = logic.sources("register", 1), logic.sources("input", 1)
    reset = logic.gate("or", logic.invert(started), later) if part.clocked else logic.low
    ours, theirs = (
        Wired(gates, logic, inputs | {"rst": [reset]}, started) for gates in (part.gates, answer)
    )
    same = logic.every(
        logic.equal(bits, theirs.outputs[name]) for name, bits in ours.outputs.items()
    )
    flip_flops = {started: logic.high} | ours.flip_flops | theirs.flip_flops
    if not (part.clocked or theirs.flip_flops):
        flip_flops = {}
    try:
        run = prove(Question(logic.invert(logic.gate("or", same, reset)), flip_flops), SECONDS)
    except Undecided:
        return Finding(
            part.name, False, f"no proof in {SECONDS} s: it holds far more state than it needs"
        )
    if run is None:
        return Finding(part.name, True, "proved equal to the specification")

    wires = ({"rst": [reset]} if part.clocked else {}) | inputs
    for name, bits in ours.outputs.items():
        wires |= {f"{name}_expected": bits, name: theirs.outputs[name]}
    rows = _replay(run, wires, flip_flops)
    given = {
        name: rows[name][1][-1] ^ (name in part.inverted) * ((1 << len(bits)) - 1)
        for name, bits in inputs.items()
    }
    expected, actual = (
        {n: rows[n + end][1][-1] for n in ours.outputs} for end in ("_expected", "")
    )
    wrong = [name for name in expected if expected[name] != actual[name]]

    doubts = set(theirs.doubts)
    other_way = [cycle | {node: 1 - cycle.get(node, 0) for node in doubts} for cycle in run]
    again = _replay(other_way, wires, flip_flops)
    if any(again[name][1][-1] != actual[name] for name in wrong):
        hint = (
            "The output is unknown here: an x, a wire with no driver, or a flip-flop with no reset."
        )
    elif theirs.flip_flops and not part.clocked:
        hint = "This block must have no flip-flops: its outputs follow its inputs at once."
    else:
        hint = part.hint and part.hint(given, expected, actual)
    where = f"in cycle {len(run) - 1} of this run" if len(run) > 1 else "for this input"
    details = [
        *_table(rows, [*["rst"] * part.clocked, *inputs], wrong),
        *[f"Hint: {hint}"] * bool(hint),
    ]
    return Finding(part.name, False, f"wrong {', '.join(wrong)} {where}", details, rows)


def _replay(run: Inputs, wires: dict[str, Bits], flip_flops: dict[Node, Node]) -> Rows:
    nodes = cone([*(bit for bits in wires.values() for bit in bits), *flip_flops.values()])
    rows: Rows = {name: (len(bits), []) for name, bits in wires.items()}
    state: dict[Node, int] = {}
    for cycle in run:
        values = evaluate(nodes, state | cycle)
        for name, bits in wires.items():
            rows[name][1].append(sum(values[bit] << place for place, bit in enumerate(bits)))
        state = {now: values[then] for now, then in flip_flops.items()}
    return rows


def _table(rows: Rows, inputs: list[str], wrong: list[str]) -> list[str]:
    """In binary. Outputs are left out while they do not count."""
    count = len(rows[wrong[0]][1])
    resets = rows["rst"][1] if "rst" in rows else [0] * count

    def column(title: str, name: str, is_output: bool) -> list[str]:
        width, values = rows[name]
        return [
            title,
            *(
                "-" if is_output and r else f"{v:0{width}b}"
                for v, r in zip(values, resets, strict=True)
            ),
        ]

    columns = [["cycle", *map(str, range(count))]] * (count > 1)
    columns += [*(column(name, name, False) for name in inputs), ["|"] * (count + 1)]
    for name in wrong:
        columns += (
            column(f"{name} expected", f"{name}_expected", True),
            column(f"{name} actual", name, True),
        )
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
