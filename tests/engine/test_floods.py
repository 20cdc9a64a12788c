"""A device that never stops talking. The line's clock is simulated, so no test waits."""

from itertools import cycle

import pytest

from support.terminal import signed
from tribit.engine import Client, DeviceError, make_player
from tribit.engine.game_loop import GameLoop


def line(text):
    return signed(text).encode() + b"\r\n"


REFUSED_KEY = line("KT ......... x")


class Talker:
    """Answers ``I`` and ``?``, until it is given ``pieces`` to say without end."""

    baud, latency = 115_200, 0.06

    def __init__(self):
        self.time = 0
        self.waiting = b""
        self.answers = {b"$I": line("tribit 1 3x3"), b"$?": line("H= ......... x")}
        self.pieces = None
        self.seconds_apart = 0.02
        self.keeps_answering = False

    def now(self):
        return self.time

    def write(self, data):
        if self.keeps_answering or not self.pieces:
            self.waiting += self.answers.get(data[:2], b"")

    def read(self, timeout):
        assert self.time < 60, "the client is still waiting"
        data, self.waiting = self.waiting, b""
        if not data and self.pieces:
            data = next(self.pieces)
        self.time += self.seconds_apart if data else timeout
        return data


def drain(client):
    while client.wait(0):
        pass


CALLS = {
    "refresh": Client.refresh,
    "new_game": Client.new_game,
    "move": lambda client: client.move(5),
    "chip": Client.let_chip_move,
    "drain": drain,
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ([REFUSED_KEY], "reports without end"),
        ([line("C+ ......... x") * 2], "reports without end"),
        ([bytes([byte]) for byte in REFUSED_KEY], "timed out"),
        ([b"\xff\n"], "make no sense"),
        ([b"K"], "make no sense"),
    ],
    ids=["keys", "chip", "trickle", "noise", "endless line"],
)
def test_every_call_gives_up(call, pieces, words):
    device = Talker()
    client = Client(device)
    device.pieces = cycle(pieces)
    with pytest.raises(DeviceError, match=words):
        CALLS[call](client)


@pytest.mark.parametrize("call", ["move", "drain"])
@pytest.mark.parametrize("piece", [REFUSED_KEY, b"\xff\n"])
def test_answers_amid_the_flood_do_not_keep_it_going(call, piece):
    device = Talker()
    client = Client(device)
    device.keeps_answering = True
    device.pieces = cycle([piece])
    with pytest.raises(DeviceError, match="without end"):
        CALLS[call](client)


def test_keys_do_not_give_the_chip_more_time():
    device = Talker()
    client = Client(device)
    device.answers[b"$A"] = line("H+ ......... x")
    device.keeps_answering = True
    device.pieces = cycle([REFUSED_KEY])
    with pytest.raises(DeviceError, match="did not move"):
        client.let_chip_move()


def test_a_backlog_with_an_end_is_no_flood():
    device = Talker()
    client = Client(device)
    device.answers[b"$X"] = line("H+ ....X.... o")
    device.waiting = REFUSED_KEY * 200
    assert client.move(5).position.cells == "....X...."


def test_a_new_game_key_that_undoes_every_move():
    device = Talker()
    device.answers[b"$X"] = line("K+ ......... x") + line("HT ......... x")
    seats = {"X": make_player("pro"), "O": make_player("pro")}
    with pytest.raises(DeviceError, match="new-game key stuck"):
        GameLoop(Client(device), seats).run()
