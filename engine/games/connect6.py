"""``connect6``: six in a row, with one mark in the first turn and two in each later one."""

from ..geometry import Geometry
from .entry import Entry


def _read(name: str) -> Geometry | None:
    return Geometry(19, 19, 6, name, marks=(1, 2)) if name == "connect6" else None


GAME = Entry(_read, names=("connect6",), showcase=("connect6",))
