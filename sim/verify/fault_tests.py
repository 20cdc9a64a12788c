"""The built-in tests for finding faults.

Each scenario writes one test, and has a seeded generator of its own for any choices.
"""

import random
from collections.abc import Callable, Iterator
from itertools import combinations

from ...engine import Position
from ...engine.protocol import encode, spell
from ...engine.rules import EMPTY, SEATS, other
from ..device.circuit import Circuit
from ..models.uart import frame_bits
from .pin_tests import PinTest
from .script import attempt

Scenario = Callable[[PinTest, Circuit, random.Random], None]
CONSOLES = "keys_x", "keys_o"
CHIP_TESTS = 7
"""How many tests are of the on-chip player's moves, each with other openings."""
CASE_BIT = 5
"""The bit in which a lower-case letter differs from its capital."""


def built_in(circuit: Circuit) -> Iterator[PinTest]:
    """The tests, with those that find most first, since a fault once found is not simulated
    again."""
    scenarios: list[Scenario] = [
        _each_command,
        _keys,
        _bursts,
        _wins,
        _near_misses,
        _bad_lines,
        _resets,
        _checksums,
    ]
    if circuit.chip_player:
        scenarios += [_chip_moves] * CHIP_TESTS
    for seed, scenario in enumerate(scenarios):
        test = PinTest(circuit)
        scenario(test, circuit, random.Random(seed))
        yield test


