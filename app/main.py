"""Starts the ``tribit`` command. The rest is imported only once Ctrl-C can end that quietly."""

import io
import sys

from .terminal.interrupts import run_interruptibly


def main() -> None:
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    for stream in sys.stdout, sys.stderr:
        # A console is UTF-8 already. A file or a pipe gets a code page, which lacks most letters.
        if isinstance(stream, io.TextIOWrapper) and sys.platform == "win32":
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run_interruptibly(lambda: run(sys.argv[1:])))


def run(arguments: list[str]) -> int:
    """Run one command line, and give its exit status."""
    from .commands.cli import run_command

    return run_command(arguments)


def __getattr__(name: str) -> object:
    """``cli`` is the Typer application."""
    if name != "cli":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .commands.cli import cli

    return cli
