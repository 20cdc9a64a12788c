"""``tribit games``"""

from typing import Annotated

from typer import Argument


def games(game: Annotated[str | None, Argument(metavar="[GAME]")] = None) -> None:
    """List the games, or give one's rules, its referee and its players."""
    from ...engine import Geometry
    from ...engine.games.about import rules_of
    from ...engine.games.table import showcase
    from ...engine.players import suited
    from ..terminal.tables import print_table

    def referee(geometry: Geometry) -> str:
        return "the circuit" if geometry.in_hardware else "the engine"

    if game is None:
        every = [Geometry.parse(name) for name in showcase()]
        rows = [(each.name, referee(each), f"{each.cells:,}") for each in every]
        print_table(["game", "referee", "cells"], rows, numbers_from=2)
    else:
        geometry = Geometry.parse(game)
        print(rules_of(geometry))
        print(f"Referee: {referee(geometry)}.")
        print(f"Players: {', '.join(suited(geometry))}.")
