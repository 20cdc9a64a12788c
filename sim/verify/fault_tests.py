"""Tests for finding faults: what to do to the device's input pins, clock by clock.

A test has no expected answers. A fault is found if any output pin ever differs from a sound
device's.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

from ...engine import InputError, Position
from ...engine.protocol import encode, spell
from ...engine.rules import SEATS, other
from ..device.circuit import Circuit
from ..models.uart import frame_bits
from .script import attempt

MAX_FILE_BYTES = 20_000


class PinTest:
    """Starts at power-up."""

    def __init__(self, circuit: Circuit) -> None:
        self.changes: dict[int, dict[str, int]] = defaultdict(dict)
        self.cycles = 0
        self._bit, self._debounce = circuit.timing.divisor, circuit.timing.debounce_cycles
        self._report = 10 * self._bit * (max(circuit.geometry.cells, 9) + 10)

    def hold(self, cycles: int, **pins: int) -> None:
        self.changes[self.cycles] |= pins
        self.cycles += cycles

    def send(self, data: bytes | bytearray, stretch: float = 1) -> None:
        start = self.cycles
        for number, bit in enumerate((bit for byte in data for bit in frame_bits(byte)), 1):
            self.hold(start + round(number * self._bit * stretch) - self.cycles, host_rx=bit)

    def wait(self, reports: float = 1) -> None:
        self.hold(round(reports * self._report))

    def ask(self, *lines: str) -> None:
        for line in lines:
            self.send(line.encode() + b"\n")
            self.wait()

    def press(self, pin: str, keys: int, cycles: int | None = None) -> None:
        self.hold(cycles or self._debounce + 8, **{pin: keys})
        self.hold(self._debounce + 8, **{pin: 0})

    def reset(self) -> None:
        self.hold(1, rst=1)
        self.hold(1, rst=0)


def read_test(circuit: Circuit, file: Path) -> PinTest:
    """A line is ``press x 5``, ``press o 1 2``, ``press new`` or ``reset``; or else it is text for
    the host's line."""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_FILE_BYTES} bytes")
    test = PinTest(circuit)
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
        match re.findall(r"[^\s,;]+", line.partition("#")[0].lower()):
            case []:
                continue
            case ["reset"]:
                test.reset()
            case ["press", "new"]:
                test.press("key_new", 1)
            case ["press", "x" | "o" as seat, *keys] if keys and all(
                key.isdecimal() and 1 <= int(key) <= circuit.geometry.cells for key in keys
            ):
                test.press(f"keys_{seat}", sum({1 << int(key) - 1 for key in keys}))
            case ["press", *_]:
                raise InputError(f"{file}:{number}: write press new, or as in press x 5")
            case _:
                test.send(line.partition("#")[0].strip().encode() + b"\n")
        test.wait(1.1)
    if not test.cycles:
        raise InputError(f"{file} holds no test")
    return test


def built_in(circuit: Circuit) -> Iterator[PinTest]:
    """Those that find most come first, since a fault once found is not simulated again."""
    parts: list[Callable[[PinTest, Circuit, random.Random], None]] = [
        _each_command,
        _keys,
        _bursts,
        _wins,
        _near_misses,
        _bad_lines,
        _resets,
        _checksums,
    ]
    for seed, part in enumerate(parts + [_chip_moves] * 7 * circuit.chip_player):
        part(test := PinTest(circuit), circuit, random.Random(seed))
        yield test


