"""Calls functions in another Python process, which may hang or die without harm to this one.

Unlike ``multiprocessing``, it does not run the caller's script again.
"""

import math
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from typing import IO, Any, TypeVar

from .child import Child

STARTING_SECONDS = 120
"""For Python itself to start, on a computer that is very busy."""
LEAVING_SECONDS = 2
"""For an idle worker to write out and close its files."""
HEADER_BYTES = 8
_SCRIPT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"

Result = TypeVar("Result")


class Worker:
    """Its standard input is empty, and whatever it prints goes to our standard error."""

    def __init__(self) -> None:
        command = [sys.executable, "-c", _SCRIPT, *map(str, sys.path)]
        self._child = Child(command, _read_message, b"", LEAVING_SECONDS)
        self._has_started = False
        self.is_idle = True
        """False during a call, and for ever after one that did not come back."""

    def call(
        self, function: Callable[..., Result], *arguments: Any, seconds: float = math.inf
    ) -> Result:
        """Give the function's result, or raise its error. All of these must suit ``pickle``.

        Raises ``SilentError`` after ``seconds``, and ``EndedError`` if the process dies.
        """
        self.is_idle = False
        if not self._has_started:
            self._child.receive(time.monotonic() + STARTING_SECONDS)
            self._has_started = True
        self._child.send(_message((function, arguments)))
        result, error = pickle.loads(self._child.receive(time.monotonic() + seconds))
        self.is_idle = True
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        """End it, with all that it has started. Another thread may do this during a call."""
        if self.is_idle:
            self._child.close()
        else:
            self._child.kill()


def _message(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(HEADER_BYTES) + data


def _read_message(stream: IO[bytes]) -> bytes:
    size = int.from_bytes(stream.read(HEADER_BYTES))
    data = stream.read(size)
    return data if len(data) == size else b""


def serve() -> None:
    """The worker's end: greet, and then answer calls until the input ends."""
    del sys.argv[1:]
    calls, answers = _take_standard_streams()
    with calls, answers:
        answers.write(_message("ready"))
        answers.flush()
        while call := _read_message(calls):
            answers.write(_message(_answer(call)))
            answers.flush()


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the two pipes to ourselves, out of the way of ``input``, ``print`` and C libraries."""
    calls = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return calls, answers


def _answer(call: bytes) -> tuple[object, Exception | None]:
    try:
        function, arguments = pickle.loads(call)
        return function(*arguments), None
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return None, error
