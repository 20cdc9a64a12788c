"""Drives compiled code: feeds it stimuli, collects its changes, and reads any wire."""

import ctypes
from array import array
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from ...netlist.design import Wire
from ...netlist.errors import DesignError
from ...netlist.flatten import flatten
from ...netlist.from_amaranth import Design
from ...netlist.graph import Node, compute, cone, mask
from ...netlist.resolve import resolve
from ..backend import Change
from .codegen import NEVER
from .layout import StateLayout, split, words_for
from .program import Control, Program

LOG_ENTRIES = 4096
ENTRY_WORDS = 4  # of a stimulus, and of a logged change


class _Build:
    """What all simulations of one design share."""

    def __init__(self, design: Design, debug: bool) -> None:
        self.netlist = resolve(flatten(design.top, design.the_domain()), debug)
        self.layout = StateLayout(self.netlist)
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
        self._netlist, self._offsets = self._build.netlist, self._build.layout.offsets
        self._state = array("Q", self._build.layout.initial)
        self._control = Control()
        self._watches: dict[Node, list[Wire]] = {}
        self._shown: dict[Node, int] = {}  # the last value given out for each watch
        self._known: dict[Node, int] = {}
        self._program: Program | None = None

    @property
    def cycle(self) -> int:
        return self._control.cycle

    def is_input(self, wire: Wire) -> bool:
        return wire in self._netlist.inputs

    def get(self, wire: Wire) -> int:
        """Worked out from the state when asked, so compiled code need not keep every wire."""
        known, goal = self._known, self._netlist.wires[wire]
        for node in cone([goal], stop=known.__contains__):
            if node.op in ("input", "register"):
                known[node] = self._fetch(self._offsets[node], node.width)
            elif node.op == "read":
                row = min(known[node.args[0]], len(node.detail.init))
                offset = self._offsets[node.detail] + row * words_for(node.width)
                known[node] = self._fetch(offset, node.width)
            else:
                values = [known[arg] for arg in node.args]
                known[node] = compute(node.op, node.width, node.args, node.detail, values)
        return known[goal]

    def watch(self, wires: Sequence[Wire]) -> None:
        for wire in wires:
            node = self._netlist.wires[wire]
            if node.op == "const":
                continue
            if node not in self._watches:
                self._watches[node], self._shown[node], self._program = [], self.get(wire), None
            self._watches[node].append(wire)

    def run(
        self, end: int, stimuli: Sequence[Change], until: Wire | None = None
    ) -> Iterator[list[Change]]:
        program, control = self._program or self._load(), self._control
        feed = self._encode(stimuli, program)
        watched = list(self._watches)
        awaited = self._netlist.wires[until] if until else None
        control.end, control.stimulus, control.woken = end, _address(feed), 0
        control.until = watched.index(awaited) if awaited in self._watches else -1
        while True:
            control.log = _address(self._log)
            program.run(_address(self._state), _address(self._work), ctypes.addressof(control))
            self._known.clear()
            finished = control.cycle >= end or control.woken
            yield self._drain(watched)
            if finished:
                return

    def force(self, wire: Wire, value: int | None) -> None:
        if not self._debug:
            raise DesignError("forcing a wire needs a simulation made with debug=True")
        enable, forced = self._netlist.forces[wire]
        for node, content in (enable, value is not None), (forced, value or 0):
            if node.width:
                offset, words = self._offsets[node], array("Q", split(content, node.width))
                self._state[offset : offset + len(words)] = words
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

    def _load(self) -> Program:
        self._program = program = self._build.program(tuple(self._watches))
        self._work = array("Q", bytes(8 * program.work.size))
        for number, (node, value) in enumerate(self._shown.items()):
            offset, words = program.work.offsets[number], array("Q", split(value, node.width))
            self._work[offset : offset + len(words)] = words
        # The run stops only between cycles, so past its mark the log has room for one more.
        entries = LOG_ENTRIES + 1 + sum(words_for(node.width) for node in self._watches)
        self._log = array("Q", bytes(8 * ENTRY_WORDS * entries))
        self._control.log_full = _address(self._log) + 8 * ENTRY_WORDS * LOG_ENTRIES
        self._disturb()
        return program

    def _disturb(self) -> None:
        """The state was changed from outside, so everything must be worked out again."""
        self._known.clear()
        if self._program:
            count = self._program.piece_count
            self._work[: words_for(count)] = array("Q", split(mask(count), count))

    def _encode(self, stimuli: Sequence[Change], program: Program) -> "array[int]":
        feed: list[int] = []
        inputs, offsets, home = self._netlist.inputs, self._offsets, program.home
        for cycle, wire, value in stimuli:
            node = inputs[wire]
            if 0 < node.width <= 64:
                feed += cycle, offsets[node], value, home.get(node, 0)
            elif node.width:
                for offset, word in enumerate(split(value, node.width), offsets[node]):
                    feed += cycle, offset, word, home.get(node, 0)
        feed.append(NEVER)
        return array("Q", feed)

    def _drain(self, watched: list[Node]) -> list[Change]:
        words = iter(self._log[: (self._control.log - _address(self._log)) // 8])
        changes: list[Change] = []
        shown, watches = self._shown, self._watches
        previous = None
        for cycle, number, word, value in zip(words, words, words, words, strict=True):
            node = watched[number]
            if node.width > 64:
                value = shown[node] & ~(mask(64) << 64 * word) | value << 64 * word
                if previous == (cycle, number):  # another word of the same change
                    del changes[-len(watches[node]) :]
                previous = cycle, number
            shown[node] = value
            for wire in watches[node]:
                changes.append((cycle, wire, value))
        return changes

    def _fetch(self, offset: int, width: int) -> int:
        return int.from_bytes(self._state[offset : offset + words_for(width)].tobytes(), "little")


def _address(words: "array[int]") -> int:
    return words.buffer_info()[0]
