"""``tribit match``"""

import json
import os
import random
from contextlib import closing
from math import comb
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Geometry
    from ...engine.rules import Move
    from ...engine.tournament import Played

MAX_PLAYERS = 40
MAX_GAMES = 200_000
MAX_BYTES = 1_000_000
MAX_JOBS = 60


def match(
    players: Annotated[list[str], Argument(metavar="PLAYER PLAYER...", help=opt.PROGRAMS)],
    game: opt.Game = "3x3",
    games: Annotated[int, Option(min=1, help="For each pair of players.")] = 20,
    seconds: opt.Time = None,
    opening: Annotated[
        int,
        Option(
            min=0, max=50, metavar="MOVES", help="Start each pair of games with so many at random."
        ),
    ] = 0,
    openings: Annotated[
        Path | None, Option(metavar="FILE", help="Or with the moves on each line of this.")
    ] = None,
    seed: opt.Seed = 0,
    jobs: Annotated[
        int | None, Option(min=1, max=MAX_JOBS, help="Games at a time. Default: one a core.")
    ] = None,
    csv: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write every game.")] = None,
    as_json: opt.Json = False,
) -> None:
    """A round robin with colours swapped, at 2 points a win and 1 a draw."""
    from ...engine import Geometry, InputError, tournament
    from ...engine.match_runner import MatchRunner
    from ...engine.outputs import check_output
    from .shared.inputs import inputs_of
    from .shared.players import make_program

    geometry = Geometry.parse(game)
    total = games * comb(len(players), 2)
    if not 2 <= len(players) <= MAX_PLAYERS or total > MAX_GAMES:
        raise InputError(
            f"a match takes from 2 to {MAX_PLAYERS} players, and up to {MAX_GAMES:,} games"
        )
    if opening and openings:
        raise InputError("give --opening or --openings, not both")
    if csv:
        check_output(csv, inputs_of(openings, game=game, players=players))
    listed = _read_openings(openings, geometry) if openings else []
    played = []
    jobs = min(jobs or os.cpu_count() or 1, MAX_JOBS)
    try:
        with (
            closing(MatchRunner(geometry, players, seconds, make_program, jobs)) as runner,
            working(lambda: f"Played {len(played)} of {total}"),
        ):
            runner.check_players()
            starts = listed or _random_openings(geometry, opening, games, seed)
            for each in runner.play(tournament.pairings(len(players), games, starts, seed)):
                played.append(each)
                if each.forfeit:
                    notice(f"Game {len(played)} is forfeit: {each.forfeit}")
    finally:
        if csv and played:
            _write_csv(csv, geometry, players, played)
    rows = _standings(players, played)
    if as_json:
        print(json.dumps({"game": geometry.name, "games": len(played), "players": rows}))
    else:
        _show(rows)


def _random_openings(
    geometry: "Geometry", length: int, games: int, seed: int | None
) -> "list[list[Move]]":
    from ...engine.tournament import random_opening

    rng = random.Random(seed)
    return [random_opening(geometry, length, rng) for _ in range(0, games, 2)]


def _read_openings(file: Path, geometry: "Geometry") -> "list[list[Move]]":
    from ...engine import InputError, parse_moves
    from ...engine.notation import replay
    from ...engine.paths import read_small

    data = read_small(file, MAX_BYTES)
    found = []
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        try:
            if moves := parse_moves(line.partition("#")[0], geometry):
                if replay(moves, geometry).over:
                    raise InputError("this opening ends the game")
                found.append(moves)
        except InputError as error:
            raise InputError(f"{file}:{number}: {error}") from None
    if not found:
        raise InputError(f"{file} has no openings")
    return found


def _write_csv(file: Path, geometry: "Geometry", names: list[str], played: "list[Played]") -> None:
    from ...engine.notation import spell_moves
    from ...engine.outputs import write_whole
    from ...explain.spreadsheet import csv_bytes

    rows: list[list[object]] = [
        ["game", "x", "o", "result", "x_points", "o_points", "forfeit", "moves"]
    ]
    for number, game in enumerate(played, 1):
        x = game.pairing.x
        o = game.pairing.o
        points = game.points(x), game.points(o)
        moves = spell_moves(game.moves, geometry).replace(",", " ")
        rows.append([number, names[x], names[o], game.result, *points, game.forfeit, moves])
    write_whole(file, csv_bytes(rows))


def _standings(names: list[str], played: "list[Played]") -> list[dict[str, Any]]:
    from ...engine.tournament import standings

    figures = standings(played, len(names))
    rows = []
    for player in range(len(names)):
        row = _record(player, names, played)
        for key, values in figures.items():
            row[key] = round(float(values[player, 0]), 4)
        for key, values in figures.items():
            row[f"{key}_interval"] = values[player, 1:].round(4).tolist()
        rows.append(row)
    return rows


def _record(player: int, names: list[str], played: "list[Played]") -> dict[str, Any]:
    own = [game for game in played if player in (game.pairing.x, game.pairing.o)]
    points = [game.points(player) for game in own]
    forfeits = [game for game in own if game.forfeit and game.points(player) == 0]
    against: list[Any] = [0] * len(names)
    against[player] = None
    for game in own:
        opponent = game.pairing.o if player == game.pairing.x else game.pairing.x
        against[opponent] += game.points(player)
    return {
        "player": names[player],
        "points": sum(points),
        "wins": points.count(2),
        "draws": points.count(1),
        "losses": points.count(0),
        "forfeits": len(forfeits),
        "against": against,
    }


def _show(rows: list[dict[str, Any]]) -> None:
    """A cross table, with the best player first."""
    from ..terminal.tables import print_table

    ranking = sorted(range(len(rows)), key=lambda player: -rows[player]["points"])
    lines = []
    for place, player in enumerate(ranking, 1):
        row = rows[player]
        against = ["-" if other == player else row["against"][other] for other in ranking]
        totals = [row[key] for key in ("points", "wins", "draws", "losses")]
        share = "{:.1%} ({:.0%} to {:.0%})".format(row["share"], *row["share_interval"])
        rating = "{:+.0f} ({:+.0f} to {:+.0f})".format(row["rating"], *row["rating_interval"])
        lines.append([place, row["player"], *against, *totals, share, rating])
    places = [str(place) for place in range(1, len(rows) + 1)]
    figures = ["points", "won", "drawn", "lost", "share (95%)", "rating (95%)"]
    print_table(["", "player", *places, *figures], lines, numbers_from=2)
