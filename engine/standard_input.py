"""Standard input, for a program that waits on it in one thread and works in another."""

import os


def take_standard_input() -> int:
    """A private descriptor of standard input, whose own place is left empty.

    On Windows, whatever touches a pipe waits for a read of it to end. NumPy touches standard
    input as it is loaded, and would wait for the next line.
    """
    private = os.dup(0)
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    return private
