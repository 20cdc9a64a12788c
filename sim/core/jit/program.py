"""A design compiled to machine code. It holds no state, so simulations can share one."""

import ctypes
from array import array
from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files

from ....netlist.flatten import Netlist
from ....netlist.graph import Node, cone, mask
from .codegen import Codegen
from .compiler import MachineCode
from .flat import flat_module, roots_of
from .layout import StateLayout, words_for, write_value

_RUN = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class Loop:
    """One of the fixed loops, with a design's own part."""

    def __init__(self, name: str, design_part: str, polish: bool = False) -> None:
        folder = files("tribit.sim.core.jit")
        control, loop = (folder.joinpath(each).read_text("utf-8") for each in ("control.ll", name))
        self._code = MachineCode(control + design_part + loop, polish)
        self.run = _RUN(self._code.address_of("run"))
        """Takes the addresses of the state, the work area and a ``Control``."""


class Program:
    """A netlist compiled so that it logs every change of the ``watched`` nodes.

    Its two loops give the same states and the same log, so a run may pass between them.
    """

    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        code = Codegen(netlist, state, watched)
        self.in_pieces = Loop("pieces.ll", code.module())
        self.work = code.work
        """The layout of the work area. A watch's last value is kept there under its number."""
        self.piece_of = code.piece_of
        self._piece_count = code.piece_count
        self._netlist = netlist
        self._state = state
        self._watches = {watch: watched[watch] for watch in code.log_order}

    @cached_property
    def flat(self) -> Loop:
        """Compiled at its first use. It leaves the pieces stale: mark them all dirty after it."""
        module = flat_module(self._netlist, self._state, self.work, self._watches)
        return Loop("flat.ll", module, polish=True)

    @cached_property
    def flat_size(self) -> int:
        """How many operations on one word the flat loop has."""
        nodes = cone(roots_of(self._netlist)) + cone(self._watches.values())
        return sum(words_for(node.width) for node in nodes)

    def mark_all_dirty(self, work: "array[int]") -> None:
        """Have the next run with this work area settle every piece again."""
        write_value(work, 0, self._piece_count, mask(self._piece_count))
