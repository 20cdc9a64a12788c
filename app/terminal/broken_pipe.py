"""The reader of standard output has gone, as in ``tribit sim | head``."""

import errno
import os
import sys


def is_broken_pipe(error: Exception) -> bool:
    """Windows calls a write to one an invalid argument, with no file and no code of its own."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Python would try to write the rest as it ends, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
