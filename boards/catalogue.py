"""Finds a board by its name, or in a user's file."""

import re
from importlib import import_module
from pathlib import Path

from ..engine import users_code
from ..engine.errors import InputError
from ..engine.paths import typed_path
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


def find_board(text: str) -> tuple[str, Board]:
    """The board's own spelling of its name, and the board.

    ``text`` is the path of a Python file, or one of ``NAMES``, in which letter case, spaces,
    hyphens and underscores do not count.
    """
    if text.strip().lower().endswith(".py"):
        file = typed_path(text.strip())
        return file.stem, _load(file)
    for name in NAMES:
        if _letters(name) == _letters(text):
            module = import_module(f".{name.replace('-', '_')}", __package__)
            return name, module.BOARD
    raise InputError(f"unknown board {text!r}: choose {', '.join(NAMES)}, or your own FILE.py")


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _load(file: Path) -> Board:
    with users_code.running([file], InputError):
        # As a member of this package, so that a copy of one of our files keeps its imports.
        module = users_code.run_file(file, f"{__package__}.users_board")
    board = vars(module).get("BOARD")
    if not isinstance(board, Board):
        raise InputError(f"{file} must set BOARD to a tribit.boards.Board")
    return board
