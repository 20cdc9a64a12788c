"""VHDL, through GHDL's synthesis. What that gives is then held against GHDL's simulator."""

from collections.abc import Mapping, Sequence

from . import vhdl_clocked, vhdl_combinational
from .gate_list import GateList
from .ghdl_program import require_ghdl
from .sources import Sources
from .vhdl_design import VhdlDesign
from .vhdl_units import COMMENTS

__all__ = ["COMMENTS", "read", "require_ghdl"]


def read(sources: Sources, names: Sequence[str], parameters: Mapping[str, int]) -> GateList:
    """The gates of the first entity of ``names`` that the sources define."""
    design = VhdlDesign(sources, names, parameters)
    settle = vhdl_clocked.settle if design.is_clocked else vhdl_combinational.settle
    gates = settle(design)
    design.messages.annotate(gates)
    return gates
