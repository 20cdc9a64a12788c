"""``tribit move``"""

import json
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..terminal.progress import notice, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Choice, Geometry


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
        print(json.dumps(_as_json(choice, geometry)))
        return
    if scores and choice.scores:
        from ..terminal.field import show_field

        show_field(now, choice.scores)
    if choice.note:
        notice(f"It sees {choice.note}.")
    print(spell_move(choice.move, geometry))


def _as_json(choice: "Choice", geometry: "Geometry") -> dict[str, object]:
    from ...engine.notation import spell_move

    answer: dict[str, object] = {"move": spell_move(choice.move, geometry)}
    if choice.scores:
        answer["scores"] = {
            spell_move(move, geometry): int(score) if score == int(score) else score
            for move, score in choice.scores.items()
        }
    if choice.note:
        answer["note"] = choice.note
    return answer
