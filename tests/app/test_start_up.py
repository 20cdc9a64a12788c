"""Ctrl-C during start-up. The program sends it to itself, as it imports a chosen module."""

import re
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.windows]
PROGRAM = """
import signal, sys, time

def plainly():
    signal.raise_signal(signal.SIGINT)

def disguised():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError from None

def in_a_finaliser():
    type("Doomed", (), {{"__del__": lambda _: plainly()}})()
    for _ in range(3000):
        time.sleep(0.01)

class Finder:
    def find_spec(name, *_):
        if name == "{module}":
            {how}()

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder)
from tribit.app.{entry} import main
main()
"""


@pytest.mark.parametrize("how", ["plainly", "disguised", "in_a_finaliser"])
@pytest.mark.parametrize(
    ("entry", "module"), [("main", "typer"), ("main", "serial"), ("pbrain", "serial")]
)
def test_ctrl_c_while_imports_run(entry, module, how):
    program = PROGRAM.format(entry=entry, module=module, how=how)
    done = subprocess.run([sys.executable, "-c", program, "games"], input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize(("player", "status"), [("~absent.py", 2), ("crashes.py", 1)])
def test_pbrain_tells_the_manager_of_a_broken_player(player, status, tmp_path):
    (tmp_path / "crashes.py").write_text("def choose(position): return 1 / 0")
    command = [sys.executable, "-m", "tribit.app.pbrain", player]
    done = subprocess.run(command, input=b"START 9\nBEGIN\n", capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (status, b"")
    assert re.match(f"ERROR .*{player}", done.stdout.decode().splitlines()[-1])
