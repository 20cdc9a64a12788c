"""How the searches are compiled, and how they are stopped.

Each keeps all of its state in one NumPy record, which Numba passes as a bare pointer. A search
releases the interpreter's lock, so a timer can raise the record's ``stop`` while it runs.

Numba's cache does not notice a change in a function from another file, so each search has all of
its compiled functions in its own.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np

WIN = 30_000
"""A win in n more marks is worth ``WIN`` - n, and a loss in n marks n - ``WIN``."""
WINNING = 29_000
"""Any value above this is a forced win."""
MAX_ESTIMATE = 9000
"""The most that a position can be worth if it is not known to be won."""

# The sign of a change to a board.
PLACE = 1
LIFT = -1

Record = Any


def compiled(record: np.dtype, numbers: int) -> Callable[[Callable[..., Any]], Any]:
    """Compiles a function that takes a record and so many integers, and gives an integer.

    One that has nothing to give returns 0, and an answer of yes or no becomes 1 or 0. One that
    calls itself must return an ``int`` and never a ``bool``, or Numba cannot compile it.
    """
    integers = [numba.int64] * numbers
    signature = numba.int64(numba.from_dtype(record), *integers)
    return numba.njit(signature, cache=True, nogil=True, error_model="numpy")


def inlined(function: Callable[..., Any]) -> Any:
    """Makes a function a step of the compiled ones that call it, at no cost for the call.

    It cannot be called from Python.
    """
    options: dict[str, Any] = {
        "forceinline": True,
        "error_model": "numpy",
        # Leaving out the wrappers saves time in compiling.
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    return numba.njit(**options)(function)


def new_record(dtype: np.dtype) -> Record:
    """A record with every field at zero."""
    return np.zeros(1, dtype)[0]


@contextmanager
def stopping(record: Record, seconds: float) -> Iterator[None]:
    """Lowers the record's ``stop``, and raises it once so many seconds have passed."""

    def stop() -> None:
        record["stop"] = 1

    record["stop"] = seconds <= 0
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
