"""The two back ends on the device itself."""

import random

import pytest

from support.backends import assert_backends_agree
from tribit.hdl import Timing, Tribit
from tribit.netlist.from_amaranth import read
from tribit.sim import SimulatedDevice, Waveform, play_game
from tribit.sim.models.uart import frame_bits

SLOW_BAUD = Timing(clock_hz=2_400_000, baud=100_000, debounce_us=40)


def stimuli(device, text, seed):
    """Text from the host, with bouncing keys and a reset on top of it."""
    rng = random.Random(seed)
    clocks = device.timing.divisor
    bits = [bit for byte in text for bit in frame_bits(byte)]
    cycles = 3 * len(bits) * clocks
    found = {
        "host_rx": [(5 + int(n * clocks * 1.01), bit) for n, bit in enumerate(bits)],
        "auto_o": [(cycles // 2, 1)],
        "rst": [(cycles - 200, 1), (cycles - 199, 0)],
    }
    for pin in sorted({"keys_x", "keys_o", "key_new"} & set(device.signature.members)):
        found[pin] = []
        # After the first line, so that its move is made whatever the keys do.
        for start in rng.sample(range(45 * clocks, cycles), 1 if pin == "key_new" else 4):
            key = 1 << rng.randrange(len(getattr(device, pin)))
            bouncing_press = (0, 0), (1, key), (3, 0), (4, key), (150, 0)
            found[pin] += [(start + delay, level) for delay, level in bouncing_press]
    return found, cycles


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "timing", "text"),
    [
        ("3x3", "lab", b"x5\n$O1*5A\n"),
        ("2x2", SLOW_BAUD, b"X1\nI\n?\n"),
        ("3x3", "board", b"X5\nO5\n"),
        ("9x9k5", "lab", b"X81\nO64\nX65\n?\n" * 2),
    ],
)
def test_every_wire_in_every_cycle(game, timing, text):
    device = Tribit(game, timing, chip_player=True)
    changes, cycles = stimuli(device, text, game)
    history = assert_backends_agree(read(device), changes, cycles, stride=cycles // 30)
    assert len(history["cells_x"]) > 1
    assert len(history["host_tx"]) > 30


@pytest.mark.slow
def test_a_whole_game_gives_the_same_waveform_file(tmp_path):
    for backend in "jit", "amaranth":
        device = SimulatedDevice(timing="lab", backend=backend)
        with Waveform(device, tmp_path / f"{backend}.vcd"):
            assert play_game(device).position.over
    jit, amaranth = ((tmp_path / f"{name}.vcd").read_text() for name in ("jit", "amaranth"))
    assert sorted(jit.splitlines()) == sorted(amaranth.splitlines())
