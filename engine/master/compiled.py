"""How the searches are compiled, and how they are stopped.

Each keeps all of its state in one NumPy record, which Numba passes as a bare pointer. A search
releases the interpreter's lock, so a timer can raise the record's ``stop`` while it runs.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np

WIN, WINNING = 30_000, 29_000
"""A win in n more marks is worth ``WIN`` - n, and so more than ``WINNING``."""
Record = Any


def compiled(record: np.dtype, numbers: int) -> Callable[[Callable[..., Any]], Any]:
    """For a function of a record and so many integers, which gives an integer."""
    signature = numba.int64(numba.from_dtype(record), *[numba.int64] * numbers)
    return numba.njit(signature, cache=True, nogil=True, error_model="numpy")


def new_record(dtype: np.dtype) -> Record:
    return np.zeros(1, dtype)[0]


@contextmanager
def stopping(record: Record, seconds: float) -> Iterator[None]:
    record["stop"] = seconds <= 0
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), record.__setitem__, ("stop", 1))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
