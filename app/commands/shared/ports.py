"""The serial port that ``--port`` and ``--baud`` name."""

from ....engine import Geometry, SerialPipe
from ...terminal.progress import notice, working
from .options import USUAL_BAUD


def open_port(port: str, baud: int | None, game: Geometry | None) -> SerialPipe:
    """``auto`` is the port on which a board answers. ``game`` is needed if it is a user's own."""
    baud = baud or USUAL_BAUD
    if port.strip().lower() == "auto":
        from ....boards.tools.ports import find_port

        with working(lambda: "Looking for a board"):
            port = find_port(baud, game)
        notice(f"Found a board on {port}.")
    return SerialPipe(port, baud)
