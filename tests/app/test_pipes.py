"""What the command does when its output goes to another program."""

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
