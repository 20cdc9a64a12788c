"""What Python and the kernel share. Every field is 64 bits, and an address of 0 stands for none.

A *word* is a place in the arrays of ``storage``. Word 0 always holds 0.
"""

import ctypes

SETTLED = 0
"""Nothing changes any more at this time, and there is nothing to tell."""
SETTLED_WITH_NEWS = 1
"""The same, but some watches have fired."""
UNSETTLED = 2
"""The kernel stopped between two delta cycles, and must be called again."""
AT_LIMIT = 3
"""The next change of a clock is no earlier than the limit."""
TIRED = 4
"""Settled, after so many delta cycles that Python should get to see a Ctrl-C."""
PLAIN_TICK = 8
"""Plus a watch's number: settled, and only that one has fired, neither urgently nor in reset."""

EPOCH = 10**18
"""Time is kept as a number of these and the femtoseconds left over, since 64 bits hold 5 hours."""

EFFECTS_WORD = 1
"""This word counts up whenever a print or a failed assertion is due."""

ANY_LEVEL = 2
"""As a watch's ``level``: every change counts as an edge."""

# The operations of a condition's steps.
LOAD, CONSTANT, AND, OR, XOR, ADD, SUB, MUL, SHL, SHR, EQ, LT, MUX = range(13)


def _fields(*names: str) -> list[tuple[str, type]]:
    return [(name, ctypes.c_uint64) for name in names]


class Control(ctypes.Structure):
    """The first argument of the kernel."""

    _fields_ = _fields(
        # Addresses of arrays with an entry for each word.
        "values",
        "next_values",
        "woken_by_zero",  # where in `lists` the pieces are that a change to 0 wakes
        "woken_by_other",  # the same for any other change
        # Addresses of arrays with an entry for each piece. Pieces count from 1.
        "functions",
        "outputs",  # where in `lists` its words are
        "is_woken",
        "lists",  # lists of numbers, each ended by 0
        # The work for the next delta cycle.
        "woken",
        "woken_count",
        "queue",  # the words whose next value may be new
        "queue_length",
        "flips",  # for each word in the queue, the bits that have just changed
        "max_deltas",  # for one call
        "deltas_left",
        # Time.
        "clocks",
        "epochs",
        "now",
        # What Python waits for.
        "watches",
        "fired",  # the number of the last watch that fired in this call, or 0
        "is_plain_tick",
        "must_stop",
        "recording",
    )


class Clock(ctypes.Structure):
    _fields_ = _fields("following", "word", "next_toggle", "half_period")


class Watch(ctypes.Structure):
    """Counts a word's edges. It *fires* when the count runs out, in reset, or on a condition."""

    _fields_ = _fields(
        "following",
        "word",
        "number",
        "last",  # the word's value after the last delta cycle
        "level",  # the value that an edge leads to
        "edges",  # how many there have been
        "countdown",  # how many more until it fires; 0 if it is not to
        "reset_word",
        "condition",  # the address of its first step
        "is_urgent",  # whether Python must look in the very next delta cycle
        "was_in_reset",
        "fired_before",  # the number of the watch that fired before it in the same call, or 0
    )


class Step(ctypes.Structure):
    """One operation of a condition. Its operands are the addresses of earlier steps."""

    _fields_ = _fields(
        "following", "word", "operation", "first", "second", "third", "mask", "result"
    )


class Recording(ctypes.Structure):
    """A VCD's text, as it is being gathered."""

    _fields_ = _fields(
        "variables",  # an array with the address of each word's first variable
        "digits",  # an array with each byte's eight binary digits, as text
        "end",  # the address at which the next text goes
        "full",  # the kernel stops once `end` is past this
        "deltas",  # how many there have been, as Amaranth counts them
        "fs_per_delta",  # how much later each of them makes all times seem
        "has_time",  # whether the present time has been written
    )


class Variable(ctypes.Structure):
    """A VCD's variable, as one of the words that hold its bits sees it."""

    _fields_ = _fields(
        "following",
        "word",  # the first of its signal
        "bits_here",  # a mask of its bits in the word that lists it
        "lowest_bit",
        "width",
        "original",  # the address of the record of the same variable in its lowest word
        "written_in",  # the delta cycle
        "prefix",  # up to eight bytes of text before the digits
        "prefix_length",
        "suffix",
        "suffix_length",
    )


RECORDS = (Control, Clock, Watch, Step, Recording, Variable)
