"""``gomoku`` and ``gomoku:SIDE``: exactly five in a row."""

import re

from ..errors import InputError
from ..geometry import Geometry
from .entry import Entry

USUAL_SIDE = 15
MIN_SIDE = 5
MAX_SIDE = 100


def five_in_a_row(name: str, word: str, rule: str) -> Geometry | None:
    """The game under that rule, if ``name`` is ``word`` or ``word:SIDE``."""
    match = re.fullmatch(rf"{word}(?::([0-9]{{1,9}}))?", name)
    if not match:
        return None
    side = int(match[1] or USUAL_SIDE)
    if not MIN_SIDE <= side <= MAX_SIDE:
        raise InputError(f"{word} takes a size from {MIN_SIDE} to {MAX_SIDE}, not {side}")
    return Geometry(side, side, 5, name, rule, exact=True)


def _read(name: str) -> Geometry | None:
    return five_in_a_row(name, "gomoku", "line")


GAME = Entry(_read, names=("gomoku",), showcase=("gomoku",))