def _each_command(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    test.ask("I", "O1", "x 1", "O1", "O0", "?", "$N*6A", "Z", "AO", "A-")
    for number, console in enumerate(CONSOLES):
        test.press(console, 1 << (number % circuit.geometry.cells))
        test.wait(1.1)


def _keys(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    keys = [1 << place for place in range(circuit.geometry.cells)]
    _game_by_keys(test, keys, keys, rng)
    _game_by_keys(test, keys[1:] + keys[:1], keys, rng)
    _several_keys(test, circuit, keys)
    _presses_of_each_length(test, circuit)


def _game_by_keys(test: PinTest, moves: list[int], keys: list[int], rng: random.Random) -> None:
    """A new game with these moves, and stray presses among them."""
    test.press("key_new", 1)
    test.wait()
    mover, waiter = CONSOLES
    for key in moves:
        test.press(mover, key)
        test.press(mover, rng.choice(keys))  # these wait for the report, or find no room
        test.wait(0.1)
        test.press(mover, rng.choice(keys))
        test.press(waiter, key)
        test.wait(3.1)
        mover, waiter = waiter, mover


def _several_keys(test: PinTest, circuit: Circuit, keys: list[int]) -> None:
    for console in CONSOLES:
        for one, another in combinations(keys, 2):
            test.press(console, one | another)
        for key in keys:  # all keys must come up first
            test.hold(test.steady_cycles, **{console: sum(keys)})
            test.press(console, key, cycles=15 * circuit.timing.divisor)


def _presses_of_each_length(test: PinTest, circuit: Circuit) -> None:
    """From one cycle to just past the debounce time, and then a long one."""
    debounce = circuit.timing.debounce_cycles
    for pin in *CONSOLES, "key_new":
        for cycles in *range(1, debounce + 3), 400:
            test.press(pin, 1, cycles)
            if cycles > debounce:
                test.wait()


def _bursts(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Lines that come faster than they are answered, and then keys on top of them."""
    for size in 6, 14, 25:
        moves = [f"{SEATS[n % 2]}{rng.randrange(2 * circuit.geometry.cells)}" for n in range(size)]
        lines = [rng.choice([move, move, move, "?", "I", "N", "A-", "AO"]) for move in moves]
        test.send("".join(f"{line}\r" for line in lines).encode())
        test.press("key_new", 1)
        test.press("keys_x", 1)
        test.wait(min(size, 16) + 2)


def _random_game(circuit: Circuit, rng: random.Random) -> tuple[list[str], Position]:
    """The host's lines for a whole game, and its last position."""
    position = Position.start(circuit.geometry)
    moves = []
    while not position.over:
        cell = rng.choice(position.legal_moves())
        moves.append(f"{position.to_move}{cell}")
        position = position.play(cell)
    return moves, position


def _wins(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Each line for each side, and draws that leave each cell for last."""
    seen: set[object] = set()
    for _ in range(2000):
        moves, end = _random_game(circuit, rng)
        lines = _last_movers_lines(end)
        ending = (end.result, *lines) if lines else moves[-1]
        if len(lines) > 1 or ending in seen:
            continue
        seen.add(ending)
        too_late = end.cells.index(EMPTY) + 1 if EMPTY in end.cells else 1
        test.ask(*moves, f"{end.to_move}{too_late}", "N")


def _last_movers_lines(position: Position) -> list[tuple[int, ...]]:
    mark = other(position.to_move)
    lines = position.geometry.lines
    return [line for line in lines if all(position.cells[cell - 1] == mark for cell in line)]


def _near_misses(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Commands with one bit wrong, and numbers and checksums of every kind."""
    _one_bit_wrong(test, circuit)
    _numbers(test, rng)
    _checksum_digits(test)
    test.ask("X", "X*58", "$X1", "N1", "?*3", "?*3F0", "?*3f", "$", "$$?", "A", "X0001", "AX1")


def _one_bit_wrong(test: PinTest, circuit: Circuit) -> None:
    for line in b"X1", b"O 8", b"$?*1B":
        for _, flipped in _each_flip(line):
            test.send(flipped + b"\n")
            test.wait()
    for line in b"N\n", b"I\r", b"AX\n", b"AO\n", b"A-\r":
        seats_the_chip = circuit.chip_player and line in (b"AX\n", b"AO\n")
        for bit, flipped in _each_flip(line):
            test.send(flipped + b"\n")
            test.wait(1.1)
            if seats_the_chip and bit == CASE_BIT:  # the command may still hold, so undo it
                test.ask("A-", "N")


def _each_flip(line: bytes) -> Iterator[tuple[int, bytearray]]:
    """The line with each of its bits inverted in turn, after that bit's place in its byte."""
    for place in range(len(line)):
        for bit in range(8):
            flipped = bytearray(line)
            flipped[place] ^= 1 << bit
            yield bit, flipped


def _numbers(test: PinTest, rng: random.Random) -> None:
    """Small numbers, and large ones that would be a cell if they were cut short."""
    just_past_powers = [2**n + 1 for n in range(5, 10)]
    for number in *range(20), *just_past_powers, 161, 999, 1001:
        seat = rng.choice("XOxo")
        digits = rng.randint(1, 3)
        test.send(encode(f"{seat}{number:0{digits}}"))
        test.wait()


def _checksum_digits(test: PinTest) -> None:
    """A checksum that ends in each hexadecimal digit, and in the characters next to those."""
    for character in "0123456789:@ABCDEFG`afg":  # right for one of these, or for none
        value = int(character, 36) % 16 if character.isalnum() else 0
        ending = b"%X\n" % value
        commands = (encode(f"X{number}") for number in range(999))
        command = next(each for each in commands if each.endswith(ending))
        test.send(command.removesuffix(ending) + character.encode() + b"\n")
        test.wait()


def _bad_lines(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """Breaks, false start bits, spikes, and a sender at the wrong speed."""
    bit_cycles = circuit.timing.divisor
    for start in b"", b"$", b"X", b"A", b"?*", b"?*3", b"?*3F":
        test.send(start)
        test.hold(13 * bit_cycles, host_rx=0)  # a break
        test.hold(bit_cycles, host_rx=1)
        test.ask("")
    for cycles in range(1, bit_cycles):
        test.hold(cycles, host_rx=0)
        test.hold(11 * bit_cycles, host_rx=1)
        test.ask("?")
    levels = frame_bits(ord("?")) + frame_bits(ord("\n"))
    for spike in range(bit_cycles):  # in every bit
        for level in levels:
            test.hold(spike, host_rx=level)
            test.hold(1, host_rx=1 - level)
            test.hold(bit_cycles - spike - 1, host_rx=level)
        test.wait(1.1)
    for stretch in 0.94, 0.96, 1.04, 1.06:
        test.send(b"X 1*49\n\n", stretch)
        test.wait(2)


def _resets(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """A reset while a line, a press or a report is under way."""
    text = b"X1\nO2\n$X1"
    for _ in range(12):
        test.send(text[: rng.randint(3, len(text))])
        test.hold(test.steady_cycles, keys_x=1, keys_o=1, key_new=rng.randrange(2))
        test.hold(rng.randrange(12 * circuit.timing.divisor), keys_x=0, keys_o=0, key_new=0)
        test.reset()
        test.ask("?")


def _checksums(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """A report with each checksum that random games can bring."""
    seen: set[bytes] = set()
    for _ in range(300):
        position = Position.start(circuit.geometry)
        lines = []
        checksums = set()
        while not position.over:
            step = attempt(position, rng.choice(SEATS), rng.randrange(circuit.geometry.cells + 1))
            _, _, checksum = spell("H", step.verdict, step.after).rpartition(b"*")
            if step.accepted or checksum not in seen:
                lines.append(str(step))
                checksums.add(checksum)
            position = step.after
        if checksums - seen:
            seen |= checksums
            test.ask(*lines, "N")


def _chip_moves(test: PinTest, circuit: Circuit, rng: random.Random) -> None:
    """The on-chip player takes both seats, from random openings."""
    for _ in range(15):
        moves, _ = _random_game(circuit, rng)
        opening = moves[: rng.randrange(len(moves))]
        test.ask(*opening)
        test.hold(1, auto_x=1, auto_o=1)
        test.wait(circuit.geometry.cells - len(opening))
        test.hold(1, auto_x=0, auto_o=0)
        test.reset()
    test.ask("AX", "?", "AO", "X2", "?", "A-")
