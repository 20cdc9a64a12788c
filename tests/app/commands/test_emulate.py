"""The emulator in a process of its own, reached through pyserial."""

import os
import socket
from contextlib import closing

import pytest
import serial

from support.commands import assert_refused, emulator, start, tribit
from tribit.engine import Client, DeviceError, SerialPipe
from tribit.sim.device.emulator import open_port


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--listen", 0]], ids=["terminal", "tcp"])
def test_the_game_is_kept_between_clients(options):
    with emulator(*options) as (port, process):
        with serial.serial_for_url(port, 115_200, timeout=30) as terminal:
            terminal.write(b"x1\r")
            assert terminal.readline() == b"H+ X........ o*54\r\n"
            terminal.write(b"N")  # and leaves in mid-line

        outcome = tribit("play", "--port", port, typed="2\n")
        assert "Carrying on" in outcome.out
        assert outcome.out.endswith("Moves: 1,5,2,3\n")
        assert_refused(tribit("play", "--port", port, "--game", "4x4"), "plays 3x3, not 4x4")

        with SerialPipe(port) as pipe:
            client = Client(pipe)
            assert client.position.cells == "XXO.O...."
            process.terminate()
            assert b"Traceback" not in process.communicate()[1]
            with pytest.raises(DeviceError, match="lost the port"):
                client.move(7)


@pytest.mark.slow
def test_a_client_that_has_finished_sending_still_gets_its_answers():
    with emulator("--listen", 0, "--game", "4x5k3") as (port, _):
        with socket.create_connection(("127.0.0.1", int(port.rpartition(":")[2])), 30) as client:
            client.sendall(b"I\n" * 12)
            client.shutdown(socket.SHUT_WR)
            assert client.makefile("rb").read().count(b"tribit 1 4x5k3*") == 12


@pytest.mark.slow
def test_play_ends_cleanly_while_its_input_is_still_open():
    with emulator("--listen", 0) as (port, _), start("play", "--port", port) as process:
        process.stdin.write(b"quit\n")
        process.stdin.flush()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_tcp_where_there_are_no_pseudo_terminals(monkeypatch):
    def none():
        raise OSError("out of pty devices")

    monkeypatch.setattr(os, "openpty", none, raising=False)
    with closing(open_port(None)) as port:
        assert port.name.startswith("socket://127.0.0.1:")


@pytest.mark.slow
def test_a_port_in_use_and_a_silent_one():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        number = silent.getsockname()[1]
        assert_refused(tribit("emulate", "--listen", number), f"cannot listen on port {number}")
        assert_refused(tribit("play", "--port", f"socket://127.0.0.1:{number}"), "silent", status=1)
