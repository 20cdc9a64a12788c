"""What the command does when its output goes to another program."""

import subprocess
import sys

import pytest

from support.commands import start

pytestmark = [pytest.mark.slow, pytest.mark.windows]


def test_names_keep_their_letters():
    with start("wave", "нема é 李.vcd") as process:
        assert "нема é 李.vcd" in process.stderr.read().decode("utf-8")


def test_a_reader_that_has_gone_ends_it_quietly():
    with start("perft", 1) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("player", ["pro", "absent.py"])
def test_a_manager_that_has_gone_ends_pbrain_quietly(player):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "tribit.app.pbrain", player], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"START 9\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
