"""The circuit, one block a file. Start reading at ``tribit.py``."""

from amaranth.lib.wiring import Component

from ..engine.geometry import Geometry
from .catalogue import find_kind
from .limits import ParameterError
from .timing import Timing
from .tribit import Tribit

__all__ = ["ParameterError", "Timing", "Tribit", "make_block"]


def make_block(
    name: str, game: Geometry | str = "3x3", timing: Timing | str = "board"
) -> Component:
    """One block of the device for this game, such as ``win_logic`` or ``decoder:2``."""
    return find_kind(name, Geometry.parse(game), Timing.named(timing)).make()
