"""``pbrain-tribit [PLAYER]``"""

import io
import sys
from importlib.util import find_spec

from ..engine.gomocup import Brain


def main() -> None:
    if sys.argv[1:2] in (["-h"], ["--help"]):
        print("pbrain-tribit [PLAYER] speaks the Gomocup protocol on standard input and output.")
        return
    if not (player := " ".join(sys.argv[1:2])):
        player = "master" if find_spec("numba") else "patterns"
        if player != "master":
            print("MESSAGE Numba is not installed, so this is patterns, and not master", flush=True)
    for answer in Brain(player).serve(io.TextIOWrapper(sys.stdin.buffer, "latin-1")):
        print(answer, flush=True)


if __name__ == "__main__":
    main()
