import subprocess
import sys

import pytest

WAITS_AND_WORKS = """
import sys, threading, time
from tribit.engine.standard_input import take_standard_input

lines = open(take_standard_input())
reader = threading.Thread(target=lambda: print(lines.readline(), end=""))
reader.start()
time.sleep(0.2)
import numpy
print("left:", repr(sys.stdin.read()), flush=True)
reader.join()
"""


@pytest.mark.slow
@pytest.mark.windows
def test_numpy_loads_while_another_thread_waits_for_input():
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WAITS_AND_WORKS], text=True, **pipes) as process:
        assert process.stdout.readline() == "left: ''\n"
        assert process.communicate("typed\n") == ("typed\n", None)
