"""The models of keys and lines, on a design that is only a wire."""

import pytest
from amaranth import Module, Signal

from tribit.sim import Keys, Noise, SerialLine, SerialReceiver, SerialSender, Simulation

TEXT = bytes(range(256))


def wire(clock_hz=10_000_000, width=1):
    m, a, y = Module(), Signal(width, name="a"), Signal(width, name="y")
    m.d.comb += y.eq(a)
    return Simulation(m, clock_hz=clock_hz)


def edges_of(simulation):
    edges = []
    simulation.watch("y", lambda cycle, _, value: edges.append((simulation.time_of(cycle), value)))
    return edges


@pytest.mark.parametrize("clock_hz", [1_000_000, 27_000_000])
@pytest.mark.parametrize("skew", [0, 0.25])
def test_a_frame_keeps_its_own_time_whatever_the_clock(clock_hz, skew):
    simulation = wire(clock_hz)
    sender = SerialSender(simulation, "a", 10_000, Noise(skew=skew))
    simulation.tick(0)
    edges = edges_of(simulation)
    simulation.run(sender.send(b"\x0f"))
    bit_ns = 100_000 / (1 + skew)
    assert [level for _, level in edges] == [0, 1, 0, 1]
    times = [time for time, _ in edges]
    assert times == pytest.approx([n * bit_ns for n in (1, 2, 6, 10)], abs=1e9 / clock_hz)


def test_a_line_looped_back_returns_every_byte_and_then_times_out():
    line = SerialLine(wire(), "a", "y", 115_200)
    line.write(TEXT)
    assert line.read(0) == TEXT
    before = line.now()
    assert line.read(3) == b""
    assert line.now() - before == pytest.approx(3)


def test_a_receiver_can_add_bit_errors_at_the_rate_asked_for():
    simulation = wire()
    sender = SerialSender(simulation, "a", 115_200)
    receiver = SerialReceiver(simulation, "y", 115_200, Noise(bit_errors=0.05))
    simulation.run(sender.send(bytes(1000)))
    data = receiver.take()
    assert sum(map(int.bit_count, data)) / (8 * len(data)) == pytest.approx(0.05, rel=0.2)
    assert receiver.framing_errors == pytest.approx(50, rel=0.5)


@pytest.mark.parametrize("noise", [Noise(bit_errors=0.02), Noise(glitches=0.02, glitch_ns=1000)])
def test_a_sender_can_disturb_an_idle_line(noise):
    simulation = wire()
    sender, edges = SerialSender(simulation, "a", 115_200, noise), edges_of(simulation)
    simulation.run(sender.send_bits([1] * 5000))
    assert sum(not level for _, level in edges) == pytest.approx(100, rel=0.3)


def test_keys_bounce_within_their_time_and_by_their_seed():
    runs = []
    for seed in 1, 1, 2:
        simulation = wire(width=9)
        edges = edges_of(simulation)
        simulation.run(Keys(simulation, "a", bounce_ns=1e6, seed=seed).press(5, hold_ns=10e6))
        down = [edge for edge in edges if edge[0] <= 1e6]
        up = [edge for edge in edges if 11e6 <= edge[0] <= 12e6]
        assert (down + up, down[-1][1], up[-1][1]) == (edges, 16, 0)
        assert min(len(down), len(up)) >= 5
        runs.append(edges)
    assert runs[0] == runs[1] != runs[2]
