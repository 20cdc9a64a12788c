"""What the generator can build."""

from ..engine.geometry import Geometry

MAX_CELLS = 400
MAX_KEYS = 16
"""Larger fields have no consoles, and are played over the host link."""
MAX_CHIP_LINE = 20
"""The on-chip player looks at all cells of a line at once."""


class ParameterError(ValueError):
    """A field, clock, baud rate or block that the circuit cannot be built with."""


def check_size(geometry: Geometry) -> None:
    if geometry.cells > MAX_CELLS:
        raise ParameterError(
            f"the circuit holds up to {MAX_CELLS} cells, and {geometry.name} has {geometry.cells}"
        )


def check_chip_player(geometry: Geometry) -> None:
    if geometry.k > MAX_CHIP_LINE:
        raise ParameterError(
            f"the on-chip player takes lines of up to {MAX_CHIP_LINE} cells, and those of "
            f"{geometry.name} have {geometry.k}"
        )
