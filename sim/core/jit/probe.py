"""Reads the wires that a running program does not keep.

The first reads are worked out in Python, since a few are quicker that way than any compiling. Once
they have cost as much as compiling would, all wires come from one program that holds the logic.
"""

import ctypes
from array import array

from ....netlist.graph import Node, compute, cone
from .build import Build
from .layout import read_value, words_for, zeroed_words
from .runtime import ENTRY_SIZE, NEVER, NO_WATCH, Control, address_of

EVALUATIONS_A_COMPILE = 50
"""Compiling a node takes about as long as working it out this many times in Python."""

_NO_STIMULI = array("Q", [NEVER])


class Probe:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._known: dict[Node, int] = {}
        self._evaluations_left = EVALUATIONS_A_COMPILE * build.netlist.graph.size
        self._work = zeroed_words(0)
        self._log = zeroed_words(0)
        self._has_run = False

    def forget(self) -> None:
        """Call this after any change of the state."""
        self._known.clear()
        self._has_run = False

    def value_of(self, node: Node, state: "array[int]") -> int:
        if self._evaluations_left > 0 or node not in self._build.computed:
            return self._evaluate(node, state)
        if not self._has_run:
            self._run(state)
        offset = self._build.logic_alone.work.offsets[self._build.computed[node]]
        return read_value(self._work, offset, node.width)

    def _evaluate(self, goal: Node, state: "array[int]") -> int:
        layout = self._build.layout
        known = self._known
        for node in cone([goal], stop=known.__contains__):
            if node.op in ("input", "register"):
                known[node] = read_value(state, layout.offsets[node], node.width)
            elif node.op == "read":
                memory = node.detail
                row = min(known[node.args[0]], len(memory.init))
                known[node] = read_value(state, layout.row_offset(memory, row), node.width)
            else:
                values = [known[arg] for arg in node.args]
                known[node] = compute(node.op, node.width, node.args, node.detail, values)
                self._evaluations_left -= 1
        return known[goal]

    def _run(self, state: "array[int]") -> None:
        program = self._build.logic_alone
        if not self._work:
            self._work = zeroed_words(program.work.size)
            entries = sum(words_for(node.width) for node in self._build.computed)
            self._log = zeroed_words(ENTRY_SIZE * entries)
        program.mark_all_dirty(self._work)
        control = Control(
            stimulus=address_of(_NO_STIMULI), log=address_of(self._log), until=NO_WATCH
        )
        program.in_pieces.run(address_of(state), address_of(self._work), ctypes.addressof(control))
        self._has_run = True
