"""Drives compiled code: feeds it stimuli, collects its changes, and reads any wire."""

import ctypes
from array import array
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from ....netlist.errors import DesignError
from ....netlist.flatten import flatten
from ....netlist.from_amaranth import Design
from ....netlist.graph import Node, mask
from ....netlist.resolve import resolve
from ..backend import Change
from .codegen import NEVER
from .layout import StateLayout, fetch, put, split, words_for
from .program import Control, Program

LOG_ENTRIES = 4096
ENTRY_BYTES = 32  # of a logged change


class _Build:
    """What all simulations of one design share."""

    def __init__(self, design: Design, debug: bool) -> None:
        self.netlist = netlist = resolve(flatten(design.top, design.the_domain()), debug)
        self.layout = StateLayout(netlist)
        self.wires = list(design.signals)
        self._programs: dict[tuple[Node, ...], Program] = {}

    def program(self, watched: tuple[Node, ...]) -> Program:
        if watched not in self._programs:
            self._programs[watched] = Program(self.netlist, self.layout, watched)
        return self._programs[watched]


_builds: WeakKeyDictionary[Design, dict[bool, _Build]] = WeakKeyDictionary()


class JitBackend:
    def __init__(self, design: Design, debug: bool = False) -> None:
        builds = _builds.setdefault(design, {})
        if debug not in builds:
            builds[debug] = _Build(design, debug)
        self._build, self._debug = builds[debug], debug
        self._netlist, self._wires = self._build.netlist, self._build.wires
        self._offsets = self._build.layout.offsets
        self._state = array("Q", self._build.layout.initial)
        self._known: dict[Node, int] = {}
        self._control = Control()

        self._watches: dict[Node, int] = {}  # wires that are joined share one watch
        self._watchers: list[list[int]] = []  # each watch's wires
        self._shown: list[int] = []  # each watch's value when it was added, or last put together
        self._wide = False
        self._loaded: Program | None = None

    @property
    def cycle(self) -> int:
        return self._control.cycle

    def is_input(self, wire: int) -> bool:
        return self._wires[wire] in self._netlist.inputs

    def get(self, wire: int) -> int:
        """Worked out from the state when asked, so compiled code need not keep every wire."""
        return self._build.layout.value_of(self._node(wire), self._state, self._known)

    def watch(self, wire: int) -> None:
        node = self._node(wire)
        if node.op == "const":
            return
        if node not in self._watches:
            self._unload()
            self._watches[node] = len(self._watches)
            self._watchers.append([])
            self._shown.append(self.get(wire))
            self._wide |= node.width > 64
        self._watchers[self._watches[node]].append(wire)

    def run(self, end: int, stimuli: Sequence[Change], until: int | None) -> Iterator[list[Change]]:
        program, control = self._loaded or self._load(), self._control
        feed = self._encode(stimuli)
        control.end, control.stimulus, control.woken = end, _address(feed), 0
        control.until = -1 if until is None else self._watches.get(self._node(until), -1)
        while True:
            control.log = _address(self._log)
            program.run(_address(self._state), _address(self._work), ctypes.addressof(control))
            self._known.clear()
            finished = control.cycle >= end or control.woken
            yield self._drain()
            if finished:
                return

    def force(self, wire: int, value: int | None, bits: int) -> None:
        if not self._debug:
            raise DesignError("forcing a wire needs a simulation made with debug=True")
        held, forced = self._netlist.forces[self._wires[wire]]
        for node, ones in (held, 0 if value is None else bits), (forced, (value or 0) & bits):
            if node.width:
                before = fetch(self._state, self._offsets[node], node.width)
                put(self._state, self._offsets[node], node.width, before & ~bits | ones)
        self._disturb()

    def save(self) -> object:
        return self._build, self.cycle, self._state.tobytes()

    def restore(self, saved: object) -> None:
        match saved:
            case (self._build, int(cycle), bytes(state)):
                self._control.cycle, self._state = cycle, array("Q", state)
                self._disturb()
            case _:
                raise DesignError("this snapshot was taken from another design")

    def _node(self, wire: int) -> Node:
        return self._netlist.wires[self._wires[wire]]

    def _load(self) -> Program:
        self._loaded = program = self._build.program(tuple(self._watches))
        self._work = array("Q", bytes(8 * program.work.size))
        for node, watch in self._watches.items():
            put(self._work, program.work.offsets[watch], node.width, self._shown[watch])
        self._disturb()

        # The run stops only between cycles, so past its mark the log has room for one more.
        entries = LOG_ENTRIES + 1 + sum(words_for(node.width) for node in self._watches)
        self._log = array("Q", bytes(ENTRY_BYTES * entries))
        self._control.log_full = _address(self._log) + ENTRY_BYTES * LOG_ENTRIES

        # For each input: its first word, the piece that reads it, and its width.
        self._pins = {
            number: (self._offsets.get(node, 0), program.home.get(node, 0), node.width)
            for number, wire in enumerate(self._wires)
            if (node := self._netlist.inputs.get(wire))
        }
        return program

    def _unload(self) -> None:
        if program := self._loaded:
            for node, watch in self._watches.items():
                self._shown[watch] = fetch(self._work, program.work.offsets[watch], node.width)
        self._loaded = None

    def _disturb(self) -> None:
        """The state was changed from outside, so everything must be worked out again."""
        self._known.clear()
        if self._loaded:
            put(self._work, 0, self._loaded.piece_count, mask(self._loaded.piece_count))

    def _encode(self, stimuli: Sequence[Change]) -> "array[int]":
        feed: list[int] = []
        pins = self._pins
        for cycle, wire, value in stimuli:
            first, piece, width = pins[wire]
            if 0 < width <= 64:
                feed += cycle, first, value, piece
            elif width:
                for offset, word in enumerate(split(value, width), first):
                    feed += cycle, offset, word, piece
        feed.append(NEVER)
        return array("Q", feed)

    def _drain(self) -> list[Change]:
        log = self._log[: (self._control.log - _address(self._log)) // 8]
        entries = zip(log[0::4], log[1::4], log[3::4], strict=True)
        if self._wide:  # put together the words of each change
            whole: dict[tuple[int, int], int] = {}
            for (cycle, watch, part), word in zip(entries, log[2::4], strict=True):
                value = self._shown[watch] & ~(mask(64) << 64 * word) | part << 64 * word
                whole[cycle, watch] = self._shown[watch] = value
            entries = ((cycle, watch, value) for (cycle, watch), value in whole.items())
        watchers = self._watchers
        return [(cycle, wire, value) for cycle, watch, value in entries for wire in watchers[watch]]


def _address(words: "array[int]") -> int:
    return words.buffer_info()[0]
