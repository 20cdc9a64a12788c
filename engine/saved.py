"""A game kept in a file: in our own format, which is JSON, or as Piskvork's ``.psq``."""

import json
import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .errors import InputError
from .games.names import built_in
from .games.own import game_from
from .geometry import Geometry
from .notation import parse_moves, replay, spell_move
from .rules import Move, cell_of

FORMAT, VERSION, MAX_BYTES = "tribit-game", 1, 1_000_000


@dataclass
class Saved:
    geometry: Geometry
    moves: list[Move]
    players: list[str] = field(default_factory=list)
    """X's and O's, as given to ``--x`` and ``--o``; or none. Likewise ``names`` and ``score``."""
    names: list[str] = field(default_factory=list)
    score: list[int] = field(default_factory=lambda: [0, 0, 0])
    """X's player's wins, O's player's wins, and draws, before this game."""


def _is_psq(file: Path) -> bool:
    return file.suffix.lower() == ".psq"


def check_format(file: Path, geometry: Geometry) -> None:
    if _is_psq(file) and (
        geometry.sets or geometry.marks != (1, 1) or geometry.rule not in ("line", "renju")
    ):
        raise InputError(
            f".psq cannot hold {geometry.name}: give the file another ending, such as .json"
        )


def save(game: Saved, file: Path) -> None:
    """The file is whole at every moment: the old one, or the new."""
    check_format(file, game.geometry)
    text = _as_psq(game) if _is_psq(file) else _as_json(game)
    if not file.parent.is_dir():
        raise InputError(f"there is no folder {file.parent}")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".tribit-") as folder:
        with (draft := Path(folder, "draft")).open("wb") as stream:
            stream.write(text.encode("utf-8"))
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)


def load(file: Path, geometry: Geometry | None = None) -> Saved:
    """A ``.psq`` does not say its rules: they are ``geometry``'s, or else five or more in a row."""
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
    text = file.read_text("utf-8-sig", "replace")
    try:
        game = _from_psq(text, geometry) if _is_psq(file) else _from_json(text)
        if geometry and geometry != game.geometry:
            raise InputError(f"it is a game of {game.geometry.name}, not {geometry.name}")
        replay(game.moves, game.geometry)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file} is not a whole saved game") from None
    return game


def _as_json(game: Saved) -> str:
    geometry = game.geometry
    table = {
        "format": FORMAT,
        "version": VERSION,
        "game": geometry.name,
        "definition": geometry.source,
    }
    table |= {"moves": [spell_move(move, geometry) for move in game.moves]}
    return (
        json.dumps(table | {"players": game.players, "names": game.names, "score": game.score})
        + "\n"
    )


def _from_json(text: str) -> Saved:
    table = json.loads(text)
    if table["format"] != FORMAT:
        raise ValueError
    if table["version"] != VERSION:
        raise InputError(
            f"it is of version {table['version']!r}, and this Tribit reads version {VERSION}"
        )
    name, source = table["game"], table["definition"]
    geometry = game_from(source, name.removesuffix(".toml")) if source else built_in(name)
    players, names = ([*map(str, table[key])] for key in ("players", "names"))
    if {len(players), len(names)} - {0, 2} or len(table["score"]) != 3:
        raise ValueError
    moves = parse_moves(",".join(map(str, table["moves"])), geometry)
    return Saved(geometry, moves, players, names, [*map(int, table["score"])])


def _as_psq(game: Saved) -> str:
    geometry = game.geometry
    if "pass" in game.moves:
        raise InputError(".psq cannot hold a pass: give the file another ending, such as .json")
    places = (geometry.place(cell_of(move)) for move in game.moves)
    lines = [
        f"Piskvorky {geometry.columns}x{geometry.rows}, 11:11, 0",
        *(f"{c + 1},{r + 1},0" for r, c in places),
    ]
    return "\r\n".join([*lines, *(game.names or game.players), "-1", ""])


def _from_psq(text: str, geometry: Geometry | None) -> Saved:
    head, *lines = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    if not (size := re.match(r"(?i)piskvorky\s*(\d{1,9})\s*x\s*(\d{1,9})", head)):
        raise InputError("it does not start as a .psq does, with Piskvorky and the field's size")
    columns, rows = int(size[1]), int(size[2])
    geometry = geometry or built_in(f"{rows}x{columns}" + "k5" * (min(rows, columns) >= 5))
    if (rows, columns) != (geometry.rows, geometry.columns):
        raise InputError(f"its field is {rows}x{columns}, which is not that of {geometry.name}")
    points = [
        re.fullmatch(r"(\d+)[ \t]*[,;\t][ \t]*(\d+)(?:[ \t]*[,;\t][ \t]*-?\d+)?", line)
        for line in lines
    ]
    count = [*points, None].index(None)
    if any(points[count : count + 2]):
        raise InputError(f"cannot read the move {lines[count]!r:.40}")
    moves = parse_moves(
        " ".join(f"{point[2]}:{point[1]}" for point in points[:count] if point), geometry
    )
    names = [line for line in lines[count : count + 2] if not re.fullmatch(r"-?\d+(,.*)?", line)]
    return Saved(geometry, moves, [], names if len(names) == 2 else [])
