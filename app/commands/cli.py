"""The ``tribit`` command, and how it ends: 0 success, 1 something failed, 2 bad usage or input."""

import sys
from typing import Annotated

import typer

from ..terminal.broken_pipe import discard_output, is_broken_pipe
from ..terminal.interrupts import hide_unused_blocks
from .table import COMMANDS, GROUPS

cli = typer.Typer(
    help="A tic-tac-toe machine to simulate, read as waveforms, export as HDL and play.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, commands in COMMANDS.items():
    for command in commands:
        cli.command(rich_help_panel=panel)(command)
for name, (panel, group) in GROUPS.items():
    cli.add_typer(group, name=name, rich_help_panel=panel)


@cli.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib.metadata import version as version_of

        print("tribit", version_of("tribit"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def run_command(arguments: list[str]) -> int:
    """Run one command line, and give its exit status."""
    try:
        _refuse_nul(arguments)
        status = cli(arguments, prog_name="tribit", standalone_mode=False) or 0
        sys.stdout.flush()
        return status
    except Exception as error:
        if is_broken_pipe(error):
            discard_output()
            return 1
        status, message = _explain(error)
        hide_unused_blocks()
        print("tribit:", *(line.strip() for line in message.splitlines()), file=sys.stderr)
        return status


def _refuse_nul(arguments: list[str]) -> None:
    """No shell can pass one, but a Python program can, and no file's name can hold it."""
    for argument in arguments:
        if "\0" in argument:
            raise typer.BadParameter(f"{argument!r:.60} holds a NUL character")


def _explain(error: Exception) -> tuple[int, str]:
    """Anything not listed here is our own bug, and keeps its traceback."""
    if isinstance(error, typer.TyperException):
        return 2, error.format_message()
    if isinstance(error, OSError):
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return 2, message

    from ...boards.tools.result import BuildError
    from ...engine import DeviceError, InputError, PlayerError
    from ...hdl import ParameterError
    from ...netlist.errors import DesignError, MissingToolError
    from ...sim.captures.common import CaptureError

    if isinstance(error, InputError | ParameterError | DesignError | CaptureError):
        return 2, str(error)
    if isinstance(error, DeviceError | PlayerError | BuildError | MissingToolError):
        return 1, str(error)
    raise error
