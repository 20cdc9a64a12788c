"""``pbrain-tribit [PLAYER]``"""

import io
import sys
from importlib.util import find_spec

from ..engine.gomocup import Brain


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"]):
        print("pbrain-tribit [PLAYER] speaks the Gomocup protocol on standard input and output.")
        return
    if arguments and arguments[0]:
        player = arguments[0]
    elif find_spec("numba"):
        player = "master"
    else:
        player = "patterns"
        print("MESSAGE Numba is not installed, so this is patterns, and not master", flush=True)
    for answer in Brain(player).serve(io.TextIOWrapper(sys.stdin.buffer, "latin-1")):
        print(answer, flush=True)


if __name__ == "__main__":
    main()
