"""A device with one wire stuck, and whether a student has named it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

from ..engine import Geometry, InputError
from ..sim import SimulatedDevice
from .verdict import Finding

PINS = "cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw"
MAX_PRESSES = 200


@dataclass(frozen=True)
class Fault:
    wire: str
    """Its path, with the bit where it is one of several: ``console_x.encoder.number[2]``."""
    level: int

    def plant(self, device: SimulatedDevice, present: bool = True) -> None:
        path, _, bit = self.wire.rstrip("]").partition("[")
        if present:
            device.simulation.force(path, -self.level, bits=1 << int(bit or 0))
        else:
            device.simulation.release(path)


def faults() -> list[Fault]:
    """Those that may be planted. Each shows at the pins."""
    found = []
    for seat, row in product("xo", "123"):
        decoder = f"controller.decoder_{seat}_{row}"
        found += [Fault(f"{decoder}.f{n}", level) for n in "123" for level in (0, 1)]
        found += [Fault(f"{decoder}.x{n}", level) for n in "12" for level in (0, 1)]
        cell = f"controller.active_row_{row}.tri_bi_trigger.bi_trigger_{{}}.rs_trigger_{seat}"
        found += [Fault(f"{cell.format(n)}.r", 0) for n in "123"]
    for seat in "xo":
        found += [Fault(f"console_{seat}.encoder.number[{bit}]", 0) for bit in range(4)]
        found += [Fault(f"controller.win_logic.lines_{seat}[{line}]", 0) for line in range(8)]
    return found


def planted(chance: Random | None) -> Fault:
    return (chance or Random(0)).choice(faults())


def parse_presses(text: str) -> list[str]:
    presses = re.findall(r"[^\s,;]+", text.lower())
    if len(presses) > MAX_PRESSES:
        raise InputError(f"the limit is {MAX_PRESSES} presses")
    for press in presses:
        if not re.fullmatch(r"n|[xo]?[1-9]", press):
            raise InputError(
                f"cannot read {press!r}: write a key, as in 5, x5 or o5, or n for a new game"
            )
    return presses


def press_all(
    device: SimulatedDevice, presses: Iterable[str]
) -> Iterator[tuple[str, dict[str, int]]]:
    """Each press, with its console named, and the pins once it has been dealt with."""
    simulation = device.simulation
    for press in presses:
        if press == "n":
            device.press_new()
        else:
            press = press if len(press) > 1 else "xo"[simulation.get("turn_o")] + press
            device.press(press[0], int(press[1]))
        simulation.run(200e9 / device.timing.baud)  # the report goes out
        yield press.upper(), {pin: simulation.get(pin) for pin in PINS}


def describe(pins: dict[str, int]) -> str:
    """A cell that holds both marks is shown as #."""
    cells = "".join(
        ".XO#"[(pins["cells_x"] >> n & 1) + 2 * (pins["cells_o"] >> n & 1)] for n in range(9)
    )
    return " ".join(
        [f"{cells[:3]}/{cells[3:6]}/{cells[6:]}", *(pin for pin in PINS[2:] if pins[pin])]
    )


def probes() -> Iterator[list[str]]:
    """For each line, a game that X wins on it and one that O does, and then a new game."""
    lines = Geometry.parse("3x3").lines
    for line in lines:
        rest = [cell for cell in range(1, 10) if cell not in line]
        a, b, c = next(
            each for each in zip(rest, rest[1:], rest[3:], strict=False) if each not in lines
        )
        for game in (line[0], a, line[1], b, line[2]), (a, line[0], b, line[1], c, line[2]):
            yield [*map(str, game), "n"]


def difference(
    device: SimulatedDevice, one: Fault | None, other: Fault
) -> tuple[list[str], str, str] | None:
    """The fewest presses found after which two faults give different pins, and those pins."""
    start, found = device.simulation.snapshot(), []
    for game in probes():
        seen = []
        for fault in one, other:
            if fault:
                fault.plant(device)
            seen.append([describe(pins) for _, pins in press_all(device, game)])
            if fault:
                fault.plant(device, present=False)
            device.simulation.restore(start)
        found += [
            (game[: n + 1], a, b) for n, (a, b) in enumerate(zip(*seen, strict=True)) if a != b
        ]
    return min(found, key=lambda each: len(each[0]), default=None)


def judge(text: str, chance: Random | None) -> Finding:
    said = re.sub(r"#.*", "", text.lower())
    wires = re.findall(r"wire\s*[:=][ \t]*`?(?:tribit\.)?([\w.]+(?:\[\d\])?)", said)
    levels = re.findall(r"stuck[ _-]*at[ \t]*[:=]?[ \t]*([01])\b", said)
    if len(wires) != 1 or len(levels) != 1:
        return Finding(
            "fault", False, "write one line `wire: PATH`, and one line `stuck at: 0` or 1"
        )
    guess, fault = Fault(wires[0], int(levels[0])), planted(chance)
    if guess == fault:
        return Finding("fault", True, f"{guess.wire} is stuck at {guess.level}")
    if guess.wire not in {each.wire for each in faults()}:
        return Finding("fault", False, f"{guess.wire:.80} is not among the suspects on the sheet")
    if found := difference(SimulatedDevice(timing="lab", debug=True), guess, fault):
        presses, theirs, actual = found
        details = [
            f"After the presses {','.join(presses)}:",
            f"with that fault  {theirs}",
            f"your device      {actual}",
        ]
    else:
        details = [
            "Hint: It looks much the same at the pins. In the waveform, find the first "
            "wire that its own inputs do not explain."
        ]
    return Finding("fault", False, "that is not the fault", details)
