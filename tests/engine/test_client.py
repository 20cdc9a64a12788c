"""The client against the simulated device, and against lines that misbehave."""

import pytest

from support.terminal import signed, type_in
from tribit.engine import Client, DeviceError, Geometry
from tribit.engine.protocol import decode, encode
from tribit.sim import Noise, SimulatedDevice, play_game


class Stranger:
    """Not the device: it answers every line with `reply`, and says `chatter` without end."""

    baud, latency = 115_200, 0.05

    def __init__(self, reply=b"", chatter=b""):
        self.reply, self.chatter, self.waiting, self.time, self.heard = reply, chatter, b"", 0, b""

    def now(self):
        return self.time

    def write(self, data):
        self.heard += data
        self.waiting += self.reply

    def read(self, timeout):
        data, self.waiting = self.waiting or self.chatter, b""
        self.time += 0.001 if data else timeout
        return data


@pytest.fixture
def device():
    return SimulatedDevice(timing="lab")


def before_next_write(device, action):
    write = device.line.write

    def once(data):
        device.line.write = write
        action(data)

    device.line.write = once


def test_the_published_example_lines():
    assert encode("X5") == b"$X5*49\n"
    assert decode(b"H+ ....X.... o*54\r\n", Geometry.parse("3x3")).position.cells == "....X...."
    assert decode(b"tribit 1 3x3*59\r\n", None).game == "3x3"


def test_a_silent_device_times_out_naming_likely_causes():
    line = Stranger()
    with pytest.raises(DeviceError, match=r"silent.*powered.*RX and TX.*115200 baud"):
        Client(line)
    assert line.time < 5
    assert line.heard == b"#\n$I*6D\n" * 3


@pytest.mark.parametrize(
    "line", [{"reply": b"OK\r\n"}, {"chatter": b"$GPGGA\r\n"}, {"chatter": b"U"}]
)
def test_another_device_times_out_too(line):
    with pytest.raises(DeviceError, match="make no sense"):
        Client(Stranger(**line))


@pytest.mark.parametrize(("name", "cause"), [("2 3x3", "protocol 2"), ("1 chess", "chess")])
def test_a_device_that_we_cannot_play(name, cause):
    with pytest.raises(DeviceError, match=cause):
        Client(Stranger(reply=signed(f"tribit {name}").encode() + b"\r\n"))


def test_the_wrong_baud_rate_is_among_the_causes_named():
    with pytest.raises(DeviceError, match="baud"):
        Client(SimulatedDevice(timing="lab", noise=Noise(skew=-0.5)).line)


def test_connecting_keeps_the_game_even_with_a_stray_n_on_the_line(device):
    type_in(device, "X5\nO1\nX2\nN")
    client = Client(device.line)
    assert (client.position.cells, client.moves) == ("OX..X....", [2, 1, 5])


def test_refusals_come_from_the_device(device):
    client = Client(device.line)
    reasons = [client.move(*move).reason for move in [(5,), (5,), (1, "X"), (10,), (0,)]]
    assert reasons == [None, "occupied", "turn", "range", "range"]
    client.new_game()
    assert client.moves == []


def test_a_move_is_not_sent_once_a_key_has_changed_the_position(device):
    client = Client(device.line)
    device.press("X", 1)
    assert client.move(5) is None
    assert client.refresh().cells == "X........"


@pytest.mark.parametrize("played", [[], [1, 2]])
def test_a_move_that_lands_in_a_new_game_is_wiped(device, played):
    client = Client(device.line)
    for cell in played:
        client.move(cell)
    before_next_write(device, lambda data: (device.press_new(), device.line.write(data)))
    assert client.move(5) is None
    assert client.refresh().cells == "........."


def test_a_lost_move_is_not_sent_again_into_another_position(device):
    client = Client(device.line)
    before_next_write(device, lambda data: device.press("X", 1))
    assert client.move(5) is None
    assert client.refresh().cells == "X........"


@pytest.mark.parametrize("seed", range(4))
def test_a_game_on_a_noisy_line_is_the_same_game(seed):
    clean = play_game(SimulatedDevice(timing="lab"), seed=seed)
    noise = Noise(skew=0.015, bit_errors=0.001, glitches=0.02, glitch_ns=500, seed=seed)
    noisy = play_game(SimulatedDevice(timing="lab", noise=noise), seed=seed)
    assert (noisy.moves, noisy.position) == (clean.moves, clean.position)
