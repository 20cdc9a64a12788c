"""Shares tasks among workers, and replaces a worker that dies."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from queue import SimpleQueue
from threading import Lock
from typing import TypeVar

from .child import EndedError, SilentError
from .group import POLL_SECONDS
from .worker import Worker

ATTEMPTS = 3
"""A task is given up when so many workers have died of it."""

Task = TypeVar("Task")
Result = TypeVar("Result")


class Pool:
    """Up to ``jobs`` workers, each started when there is first a task for it."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._idle = SimpleQueue[Worker]()
        self._workers: list[Worker] = []
        self._lock = Lock()
        self._is_closed = False

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results, in order. Raises ``EndedError`` or ``SilentError`` for a task given up."""
        futures = [self._threads.submit(self._do, function, task) for task in tasks]
        for future in futures:
            while not future.done():
                wait([future], POLL_SECONDS)
            yield future.result()

    def _do(self, function: Callable[[Task], Result], task: Task) -> Result:
        deaths = 0
        while True:
            worker = self._take_worker()
            try:
                result = worker.call(function, task)
            except (EndedError, SilentError):
                worker.close()
                deaths += 1
                if deaths == ATTEMPTS:
                    raise
            except Exception:
                self._idle.put(worker)
                raise
            else:
                self._idle.put(worker)
                return result

    def _take_worker(self) -> Worker:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if not self._idle.empty():
                return self._idle.get()
            worker = Worker()
            self._workers.append(worker)
            return worker

    def close(self) -> None:
        """Drop the tasks that are left, and end every worker, busy or not."""
        with self._lock:
            self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        with ThreadPoolExecutor(1 + len(self._workers)) as closers:
            for worker in self._workers:
                closers.submit(worker.close)
        self._threads.shutdown()
