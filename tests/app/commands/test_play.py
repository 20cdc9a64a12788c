import signal
import sys

import pytest

from support.commands import start, tribit

PLAY = "play", "--timing", "lab"


def test_typing_mistakes_cost_nothing():
    typed = "five\n\n?\n10\n5000\nz9\n1\r\n1\n B2 \n2\n9\n3\n"
    outcome = tribit(*PLAY, "--o", "human", typed=typed)
    assert outcome.status == 0
    for words in "cannot read the move 'five'", "no cell 10", "no square z9", "cell 1 is taken":
        assert words in outcome.out
    assert outcome.out.endswith("X wins. Moves: 1,5,2,9,3\n")


@pytest.mark.parametrize("typed", ["1\n", "1", "1\nquit\n2\n", "7\nnew\n1\n"])
def test_leaving_shows_the_moves_so_far(typed):
    outcome = tribit(*PLAY, typed=typed)
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out.endswith("Unfinished, with X to move. Moves: 1,5\n")


def test_scores_can_be_shown_and_switched():
    assert "12 | 24 | 12" not in tribit(*PLAY).out
    assert "12 | 24 | 12" in tribit(*PLAY, "--scores").out
    assert "12 | 24 | 12" in tribit(*PLAY, typed="scores\n").out


def test_two_programs_need_no_input():
    assert "A draw." in tribit(*PLAY, "--x", "perfect", "--o", "perfect").out


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_after_bytes_that_are_not_text():
    # A background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with start(*PLAY, PYTHONIOENCODING="ascii") as process:
        process.stdin.write(b"\xff\xfe\n1\n")
        process.stdin.flush()
        next(line for line in process.stdout if b"O plays 5" in line)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith(b"Moves: 1,5\n")
        assert (process.wait(), process.stderr.read()) == (0, b"")
