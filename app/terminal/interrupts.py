"""Ends a program quietly on Ctrl-C, SIGTERM or the loss of its terminal, whatever it was doing.

Each raises KeyboardInterrupt, so that files are closed and the processes that were started are
ended. This file is imported before anything is guarded, so it imports next to nothing itself.
"""

import signal
import sys
from collections.abc import Callable

INTERRUPTED = 130
"""The exit status that shells give for Ctrl-C."""
RETRY_SECONDS = 0.02


def run_interruptibly(program: Callable[[], int]) -> int:
    """Run a program that does its own importing, and give its exit status."""
    received = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    numbers = [signal.SIGTERM]
    for name in "SIGINT", "SIGHUP":  # a background job ignores the one, and `nohup` the other
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            numbers.append(number)
    try:
        sys.unraisablehook = _interrupt_again
        for number in numbers:
            signal.signal(number, interrupt)
        return program()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        if received:  # an import that is cut short may raise ImportError or RuntimeError instead
            return INTERRUPTED
        raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            sys.unraisablehook = lambda _: None  # half-built objects fail as they are collected
            hide_unused_blocks()


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops what is raised in a finaliser, and every import runs some."""
    if not issubclass(lost.exc_type, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    from _thread import interrupt_main
    from threading import Timer

    timer = Timer(RETRY_SECONDS, interrupt_main, [signal.SIGTERM])
    timer.daemon = True
    timer.start()


def hide_unused_blocks() -> None:
    """Amaranth would go on to warn of each half-built block that a sudden end leaves behind."""
    import warnings

    warnings.filterwarnings("ignore", ".* created but never used")
