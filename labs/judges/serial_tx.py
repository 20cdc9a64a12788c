"""A transmitter may start when it likes, within reason, but every bit must be exact."""

import numpy as np

from ...netlist.readers import GateList
from ...sim.models.uart import frame_bits
from ..task import Part
from ..verdict import Finding
from .trials import Fault, Signals, try_out

BYTES = [0x4B, *range(256)]
"""The first is shown most often, so it reads differently from each end."""


def frame_of(byte: int, msb_first: bool) -> list[int]:
    return frame_bits(int(f"{byte:08b}"[::-1], 2) if msb_first else byte)


def judge(part: Part, answer: GateList) -> Finding:
    divisor, trials, chance = part.parameters["divisor"], len(BYTES), np.random.default_rng(0)
    count = 3 if divisor < 50 else 2
    queue = np.tile(np.vstack([BYTES, chance.integers(0, 256, (count, trials))]), 2)
    # Half of the trials offer each byte at once, and the rest after a pause.
    pauses = np.tile(
        chance.integers(0, 14 * divisor, (count + 1, trials)) * (np.arange(trials) % 2), 2
    )
    pauses[0] %= 2 * divisor
    lanes = np.arange(2 * trials)
    taken, due = np.zeros_like(lanes), pauses[0] + 2

    def drive(cycle: int, last: Signals) -> Signals:
        gone = last["data_valid"] & last["data_ready"]
        taken[:] += gone
        due[:] = np.where(gone, cycle + pauses[taken, lanes], due)
        valid = (cycle >= due) & (taken < count)
        return {
            "data_payload": np.where(valid, queue[taken, lanes], ~queue[taken - 1, lanes] & 255),
            "data_valid": valid * 1,
        }

    def check(trial: int, seen: dict[str, list[int]]) -> Fault | None:
        waiting: list[int] = []
        levels: list[int] = []
        byte = idle = 0
        pins = (seen[name] for name in ("data_payload", "data_valid", "data_ready", "tx"))
        for cycle, (payload, valid, ready, tx) in enumerate(zip(*pins, strict=True)):
            if valid and ready:
                waiting.append(payload)
            if not levels and not tx:
                if not waiting:
                    return (
                        cycle,
                        "tx is 0, expected 1",
                        "No byte has been taken that is still to send, so the line must idle high.",
                    )
                byte, idle = waiting.pop(0), 0
                levels = [
                    level for level in frame_of(byte, part.msb_first)[::-1] for _ in range(divisor)
                ]
            if levels and tx != levels.pop():
                bit, clock = divmod(10 * divisor - 1 - len(levels), divisor)
                name = {0: "the start bit", 9: "the stop bit"}.get(bit, f"data bit {bit} of 8")
                hint = (
                    f"Each bit lasts exactly {divisor} clocks, the stop bit too. Check the "
                    "order of "
                    "the bits, and store the byte as it is taken: data_payload changes afterwards."
                )
                return (
                    cycle,
                    f"tx is {tx}, expected {1 - tx}, {clock} clocks into {name} of 0x{byte:02X}",
                    hint,
                )
            idle = idle + 1 if not levels and (waiting or valid) else 0
            if idle > 2 * divisor + 1:
                return (
                    cycle,
                    "tx is 1, expected a start bit",
                    (
                        "A byte is waiting. data_ready must be high when, and only when, one "
                        "is stored."
                    ),
                )
        return None

    cycles = (15 * count + 2) * divisor
    return try_out(part, answer, trials, cycles, {"data_payload": 0, "data_valid": 0}, drive, check)
