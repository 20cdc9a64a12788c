"""The process in which one YoWASP tool runs. It is a script, and imports nothing of Tribit's.

python yowasp_process.py SECONDS MODULE FUNCTION argument|argv ARGUMENT...

The function gets the arguments as its one argument, or reads ``sys.argv``. Standard input is a
lifeline: it gives no data, and its end, which comes however the parent ends, ends this process.
"""

import os
import signal
import sys
from importlib import import_module
from threading import Thread, Timer


def _end_with(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def _give_up(seconds: str) -> None:
    print(f"\nERROR: stopped after {seconds} s: does a loop never end?", flush=True)
    os._exit(1)


def main() -> None:
    seconds, module, function, passing = sys.argv[1:5]
    del sys.argv[1:5]
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the tool
    Thread(target=_end_with, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    timer = Timer(float(seconds), _give_up, [seconds])
    timer.daemon = True
    timer.start()
    run = getattr(import_module(module), function)
    sys.exit(run(sys.argv[1:]) if passing == "argument" else run())


if __name__ == "__main__":
    main()
