"""One game, again and again, with one fault each time somewhere on the host line.

The faults are applied to the levels on the wire, start and stop bits included, and the device is
the simulated circuit. Its answer to the same bits in the same state is worked out only once, which
is what makes a hundred thousand games affordable.
"""

from functools import cache

import pytest

from tribit.engine import Client, Position
from tribit.sim import SimulatedDevice
from tribit.sim.models.uart import frame_bits

CLOCKS = 8  # in a bit, at lab timing
GAME = [1, 5, 2, 3, 4, 7]  # X by keys, O by the host


def levels(data):
    return [bit for byte in data for bit in frame_bits(byte)]


def uart(bits):
    """What a PC makes of these levels: a byte after every falling edge, framing error or not."""
    bits, at, data = [1, *bits, *[1] * 10], 1, bytearray()
    while at < len(bits) - 10:
        if bits[at - 1] and not bits[at]:
            data.append(sum(bit << place for place, bit in enumerate(bits[at + 1 : at + 9])))
            at += 9
        at += 1
    return bytes(data)


class Circuit:
    def __init__(self):
        self.simulation = simulation = SimulatedDevice(timing="lab").simulation
        simulation._listeners.clear()  # the bench's own receiver cannot follow time going back
        self.edges = []
        simulation.watch("host_tx", lambda cycle, _, level: self.edges.append((cycle, level)))
        self.snapshots, self.marks = {}, {}
        self.first = self.keep()
        self.respond = cache(self.respond)

    def keep(self):
        snapshot = self.simulation.snapshot()
        state = snapshot._state[-1]
        if state not in self.snapshots:
            self.snapshots[state] = snapshot
            xs, os = self.simulation.get("cells_x"), self.simulation.get("cells_o")
            self.marks[state] = "".join(".XO"[(xs >> n & 1) + 2 * (os >> n & 1)] for n in range(9))
        return state

    def respond(self, state, pin, values):
        simulation = self.simulation
        simulation.restore(self.snapshots[state])
        self.edges.clear()
        simulation.schedule(pin, [(simulation.cycle + CLOCKS * n, v) for n, v in enumerate(values)])
        simulation.tick(100_000)
        runs = zip(self.edges, [*self.edges[1:], (simulation.cycle, 1)], strict=False)
        bits = [
            level for (at, level), (end, _) in runs for _ in range(min((end - at) // CLOCKS, 10))
        ]
        return self.keep(), uart(bits)


class FaultyLine:
    """Spoils the frame with one index, in one direction."""

    baud, latency = 115_200, 0

    def __init__(self, circuit, way=None, index=None, spoil=None):
        self.circuit, self.fault, self.spoil = circuit, (way, index), spoil
        self.state, self.time, self.waiting = circuit.first, 0, b""
        self.counts = {"to device": 0, "to host": 0}
        self.fields = []  # every position that the device has held

    def carry(self, way, data):
        first, self.counts[way] = self.counts[way], self.counts[way] + len(data)
        if way != self.fault[0] or not 0 <= (at := self.fault[1] - first) < len(data):
            return None
        return [*levels(data[:at]), *self.spoil(frame_bits(data[at])), *levels(data[at + 1 :])]

    def drive(self, pin, values):
        self.state, answer = self.circuit.respond(self.state, pin, values)
        self.fields.append(self.circuit.marks[self.state])
        spoiled = self.carry("to host", answer)
        self.waiting += answer if spoiled is None else uart(spoiled)

    def press(self, cell):
        self.drive("keys_x", (*[1 << cell - 1] * 4, 0))

    def now(self):
        return self.time

    def write(self, data):
        self.drive("host_rx", (*(self.carry("to device", data) or levels(data)), 1))

    def read(self, timeout):
        data, self.waiting = self.waiting, b""
        self.time += 0 if data else timeout + 1e-9
        return data


def play(line):
    client = Client(line)
    client.new_game()
    position, fields = Position.start(), ["........."]
    for cell in GAME:
        if position.to_move == "X":
            line.press(cell)
            assert client.wait(1)
        else:
            assert client.move(cell).verdict == "+"
        position = position.play(cell)
        fields.append(position.cells)
        assert client.position == position
        assert line.fields[-1] == position.cells
    assert (client.moves, position.result) == (GAME, "O")
    assert line.fields == sorted(line.fields, key=fields.index)


FAULTS = {
    "flipped bit": [lambda f, n=n: [*f[:n], 1 - f[n], *f[n + 1 :]] for n in range(10)],
    "lost bit": [lambda f, n=n: f[:n] + f[n + 1 :] for n in range(10)],
    "added bit": [lambda f, n=n, b=b: [*f[:n], b, *f[n:]] for n in range(10) for b in (0, 1)],
    "lost byte": [lambda f: [1] * 10],
    "added command byte": [lambda f, b=b: frame_bits(b) + f for b in b"N1\n\r\0"],
    "added byte": [lambda f, b=b: frame_bits(b) + f for b in range(256)],
    "byte added after": [lambda f, b=b: f + frame_bits(b) for b in range(256)],
    "changed byte": [lambda f, b=b: frame_bits(b) for b in range(256)],
}


@pytest.mark.slow
@pytest.mark.parametrize("way", ["to device", "to host"])
@pytest.mark.parametrize("kind", FAULTS)
def test_no_single_fault_changes_the_game(kind, way):
    circuit = Circuit()
    play(clean := FaultyLine(circuit))
    games = recoveries = 0
    for index in range(clean.counts[way]):
        for spoil in FAULTS[kind]:
            play(line := FaultyLine(circuit, way, index, spoil))
            games += 1
            recoveries += line.counts["to device"] > clean.counts["to device"]
    assert recoveries > games / 2  # so the faults did reach the line
    print(f"{games} games, {recoveries} with a recovery")
