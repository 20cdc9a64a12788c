"""``tribit legal``"""

import json

from .shared import options as opt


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
        taken = [spell_move(cell, geometry) for cell in now.marked()]
        count = geometry.cells - len(taken)
        answer = {"cells": None, "count": count, "taken": taken}
        text = f"Any of {count:,} cells: all"
        if taken:
            text += f" but {','.join(map(str, taken))}"
    else:
        found = now.legal_moves()
        answer = {"cells": now.legal_cells(), "moves": found, "count": len(found)}
        text = spell_moves(found, geometry)
    answer |= {"to_move": now.to_move, "result": now.result}
    print(json.dumps(answer) if as_json else text)
