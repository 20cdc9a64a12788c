"""What the generator can build."""

from ..engine.geometry import MAX_CHIP_LINE, MAX_IN_HARDWARE, Geometry

MAX_CELLS = MAX_IN_HARDWARE
MAX_KEYS = 16
"""Larger fields have no consoles, and are played over the host link."""


class ParameterError(ValueError):
    """A field, clock, baud rate or block that the circuit cannot be built with."""


def has_consoles(geometry: Geometry) -> bool:
    """Whether the field is small enough for each player to have a key for every cell."""
    return geometry.cells <= MAX_KEYS


def check_size(geometry: Geometry) -> None:
    """Raises ParameterError if the game has too many cells, or rules that the circuit lacks."""
    if geometry.cells > MAX_CELLS:
        raise ParameterError(
            f"the circuit holds up to {MAX_CELLS} cells, and {geometry.name} has {geometry.cells}"
        )
    if not geometry.in_hardware:
        raise ParameterError(f"the circuit cannot referee {geometry.name}: only the engine can")


def check_chip_player(geometry: Geometry) -> None:
    """Raises ParameterError, with the reason, if the on-chip player cannot play the game."""
    if geometry.k > MAX_CHIP_LINE:
        raise ParameterError(
            f"the on-chip player takes lines of up to {MAX_CHIP_LINE} cells, and those of "
            f"{geometry.name} have {geometry.k}"
        )
    if not geometry.suits_chip:
        raise ParameterError(
            f"the on-chip player does not play {geometry.name}: it needs one field, lines of one "
            "length, and every cell on a line"
        )
