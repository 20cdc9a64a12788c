"""Runs a user's Python file: a player, a board, a block, a design or a lab's answer."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from .errors import InputError
from .paths import real_path

MAX_BYTES = 1_000_000


class TooLargeError(InputError):
    """A user's file is larger than ``MAX_BYTES``, and was not run."""


def run_file(file: Path, module_name: str) -> ModuleType:
    """Run a file as the module of that name.

    A dotted name makes it a member of that package, so that a copy of one of our own files keeps
    its relative imports. Call this inside :func:`running`.
    """
    if file.stat().st_size > MAX_BYTES:
        raise TooLargeError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
    module = ModuleType(module_name)
    module.__file__ = str(file)
    module.__package__ = module_name.rpartition(".")[0]
    sys.modules[module_name] = module
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    return module


@contextmanager
def running(
    files: list[Path], raising: type[Exception], passing: tuple[type[Exception], ...] = ()
) -> Iterator[None]:
    """Surrounds anything that may call code from these files.

    The files can import their neighbours, and what they print goes to standard error, since
    standard output may be carrying JSON. A crash becomes a ``raising``, whose one line points at
    the user's own. Errors of the kinds in ``passing`` are left as they are.
    """
    try:
        with neighbours_importable(files), redirect_stdout(sys.stderr):
            yield
    except passing:
        raise
    except TooLargeError as error:
        raise raising(str(error)) from None
    except (Exception, SystemExit) as error:
        if not files or _is_about_opening(error, files):
            raise
        place = place_of(error, files) or ", ".join(map(str, files))
        raise raising(f"{place}: {type(error).__name__}: {message_of(error)}") from error


@contextmanager
def neighbours_importable(files: list[Path]) -> Iterator[None]:
    """Lets code import, by plain name, what lies in the same folders as these files."""
    search_path = sys.path[:]
    sys.path += [str(real_path(file).parent) for file in files]
    try:
        yield
    finally:
        sys.path[:] = search_path


def place_of(error: BaseException, files: list[Path]) -> str | None:
    """``FILE:LINE`` of a syntax error, or else of the innermost call within these files."""
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        return f"{error.filename}:{error.lineno or 1}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename) in files:
            return f"{frame.filename}:{frame.lineno}"
    return None


def message_of(error: BaseException) -> str:
    """Without the place, which Python adds to a syntax error's message."""
    return error.msg if isinstance(error, SyntaxError) else str(error)


def _is_about_opening(error: BaseException, files: list[Path]) -> bool:
    """Whether one of the files is missing or unreadable, which is no fault of its code."""
    return isinstance(error, OSError) and str(error.filename) in map(str, files)
