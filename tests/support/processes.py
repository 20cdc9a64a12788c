"""Watches for processes that outlive their owner."""

import time
from contextlib import suppress

import psutil

PATIENCE_SECONDS = 60


def until(is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_all_end(processes):
    try:
        until(lambda: not any(map(is_running, processes)))
    finally:
        for process in filter(is_running, processes):
            process.kill()


def starts_sleeper(file, options=""):
    """One line of Python that starts a process which sleeps, and writes its ID to the file."""
    sleeper = (
        f"subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)'], {options})"
    )
    write = f"pathlib.Path({str(file)!a}).write_text(str({sleeper}.pid))"
    return f"import pathlib, subprocess, sys; {write}"


def process_in(file):
    """The process whose ID comes to be in the file, as a list that is empty if it has gone."""
    until(lambda: file.exists() and file.read_text())
    with suppress(psutil.NoSuchProcess):
        return [psutil.Process(int(file.read_text()))]
    return []
