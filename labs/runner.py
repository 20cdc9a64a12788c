"""The only process in which a student's Python runs. It hands back data, and no verdict.

python -m tribit.labs.runner < JOB > RESULT

The job is ``{"files": [PATH, ...], "parts": {NAME: PARAMETERS, ...}}``. The result has, by each
part's name, either ``["data", JSON]`` or ``["error", MESSAGE]``.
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
from typing import Any, TextIO

from amaranth.lib.wiring import Component

from ..engine import Position, users_code
from ..netlist.errors import DesignError
from ..netlist.from_amaranth import read
from ..netlist.readers import GateList
from .judges.opponent import positions


class _Guard(io.TextIOBase):
    """Catches an answer that prints a verdict of its own, or imports Tribit.

    It stands in for standard output, and is the first finder in ``sys.meta_path``.
    """

    offence = ""

    def write(self, text: str) -> int:
        if "PASS" in text:
            self.offence = "it prints PASS, which is for the checker to say"
        return len(text)

    def find_spec(self, name: str, *_: object) -> None:
        if _is_our_module(name):
            self.offence = "it imports tribit: an answer must be your own work"
            raise ImportError(self.offence)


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
    return private


def _load(files: list[Path]) -> dict[str, Any]:
    """Everything that the files define, by its name in lower case without underscores."""
    found = {}
    for number, file in enumerate(files):
        module = users_code.run_file(file, f"answer_{number}")
        found |= {name.lower().replace("_", ""): value for name, value in vars(module).items()}
    return found


def _is_component_class(value: object) -> bool:
    return isinstance(value, type) and value is not Component and Component in value.__mro__


def _find_component(defined: dict[str, Any], name: str, is_only_part: bool) -> Any:
    """The class named after the part. For a lab of one part, a lone class may have any name."""
    classes = {value for value in defined.values() if _is_component_class(value)}
    found = defined.get(name.replace("_", ""))
    if not found and is_only_part and len(classes) == 1:
        (found,) = classes
    if found not in classes:
        raise DesignError(f"there is no Component called {name.title().replace('_', '')}")
    return found


def _gates_as_json(component_class: Any, parameters: dict[str, int]) -> str:
    accepted = inspect.signature(component_class.__init__).parameters
    arguments = {name: value for name, value in parameters.items() if name in accepted}
    return GateList.of(read(component_class(**arguments))).to_json()


def _moves_as_json(defined: dict[str, Any], asked: list[Position]) -> str:
    """The answer's move in each position. One that is not an integer is given as its ``repr``."""
    if "choose" not in defined:
        raise DesignError("there is no function choose(position)")
    random.seed(0)
    choose = defined["choose"]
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
    defined = {}
    for name, parameters in parts.items():
        try:
            with users_code.neighbours_importable(files), redirect_stdout(guard):  # pyright: ignore[reportArgumentType]
                if not defined:
                    defined = _load(files)
                if name == "opponent":
                    data = _moves_as_json(defined, asked)
                else:
                    component_class = _find_component(defined, name, len(parts) == 1)
                    data = _gates_as_json(component_class, parameters)
            results[name] = ["error", guard.offence] if guard.offence else ["data", data]
        except BaseException as error:
            results[name] = ["error", _explain(error, files)]
    with output:
        json.dump(results, output)
    os._exit(0)  # whatever threads the answer has left running


if __name__ == "__main__":
    main()
