"""Finds a board by its name, or in a user's file."""

import re
import runpy
import traceback
from importlib import import_module
from pathlib import Path

from ..engine.errors import InputError
from .board import Board

NAMES = (
    "icebreaker",
    "icestick",
    "nandland-go",
    "ulx3s-12f",
    "tang-nano-9k",
    "tang-nano-20k",
    "basys3",
    "arty-a7",
    "de10-lite",
)
MAX_FILE_BYTES = 1_000_000


def find_board(text: str) -> tuple[str, Board]:
    """The board's own spelling of its name, and the board."""
    if text.strip().lower().endswith(".py"):
        file = Path(text.strip()).expanduser()
        return file.stem, _load(file)
    for name in NAMES:
        if _letters(name) == _letters(text):
            return name, import_module(f".{name.replace('-', '_')}", __package__).BOARD
    raise InputError(f"unknown board {text!r}: choose {', '.join(NAMES)}, or your own FILE.py")


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _load(file: Path) -> Board:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_FILE_BYTES} bytes")
    try:
        # As a member of this package, so that a copy of one of our files keeps its imports.
        board = runpy.run_path(str(file), run_name=f"{__package__}.users_board").get("BOARD")
    except SyntaxError as error:
        raise InputError(f"{file}:{error.lineno or 1}: SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise InputError(f"{file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    if not isinstance(board, Board):
        raise InputError(f"{file} must set BOARD to a tribit.boards.Board")
    return board
