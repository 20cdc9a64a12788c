"""``tribit move``, ``legal``, ``perft`` and ``games``"""

import json
from contextlib import closing
from typing import Annotated

from typer import Argument, Option

from ..terminal.progress import notice, working
from .shared import options as opt


def move(
    player: Annotated[
        str | None, Option("--player", metavar="PLAYER", help=f"{opt.PROGRAMS} Default: pro.")
    ] = None,
    moves: opt.Moves = None,
    position: opt.Cells = None,
    to_move: opt.ToMove = None,
    game: opt.Game = "3x3",
    seconds: opt.Time = None,
    seed: opt.Seed = 0,
    scores: Annotated[bool, Option("--scores", help="Draw the player's scores too.")] = False,
    as_json: opt.Json = False,
) -> None:
    """Print the move that a player would make."""
    from ...engine.notation import spell_move
    from ...engine.players import usual
    from .shared.players import make_program
    from .shared.positions import position_from

    now = position_from(game, moves, position, to_move)
    geometry = now.geometry
    with (
        working(lambda: "Thinking"),
        closing(make_program(player or usual(geometry), geometry, seed)) as program,
    ):
        choice = program.choose(now, seconds)
    if as_json:
        answer: dict[str, object] = {"move": spell_move(choice.move, geometry)}
        if choice.scores:
            answer["scores"] = {
                spell_move(m, geometry): int(s) if s == int(s) else s
                for m, s in choice.scores.items()
            }
        print(json.dumps(answer | ({"note": choice.note} if choice.note else {})))
        return
    if scores and choice.scores:
        from ..terminal.field import show_field

        show_field(now, choice.scores)
    if choice.note:
        notice(f"It sees {choice.note}.")
    print(spell_move(choice.move, geometry))


def legal(
    moves: opt.Moves = None,
    position: opt.Cells = None,
    to_move: opt.ToMove = None,
    game: opt.Game = "3x3",
    as_json: opt.Json = False,
) -> None:
    """List the moves that the side to move may make."""
    from ...engine.notation import spell_move, spell_moves
    from .shared.positions import position_from

    now = position_from(game, moves, position, to_move)
    geometry = now.geometry
    if geometry.sparse and not now.over:
        count, taken = (
            geometry.cells - len(now.marked()),
            [spell_move(cell, geometry) for cell in now.marked()],
        )
        text = f"Any of {count:,} cells: all" + f" but {','.join(map(str, taken))}" * bool(taken)
        answer = {"cells": None, "count": count, "taken": taken}
    else:
        text = spell_moves(found := now.legal_moves(), geometry)
        answer = {"cells": now.legal_cells(), "moves": found, "count": len(found)}
    print(json.dumps(answer | {"to_move": now.to_move, "result": now.result}) if as_json else text)


def perft(
    depth: Annotated[int, Argument(metavar="DEPTH", min=0, max=400)],
    moves: opt.Moves = None,
    position: opt.Cells = None,
    to_move: opt.ToMove = None,
    game: opt.Game = "3x3",
    as_json: opt.Json = False,
) -> None:
    """Count the sequences of exactly DEPTH legal moves."""
    from ...engine import counting
    from ..terminal.progress import Tally
    from .shared.positions import position_from

    now, tally = position_from(game, moves, position, to_move), Tally()
    with working(lambda: f"{tally.count:,} so far"):
        nodes = counting.perft(now, depth, tally.set)
    print(json.dumps({"nodes": nodes}) if as_json else nodes)


def games(game: Annotated[str | None, Argument(metavar="[GAME]")] = None) -> None:
    """List the games, or give one's rules, its referee and its players."""
    from ...engine import Geometry
    from ...engine.games.about import SHOWCASE, rules_of
    from ...engine.players import suited
    from ..terminal.tables import print_table

    def referee(geometry: Geometry) -> str:
        return "the circuit" if geometry.in_hardware else "the engine"

    if game is None:
        every = map(Geometry.parse, SHOWCASE)
        print_table(
            ["game", "referee", "cells"], ((g.name, referee(g), f"{g.cells:,}") for g in every), 2
        )
    else:
        geometry = Geometry.parse(game)
        print(
            f"{rules_of(geometry)}\nReferee: {referee(geometry)}.\nPlayers: "
            f"{', '.join(suited(geometry))}."
        )
