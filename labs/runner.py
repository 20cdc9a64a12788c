"""The only process in which a student's Python runs. It hands back data, and no verdict.

python -m tribit.labs.runner < JOB > RESULT

The job is ``{"files": [PATH, ...], "parts": {NAME: WANTED, ...}}``. The result has, by each part's
name, ``{"data": JSON}``, ``{"fail": MESSAGE}`` or ``{"review": MESSAGE}``. Beside the data of a
gate list are its ``places`` and ``suspicions``.
"""

import json
import os
import random
import sys
import warnings
from operator import index
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

from ..engine import Position, users_code
from ..netlist.errors import DesignError, UnsupportedError
from .amaranth_answer import Wanted, find_class, gates_of
from .judges.opponent import positions

_NO_FAULT_OF_THE_DESIGN = UnsupportedError, ModuleNotFoundError, SystemExit, OSError, MemoryError


class _Guard:
    """The first finder in ``sys.meta_path``. It catches an answer that imports Tribit."""

    def __init__(self) -> None:
        self.imported = ""

    def find_spec(self, name: str, *_: object) -> None:
        if name.startswith("tribit."):
            self.imported = self.imported or name
            raise ImportError(name)

    def refusal(self) -> dict[str, str]:
        if self.imported == "tribit.sim":
            advice = 'import it under if __name__ == "__main__", with the testbench'
            return {"review": f"it imports tribit.sim, which an answer may not: {advice}"}
        return {"fail": "it imports tribit: an answer must be your own work"}


def _is_our_module(name: str) -> bool:
    return name == "tribit" or name.startswith("tribit.")


def _forbid_our_modules(guard: _Guard) -> None:
    """Forgets the modules that are loaded, so that any import of one has to ask the guard."""
    for name in list(sys.modules):
        if _is_our_module(name):
            del sys.modules[name]
    sys.meta_path.insert(0, guard)  # pyright: ignore[reportArgumentType]


def _take_standard_output() -> TextIO:
    """A private stream to standard output. What anyone else writes there is thrown away."""
    private = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", errors="replace", closefd=False)
    return private


def _load(files: list[Path], parts: list[str]) -> list[ModuleType]:
    """Runs the files in turn, until they have every part. The rest are there to be imported."""
    modules = []
    for number, file in enumerate(files):
        modules.append(users_code.run_file(file, f"answer_{number}"))
        if all(_has_part(modules, part, len(parts) == 1) for part in parts):
            break
    return modules


def _has_part(modules: list[ModuleType], part: str, is_only_part: bool) -> bool:
    if part == "opponent":
        return any(hasattr(module, "choose") for module in modules)
    try:
        find_class(modules, part, is_only_part)
    except DesignError:
        return False
    return True


def _moves_as_json(modules: list[ModuleType], asked: list[Position]) -> str:
    """The answer's move in each position. One that is not an integer is given as its ``repr``."""
    choose = next((module.choose for module in modules if hasattr(module, "choose")), None)
    if choose is None:
        raise DesignError("there is no function choose(position)")
    random.seed(0)
    moves = {position.cells: choose(position) for position in asked}
    return json.dumps({cells: _plain_move(move) for cells, move in moves.items()})


def _plain_move(move: Any) -> int | str:
    return index(move) if hasattr(move, "__index__") else repr(move)


def _explain(error: BaseException, files: list[Path]) -> str:
    message = users_code.message_of(error)
    if "relative import" in message:
        message = "import your own files by plain name, and none of Tribit's"
    if not isinstance(error, DesignError | SyntaxError | users_code.TooLargeError):
        message = f"{type(error).__name__}: {message}"
    place = users_code.place_of(error, files)
    return f"{place}: {message}" if place else message


def main() -> None:
    job = json.load(sys.stdin)
    files = [Path(path) for path in job["files"]]
    parts = job["parts"]
    asked = positions() if "opponent" in parts else []
    output = _take_standard_output()
    warnings.simplefilter("ignore")
    guard = _Guard()
    _forbid_our_modules(guard)

    results = {}
    modules = []
    for name, wanted in parts.items():
        try:
            with users_code.neighbours_importable(files):
                modules = modules or _load(files, list(parts))
                if name == "opponent":
                    results[name] = {"data": _moves_as_json(modules, asked)}
                else:
                    gates = gates_of(modules, name, Wanted(**wanted), len(parts) == 1)
                    results[name] = {
                        "data": gates.to_json(),
                        "places": gates.places,
                        "suspicions": gates.suspicions,
                    }
        except _NO_FAULT_OF_THE_DESIGN as error:
            results[name] = {"review": _explain(error, files)}
        except BaseException as error:
            results[name] = {"fail": _explain(error, files)}
        if guard.imported:
            results[name] = guard.refusal()
    with output:
        json.dump(results, output)
    os._exit(0)  # whatever threads the answer has left running


if __name__ == "__main__":
    main()
