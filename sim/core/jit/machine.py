"""Compiled code under close control: any source can be written and any node read, between edges."""

import ctypes
from array import array

from ....netlist.design import Memory
from ....netlist.flatten import Netlist
from ....netlist.graph import Node, mask
from .codegen import NEVER
from .layout import StateLayout, fetch, put, words_for
from .program import Control, Program

NO_WATCH, ANY_WATCH = -1, -2
_NOTHING = array("Q", [NEVER])


class Machine:
    def __init__(self, netlist: Netlist) -> None:
        self._netlist, self._layout = netlist, StateLayout(netlist)
        self._programs: dict[tuple[Node, ...], Program] = {}
        self._control = Control()
        self._known: dict[Node, int] = {}
        self.state = array("Q", self._layout.initial)
        self.watched: tuple[Node, ...] = ()
        self.changed: set[int] = set()
        """Places in ``watched`` whose values may have changed, for the caller to clear."""
        self._program: Program | None = None
        self._places: dict[Node, int] = {}
        self._unsettled = True

    def reset(self) -> None:
        self.state[:] = self._layout.initial
        self._disturb()

    def watch(self, nodes: tuple[Node, ...]) -> None:
        """Have compiled code keep these values. Each new choice is compiled when it first runs."""
        self.watched, self._program, self._places = nodes, None, {}
        self.changed, self._unsettled = set(range(len(nodes))), True

    def get(self, node: Node) -> int:
        if (place := self._places.get(node)) is None:
            return self._layout.value_of(node, self.state, self._known)
        if self._unsettled:
            self.run(0)
        return self._work[place] if node.width <= 64 else fetch(self._work, place, node.width)

    def set(self, source: Node, value: int) -> None:
        put(self.state, self._layout.offsets[source], source.width, value & mask(source.width))
        if self._program and source.op == "input":
            word, bit = divmod(self._program.home.get(source, 0), 64)
            self._work[word] |= 1 << bit
            self._unsettled = True
            self._known.clear()
        else:
            self._disturb()

    def row(self, memory: Memory, number: int) -> int:
        return fetch(self.state, self._row_offset(memory, number), memory.width)

    def rows(self, memory: Memory) -> "array[int]":
        return self.state[self._row_offset(memory, 0) : self._row_offset(memory, len(memory.init))]

    def set_row(self, memory: Memory, number: int, value: int) -> None:
        put(self.state, self._row_offset(memory, number), memory.width, value & mask(memory.width))
        self._disturb()

    def place_of(self, source: Node) -> tuple[int, int]:
        """An input's word of the state, and the piece that reads it, as a stimulus gives them."""
        return self._layout.offsets[source], (self._program or self._load()).home.get(source, 0)

    def settle(self) -> None:
        if self._unsettled:
            self.run(0)

    def run(self, edges: int, stimuli: int = 0, until: int = NO_WATCH) -> int:
        """Gives the number of edges taken. ``stimuli`` is an address, as in ``runtime.ll``."""
        program, control = self._program or self._load(), self._control
        control.cycle, control.end, control.until, control.woken = 0, edges, until, 0
        control.stimulus = stimuli or _NOTHING.buffer_info()[0]
        while True:
            control.log = self._log_start
            program.run(*self._arguments)
            self.changed.update(self._log[1 : (control.log - self._log_start) // 8 : 4])
            if control.cycle >= edges or control.woken:
                break
        self._unsettled = False
        if edges:
            self._known.clear()
        return control.cycle

    def _row_offset(self, memory: Memory, number: int) -> int:
        return self._layout.offsets[memory] + number * words_for(memory.width)

    def _load(self) -> Program:
        watched = self.watched
        if watched not in self._programs:
            self._programs[watched] = Program(self._netlist, self._layout, watched)
        self._program = program = self._programs[watched]
        self._work = array("Q", bytes(8 * program.work.size))
        self._places = {node: program.work.offsets[place] for place, node in enumerate(watched)}
        entries = sum(words_for(node.width) for node in watched) + 1
        self._log = array("Q", bytes(32 * 2 * entries))  # it stops only between edges
        self._log_start = self._log.buffer_info()[0]
        self._control.log_full = self._log_start + 32 * entries
        areas = self.state.buffer_info()[0], self._work.buffer_info()[0]
        self._arguments = *areas, ctypes.addressof(self._control)
        self._disturb()
        return program

    def _disturb(self) -> None:
        self._known.clear()
        self._unsettled = True
        if self._program:
            put(self._work, 0, self._program.piece_count, mask(self._program.piece_count))
