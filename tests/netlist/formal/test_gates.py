"""Gates, lanes and the prover against the simulator, on random designs."""

import random

import numpy as np
import pytest
from amaranth import Module, Signal

from support.random_designs import RandomDesign
from tribit.netlist.formal.gates import Gates, evaluate
from tribit.netlist.formal.induction import Undecided, by_depth, prove
from tribit.netlist.formal.sat import Question
from tribit.netlist.from_amaranth import read
from tribit.netlist.graph import cone, mask
from tribit.sim import Simulation
from tribit.sim.core.jit.lanes import Lanes, from_planes, to_planes

NARROW = [0, 1, 1, 2, 3, 4, 5, 8]


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.slow] * (n > 3)) for n in range(30)]
)
def test_each_lane_is_the_design(seed):
    design, rng = read(RandomDesign(seed, widths=NARROW)), np.random.default_rng(seed)
    gates = Gates(design)
    outputs = [path for path in gates.paths if path not in gates.inputs]
    lanes, chosen = Lanes(gates, outputs, 1100), [0, 700, 1099]
    references = [Simulation(design, backend="amaranth") for _ in chosen]
    for _ in range(25):
        for path, bits in gates.inputs.items():
            if not path.startswith(("in", "go", "rst")):
                continue
            values = rng.random((1100, len(bits))) < (0.05 if path == "rst" else 0.5)
            lanes.pins[path][:] = to_planes(values, lanes.words)
            for lane, reference in zip(chosen, references, strict=True):
                reference.set(path, sum(int(bit) << n for n, bit in enumerate(values[lane])))
        lanes.step()
        for path in outputs:
            bits = from_planes(lanes.pins[path], 1100)
            for lane, reference in zip(chosen, references, strict=True):
                value = sum(int(bit) << n for n, bit in enumerate(bits[:, lane]))
                assert value == reference.get(path) & mask(len(bits)), path
        for reference in references:
            reference.tick()


def small_machine(seed):
    rng, m = random.Random(seed), Module()
    state, given, goal = Signal(6, init=rng.randrange(64)), Signal(2), Signal()
    bits = [*state, *state, *~state, *given]
    for bit in state:
        a, b, c = rng.sample(bits, 3)
        m.d.sync += bit.eq(rng.choice([a & b, a ^ (b & c), a | (b & c)]))
    m.d.comb += goal.eq(state[: rng.randint(3, 6)] == rng.randrange(8))
    gates = Gates(read(m), {"rst": 0})
    return Question(
        goal := gates.wire("goal")[0], gates.flip_flops([goal]), cone([goal])[-seed % 4 - 4 :: 3]
    )


def cycles_to_goal(question):
    """By visiting every state."""
    nodes, flip_flops = cone([question.goal, *question.nodes]), question.flip_flops
    seen = frontier = {tuple(node.detail for node in flip_flops)}
    for cycles in range(1, 100):
        after = set()
        for state in frontier:
            for number in range(4):
                inputs = {node: number >> n & 1 for n, node in enumerate(question.inputs)}
                values = evaluate(nodes, dict(zip(flip_flops, state, strict=True)) | inputs)
                if values[question.goal]:
                    return cycles
                after.add(tuple(values[node] for node in flip_flops.values()))
        seen, frontier = seen | after, after - seen
    return None


def test_the_prover_agrees_with_a_search_of_every_state():
    answers = []
    for question in map(small_machine, range(150)):
        answers.append(expected := cycles_to_goal(question))
        for depth in 1, 3:
            failure = prove(question, 60, depth)
            assert (failure and len(failure)) == expected
        assert not (expected and expected > 3 and by_depth(question, 3))
    assert answers.count(None) > 20
    assert sum(cycles > 3 for cycles in answers if cycles) > 5


def test_a_failure_too_deep_to_find_is_not_called_a_proof():
    m, count, goal = Module(), Signal(40), Signal()
    m.d.sync += count.eq(count + 1)
    m.d.comb += goal.eq(count.all())
    gates = Gates(read(m))
    with pytest.raises(Undecided):
        prove(Question(bit := gates.wire("goal")[0], gates.flip_flops([bit])), 0.2, 5)
