"""FPGA boards, one declarative file each. The circuit in ``hdl`` knows none of them.

``panel`` is the logic between a board's pins and the circuit's, and ``tools`` builds and flashes.
"""

from .board import Board, pmod

__all__ = ["Board", "pmod"]
