"""A design compiled to machine code. It holds no state, so simulations can share one."""

import ctypes
from array import array
from collections.abc import Sequence
from importlib.resources import files

from ....netlist.flatten import Netlist
from ....netlist.graph import Node, mask
from .codegen import Codegen
from .compiler import MachineCode
from .layout import StateLayout, write_value

_RUN = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class Program:
    """A netlist compiled so that it logs every change of the ``watched`` nodes."""

    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        code = Codegen(netlist, state, watched)
        self.work = code.work
        """The layout of the work area. A watch's last value is kept there under its number."""
        self.piece_of = code.piece_of
        self._piece_count = code.piece_count

        runtime = files("tribit.sim.core.jit").joinpath("runtime.ll").read_text(encoding="utf-8")
        self._code = MachineCode(runtime + code.module())
        self.run = _RUN(self._code.address_of("run"))
        """Takes the addresses of the state, the work area and a ``Control``."""

    def mark_all_dirty(self, work: "array[int]") -> None:
        """Have the next run with this work area settle every piece again."""
        write_value(work, 0, self._piece_count, mask(self._piece_count))
