"""``tribit solve``"""

import json
from math import log2
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..terminal.progress import Tally, working
from .shared import options as opt

if TYPE_CHECKING:
    from ...engine import Position

ALWAYS_COUNTED, MAX_COUNTED, MAX_IN_TREE = 9, 12, 10
"""In free cells."""
RESULTS = "X", "O", "draw"


def solve(
    moves: opt.Moves = None,
    position: opt.Cells = None,
    to_move: opt.ToMove = None,
    game: opt.Game = "3x3",
    count: Annotated[
        bool, Option("--count", help="Count games and positions with 10 to 12 free cells too.")
    ] = False,
    x: Annotated[
        str | None, Option("--x", metavar="PLAYER", help="With --o: their exact chances.")
    ] = None,
    o: Annotated[str | None, Option("--o", metavar="PLAYER")] = None,
    tree: Annotated[bool, Option("--tree", help="Draw the alpha-beta search.")] = False,
    depth: Annotated[int, Option(min=1, max=10, help="How many levels of the tree to draw.")] = 3,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="An .svg or .png for the tree.")
    ] = None,
    seconds: opt.Time = None,
    as_json: opt.Json = False,
) -> None:
    """The value and best moves of a small game or position, and its exact figures."""
    from ...engine import InputError
    from ...engine.players.perfect import most_free_cells
    from .shared.positions import position_from

    now = position_from(game, moves, position, to_move)
    free = (now.geometry.cells - len(now.marked())) * (not now.over)
    if (x is None) != (o is None):
        raise InputError("the chances need both players: give --x and --o")
    if output and not (tree and output.suffix.lower() in (".svg", ".png")):
        raise InputError("-o takes the name of an .svg or .png file, and goes with --tree")
    limits = {
        "solve": most_free_cells(now.geometry),
        "count": MAX_COUNTED if count or x else 400,
        "draw": MAX_IN_TREE if tree else 400,
    }
    for task, most in limits.items():
        if free > most:
            raise InputError(
                f"{free:,} free cells are out of reach: the most that it can {task} here is {most}"
            )

    with working(lambda: "Solving"):
        answer = _value(now, seconds)
    countable = (
        now.geometry.rule != "renju" and not now.geometry.ultimate and not now.geometry.sparse
    )
    if count or (countable and 0 < free <= ALWAYS_COUNTED and not (tree or x)):
        answer |= _counts(now)
    if x and o:
        answer["chances"] = _chances(now, x, o)
    if tree:
        from ..terminal.search_tree import show_tree

        answer["tree"] = show_tree(now, depth, output)
    print(json.dumps(answer) if as_json else "\n".join(_in_words(answer)))


def _value(now: "Position", seconds: float | None) -> dict[str, Any]:
    from ...engine.players.perfect import Perfect
    from ...engine.rules import other

    if now.over or not now.legal_moves():
        return {"value": now.result, "to_move": now.to_move, "best": [], "values": {}}
    choice = Perfect(now.geometry).choose(now, seconds)
    scores = choice.scores or {}
    values = {
        move: now.to_move if s > 0 else other(now.to_move) if s < 0 else "draw"
        for move, s in scores.items()
    }
    value = values[choice.move]
    best = [move for move in values if values[move] == value]
    return {
        "value": value,
        "to_move": now.to_move,
        "best": best,
        "quickest": [*choice.among],
        "values": values,
    }


def _counts(now: "Position") -> dict[str, Any]:
    from ...engine.counting import census, symmetries

    tally, found = Tally(), []
    for group in [], symmetries(now.geometry):
        with working(lambda: f"Counting: {tally.count:,} positions"):
            each = census(now, group, tally.set)
        found.append(
            {
                "games": each.games.total(),
                "results": {end: each.games[end] for end in RESULTS},
                "lengths": dict(sorted(each.lengths.items())),
                "nodes": each.nodes,
                "positions": each.positions,
                "moves": each.moves,
                "final_positions": each.finals.total(),
                "final_results": {end: each.finals[end] for end in RESULTS},
            }
        )
    choices = {
        "move": len(now.legal_moves()) or 1,
        "position": found[0]["positions"],
        "game": found[0]["games"],
    }
    return found[0] | {
        "up_to_symmetry": found[1],
        "bits": {name: log2(n) for name, n in choices.items()},
    }


def _chances(now: "Position", x: str, o: str) -> dict[str, float]:
    from ...engine.counting import chances
    from .shared.players import make_program

    with working(lambda: "Working out the chances"):
        players = make_program(x, now.geometry, 0), make_program(o, now.geometry, 0)
        exact = chances(now, {"X": players[0], "O": players[1]}, {"X": x, "O": o})
    return {end: float(chance) for end, chance in exact.items()}


def _in_words(answer: dict[str, Any]) -> list[str]:
    def listed(moves: list[object]) -> str:
        return ", ".join(map(str, moves))

    def split(counts: dict[Any, int]) -> str:
        return ", ".join(f"{key}: {n:,}" for key, n in counts.items())

    ending = "a draw" if answer["value"] == "draw" else f"a win for {answer['value']}"
    lines = [
        f"With best play it is {ending}." if answer["best"] else f"The game is over: {ending}."
    ]
    if answer["best"]:
        lines.append(f"Best moves for {answer['to_move']}: {listed(answer['best'])}")
    if answer.get("quickest", []) != answer["best"]:
        aim = "win soonest" if answer["value"] == answer["to_move"] else "hold out longest"
        lines.append(f"Those that {aim}: {listed(answer['quickest'])}")
    for title, each in ("In all", answer), ("Up to symmetry", answer.get("up_to_symmetry", {})):
        if "games" in each:
            lines += [
                f"\n{title}:",
                f"  {each['games']:,} games ({split(each['results'])})",
                f"  by length, {split(each['lengths'])}",
                (
                    f"  {each['positions']:,} positions, with {each['moves']:,} moves between "
                    f"them, in a tree of {each['nodes']:,} nodes"
                ),
                f"  {each['final_positions']:,} final positions ({split(each['final_results'])})",
            ]
    if "bits" in answer:
        lines.append(
            "\nBits to name one of equally likely choices: "
            + ", ".join(f"a {k} {v:.2f}" for k, v in answer["bits"].items())
        )
    if "chances" in answer:
        lines.append(
            "Exact chances: " + ", ".join(f"{end} {p:.2%}" for end, p in answer["chances"].items())
        )
    return [*lines, *answer.get("tree", [])]
