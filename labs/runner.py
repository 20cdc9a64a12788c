"""The only process in which a student's Python runs. It hands back data, and no verdict.

python -m tribit.labs.runner < JOB > RESULT
"""

import inspect
import io
import json
import os
import random
import sys
import warnings
from contextlib import redirect_stdout
from operator import index
from pathlib import Path
from typing import Any

from amaranth.lib.wiring import Component

from ..engine import Position, users_code
from ..netlist.errors import DesignError
from ..netlist.from_amaranth import read
from ..netlist.readers import GateList
from .judges.opponent import positions


class _Watch(io.TextIOBase):
    """Stands in for standard output, and at the head of the importers."""

    offence = ""

    def write(self, text: str) -> int:
        if "PASS" in text:
            self.offence = "it prints PASS, which is for the checker to say"
        return len(text)

    def find_spec(self, name: str, *_: object) -> None:
        if name.partition(".")[0] == "tribit":
            self.offence = "it imports tribit: an answer must be your own work"
            raise ImportError(self.offence)


def _load(files: list[Path]) -> dict[str, Any]:
    """Everything that the files define, by its name in lower case without underscores."""
    found = {}
    for number, file in enumerate(files):
        module = users_code.run_file(file, f"answer_{number}")
        found |= {name.lower().replace("_", ""): value for name, value in vars(module).items()}
    return found


def _gates(defined: dict[str, Any], name: str, parameters: dict[str, int], only: bool) -> str:
    classes = {c for c in defined.values() if isinstance(c, type) and Component in c.__mro__[1:]}
    cls = defined.get(name.replace("_", "")) or (
        classes.copy().pop() if only and len(classes) == 1 else None
    )
    if cls not in classes or cls is None:
        raise DesignError(f"there is no Component called {name.title().replace('_', '')}")
    asked = inspect.signature(cls.__init__).parameters
    return GateList.of(read(cls(**{n: v for n, v in parameters.items() if n in asked}))).to_json()


def _moves(defined: dict[str, Any], asked: list[Position]) -> str:
    if "choose" not in defined:
        raise DesignError("there is no function choose(position)")
    random.seed(0)
    moves = {now.cells: defined["choose"](now) for now in asked}
    return json.dumps(
        {cells: index(m) if hasattr(m, "__index__") else repr(m) for cells, m in moves.items()}
    )


def _explain(error: BaseException, files: list[Path]) -> str:
    message = users_code.message_of(error)
    if "relative import" in message:
        message = "import your own files by plain name, and none of Tribit's"
    if not isinstance(error, DesignError | SyntaxError | users_code.TooLargeError):
        message = f"{type(error).__name__}: {message}"
    place = users_code.place_of(error, files)
    return f"{place}: {message}" if place else message


def main() -> None:
    job, watch = json.load(sys.stdin), _Watch()
    files, parts = [*map(Path, job["files"])], job["parts"]
    asked = positions() if "opponent" in parts else []
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    warnings.simplefilter("ignore")
    for name in [name for name in sys.modules if name.partition(".")[0] == "tribit"]:
        del sys.modules[name]
    sys.meta_path.insert(0, watch)  # pyright: ignore[reportArgumentType]

    results, defined = {}, None
    for name, parameters in parts.items():
        try:
            with users_code.neighbours_importable(files), redirect_stdout(watch):  # pyright: ignore[reportArgumentType]
                defined = defined or _load(files)
                data = (
                    _moves(defined, asked)
                    if name == "opponent"
                    else _gates(defined, name, parameters, len(parts) == 1)
                )
            results[name] = ["error", watch.offence] if watch.offence else ["data", data]
        except BaseException as error:
            results[name] = ["error", _explain(error, files)]
    with answer:
        json.dump(results, answer)
    os._exit(0)  # whatever threads it has left running


if __name__ == "__main__":
    main()
