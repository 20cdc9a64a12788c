import random

import pytest

from tribit.hdl import Timing, make_block
from tribit.hdl.timing import MIN_DIVISOR
from tribit.sim import Keys, Noise, SerialReceiver, SerialSender, Simulation
from tribit.sim.models.uart import frame_bits

BAUD = 100_000
HARD_BYTES = bytes([0, 0, 255, 255, 0x55, 0x80, 0x7F, 1]) + random.Random(0).randbytes(120)


class Receiver:
    """The HDL receiver, with a list of its bytes and its framing errors."""

    def __init__(self, divisor, noise):
        timing = Timing(BAUD * divisor, BAUD)
        self.sim = Simulation(make_block("serial_rx", timing=timing), clock_hz=timing.clock_hz)
        self.sender = SerialSender(self.sim, "rx", BAUD, noise)
        self.seen = []
        self.data = 0
        self.sim.watch(["data", "valid", "error"], self.changed)

    def changed(self, cycle, path, value):
        if path == "data":
            self.data = value
        elif value:
            self.seen.append(self.data if path == "valid" else "error")

    def finish(self):
        self.sim.run(self.sender.free_ns - self.sim.time_ns + 12 * self.sender.bit_ns)
        return self.seen


@pytest.mark.parametrize("divisor", [*range(MIN_DIVISOR, 13), 16, 25, 104])
def test_the_receiver_takes_a_sender_two_and_a_half_percent_off(divisor):
    for skew in -0.025, 0, 0.025:
        receiver = Receiver(divisor, Noise(skew=skew))
        receiver.sender.send(HARD_BYTES)
        assert receiver.finish() == list(HARD_BYTES), skew


@pytest.mark.parametrize("skew", [-0.07, 0.07])
def test_but_not_one_seven_percent_off(skew):
    receiver = Receiver(104, Noise(skew=skew))
    receiver.sender.send(HARD_BYTES)
    assert receiver.finish() != list(HARD_BYTES)


@pytest.mark.parametrize(("glitch_ns", "survives"), [(500, True), (2500, False)])
def test_one_sample_in_three_is_outvoted(glitch_ns, survives):
    receiver = Receiver(104, Noise(glitches=0.5, glitch_ns=glitch_ns))
    for byte in HARD_BYTES:
        # A spike late in the stop bit looks like a start bit, and takes half a bit to dismiss.
        receiver.sender.send(bytes([byte]))
        receiver.sender.free_ns += receiver.sender.bit_ns
    assert (receiver.finish() == list(HARD_BYTES)) == survives


def test_a_start_bit_that_does_not_last_is_forgotten():
    receiver = Receiver(16, Noise())
    receiver.sim.schedule("rx", [(20, 0), (25, 1)])
    assert receiver.finish() == []


def test_a_break_is_one_framing_error():
    receiver = Receiver(8, Noise())
    receiver.sender.send_bits([*[0] * 45, 1, *frame_bits(0x41)])
    assert receiver.finish() == ["error", 0x41]


def test_the_transmitter_sends_frames_back_to_back():
    transmitter = Simulation(make_block("serial_tx", timing="lab"), backend="amaranth")
    transmitter.schedule("data_payload", [(0, 0x35), (1, 0xC1)])
    transmitter.schedule("data_valid", [(0, 1), (81, 0)])
    levels = []
    for _ in range(176):
        transmitter.tick()
        levels.append(transmitter.get("tx"))
    bits = "0" + "10101100" + "1" + "0" + "10000011" + "1" + "11"
    assert levels == [int(bit) for bit in bits for _ in range(8)]


@pytest.fixture
def console():
    simulation = Simulation(make_block("console"), clock_hz=12_000_000)
    return simulation, SerialReceiver(simulation, "tx", 115_200)


def test_a_bouncing_press_is_sent_once_however_long_it_is_held(console):
    simulation, line = console
    keys = Keys(simulation, "keys", bounce_ns=8e6)
    for pressed, hold_ns in ([9], 11e6), ([4], 60e9), ([2, 3], 30e6), ([4], 30e6), ([1], 1e6):
        simulation.run(keys.press(*pressed, hold_ns=hold_ns) + 11e6 - simulation.time_ns)
    assert line.take() == bytes([9, 4, 4])


@pytest.mark.parametrize(("patterns", "sent"), [([1, 3, 2, 0, 2], [1, 2]), ([3, 1, 0, 4], [3])])
def test_all_keys_must_come_up_before_the_next_press(console, patterns, sent):
    simulation, line = console
    for pattern in patterns:
        simulation.set("keys", pattern)
        simulation.run(20e6)
    assert list(line.take()) == sent
