"""The records that Python exchanges with ``control.ll``. The two files must agree."""

import ctypes
from array import array

from .layout import WORD_BYTES

NEVER = 2**63 - 1
"""A cycle that does not come."""

NO_WATCH = -1
"""As ``Control.until``: no change stops the run."""

# A log entry tells of a change in one word of a watched value. These are the places of its fields.
ENTRY_CYCLE = 0
ENTRY_WATCH = 1
ENTRY_WORD = 2
ENTRY_VALUE = 3
ENTRY_SIZE = 4
ENTRY_BYTES = ENTRY_SIZE * WORD_BYTES


class Control(ctypes.Structure):
    """Says how far to run, and is left saying how far the run got. It mirrors ``%Control``."""

    _fields_ = (
        ("cycle", ctypes.c_int64),  # the present cycle
        ("end", ctypes.c_int64),  # the cycle to stop at
        ("stimulus", ctypes.c_int64),  # the address of the next stimulus
        ("log", ctypes.c_int64),  # the address at which the next change is logged
        ("log_full", ctypes.c_int64),  # the run returns once the log passes this address
        ("until", ctypes.c_int64),  # the watch that stops the run when it changes
        ("woken", ctypes.c_int64),  # set when that has happened
        ("steps", ctypes.c_int64),  # the most to take: each is a clock edge, or a jump over many
    )


def address_of(words: "array[int]") -> int:
    """Where compiled code finds an array, for as long as it is kept and not resized."""
    address, _ = words.buffer_info()
    return address
