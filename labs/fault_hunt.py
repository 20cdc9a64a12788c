"""A device with one wire stuck, and whether a student has named it.

A wrong guess is answered with evidence. The same short games are played on a device with the
guessed fault and on one with the real fault, and the student is shown the fewest presses after
which the two differ at the pins.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

from ..engine import Geometry, InputError
from ..sim import SimulatedDevice
from .verdict import Finding

STATUS_PINS = "turn_o", "x_wins", "o_wins", "draw"
PINS = "cells_x", "cells_o", *STATUS_PINS
MAX_PRESSES = 200
REPORT_BITS = 200
"""Bit times in which the device's report of a move goes out on the serial line."""
NEW_GAME = "n"
"""The press of the new-game key."""
_MARKS = {(0, 0): ".", (1, 0): "X", (0, 1): "O", (1, 1): "#"}
"""By a cell's bits in ``cells_x`` and ``cells_o``."""


@dataclass(frozen=True)
class Fault:
    """One bit of the device, stuck at 0 or 1."""

    wire: str
    """Its path, with the bit where it is one of several: ``console_x.encoder.number[2]``."""
    level: int

    def plant(self, device: SimulatedDevice) -> None:
        """Holds the bit at its level, until ``remove``."""
        path, bit = self.path_and_bit()
        device.simulation.force(path, self.level << bit, bits=1 << bit)

    def remove(self, device: SimulatedDevice) -> None:
        """Gives the wire back to its driver."""
        path, _ = self.path_and_bit()
        device.simulation.release(path)

    def path_and_bit(self) -> tuple[str, int]:
        path, _, bit = self.wire.rstrip("]").partition("[")
        return path, int(bit or 0)


def faults() -> list[Fault]:
    """The faults that may be planted. Each shows at the pins.

    A student's fault is drawn by its place in this list, so the order must not change.
    """
    found = []
    for seat, row in product("xo", "123"):
        for port in "f1", "f2", "f3", "x1", "x2":
            wire = f"controller.decoder_{seat}_{row}.{port}"
            found += [Fault(wire, 0), Fault(wire, 1)]
        for column in "123":
            cell = f"controller.active_row_{row}.tri_bi_trigger.bi_trigger_{column}"
            found.append(Fault(f"{cell}.rs_trigger_{seat}.r", 0))
    for seat in "xo":
        found += [Fault(f"console_{seat}.encoder.number[{bit}]", 0) for bit in range(4)]
        found += [Fault(f"controller.win_logic.lines_{seat}[{line}]", 0) for line in range(8)]
    return found


def planted(chance: Random | None) -> Fault:
    """The fault of a student's variant. Without a variant, it is the same for everyone."""
    return (chance or Random(0)).choice(faults())


def parse_presses(text: str) -> list[str]:
    """Splits text such as ``5, o1, n`` into presses, or raises InputError."""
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
    """Yields each press, with its console named, and the pins once it has been dealt with.

    A bare number is pressed on the console of the side to move.
    """
    simulation = device.simulation
    for press in presses:
        if press.isdigit():
            side_to_move = "o" if simulation.get("turn_o") else "x"
            press = side_to_move + press
        if press == NEW_GAME:
            device.press_new()
        else:
            seat, cell = press
            device.press(seat, int(cell))
        simulation.run(REPORT_BITS * 1e9 / device.timing.baud)
        yield press.upper(), {pin: simulation.get(pin) for pin in PINS}


def describe(pins: dict[str, int]) -> str:
    """The field and the status pins that are high, as in ``X../.O./..X turn_o``.

    A cell that holds both marks is shown as #.
    """
    cells = ""
    for bit in range(9):
        x = pins["cells_x"] >> bit & 1
        o = pins["cells_o"] >> bit & 1
        cells += _MARKS[x, o]
    field = f"{cells[:3]}/{cells[3:6]}/{cells[6:]}"
    high = [pin for pin in STATUS_PINS if pins[pin]]
    return " ".join([field, *high])


def probes() -> Iterator[list[str]]:
    """For each line, a game that X wins on it and one that O does. Each ends with a new game."""
    lines = Geometry.parse("3x3").lines
    for line in lines:
        others = [cell for cell in range(1, 10) if cell not in line]
        triples = zip(others, others[1:], others[3:], strict=False)
        loser = next(triple for triple in triples if triple not in lines)
        x_wins = line[0], loser[0], line[1], loser[1], line[2]
        o_wins = loser[0], line[0], loser[1], line[1], loser[2], line[2]
        for game in x_wins, o_wins:
            yield [*map(str, game), NEW_GAME]


class Difference(NamedTuple):
    """Presses that tell two faults apart, and the pins that each gives, as ``describe`` does."""

    presses: list[str]
    with_first: str
    with_second: str


def difference(device: SimulatedDevice, first: Fault | None, second: Fault) -> Difference | None:
    """The fewest presses among the probes that tell two faults apart, or ``None`` if none do.

    ``first`` may be ``None`` for a sound device. The device is left in the state that it was in.
    """
    found = []
    for game in probes():
        pins = zip(_play(device, first, game), _play(device, second, game), strict=True)
        for count, (with_first, with_second) in enumerate(pins, 1):
            if with_first != with_second:
                found.append(Difference(game[:count], with_first, with_second))
    return min(found, key=lambda each: len(each.presses), default=None)


def _play(device: SimulatedDevice, fault: Fault | None, presses: list[str]) -> list[str]:
    """The pins after each press, with the fault planted. The device is then put back."""
    start = device.simulation.snapshot()
    if fault:
        fault.plant(device)
    seen = [describe(pins) for _, pins in press_all(device, presses)]
    if fault:
        fault.remove(device)
    device.simulation.restore(start)
    return seen


def _parse_guess(text: str) -> Fault | None:
    """The fault that an answer names, or ``None`` unless it has one wire and one level."""
    said = re.sub(r"#.*", "", text.lower())
    wires = re.findall(r"wire\s*[:=][ \t]*`?(?:tribit\.)?([\w.]+(?:\[\d\])?)", said)
    levels = re.findall(r"stuck[ _-]*at[ \t]*[:=]?[ \t]*([01])\b", said)
    if len(wires) != 1 or len(levels) != 1:
        return None
    return Fault(wires[0], int(levels[0]))


def judge(text: str, chance: Random | None) -> Finding:
    """Passes an answer only if it names both the wire and the level of the planted fault."""
    guess = _parse_guess(text)
    if guess is None:
        return Finding(
            "fault", False, "write one line `wire: PATH`, and one line `stuck at: 0` or 1"
        )
    fault = planted(chance)
    if guess == fault:
        return Finding("fault", True, f"{guess.wire} is stuck at {guess.level}")
    if guess.wire not in {suspect.wire for suspect in faults()}:
        return Finding("fault", False, f"{guess.wire:.80} is not among the suspects on the sheet")
    return Finding("fault", False, "that is not the fault", _evidence_against(guess, fault))


def _evidence_against(guess: Fault, fault: Fault) -> list[str]:
    found = difference(SimulatedDevice(timing="lab", debug=True), guess, fault)
    if found is None:
        return [
            "Hint: It looks much the same at the pins. In the waveform, find the first "
            "wire that its own inputs do not explain."
        ]
    return [
        f"After the presses {','.join(found.presses)}:",
        f"with that fault  {found.with_first}",
        f"your device      {found.with_second}",
    ]
