"""What `lab start` writes: the sheet, its figures and the starter."""

import random
from pathlib import Path
from string import Template

import numpy as np

from ..explain.formats import files_of, markdown_items
from ..explain.nor_latch import NorLatch
from ..explain.sections import Explanation
from ..hdl import make_block
from ..netlist.from_amaranth import read
from ..sim import SimulatedDevice, play_game
from .feedback import figure_of
from .judges.serial_tx import frame_of
from .judges.wiring import Runs
from .starters import starter
from .task import Lab, Part
from .verdict import Rows


def handout(lab: Lab, student: str, language: str) -> dict[str, bytes]:
    """By path: the starter, then the sheet, then its figures."""
    name, text = starter(lab, student, language)
    stem, parts = Path(name).stem, lab.parts(student)
    block, game, shown = lab.example
    design = read(NorLatch() if block == "nor_latch" else make_block(block, game, "lab"))
    explanation = Explanation(design, block.replace(":", "_"))
    sections = [section for part in shown.split() for section in explanation.sections(part)]
    figures = dict(files_of(f"figures/{stem}", "", sections, ["svg"]))
    rows = _example_run(parts[-1]) if parts else _example_move(by_key=lab.name == "fault-hunt")
    figures[f"figures/{stem}_waveform.svg"] = figure_of(rows).drawing.svg().encode()

    option = f" --student {student}" * bool(student)
    sheet = Template(
        (Path(__file__).parent / "sheets" / f"{lab.name}.md").read_text("utf-8")
    ).substitute(
        title=f"Lab `{lab.name}`: {lab.title}" + f" (for `{student}`)" * bool(student),
        task="\n\n".join(f"**`{part.name}`.** {part.text}" for part in parts),
        figures="\n\n".join(
            item
            for each in sections
            for item in (f"### {each.title}", *markdown_items(f"figures/{stem}", each))
        ),
        waveform=(
            f"![A waveform](figures/{stem}_waveform.svg)\n\nEach clock cycle is drawn as a "
            "microsecond."
        ),
        file=name,
        check=f"tribit lab check {lab.name} {name}",
        student=option,
        in_game="Your variant differs from the device's block, so first make a copy that follows "
        "the task with no student ID. Then"
        if student
        else "Now",
    )
    return {name: text.encode(), f"{stem}.md": sheet.encode()} | figures


def _stimulus(part: Part) -> list[dict[str, int]]:
    if part.judge == "debounce":
        time, up = part.parameters["cycles"] + 8, -len(part.inverted)
        plan = (0, 4), (1, 2), (0, 2), (1, 3), (0, 2), (1, time), (0, 3), (1, 2), (0, time)
        return [{"raw": keys ^ up} for keys, cycles in plan for _ in range(cycles)]
    if part.judge == "serial_rx":
        bits = [1, *frame_of(5, part.msb_first), 1]
        return [{"rx": bit} for bit in bits for _ in range(part.parameters["divisor"])]
    if part.judge == "serial_tx":
        time = part.parameters["divisor"]
        return [{"data_payload": 0x35, "data_valid": n == time} for n in range(12 * time)]
    chance, widths = random.Random(1), part.ports("in")
    steps = [
        {
            name: sparse_value(chance, name, width) ^ -(name in part.inverted)
            for name, width in widths.items()
        }
        for _ in range(12)
    ]
    if part.name == "decoder":
        return [{name: number >> bit for bit, name in enumerate(widths)} for number in range(16)]
    for step in steps[: 8 * (part.name == "win_logic")]:
        step["cells_x"] = chance.getrandbits(widths["cells_x"])
        step["cells_o"] = ~step["cells_x"] & (chance.choice([-1, chance.getrandbits(16)]))
    return steps[:8] if max(widths.values()) > 6 else steps


def sparse_value(chance: random.Random, name: str, width: int) -> int:
    """Mostly one bit or none, as in a game."""
    if width == 1:
        return int(chance.random() < (0.15 if name in ("clear", "over", "r") else 0.5))
    one = 1 << chance.randrange(width)
    return chance.choice([0, one, one, one, one | 1 << chance.randrange(width)])


def _example_run(part: Part) -> Rows:
    runs, widths = Runs(part.gates, 1), part.ports("in") | part.ports("out")
    rows: Rows = {name: (width, []) for name, width in widths.items()}
    steps = _stimulus(part)
    for step in [steps[0] | {"rst": 1}] * 4:
        runs.step({name: np.array([int(value)]) for name, value in step.items()})
    for step in steps:
        inputs = {name: np.array([int(value)]) for name, value in (step | {"rst": 0}).items()}
        for name, value in (inputs | runs.step(inputs)).items():
            if name in rows:
                rows[name][1].append(int(value[0]) & (1 << widths[name]) - 1)
    return rows


def _example_move(by_key: bool) -> Rows:
    """X takes the centre of a sound device."""
    device = SimulatedDevice(timing="lab")
    simulation = device.simulation
    play_game(device, moves=[])
    inner = "arbiter.bus_x", "decoder_x_2.f2", "active_row_2.accepted"
    first = ["keys_x", "controller.line_x"] if by_key else ["host_rx"]
    paths = [*first, *(f"controller.{path}" for path in inner), "cells_x", "turn_o"]
    start, changes = simulation.cycle, {path: {0: simulation.get(path)} for path in paths}
    simulation.watch(paths, lambda cycle, path, value: changes[path].update({cycle - start: value}))
    if by_key:
        device.press("x", 5)
    else:
        device.line.write(b"X5\n")
    simulation.tick(40)
    rows: Rows = {}
    for path, changed in changes.items():
        values = [changed[0]]
        for cycle in range(1, max(changes["turn_o"]) + 30):
            values.append(changed.get(cycle, values[-1]))
        rows[path.removeprefix("controller.")] = simulation.width(path), values
    return rows
