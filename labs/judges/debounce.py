"""A debouncer may take a few clocks more or less, but must never pass on a short pattern."""

import random

import numpy as np

from ...netlist.readers import GateList
from ..course import SLACK
from ..task import Part
from ..verdict import Finding
from .trials import Fault, try_out, unsynchronised


def _trials(width: int, cycles: int) -> list[list[int]]:
    """The keys that are down, cycle by cycle."""
    chance, long, length = random.Random(0), cycles + SLACK + 2, 10 * (cycles + SLACK)
    keys = [1 << bit for bit in range(width)]
    plans = [[(key, long), (0, long)] for key in keys]
    plans += [[(key, short)] for short in (1, cycles // 2, cycles - 1) for key in keys]
    for key in keys:
        plans.append([(key, long), (0, cycles - 1), (key, long)])
        plans.append([(key, cycles - 1), (0, 1)] * 3)
        plans.append([(key, cycles - 1), (key ^ keys[0] ^ keys[-1], cycles - 1), (0, long)])
        plans.append([(key, length - 3 * long), (0, long)])
    times = 1, 2, 3, cycles // 2, cycles - 2, cycles - 1, long, long + cycles
    for _ in range(150):
        choices = [0, chance.choice(keys), *(chance.getrandbits(width) for _ in range(2))]
        plans.append([(chance.choice(choices), chance.choice(times)) for _ in range(40)])
    held = ([pattern for pattern, time in plan for _ in range(time)] for plan in plans)
    return [([0, 0, *trial] + [0] * length)[:length] for trial in held]


def judge(part: Part, answer: GateList) -> Finding:
    width, cycles = part.parameters["width"], part.parameters["cycles"]
    trials, up = _trials(width, cycles), ((1 << width) - 1) * bool(part.inverted)
    raw = np.array(trials * 2).T ^ up

    def check(trial: int, seen: dict[str, list[int]]) -> Fault | None:
        earned: dict[int, int] = {}  # the last cycle in which each pattern had stood long enough
        before, stood, shown = 0, 0, 0
        for cycle, (keys, steady) in enumerate(zip(trials[trial], seen["steady"], strict=True)):
            if steady != shown and cycle - earned.get(steady, -2 * SLACK) > SLACK:
                return (
                    cycle,
                    f"steady is {steady:0{width}b}, expected {shown:0{width}b}",
                    (
                        f"That pattern had not stood for {cycles} clocks. Start the timer "
                        "again at every change of any key."
                    ),
                )
            if stood >= cycles + SLACK and steady != before:
                return (
                    cycle,
                    f"steady is {steady:0{width}b}, expected {before:0{width}b}",
                    (
                        f"That pattern has stood for {stood} clocks. Is the timer wide enough, "
                        "and are releases passed on too?"
                    ),
                )
            before, stood, shown = keys, stood + 1 if keys == before else 1, steady
            if stood >= cycles:
                earned[keys] = cycle
        return None

    finding = try_out(
        part,
        answer,
        len(trials),
        len(raw),
        {"raw": up},
        lambda cycle, _: {"raw": raw[cycle]},
        check,
    )
    return (finding.passed and unsynchronised(part, answer, "raw")) or finding
