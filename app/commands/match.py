"""``tribit match``"""

import json
import os
import random
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Geometry
    from ...engine.rules import Move
    from ...engine.tournament import Played

MAX_PLAYERS, MAX_GAMES, MAX_BYTES = 40, 200_000, 1_000_000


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
        int | None, Option(min=1, max=60, help="Games at a time. Default: one a core.")
    ] = None,
    csv: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write every game.")] = None,
    as_json: opt.Json = False,
) -> None:
    """A round robin with colours swapped, at 2 points a win and 1 a draw."""
    import multiprocessing

    from ...engine import Geometry, InputError, tournament
    from .shared.players import make_program

    geometry, rng = Geometry.parse(game), random.Random(seed)
    if (
        not 2 <= len(players) <= MAX_PLAYERS
        or games * len(players) * (len(players) - 1) > 2 * MAX_GAMES
    ):
        raise InputError(
            f"a match takes from 2 to {MAX_PLAYERS} players, and up to {MAX_GAMES:,} games"
        )
    if opening and openings:
        raise InputError("give --opening or --openings, not both")
    if csv:
        csv.open("a").close()  # fails now, and not after the last game
    for name in players:
        make_program(name, geometry, 0).close()
    starts = (
        _read_openings(openings, geometry)
        if openings
        else [tournament.random_opening(geometry, opening, rng) for _ in range(0, games, 2)]
    )
    pairings = tournament.pairings(len(players), games, starts, seed)
    play, played = partial(tournament.play, geometry, players, seconds, make_program), []
    jobs = min(jobs or os.cpu_count() or 1, len(pairings), 60)
    try:
        with (
            multiprocessing.get_context("spawn").Pool(jobs, _ignore_interrupts) as pool,
            working(lambda: f"Played {len(played)} of {len(pairings)}"),
        ):
            for each in pool.imap(play, pairings, 1 + len(pairings) // 1000):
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


def _ignore_interrupts() -> None:
    """The parent answers Ctrl-C for all."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _read_openings(file: Path, geometry: "Geometry") -> "list[list[Move]]":
    from ...engine import InputError, parse_moves
    from ...engine.notation import replay

    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes")
    found = []
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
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
    from ...explain.spreadsheet import csv_bytes

    rows = (
        [
            n,
            names[g.pairing.x],
            names[g.pairing.o],
            g.result,
            g.points(g.pairing.x),
            g.points(g.pairing.o),
            g.forfeit,
            spell_moves(g.moves, geometry).replace(",", " "),
        ]
        for n, g in enumerate(played, 1)
    )
    file.write_bytes(
        csv_bytes([["game", "x", "o", "result", "x_points", "o_points", "forfeit", "moves"], *rows])
    )


def _standings(names: list[str], played: "list[Played]") -> list[dict[str, Any]]:
    from ...engine.tournament import standings

    figures, rows = standings(played, len(names)), []
    for player, name in enumerate(names):
        own = [game for game in played if player in (game.pairing.x, game.pairing.o)]
        points = [game.points(player) for game in own]
        against = [0] * len(names)
        for game, won in zip(own, points, strict=True):
            against[game.pairing.x + game.pairing.o - player] += won
        rows.append(
            {
                "player": name,
                "points": sum(points),
                "wins": points.count(2),
                "draws": points.count(1),
                "losses": points.count(0),
            }
            | {"forfeits": sum(bool(game.forfeit) and not game.points(player) for game in own)}
            | {"against": [None if n == player else won for n, won in enumerate(against)]}
            | {key: round(float(values[player, 0]), 4) for key, values in figures.items()}
            | {
                f"{key}_interval": values[player, 1:].round(4).tolist()
                for key, values in figures.items()
            }
        )
    return rows


def _show(rows: list[dict[str, Any]]) -> None:
    from ..terminal.tables import print_table

    order = sorted(range(len(rows)), key=lambda n: -rows[n]["points"])
    places = [str(place + 1) for place in range(len(rows))]
    print_table(
        ["", "player", *places, "points", "won", "drawn", "lost", "share (95%)", "rating (95%)"],
        (
            [
                place,
                row["player"],
                *("-" if row["against"][n] is None else row["against"][n] for n in order),
                *(row[key] for key in ("points", "wins", "draws", "losses")),
                "{:.1%} ({:.0%} to {:.0%})".format(row["share"], *row["share_interval"]),
                "{:+.0f} ({:+.0f} to {:+.0f})".format(row["rating"], *row["rating_interval"]),
            ]
            for place, row in zip(places, (rows[n] for n in order), strict=True)
        ),
        2,
    )
