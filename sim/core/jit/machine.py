"""Compiled code under close control: any source can be written and any node read, between edges."""

import ctypes
from array import array

from ....netlist.design import Memory
from ....netlist.flatten import Netlist
from ....netlist.graph import Node, mask
from .layout import (
    WORD_BITS,
    WORD_BYTES,
    StateLayout,
    read_value,
    words_for,
    write_value,
    zeroed_words,
)
from .program import Program
from .runtime import ENTRY_BYTES, ENTRY_SIZE, ENTRY_WATCH, NEVER, NO_WATCH, Control, address_of

_EMPTY_STIMULI = array("Q", [NEVER])
_NO_STIMULI = address_of(_EMPTY_STIMULI)


class Machine:
    """A netlist's state, and the compiled code that steps it. Values are unsigned bits."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._layout = StateLayout(netlist)
        self._state = array("Q", self._layout.initial)
        self._known: dict[Node, int] = {}  # what Python has worked out from the present state
        self._is_settled = False
        self._control = Control()
        self._programs: dict[tuple[Node, ...], Program] = {}
        self._program: Program | None = None
        self._work_offsets: dict[Node, int] = {}  # where the program keeps each watched node

        self.watched: tuple[Node, ...] = ()
        self.changed: set[int] = set()
        """Places in ``watched`` whose values may have changed, for the caller to clear."""

    def reset(self) -> None:
        """Go back to the state at power-up."""
        self._state[:] = self._layout.initial
        self._invalidate()

    def watch(self, nodes: tuple[Node, ...]) -> None:
        """Have compiled code keep these values. Each new choice is compiled when it first runs."""
        self.watched = nodes
        self.changed = set(range(len(nodes)))
        self._program = None
        self._work_offsets = {}
        self._is_settled = False

    def get(self, node: Node) -> int:
        """A node's settled value. One that is not watched is worked out in Python, slowly."""
        offset = self._work_offsets.get(node)
        if offset is None:
            return self._layout.value_of(node, self._state, self._known)
        if not self._is_settled:
            self.run(0)
        if node.width <= WORD_BITS:
            return self._work[offset]
        return read_value(self._work, offset, node.width)

    def set(self, source: Node, value: int) -> None:
        """Change an input or a register."""
        width = source.width
        write_value(self._state, self._layout.offsets[source], width, value & mask(width))
        if self._program and source.op == "input":
            # Only the piece that reads the input is dirty. The flags start the work area.
            word, bit = divmod(self._program.piece_of.get(source, 0), WORD_BITS)
            self._work[word] |= 1 << bit
            self._is_settled = False
            self._known.clear()
        else:
            self._invalidate()

    def row(self, memory: Memory, number: int) -> int:
        return read_value(self._state, self._layout.row_offset(memory, number), memory.width)

    def memory_words(self, memory: Memory) -> "array[int]":
        """A copy of the words that hold all of a memory's rows."""
        start = self._layout.row_offset(memory, 0)
        end = self._layout.row_offset(memory, len(memory.init))
        return self._state[start:end]

    def set_row(self, memory: Memory, number: int, value: int) -> None:
        offset = self._layout.row_offset(memory, number)
        write_value(self._state, offset, memory.width, value & mask(memory.width))
        self._invalidate()

    def place_of(self, source: Node) -> tuple[int, int]:
        """An input's word of the state, and the piece that reads it, as a stimulus gives them."""
        program = self._program or self._load()
        return self._layout.offsets[source], program.piece_of.get(source, 0)

    def settle(self) -> None:
        """Bring the watched values, and ``changed``, up to date without a clock edge."""
        if not self._is_settled:
            self.run(0)

    def run(self, edges: int, stimuli: int = _NO_STIMULI, until: int = NO_WATCH) -> int:
        """Take so many clock edges, or fewer if the watch ``until`` changes, and say how many.

        ``stimuli`` is the address of a list as ``runtime.ll`` reads it, counted from cycle 0.
        """
        program = self._program or self._load()
        control = self._control
        control.cycle = 0
        control.end = edges
        control.stimulus = stimuli
        control.until = until
        control.woken = 0
        while True:
            control.log = self._log_start
            program.run(*self._addresses)
            logged_words = (control.log - self._log_start) // WORD_BYTES
            self.changed.update(self._log[ENTRY_WATCH:logged_words:ENTRY_SIZE])
            if control.cycle >= edges or control.woken:
                break
        self._is_settled = True
        if edges:
            self._known.clear()
        return control.cycle

    def _load(self) -> Program:
        """Get the program for the watched nodes, and make the work area and log that it needs."""
        watched = self.watched
        if watched not in self._programs:
            self._programs[watched] = Program(self._netlist, self._layout, watched)
        program = self._programs[watched]
        self._program = program
        self._work = zeroed_words(program.work.size)
        offsets = program.work.offsets
        self._work_offsets = {node: offsets[watch] for watch, node in enumerate(watched)}

        # The run stops only between edges, so past its mark the log has as much room again.
        entries = sum(words_for(node.width) for node in watched) + 1
        self._log = zeroed_words(2 * entries * ENTRY_SIZE)
        self._log_start = address_of(self._log)
        self._control.log_full = self._log_start + entries * ENTRY_BYTES

        self._addresses = (
            address_of(self._state),
            address_of(self._work),
            ctypes.addressof(self._control),
        )
        self._invalidate()
        return program

    def _invalidate(self) -> None:
        """The state was changed from outside, so everything must be worked out again."""
        self._known.clear()
        self._is_settled = False
        if self._program:
            self._program.mark_all_dirty(self._work)
