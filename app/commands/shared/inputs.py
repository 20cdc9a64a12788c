"""The files that a command reads, which none of its outputs may replace."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ....engine.paths import typed_path
from ....engine.players import program_file
from ....engine.users_code import MAX_BYTES

SOURCE_SUFFIXES = ".py", ".v", ".sv", ".vhd", ".vhdl", ".toml"
"""Of the files that are read from the folder of ``--use`` or ``--circuit``."""
_NAME_IN_FILE = re.compile(r"(?i)::?\s*(?!\w+\.py$)([^\W\d]\w*(?:(?:\.|::)\w+)?)$")
_INCLUDE = re.compile(r'`include\s*"([^"\0]+)"')


def inputs_of(
    *files: Path | None,
    game: str | None = None,
    players: Iterable[str | None] = (),
    uses: Mapping[str, Path] | None = None,
    board: str | None = None,
    source: str | None = None,
) -> list[Path]:
    """These files, and those that the options' texts name. ``source`` is that of ``--from``."""
    found = [file for file in files if file]
    if game and game.strip().lower().endswith(".toml"):
        found.append(Path(game.strip()))
    code = list((uses or {}).values())
    for name in *players, board:  # a user's board is named as a user's player is
        if name and (file := program_file(name)):
            code.append(typed_path(file))
    if source:
        code.append(design_file(source))
    for place in code:
        found += _code_at(place)
    return found


def design_file(source: str) -> Path:
    """The file of ``FILE.py:CLASS``."""
    return typed_path(_NAME_IN_FILE.sub("", source.strip()))


def name_in_file(source: str) -> str:
    """What follows the file in ``FILE.py:NAME`` or ``FILE.py:CLASS.METHOD``, if anything does.

    pytest's ``FILE.py::CLASS::METHOD`` is taken too.
    """
    found = _NAME_IN_FILE.search(source.strip())
    return found[1].replace("::", ".") if found else ""


def _code_at(place: Path) -> list[Path]:
    """A folder's sources; or a file, with the neighbours that it can import or does include."""
    if place.is_dir():
        return [file for file in place.iterdir() if file.suffix.lower() in SOURCE_SUFFIXES]
    if place.suffix.lower() == ".py":
        return [place, *place.parent.glob("*.py")]
    found = [place]
    for file in found:
        found += [each for each in _included_by(file) if each not in found]
    return found


def _included_by(file: Path) -> list[Path]:
    if not file.is_file() or file.stat().st_size > MAX_BYTES:
        return []
    names = _INCLUDE.findall(file.read_text("utf-8", "replace"))
    return [each.resolve() for each in map(file.parent.joinpath, names) if each.is_file()]
