"""From what is typed after ``--game`` to a geometry."""

from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..geometry import Geometry
from .own import read_game
from .suffixes import with_suffixes
from .table import GAMES


def parse_game(text: str) -> Geometry:
    """A built-in game, or a user's TOML file. A bare file name may also be one of our examples."""
    file = Path(text.strip())
    names_a_folder = file.name != text.strip()
    if file.suffix.lower() == ".toml" and (file.exists() or names_a_folder):
        return read_game(file)
    return built_in(text)


@lru_cache(maxsize=16)
def built_in(text: str) -> Geometry:
    """Reads no file of a user's, so the text may come from a device or a page."""
    tidied = "".join(text.lower().split()).replace("_", "-")
    name, *suffixes = tidied.split("+")
    for game in GAMES:
        geometry = game.read(name)
        if geometry is None:
            continue
        if suffixes and not game.takes_suffixes:
            raise InputError(f"+{suffixes[0]} goes with RxC and RxCkK only, and not with {name}")
        return with_suffixes(geometry, suffixes)
    known = ", ".join(name for game in GAMES for name in game.names)
    raise InputError(
        f"unknown game {text!r}: write one of {known}, or name a .toml file that exists"
    )
