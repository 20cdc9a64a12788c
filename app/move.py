"""``tribit move``"""

import json
from typing import Annotated

from typer import Option

from . import options as opt


def move(
    player: Annotated[
        str,
        Option("--player", metavar="PLAYER", help=f"{opt.PROGRAMS}; constants as in pro:attack=3."),
    ] = "pro",
    moves: Annotated[str | None, Option(metavar="5,1,9", help="The moves so far.")] = None,
    position: Annotated[
        str | None, Option(metavar="CELLS", help="The cells row by row, as in XX./.O./...")
    ] = None,
    to_move: Annotated[
        str | None,
        Option(metavar="x|o", help="The side to move, for a --position that is a puzzle."),
    ] = None,
    game: opt.Game = "3x3",
    seconds: Annotated[
        float | None, Option("--time", metavar="SECONDS", help="The longest it may think.")
    ] = None,
    seed: opt.Seed = 0,
    scores: Annotated[bool, Option("--scores", help="Draw the player's scores too.")] = False,
    as_json: opt.Json = False,
) -> None:
    """Print the move that a player would make."""
    from ..engine import Geometry, InputError, Position, parse_moves, parse_position
    from .players import make_program

    geometry = Geometry.parse(game)
    program = make_program(player, geometry, seed)
    if seconds is not None and not seconds > 0:
        raise InputError(f"--time must be above 0, not {seconds:g}")
    if position is not None and moves is not None:
        raise InputError("give --moves or --position, not both")
    if position is not None:
        now = parse_position(position, geometry, to_move)
    else:
        now = Position.start(geometry)
        for cell in parse_moves(moves or "", geometry):
            now = now.play(cell)
        if to_move is not None:
            now = parse_position(now.cells, geometry, to_move)

    choice = program.choose(now, seconds)
    if as_json:
        answer: dict[str, object] = {"move": choice.move}
        if choice.scores:
            answer["scores"] = {c: int(s) if s == int(s) else s for c, s in choice.scores.items()}
        print(json.dumps(answer))
        return
    if scores and choice.scores:
        from .field import show_field

        show_field(now, choice.scores)
    print(choice.move)