def _each_command(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    test.ask("I", "O1", "x 1", "O1", "O0", "?", "$N*6A", "Z", "AO", "A-")
    for seat in SEATS:
        test.press(f"keys_{seat.lower()}", 1 << SEATS.index(seat) % circuit.geometry.cells)
        test.wait(1.1)


def _keys(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    keys, debounce = [1 << n for n in range(circuit.geometry.cells)], circuit.timing.debounce_cycles
    for first in 0, 1:
        test.press("key_new", 1)
        test.wait()
        for turn, key in enumerate(keys[first:] + keys[:first]):
            pin = "keys_o" if turn % 2 else "keys_x"
            test.press(pin, key)
            test.press(pin, rng.choice(keys))  # these wait for the report, or find no room
            test.wait(0.1)
            test.press(pin, rng.choice(keys))
            test.press("keys_x" if turn % 2 else "keys_o", key)
            test.wait(3.1)
    for pin in "keys_x", "keys_o":
        for a, b in combinations(keys, 2):
            test.press(pin, a | b)
        for key in keys:  # all keys must come up first
            test.hold(debounce + 8, **{pin: sum(keys)})
            test.press(pin, key, 15 * circuit.timing.divisor)
    for pin in "keys_x", "keys_o", "key_new":
        for cycles in *range(1, debounce + 3), 400:
            test.press(pin, 1, cycles)
            test.wait(cycles > debounce)


def _bursts(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    for size in 6, 14, 25:
        moves = [f"{SEATS[n % 2]}{rng.randrange(2 * circuit.geometry.cells)}" for n in range(size)]
        lines = [rng.choice([move, move, move, "?", "I", "N", "A-", "AO"]) for move in moves]
        test.send("".join(f"{line}\r" for line in lines).encode())
        test.press("key_new", 1)
        test.press("keys_x", 1)
        test.wait(min(size, 16) + 2)


def _random_game(circuit: Circuit, rng: random.Random) -> tuple[list[str], Position]:
    position, moves = Position.start(circuit.geometry), []
    while not position.over:
        moves.append(f"{position.to_move}{(cell := rng.choice(position.legal_moves()))}")
        position = position.play(cell)
    return moves, position


def _wins(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Each line for each side, and draws that leave each cell for last."""
    ends: set[object] = set()
    for _ in range(2000):
        moves, end = _random_game(circuit, rng)
        lines = circuit.geometry.lines
        won = [line for line in lines if all(end.cells[c - 1] == other(end.to_move) for c in line)]
        if len(won) < 2 and (kind := (end.result, *won) if won else moves[-1]) not in ends:
            ends.add(kind)
            free = end.cells.find(".") + 1
            test.ask(*moves, f"{end.to_move}{free or 1}", "N")


def _near_misses(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Commands with one bit wrong, and numbers and checksums of every kind."""
    for line, places in (b"X1", (0, 1)), (b"O 8", (0, 1, 2)), (b"$?*1B", (0, 1, 2, 3, 4)):
        for place in places:
            for bit in range(8):
                flipped = bytearray(line)
                flipped[place] ^= 1 << bit
                test.send(flipped + b"\n")
                test.wait()
    for line in b"N\n", b"I\r", b"AX\n", b"AO\n", b"A-\r":
        for place, bit in ((place, bit) for place in range(len(line)) for bit in range(8)):
            flipped = bytearray(line)
            flipped[place] ^= 1 << bit
            test.send(flipped + b"\n")
            test.wait(1.1)
            test.ask(*["A-", "N"] * (circuit.chip_player and line[1:2] in b"XO" and bit == 5))
    for number in *range(20), *(2**n + 1 for n in range(5, 10)), 161, 999, 1001:
        test.send(encode(f"{rng.choice('XOxo')}{number:0{rng.randint(1, 3)}}"))
        test.wait()
    for digit in "0123456789:@ABCDEFG`afg":  # right for one of these, or for none
        value = int(digit, 36) % 16 if digit.isalnum() else 0
        line = next(x for n in range(999) if (x := encode(f"X{n}"))[-2:-1] == b"%X" % value)
        test.send(line[:-2] + digit.encode() + b"\n")
        test.wait()
    test.ask("X", "X*58", "$X1", "N1", "?*3", "?*3F0", "?*3f", "$", "$$?", "A", "X0001", "AX1")


def _bad_lines(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    bit = circuit.timing.divisor
    for start in b"", b"$", b"X", b"A", b"?*", b"?*3", b"?*3F":
        test.send(start)
        test.hold(13 * bit, host_rx=0)  # a break
        test.hold(bit, host_rx=1)
        test.ask("")
    for cycles in range(1, bit):
        test.hold(cycles, host_rx=0)
        test.hold(11 * bit, host_rx=1)
        test.ask("?")
    for spike in range(bit):  # in every bit
        for level in (level for byte in b"?\n" for level in frame_bits(byte)):
            test.hold(spike, host_rx=level)
            test.hold(1, host_rx=1 - level)
            test.hold(bit - spike - 1, host_rx=level)
        test.wait(1.1)
    for stretch in 0.94, 0.96, 1.04, 1.06:
        test.send(b"X 1*49\n\n", stretch)
        test.wait(2)


def _resets(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    for _ in range(12):
        test.send(b"X1\nO2\n$X1"[: rng.randint(3, 9)])
        test.hold(circuit.timing.debounce_cycles + 8, keys_x=1, keys_o=1, key_new=rng.randrange(2))
        test.hold(rng.randrange(12 * circuit.timing.divisor), keys_x=0, keys_o=0, key_new=0)
        test.reset()
        test.ask("?")


def _checksums(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """A report with each checksum that random games can bring."""
    seen: set[bytes] = set()
    for _ in range(300):
        position, lines = Position.start(circuit.geometry), []
        while not position.over:
            step = attempt(position, rng.choice(SEATS), rng.randrange(circuit.geometry.cells + 1))
            fresh = (checksum := spell("H", step.verdict, step.after)[-4:]) not in seen
            lines += [(str(step), checksum)] * (fresh or step.verdict == "+")
            position = step.after
        if not seen.issuperset(checksums := [checksum for _, checksum in lines]):
            seen.update(checksums)
            test.ask(*(line for line, _ in lines), "N")


def _chip_moves(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    for _ in range(15):
        moves, _ = _random_game(circuit, rng)
        opening = moves[: rng.randrange(len(moves))]
        test.ask(*opening)
        test.hold(1, auto_x=1, auto_o=1)
        test.wait(circuit.geometry.cells - len(opening))
        test.hold(1, auto_x=0, auto_o=0)
        test.reset()
    test.ask("AX", "?", "AO", "X2", "?", "A-")
