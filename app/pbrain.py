"""``pbrain-tribit [PLAYER]``"""

import io
import os
import sys

from .terminal.broken_pipe import discard_output, is_broken_pipe
from .terminal.interrupts import run_interruptibly


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sys.exit(run_interruptibly(lambda: _run(sys.argv[1:])))


def _run(arguments: list[str]) -> int:
    try:
        return _serve(arguments)
    except OSError as error:
        if not is_broken_pipe(error):
            raise
        discard_output()  # the manager has gone
        return 1


def _serve(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print("pbrain-tribit [PLAYER] speaks the Gomocup protocol on standard input and output.")
        return 0
    from ..engine import PlayerError
    from ..engine.gomocup import Brain
    from ..engine.standard_input import take_standard_input

    try:
        brain = Brain(_player(arguments))
        for answer in brain.serve(os.fdopen(take_standard_input(), encoding="latin-1")):
            print(answer, flush=True)
    except (PlayerError, OSError) as error:  # a user's player has crashed, or cannot be opened
        print("ERROR", *str(error).split(), flush=True)
        return 1 if isinstance(error, PlayerError) else 2
    return 0


def _player(arguments: list[str]) -> str:
    from importlib.util import find_spec

    if arguments and arguments[0]:
        return arguments[0]
    if find_spec("numba"):
        return "master"
    print("MESSAGE Numba is not installed, so this is patterns, and not master", flush=True)
    return "patterns"


if __name__ == "__main__":
    main()
