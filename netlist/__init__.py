"""Any Amaranth design as data. Nothing here knows tic-tac-toe.

``from_amaranth`` reads a design into the hierarchical form of ``design``; ``flatten`` turns that
into one ``graph`` of primitive operations, in which ``resolve`` then looks through the wires.
"""

from .errors import DesignError, UnsupportedError

__all__ = ["DesignError", "UnsupportedError"]
